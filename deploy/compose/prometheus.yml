global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - alerts/*.rules.yml

alerting:
  alertmanagers:
    - static_configs:
        - targets: ["alertmanager:9093"]

scrape_configs:
  - job_name: htcondor
    static_configs:
      - targets: ["exporter:19618"]
        labels:
          instance: localhost:19618 # Links to the status page and the runbooks are opened from outside.
    metric_relabel_configs:
      - source_labels: [__name__]
        regex: htcondor_exporter_web_info
        target_label: url
        replacement: http://localhost:19618
