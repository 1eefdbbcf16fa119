apiVersion: 1
providers:
  - name: regstream
    options: {path: /var/lib/grafana/dashboards}
