global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: regstream # the alerts select on this name
    dns_sd_configs: # whichever of Compose's two services is up
      - {names: [regstream, regstream-gpu], type: A, port: 9464}
  # A service that Compose has not started has no name, so it is no target and fires no alert.
  - job_name: regstream-feed
    dns_sd_configs:
      - {names: [feed], type: A, port: 9464}
  - job_name: regstream-ingest
    dns_sd_configs:
      - {names: [ingest], type: A, port: 8480}
  - job_name: regstream-index
    dns_sd_configs:
      - {names: [index], type: A, port: 8490}
