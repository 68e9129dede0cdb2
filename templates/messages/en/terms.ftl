## The names of states and actions. A key is its family and the enum's own name.

state-received = Received
state-in_progress = In progress
state-awaiting_approval = Awaiting approval
state-reconciling = Reconciling
state-needs_review = Needs review
state-handed_off = Handed off
state-completed = Completed
state-cancelled = Cancelled
state-unresolved = Unresolved
state-needs_person = Needs a person

stage-pending = Pending
stage-awaiting_approval = Awaiting approval
stage-in_flight = Sending
stage-unknown = Unknown
stage-not_applied = Not done
stage-confirmed = Confirmed
stage-skipped = Skipped

reason-outcome_unknown = Outcome unknown
reason-doubled = Possible duplicate
reason-refused = Refused by the destination
reason-rejected = Rejected by an approver
reason-unclaimed = Unclaimed
reason-retries_exhausted = Out of retries
reason-conflict = Conflicting data
reason-no_key = No key
reason-similar_key = Similar key
reason-missing_data = Missing data
reason-bounced = Bounced
reason-contradicted = Contradictory evidence
reason-destination_removed = Destination removed
reason-workflow_removed = Workflow removed

delivery-unconfirmed = No report yet
delivery-delayed = Delayed
delivery-relayed = Passed on
delivery-delivered = Delivered
delivery-bounced = Bounced

attempt-send = Send
attempt-lookup = Look-up
attempt-hand_off = Hand-off
attempt-resolve = Resolution

outcome-confirmed = Confirmed
outcome-not_applied = Not done
outcome-unknown = Unknown
outcome-found = Found
outcome-absent = Not found
outcome-several = Several found
outcome-inconclusive = Inconclusive
outcome-applied = It happened
outcome-skipped = Skipped
outcome-handed_off = Handed off

cause-unreachable = The destination could not be reached, so nothing left.
cause-deferred = The destination asked us to come back later.
cause-refused = The destination said no.
cause-duplicate = The destination says that it has this already.
cause-no_reply = It left, and no answer came.
cause-unclear_reply = The answer does not say whether it was done.
cause-expired = Its time ran out with no outcome recorded.
cause-restored = The restored backup may have forgotten a send.
cause-never_made = The database’s answer was lost, so this call was never made.

action-verify = Verify
action-resume = Resume
action-hand_off = Hand off
action-resolve = Resolve
action-approve = Approve
action-reject = Reject
action-withdraw = Withdraw approval
action-edit = Edit
action-reserve = Reserve
action-decide = Decide
action-reissue = Reissue
action-cancel = Cancel operation
action-release = Release
action-acknowledge = Acknowledge
action-take = Take this case
action-note = Add a note

actor-worker = Constancia
actor-restore = the restore from backup
actor-person = { $name }
actor-token = { $name } (software)

role-operator = Operator
role-approver = Approver
role-manager = Manager
role-admin = Admin

## Why the rules say no

refusal-stale = The operation changed while this page was open. Look at it again before you act.
refusal-stale-by = { $name } acted first: “{ $action }”, at { $time }.
refusal-no_such_stage = The operation has no such stage.
refusal-no_such_attempt = The operation has no such attempt.
refusal-people_only = Only a person can do this.
refusal-attempt_open = A call is under way. Wait for it to end.
refusal-not_reached = This stage’s turn has not come.
refusal-already_confirmed = This stage is confirmed, and never runs again.
refusal-skipped = This stage was skipped.
refusal-cancelled = The operation was cancelled.
refusal-finished = The operation has finished.
refusal-held_at_intake = A decision comes first: { $reason }.
refusal-held = The operation is held: { $reason }.
refusal-handed_off = The operation was handed to a person.
refusal-paused = The destination is paused.
refusal-destination_removed = The destination is no longer in the configuration.
refusal-workflow_removed = The workflow is no longer in the configuration.
refusal-needs_approval = It needs an approval first.
refusal-approval_lapsed = Its approval has lapsed, and must be given again.
refusal-could_duplicate = The first send may have worked, so another could make a duplicate.
refusal-protection_lapsed = The protection has run out, so another send could make a duplicate.
refusal-looking_up = An earlier send may have worked, and is being looked up.
refusal-in_doubt = The outcome of a send is unknown. Resolve that first.
refusal-no_lookup = This destination cannot be searched from here.
refusal-not_external = This stage is not performed by an outside program.
refusal-nothing_to_resolve = This stage is not held, and nothing about it is unknown.
refusal-nothing_in_doubt = It is already known that it did not happen.
refusal-nothing_to_decide = There is nothing to decide.
refusal-nothing_to_correct = Nothing is left to send, so there is nothing to correct.
refusal-nothing_to_release = The operation is neither handed off nor unclaimed.
refusal-nothing_to_acknowledge = There is nothing to acknowledge.
refusal-nothing_to_approve = This stage needs no approval now.
refusal-nothing_to_withdraw = There is no approval to withdraw.
refusal-nothing_to_reissue = Choose at least one stage to run again.
refusal-already_reissued = The operation has been reissued already.
refusal-already_yours = This case is yours already.
refusal-version_changed = The content changed while you were reading it. Read the new version.
refusal-own_version = You wrote part of this version, so a second person must approve it.
refusal-own_operation = You began this operation or let it go ahead, so a second person must approve it.
refusal-own_attestation = You said that the first send did not happen, so a second person must approve the next.
refusal-reference_dropped = A field that carries the stage’s reference was changed. Without it, a repeat could not be detected.
refusal-unwanted = The workflow does not act on events with that data. Correct the data, or cancel the operation.
refusal-wrong_content = That content is not of the kind that this stage sends.
refusal-copy_of_itself = An operation cannot be a copy of itself.
refusal-no_such_original = There is no such operation.
refusal-original_is_copy = That operation is itself a copy. Name the original.
refusal-original_cancelled = That operation was cancelled, so nothing would carry out this request. If it is not wanted either, cancel it.
refusal-original_in_other_workflow = That operation belongs to another workflow, so it does not carry out this request.
refusal-record_taken = That record belongs to another operation.
refusal-erased = The operation’s data was erased.
