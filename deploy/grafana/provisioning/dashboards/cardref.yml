apiVersion: 1
providers:
  - name: cardref
    type: file
    options:
      path: /etc/grafana/dashboards
