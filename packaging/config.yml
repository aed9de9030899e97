# The settings of htcondor-exporter.service. Upgrades keep this file.
# Every key is in /usr/share/doc/htcondor-exporter/docs/configuration.md.
# After a change: systemctl restart htcondor-exporter

# With no host before the colon, Prometheus can scrape from any address. With 127.0.0.1, only this host can.
listen_address: ":19618"

# TLS and passwords, in the format that other exporters use.
#web_config_file: /etc/htcondor-exporter/web.yml

# Metrics name the users whose jobs fail most. With false, no user is named anywhere.
#user_names: true

# These are asked of condor_config_val unless log_dir is set.
#log_dir: /var/log/condor
#event_log: /var/log/condor/EventLog
#epoch_history: /var/lib/condor/spool/epoch_history
