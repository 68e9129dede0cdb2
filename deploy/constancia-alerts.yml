groups:
  - name: constancia
    rules:
      - alert: ConstanciaDown
        expr: up{job="constancia"} == 0 or absent(up{job="constancia"})
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: Constancia or its database does not answer, so events may be refused.

      - alert: ConstanciaHasNoWorker
        expr: constancia_servers == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: No server has a recent heartbeat, so nothing is being sent.

      - alert: ConstanciaDatabaseForgot
        expr: constancia_restore_window_seconds > 0
        labels: { severity: critical }
        annotations:
          summary: The database was restored or failed over. New requests are checked before they run.

      - alert: ConstanciaDestinationRests
        expr: constancia_destination_resting_seconds > 15 * 60
        labels: { severity: warning }
        annotations:
          summary: The destination {{ $labels.destination }} has been failing for 15 minutes, and its work waits.

      - alert: ConstanciaCaseIsOld
        expr: constancia_unresolved_oldest_seconds > 4 * 3600
        labels: { severity: warning }
        annotations:
          summary: A case of {{ $labels.workflow }} has waited over 4 hours for a person.

      - alert: ConstanciaApprovalIsOld
        expr: constancia_approvals_open_oldest_seconds > 24 * 3600
        labels: { severity: warning }
        annotations:
          summary: An approval of {{ $labels.workflow }} has waited over a day.

      - alert: ConstanciaBackupIsOld
        expr: time() - constancia_last_backup_timestamp_seconds > 36 * 3600
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: There has been no backup for 36 hours.

      - alert: ConstanciaMailboxFails
        expr: constancia_failing_mailboxes > 0
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: A mailbox cannot be read, so bounces go unseen. See the status page.

      - alert: ConstanciaAnnouncementsFail
        expr: constancia_failed_announcements > 0
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: Callbacks or notifications are failing. See the status page.
