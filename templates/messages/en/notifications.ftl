# Notifications to staff. A sentence follows its workflow's name and a colon.

notify-approval_waiting = { $count ->
    [one] an approval is waiting
   *[other] { $count } approvals are waiting
}
notify-held = { $count ->
    [one] a case is held for review
   *[other] { $count } cases are held for review
}
notify-handed_to_you = { $count ->
    [one] a case was handed to you
   *[other] { $count } cases were handed to you
}
notify-handed_off = { $count ->
    [one] a case was handed to { $name }
   *[other] { $count } cases were handed to { $name }
}
notify-overdue = { $count ->
    [one] a case has been unresolved for more than { $limit }
   *[other] { $count } cases have been unresolved for more than { $limit }
}
notify-quiet = no event has arrived for more than { $limit }
notify-resting = The destination { $destination } has been failing for a while, and its work waits
notify-restore_noticed = The database may have forgotten recent work, so sends are being checked first
notify-its-limit = the time allowed
notify-digest = { $count ->
    [one] One matter needs your attention
   *[other] { $count } matters need your attention
}
notify-more = And { $count } more
notify-footer = Constancia sent this automatically. The details are behind the link, where you sign in.
