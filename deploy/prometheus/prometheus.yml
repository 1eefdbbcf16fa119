global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: regstream # the alerts select on this name
    static_configs:
      - targets: ["regstream:9464"]
