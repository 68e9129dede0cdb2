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
bulk-and-more = and { $count } more
bulk-too-many = One bulk action of this kind takes { $count } operations, and more match.
bulk-older = Preview the next ones
bulk-note-hint = It goes in the history of each operation.
bulk-nothing = No operation is selected
bulk-nothing-help = Tick operations in the list, or open an incident in the inbox, then choose what to do.
bulk-choose = Show unresolved operations

## Progress

bulk-list = Bulk actions
bulk-list-empty = No bulk action yet
bulk-running = Under way
bulk-stopped = Stopped
bulk-started = Started by { $name } on { $time }
bulk-may-leave = You can close this page. The work goes on at the destination’s pace, even after a restart.
bulk-stop = Stop the rest
bulk-stop-done = Stopped. What was already on its way will finish.
bulk-stop-late = Nothing was left to stop.
bulk-stopped-by = { $name } stopped it.
bulk-stopped-account = It stopped because { $name } can no longer act in the role that it needs.
bulk-untouched = { $count ->
    [one] 1 operation was not touched.
   *[other] { $count } operations were not touched.
}
bulk-standing = Where they stand now
bulk-left-alone = Left alone
bulk-changed = The operation changed after the preview.
bulk-ask-prepare_again = Prepare many again
bulk-explain-prepare_again = Their unsent stages are prepared from the workflow as it is now, and then go on. Confirmed stages never run again.
bulk-title-prepare_again = { $count ->
    [one] Prepare 1 operation again
   *[other] Prepare { $count } operations again
}
bulk-safe-prepare_again = { $count ->
    [one] 1 can be prepared again
   *[other] { $count } can be prepared again
}
many-prepare_again = Prepare again
all-prepare_again = Prepare all again
bulk-ask-resolve = Resolve many at once
bulk-explain-resolve = One finding and one note go on record for each of them, under your name.
bulk-title-resolve = { $count ->
    [one] Resolve 1 operation
   *[other] Resolve { $count } operations
}
bulk-safe-resolve = { $count ->
    [one] 1 can be resolved
   *[other] { $count } can be resolved
}
many-resolve = Resolve
all-resolve = Resolve all
bulk-ask-decide = Decide many at once
bulk-explain-decide = One decision goes on record for each of them, under your name. Open any of them to see its data.
bulk-title-decide = { $count ->
    [one] Decide 1 operation
   *[other] Decide { $count } operations
}
bulk-safe-decide = { $count ->
    [one] 1 can be decided
   *[other] { $count } can be decided
}
many-decide = Decide
all-decide = Decide all
bulk-ask-acknowledge = Acknowledge many at once
bulk-explain-acknowledge = This closes their holds and undoes nothing. Stages that have not been sent then go on.
bulk-title-acknowledge = { $count ->
    [one] Acknowledge 1 operation
   *[other] Acknowledge { $count } operations
}
bulk-safe-acknowledge = { $count ->
    [one] 1 can be acknowledged
   *[other] { $count } can be acknowledged
}
many-acknowledge = Acknowledge
all-acknowledge = Acknowledge all
bulk-ask-release = Release many at once
bulk-explain-release = They go back to the automation. Anything that is unknown or held stays so.
bulk-title-release = { $count ->
    [one] Release 1 operation
   *[other] Release { $count } operations
}
bulk-safe-release = { $count ->
    [one] 1 can be released
   *[other] { $count } can be released
}
many-release = Release
all-release = Release all
bulk-ask-hand_off = Hand off many at once
bulk-explain-hand_off = The person you choose becomes their owner. Nothing is sent automatically until they resume or release them.
bulk-title-hand_off = { $count ->
    [one] Hand off 1 operation
   *[other] Hand off { $count } operations
}
bulk-safe-hand_off = { $count ->
    [one] 1 can be handed off
   *[other] { $count } can be handed off
}
many-hand_off = Hand off
all-hand_off = Hand off all
bulk-ask-cancel = Cancel many at once
bulk-explain-cancel = Nothing more is sent for them. What is already confirmed is not undone.
bulk-title-cancel = { $count ->
    [one] Cancel 1 operation
   *[other] Cancel { $count } operations
}
bulk-safe-cancel = { $count ->
    [one] 1 can be cancelled
   *[other] { $count } can be cancelled
}
many-cancel = Cancel
all-cancel = Cancel all
bulk-ask-approve = Approve many at once
bulk-explain-approve = You approve exactly the versions below, each to be sent once. One that changes meanwhile is left alone.
bulk-title-approve = { $count ->
    [one] Approve 1 operation
   *[other] Approve { $count } operations
}
bulk-safe-approve = { $count ->
    [one] 1 can be approved
   *[other] { $count } can be approved
}
many-approve = Approve
all-approve = Approve all
bulk-ask-reject = Reject many at once
bulk-explain-reject = The versions below are not sent. They go to the inbox with your reason.
bulk-title-reject = { $count ->
    [one] Reject 1 operation
   *[other] Reject { $count } operations
}
bulk-safe-reject = { $count ->
    [one] 1 can be rejected
   *[other] { $count } can be rejected
}
many-reject = Reject
all-reject = Reject all
many-verify = Verify
many-resume = Resume
bulk-at = Destination: { $destination }.
bulk-resting = { $destination } is resting, so these go one at a time until it works again.
bulk-first-verify = Verify them first
bulk-first-help-verify = A look-up may show that they arrived.
bulk-first-resolve = Resolve them
bulk-first-help-resolve = Look at the destination yourself, and record what you find.
bulk-other-question = That decision does not answer what these are held for.
bulk-choice-not_applied = They did not happen
bulk-choice-hint-not_applied = Those that are not cancelled or skipped can be sent again, once an approver agrees. For each one that you are wrong about, there will be two.
bulk-choice-applied = They happened
bulk-choice-hint-applied = Their stages are confirmed, and never sent again.
bulk-choice-skip = Skip them
bulk-choice-hint-skip = This stage is not sent, and what is unknown stays on record. A later stage that needs its result is held.
bulk-choice-keep = Keep the originals
bulk-choice-hint-keep = All their later data stays on record, and is not used.
bulk-choice-correct = Use the later data
bulk-choice-hint-correct = Unsent stages get a new version, which replaces any edit. What is confirmed stays as it is.
bulk-choice-split = Each is two requests
bulk-choice-hint-split = Each later arrival becomes an operation of its own, which needs an approval before its first effect.
bulk-choice-go_ahead = They are requests of their own
bulk-choice-hint-go_ahead = Each goes ahead, once an approver has agreed to its first effect.
bulk-choice-copy = They are repeats
bulk-choice-hint-copy = Each is marked as a copy of the operation whose key is like its own, and nothing is sent for it.
bulk-choice-supply = Judge them again
bulk-choice-hint-supply = Each goes on if the workflow’s condition, as it is now, holds for its data.
bulk-records = Enter the id of each record that you found. Those left empty are left alone.
bulk-no-records = Enter the id of at least one record.
bulk-shared = The same in all
bulk-differing = Each version, and where it differs
bulk-leave-out = Leave this one out
bulk-less-left-out = Any that you ticked to leave out come off this number.
bulk-only-these = Only these
bulk-conflicts = Where the later data differs
bulk-conflicts-unshown = The decision also covers others that are not shown here: { $count }. Choose fewer to compare them all.
bulk-none-left = Every one of them is left out.
bulk-none-worked = None worked
bulk-some-worked = Some worked
bulk-all-worked = All worked
bulk-achieved-moved-on = { $done } of { $count } moved on
bulk-achieved-hand_off = { $done } of { $count } handed off
bulk-achieved-reject = { $done } of { $count } rejected
bulk-achieved-cancel = { $done } of { $count } cancelled
bulk-to-come = Still to come: { $count }.
bulk-results = What the destination answered
bulk-result-under-way = The call is under way.
bulk-result-confirmed = Sent, and confirmed.
bulk-result-refused = Sent, and refused.
bulk-result-not_applied = The send did not get through.
bulk-result-unknown = Sent, with no clear answer.
bulk-result-found = The search found the record.
bulk-result-several = The search found more than one record.
bulk-result-absent = The search worked, and found nothing.
bulk-result-inconclusive = The search failed, so it showed nothing either way.
bulk-result-answered = The read was answered.
bulk-result-failed = The read gave no answer that can be used.
bulk-result-overruled = The last search found the record, so the stage is confirmed with it, whatever the finding said.
bulk-result-checked = The last search found nothing, and the finding is on record.
bulk-result-unchecked = The last search failed. The finding is on record, unchecked.
bulk-same-templates = Operations with these changes: { $count }
bulk-attested = Said by a person not to have happened: { $count }. If that is wrong, this makes duplicates.
bulk-old-content = Prepared before the workflow changed, and sent as they were: { $count }.
bulk-last-lookup = Searched for once more first, and the record wins if it is found: { $count }.
bulk-no-lookup = Cannot be searched for from here, so only your word counts: { $count }.
bulk-search-failed = Our last search failed for { $count }.
bulk-stays-unknown = With a send that stays on record as unknown: { $count }.
bulk-loses-edit = With a version by a person or a program, which is replaced: { $count }.
bulk-loses-approval = With an approval, which a changed stage loses: { $count }.
bulk-versions = { $count ->
    [one] 1 version of “{ $stage }” in { $workflow }
   *[other] { $count } versions of “{ $stage }” in { $workflow }
}
