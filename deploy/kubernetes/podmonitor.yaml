apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: htcondor-exporter
spec:
  selector:
    matchLabels:
      app.kubernetes.io/part-of: htcondor
  podMetricsEndpoints:
    - port: condor-metrics
      interval: 15s
      relabelings:
        - {targetLabel: job, replacement: htcondor}
