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
