# A whole config for Prometheus. Put your own rigs below.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - alerts.yml

scrape_configs:
  - job_name: adit  # the rules and the dashboard go by this name
    static_configs:
      - targets: ["rig01:4067", "rig02:4067"]
