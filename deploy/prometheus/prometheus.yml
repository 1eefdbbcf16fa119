global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: regstream # the alerts select on this name
    dns_sd_configs: # whichever of Compose's two services is up
      - {names: [regstream, regstream-gpu], type: A, port: 9464}
