rule_files: [constancia-alerts.yml]

alerting:
  alertmanagers:
    - static_configs:
        - targets: ["127.0.0.1:9093"]

scrape_configs:
  # Every server reads the same database, so one is enough.
  - job_name: constancia
    authorization:
      credentials_file: constancia-token
    static_configs:
      - targets: ["127.0.0.1:8080"]
