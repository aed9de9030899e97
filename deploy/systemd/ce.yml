log_dir: /var/log/condor-ce
listen_address: 127.0.0.1:19619
