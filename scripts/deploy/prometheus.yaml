# A Prometheus config for one server on the same machine. In a realm of several nodes, list each as a target.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yaml]

scrape_configs:
  - job_name: tickhold
    # A copy of admin_token from the server's run.json, which only Prometheus's user may read.
    authorization: { credentials_file: tickhold_token }
    static_configs:
      - targets: ["127.0.0.1:7781"]
