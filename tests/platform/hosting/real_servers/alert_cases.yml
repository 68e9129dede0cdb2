# For `promtool test rules`, whose clock starts at 0.
rule_files: [constancia-alerts.yml]
tests:
  - name: nothing fires while all is well
    interval: 1m
    input_series:
      - { series: 'up{job="constancia"}', values: 1+0x60 }
      - { series: 'constancia_servers', values: 1+0x60 }
      - { series: 'constancia_restore_window_seconds', values: 0+0x60 }
      - { series: 'constancia_unresolved_oldest_seconds', values: 600+0x60 }
      - { series: 'constancia_approvals_open_oldest_seconds', values: 600+0x60 }
      - { series: 'constancia_last_backup_timestamp_seconds', values: 0+0x60 }
      - { series: 'constancia_failing_mailboxes', values: 0+0x60 }
      - { series: 'constancia_failed_announcements', values: 0+0x60 }
      - { series: 'constancia_destination_resting_seconds', values: 60+0x60 }
    promql_expr_test:
      - { expr: ALERTS, eval_time: 1h, exp_samples: [] }
  - name: each fires when its cause lasts
    interval: 1m
    input_series:
      - { series: 'up{job="constancia"}', values: 0+0x60 }
      - { series: 'constancia_servers', values: 0+0x60 }
      - { series: 'constancia_restore_window_seconds', values: 60+0x60 }
      - { series: 'constancia_unresolved_oldest_seconds', values: 15000+0x60 }
      - { series: 'constancia_approvals_open_oldest_seconds', values: 90000+0x60 }
      - { series: 'constancia_last_backup_timestamp_seconds', values: -130000+0x60 }
      - { series: 'constancia_failing_mailboxes', values: 1+0x60 }
      - { series: 'constancia_failed_announcements', values: 1+0x60 }
      - { series: 'constancia_destination_resting_seconds', values: 1000+0x60 }
    promql_expr_test:
      - expr: count(ALERTS{alertstate="firing"})
        eval_time: 1h
        exp_samples: [{ labels: "{}", value: 9 }]
