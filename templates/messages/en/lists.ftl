## The inbox

inbox-about = What needs a person, most urgent first.
whose-all = All
whose-mine = Mine
whose-unowned = Unowned
inbox-empty-all = Nothing needs a person
inbox-empty-mine = Nothing is waiting for you
inbox-empty-unowned = Every case has an owner
inbox-empty-hint = When Constancia cannot go on safely by itself, the case appears here with what is known and what to do.
inbox-protection = protection ends in { $left }
inbox-more = See them all in the list
inbox-open = Open
all-verify = Verify all
all-resume = Resume all

incident-since = the oldest has waited { $duration }
incident-see = See the cases
incident-outcome_unknown = { $count } operations have an unknown outcome at { $destination }
incident-doubled = { $count } operations may have been done twice at { $destination }
incident-refused = { $count } operations were refused by { $destination }
incident-rejected = { $count } operations for { $destination } were rejected by an approver
incident-unclaimed = { $count } operations were never claimed at { $destination }
incident-retries_exhausted = { $count } operations did not get through to { $destination }
incident-bounced = { $count } mails sent through { $destination } bounced
incident-contradicted = { $count } operations do not match what { $destination } says
incident-destination_removed = { $count } operations stopped because { $destination } left the configuration
incident-workflow_removed = { $count } operations for { $destination } stopped because their workflow left the configuration
incident-conflict = { $count } requests of { $workflow } came again with other data
incident-no_key = { $count } requests of { $workflow } came without a key
incident-similar_key = { $count } requests of { $workflow } have a key like another’s
incident-missing_data = { $count } operations of { $workflow } cannot be prepared
incident-gap = In “{ $stage }”: { $gap }
incident-next-conflict = Compare what came, then decide them together or one by one.
incident-next-no_key = Check that the source still sends the key, then decide them.
incident-next-similar_key = Decide whether they are repeats.
incident-next-missing_data = If the mistake is in the workflow, have it mended and prepare them again. If it is in the data, supply each value, or cancel them.
incident-next-mended = The workflow has changed since. Prepare them again from its current version.
inbox-no-events = No event has arrived yet
inbox-no-events-hint = Each workflow has an address to paste into the form, shop or automation that sends its events.
inbox-to-workflows = See the workflows
rest-down = { $destination } keeps failing, so it is resting
rest-credential = { $destination } refuses our credential, so it is resting
rest-next-down = It is tried by one call at a time. The rest wait, use up no retries, and go by themselves when it is back.
rest-next-credential = Have the credential renewed. What waits uses up no retries, and goes by itself once a try works.
rest-waiting = Waiting: { $count }
rest-since = resting for { $duration }
rest-next-try = next try { $when }
rest-try = Try now
rest-try-done = If { $destination } is resting and work waits for it, it is being tried now.
list-one-incident = Only the cases of one incident are shown.
list-matching-state = Every match:
approvals-together = Review them together
incident-next-outcome_unknown = Find out at the destination which of them happened, then resolve the rest together.
incident-next-doubled = Check each at the destination, then acknowledge it.
incident-next-refused = Mend what the destination complains of, then resume them, or prepare them again if a template was at fault. None was done.
incident-next-rejected = Edit each into a new version, have the workflow mended and prepare them again, or cancel them.
incident-next-unclaimed = Check that the outside program is running, then resume them.
incident-next-retries_exhausted = Once the destination works again, resume them. None was done.
incident-next-bounced = Reissue each with a corrected address, or acknowledge it.
incident-next-contradicted = Check each at the destination, then acknowledge it.
incident-next-destination_removed = Have the configuration put back, then resume them.
incident-next-workflow_removed = Have the configuration put back, then resume them.

pulse-title = Signs of life
pulse-servers = { $count ->
        [one] The automation is running
       *[other] The automation is running on { $count } servers
    }
pulse-stopped = The automation is not running, so nothing is being sent or checked, and this inbox may be incomplete.
pulse-last-beat = It was last seen { $when }.
pulse-paused = The destination { $destination } is paused. Its work waits, and nothing is lost.
pulse-heard = last request { $when }
pulse-quiet = The workflow { $workflow } has had no request for { $duration }, which is longer than expected. Check its source.
pulse-never = no request yet
pulse-reconciling = Being checked automatically: { $count }

## The list

list-search = Key, contact, mail address, record id or reference
list-filters = Filters
list-operation = Operation
list-state = State
list-workflow = Workflow
list-reason = Reason
list-owner = Owner
list-destination = Waiting at
list-contact = Contact
list-received = Received
list-from = From
list-to = To
list-any = Any
list-all = All
list-apply = Apply
list-clear = Clear the filters
list-select = Select
list-selected = The ticked ones:
list-matching = Every unresolved match:
list-bulk-jobs = Bulk actions
list-newest = Newest
list-older = Older
list-none-yet = No request has arrived yet
list-none-yet-hint = Each request that a shop, a form or another automation sends to Constancia appears here as one operation.
list-no-match = No operation matches
list-no-match-hint = Search for a whole value: a key, a contact, a mail address, a record’s id, a reference or a Message-ID. Capitals and stray spaces do not matter.
search-cut-short = The search was cut short at { $count } matches, so this list and its counts leave some out. Search for something rarer, such as a key.
lineage-reissue_of = Reissue
lineage-split_from = Split off
lineage-reissued_as = Reissued

## Approvals

approvals-about = Nothing here is sent until an approver has read it. The longest wait is first.
approvals-empty = Nothing waits for approval
approvals-empty-hint = When a message needs a person’s yes, it appears here exactly as it would be sent.
approvals-request = “{ $stage }” at { $destination }
approvals-version = version { $version } by { $name }
approvals-lapsed = its approval lapsed
approvals-review = Review
approvals-more = More
