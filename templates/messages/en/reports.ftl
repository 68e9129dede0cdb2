## Links from other pages

evidence-link = Full record
effort-link = Add time spent elsewhere
export-link = Download CSV

## Time spent on one case

effort-title = Time spent on this case
effort-intro = Time on these pages is measured already. Add what you spent elsewhere, such as on the phone or in the provider’s log. Reports show it apart, as declared.
effort-minutes = Minutes spent elsewhere
effort-add = Add the time
effort-added = { $count } min added.
effort-bad-minutes = Enter whole minutes, from 1 to { $most }.
effort-never-held = This operation has never been held for a person, so it has no recovery time.
effort-kind = How it is known
effort-measured = Measured
effort-declared = Declared
effort-retract = Remove
effort-retracted = The declared time was removed.

## Tables

report-column-when = When
report-column-who = Who
report-column-time = Time
report-column-since = Since
report-column-day = Day
report-column-operation = Operation
report-column-workflow = Workflow
report-column-reason = Reason
report-column-detail = What
report-column-destination = Destination
report-column-owner = Owner
report-column-note = Note
report-column-age = Age
report-column-cause = Cause
report-column-remedy = What would end it
report-no-operation = No operation
report-no-destination = On arrival
report-no-owner = Nobody
report-no-rows = There is nothing to count here.
report-next-page = Next page
report-percent = { $count }%
report-points = { $count } pt
report-minutes-seconds = { $minutes } min { $seconds } s

report-event-created = New request
report-event-duplicate = Repeat
report-event-conflict = Same key, other data
report-event-no_key = No key
report-event-ignored = Ignored
report-milestone-confirmed = Confirmed
report-milestone-accepted = Accepted
report-milestone-delivered = Delivered
report-milestone-bounced = Bounced
report-milestone-doubt_began = Outcome unknown
report-milestone-doubt_settled_alone = Settled by Constancia
report-milestone-doubt_settled_by_person = Settled by a person
report-override-resolve_applied = Said that it happened
report-override-resolve_not_applied = Said that it did not happen
report-override-resolve_skip = Skipped a stage
report-override-decide_keep = Kept the original data
report-override-decide_correct = Took the later data
report-override-decide_supply = Supplied data
report-override-decide_copy = Marked it as a copy
report-override-decide_go_ahead = Let it go ahead
report-override-decide_split = Made it a request of its own
report-override-reissue = Reissued it
report-override-cancel = Cancelled it
report-override-edit = Edited the content

## The report

report-period = Period
report-from = From
report-to = To
report-show = Show
report-bad-period = Choose a first day that is not after the last, and at most { $most } days.
report-all-workflows = All workflows
report-span = { $from } – { $to }
report-against = { $period }, against { $before }
report-as-of = As of { $time }
report-sample-title = Sample history.
report-sample = The demo made up the workflows named “sample” and the time spent on them. They say nothing of a real business.
report-this-period = This period
report-before = Before
report-change = Change
report-at-start = When the period began
report-as-table = Show as a table
report-unresolved = What is unresolved
report-chart-unresolved_at_end = Unresolved at the end of each day
report-chart-operations = Operations each day
report-chart-unknown_outcomes = Unknown outcomes each day
report-by-age = Now, by age
report-by-reason = Now, by reason
report-by-destination = Now, by destination
report-by-owner = Now, by owner
report-age-under_hour = Under an hour
report-age-under_day = 1 to 24 hours
report-age-under_week = 1 to 7 days
report-age-older = A week or more
report-oldest = The oldest now
report-causes = Where people’s time goes
report-costliest = The costliest destination is “{ $destination }”, with { $share } of the time, measured and declared.
report-no-causes = Nothing was held for a person in this period.
report-recovery = How long recovery takes
report-holds = Cases for a person
report-doubts = Sends in doubt
report-activity = What came in and went out
report-activity-intro = Each thing is counted apart: one request can arrive three times and still make one task.
report-counts = Counts
report-overrides-intro = Where a person’s word took the place of evidence or of a rule.
report-all-overrides = These are the latest. See all { $count }.
report-file-figures = All figures
report-file-days = Day by day
report-file-unresolved = Unresolved
report-file-causes = Time by cause
report-file-overrides = Overrides
report-semicolons = If Excel puts everything in one column, take the file with semicolons:
report-how-to-read = Each number opens the rows that it counts, and each name opens its definition.
report-definitions = What each figure means
report-definitions-intro = A period is whole days in your time zone, and is compared with as many days just before it. Each thing counts on the day it happened. A figure that says “now” ignores the period.

## What would end each cause

remedy-receipts = Turn on delivery reports. A report proves that a mail left, with no person involved.
remedy-timeout = Delivery reports are on, but none came first. Wait longer for the mail server’s answer, and check that reports arrive.
remedy-lookup = Let Constancia search this destination, so that it finds out by itself what happened.
remedy-settles_within = If the destination documents how late a record can appear, declare it. A search that finds nothing then allows a new send.
remedy-idempotency = If the destination accepts idempotency keys, declare it. A send in doubt can then be repeated safely.
remedy-retry = Repeating a send is safe here, but the tries ran out. Allow more, or longer waits.
remedy-retries_exhausted = Allow more tries or longer waits, so that they outlast an outage.
remedy-unclaimed = Check that the outside program is running, or give it longer.
remedy-conflict = If the source changes a field that does not matter, such as a timestamp, leave it out of the comparison.
remedy-no_key = Use as the key a field that the source always sends.
remedy-similar_key = If keys that differ only in case, spaces or zeros are separate requests, declare them distinct.
remedy-missing_data = Make the field required at the source, or give it a default in the stage’s template.
remedy-rejected = Read the approvers’ reasons, and mend the stage’s template.
remedy-doubled = Have the destination refuse a second record with the same reference, and check before saying that a send did not happen.
remedy-refused = No setting ends this. The destination’s answer names the fault, often an expired credential or a field that it rejects.
remedy-bounced = No setting ends this. Check addresses where people type them.
remedy-contradicted = No setting ends this. Find out who changes or deletes records at the destination.
remedy-destination_removed = Let a destination’s operations finish before you remove it.
remedy-workflow_removed = Let a workflow’s operations finish before you remove it.
remedy-handed_off = No setting ends this. A person chose to take these from the automation.

## One operation's whole record

evidence-intro = Everything that Constancia holds about this operation, as of { $time } ({ $zone }).
evidence-json = Download JSON
evidence-state = State
evidence-contact = Contact
evidence-stages = Stages
evidence-reference = Reference
evidence-record = Destination’s id
evidence-acceptance = Accepted
evidence-delivery = Delivery
evidence-no-acceptance = No reply on record
evidence-version = Version { $version }, by { $name }, { $time }
evidence-data = Data received and supplied
evidence-supplied = Supplied by { $name }
evidence-data-note = Each distinct body is shown once, up to 20 MiB in all.
