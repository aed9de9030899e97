apiVersion: 1
providers:
  - name: htcondor
    folder: HTCondor
    type: file
    options:
      path: /var/lib/grafana/dashboards/htcondor # Where you put grafana/dashboards/.
