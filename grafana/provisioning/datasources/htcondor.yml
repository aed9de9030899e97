# Only for a Grafana that has no Prometheus data source yet: the dashboards work with any.
apiVersion: 1
datasources:
  - name: HTCondor Prometheus
    uid: htcondor-prometheus
    type: prometheus
    access: proxy
    url: $PROMETHEUS_URL # Grafana reads it from its environment, such as http://127.0.0.1:9090.
    jsonData:
      timeInterval: 15s
