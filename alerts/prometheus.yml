# A Prometheus that scrapes the exporter, evaluates the rules beside this file, and alerts.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - "*.rules.yml"

alerting:
  alertmanagers:
    - static_configs:
        - targets: ["127.0.0.1:9093"]

scrape_configs:
  - job_name: htcondor
    static_configs:
      - targets: ["127.0.0.1:19618"]
    # For a whole pool, use the list that `htcondor-exporter targets` keeps instead:
    # file_sd_configs:
    #   - files: [/etc/prometheus/htcondor-targets.json]
