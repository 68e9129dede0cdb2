## The preview

bulk-ask-verify = Verify many at once
bulk-ask-resume = Resume many at once
bulk-explain-verify = Each one is looked up at its destination. One that is found goes on to its next stage.
bulk-explain-resume = Each one is checked again just before it is sent. Confirmed stages never run again.
bulk-title-verify = { $count ->
    [one] Verify 1 operation
   *[other] Verify { $count } operations
}
bulk-title-resume = { $count ->
    [one] Resume 1 operation
   *[other] Resume { $count } operations
}
bulk-safe-verify = { $count ->
    [one] 1 can be verified
   *[other] { $count } can be verified
}
bulk-safe-resume = { $count ->
    [one] 1 is safe to resume
   *[other] { $count } are safe to resume
}
bulk-at-verify = To be looked up at { $destination }.
bulk-at-resume = To be sent to { $destination }.
bulk-not-done = No earlier try took effect.
bulk-protected = { $count ->
    [one] 1 may have arrived already; the destination will not do it twice.
   *[other] { $count } may have arrived already; the destination will not do them twice.
}
bulk-paused = { $destination } is paused, so these wait until the pause ends.
bulk-locked = { $count ->
    [one] 1 is locked, and will be left alone
   *[other] { $count } are locked, and will be left alone
}
bulk-verify-first = Verify them first
bulk-verify-first-help = A look-up may show that they arrived.
bulk-and-more = and { $count } more
bulk-too-many = One bulk action takes { $count } operations, and older ones match too.
bulk-older = Preview the older ones
bulk-note-hint = It goes in the history of each operation.
bulk-nothing = No operation is selected
bulk-nothing-help = Tick operations in the list, or open an incident in the inbox, then choose Verify or Resume.
bulk-choose = Show unresolved operations

## Progress

bulk-list = Bulk actions
bulk-list-empty = No bulk action yet
bulk-running = Under way
bulk-stopped = Stopped
bulk-finished = Finished
bulk-started = Started by { $name } on { $time }
bulk-progress = { $done } of { $count } handled
bulk-may-leave = You can close this page. The work goes on at the destination’s pace, even after a restart.
bulk-stop = Stop the rest
bulk-stop-done = Stopped. What was already on its way will finish.
bulk-stop-late = Nothing was left to stop.
bulk-stopped-by = { $name } stopped it.
bulk-stopped-account = It stopped because { $name } can no longer act as an operator.
bulk-untouched = { $count ->
    [one] 1 operation was not touched.
   *[other] { $count } operations were not touched.
}
bulk-standing = Where they stand now
bulk-left-alone = Left alone
bulk-changed = The operation changed after the preview.
