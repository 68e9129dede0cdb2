nav-status = Status
status-about = The servers, the database, and what could not be told to someone.
status-server = Server
status-server-running = Running
status-server-silent = Silent
status-server-stopped = Stopped
status-version = Version
status-version-older = An earlier one
status-heartbeat = Last heartbeat
status-database = Database
status-size = Size
status-size-kb = { $count } kB
status-size-mb = { $count } MB
status-size-gb = { $count } GB
status-backup = Last backup
status-backup-none = None yet
status-backup-old = Over 36 hours old
status-backup-hint = Only those made with “constancia backup” are seen here.
status-mailboxes = Mailboxes of delivery reports
status-mailbox-read = Last read
status-mailbox-good = Working
status-mailbox-failing = Failing
status-mailbox-unread = Not read yet
status-failures = Failed callbacks and notifications
status-no-failures = None in the last 30 days
status-route-webhook = Notifications to the chat
status-route-mail = Notifications by mail to { $name }
status-route-callback = Callbacks of { $name }
status-callback-hint = Each keeps its id, so the receiver can recognise a repeat.
status-notification-hint = One that may have arrived could be read twice. One about a case that has been dealt with is dropped.
status-not-configured = The configuration no longer says where to send these.
status-failure-retrying = Still trying
status-failure-given_up = Given up
status-failure-unknown = May have arrived
status-last-try = Last try
status-tries = { $count ->
    [one] 1 try
   *[other] { $count } tries
}
status-more = And { $count } more.
status-send = Send again
status-send-all = Send all { $count } again
status-sent-again = { $count ->
    [0] Nothing was sent: it had been tried again since you opened the page.
    [one] It will be sent again now.
   *[other] { $count } will be sent again now.
}
status-news-restore_noticed = The database may have forgotten work
status-news-resting = rests
status-news-overdue = overdue
status-news-handed_off = handed off
status-news-held = held
status-news-quiet = no events
status-news-approval_waiting = awaits approval
status-news-approved = approved
status-news-finished = finished
audit-action-send_again = Sent callbacks or notifications again
