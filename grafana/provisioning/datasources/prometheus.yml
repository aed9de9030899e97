apiVersion: 1
datasources:
  - name: Prometheus
    uid: prometheus
    type: prometheus
    access: proxy
    url: $PROMETHEUS_URL # Grafana reads it from its environment, such as http://127.0.0.1:9090.
    isDefault: true
    jsonData:
      timeInterval: 15s
