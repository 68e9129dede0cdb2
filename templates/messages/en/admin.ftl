## Shared by these pages

admin-back = Go back
admin-save = Save
admin-status = Status
admin-note = Why
admin-note-hint = Your colleagues will see it in the audit trail.
admin-older = Older
admin-newest = Newest

## Destinations

destinations-about = The systems that Constancia sends to, and what keeps each from doing something twice.
destination-kind-http = Web service
destination-kind-smtp = Mail server
destination-kind-external = Performed by an outside program
destination-kind-model = Language model
destination-protection = If an answer is lost
destination-unique = It refuses a second record with the same reference, so sending again is always safe.
destination-key = It recognises a repeat for { $duration } after the first send, so sending again is safe until then.
destination-repeatable = The same request again has no second effect for { $duration }, so a send in doubt can be repeated.
destination-unprotected = It would accept a duplicate, so nothing is sent again while the outcome is unknown.
destination-lookup = Constancia searches it. Finding the record confirms the send.
destination-no-lookup = Constancia cannot search it. A person may have to check there.
destination-only-reads = It is only asked, and nothing is made there. So a call is never in doubt.
destination-of-action = “{ $action }”: { $line }
destination-reads = Reads
destination-settles = A record that is still missing { $duration } after the send’s deadline was never made, so it is sent again.
destination-reports = A delivery or bounce report confirms that the mail was accepted.
destination-callbacks = A delivery report confirms that the message was accepted.
destination-no-reports = No delivery reports are set up, so deliveries and bounces are not seen here.
destination-timeout = Waits { $duration } for an answer.
destination-tries = { $count ->
    [one] Tries once.
   *[other] Tries up to { $count } times.
}
destination-at-once = { $count ->
    [one] One call at a time.
   *[other] Up to { $count } calls at a time.
}
destination-rate = At most { $count } every { $duration }.
destination-recent = Sends in the last 24 hours
destination-lookups = Look-ups in the last 24 hours
destination-no-sends = None
destination-last-confirmed = Last confirmed
destination-last-trouble = Latest problem
destination-waiting = Waiting here
destination-nothing-waits = Nothing
destination-mailbox-read = The mailbox of delivery reports was last read
destination-mailbox-unread = The mailbox of delivery reports has not been read yet.
destination-mailbox-problem = The last reading failed:
destination-paused = Paused
destination-rests = Rests once { $count } in a row have failed.
destination-paused-by = { $name } paused it on { $time }. Nothing is sent to it, and nothing is lost.
destination-pause = Pause
destination-pause-title = Pause { $name }?
destination-pause-effect = Nothing is sent to { $name } until someone ends the pause.
destination-pause-detail = Calls under way finish. New requests are still accepted, and wait without using up their retries. Approvals and protection against duplicates keep running out meanwhile.
destination-pause-button = Pause { $name }
destination-pause-done = { $name } is paused.
destination-unpause = End the pause
destination-unpause-title = End the pause of { $name }?
destination-unpause-effect = What has been waiting is sent to { $name }, at its usual pace.
destination-unpause-detail = Operations that need a person or an approval keep waiting for that.
destination-unpause-button = End the pause
destination-unpause-done = { $name } is no longer paused.

unmatched-title = Delivery reports that match no mail
unmatched-about = They changed no operation. Most are about mail that another program sent from the same address.
unmatched-latest = The latest came
unmatched-open = Show the reports
unmatched-none = There are none
unmatched-recipient = Recipient
unmatched-destination = Destination
unmatched-says = What it says
unmatched-evidence = The report’s own fields

## After a restore from backup

restore-end-link = End this early
restore-end-title = Stop checking new requests?
restore-end-effect = From now on, a request that is not on record is sent straight away. If it already ran before the restore, it will run twice.
restore-end-detail = Do this only once every sender has stopped retrying what it sent before the restore. Operations that are held stay held. Otherwise the checks end by themselves on { $name }.
restore-end-button = Stop checking
restore-end-done = New requests run as usual again.
restore-end-already = New requests already run as usual.

## The audit trail

audit-about = Who did what, when and why. The database refuses changes to this record.
audit-when = When
audit-who = Who
audit-what = What
audit-subject = About
audit-why = Why
audit-from = From
audit-to = To
audit-search = Operation or name
audit-any-actor = Anyone
audit-any-action = Anything
audit-filter = Filter
audit-clear = Clear
audit-empty = Nothing matches
audit-empty-help = Try fewer filters. What Constancia does by itself is in each operation’s history.
audit-command-line = Command line
audit-job = Its operations
audit-version = version { $number }
audit-action-verify = Verified
audit-action-resume = Resumed
audit-action-hand_off = Handed off
audit-action-resolve = Resolved
audit-action-approve = Approved
audit-action-reject = Rejected
audit-action-withdraw = Withdrew an approval
audit-action-edit = Edited
audit-action-decide = Decided
audit-action-reissue = Reissued
audit-action-cancel = Cancelled
audit-action-release = Released
audit-action-acknowledge = Acknowledged
audit-action-take = Took the case
audit-action-note = Added a note
audit-action-send_now = Ended a wait
audit-action-fill_in = Filled in a field
audit-action-redraft = Asked for a new draft
audit-action-prepare_again = Prepared again
audit-action-import = Imported keys as done elsewhere
audit-action-run_ignored = Ran ignored events
audit-action-pause = Paused
audit-action-confirm_key = Confirmed that no old request can come again
audit-action-configure_workflow = Configured a workflow
audit-action-configure_destination = Configured a destination
audit-action-unpause = Ended a pause
audit-action-start_bulk = Started a bulk action
audit-action-stop_bulk = Stopped a bulk action
audit-action-add_account = Added an account
audit-action-set_roles = Changed roles
audit-action-set_email = Changed a mail address
audit-action-disable_account = Disabled an account
audit-action-enable_account = Enabled an account
audit-action-reset_password = Set a new password
audit-action-change_password = Changed their password
audit-action-add_token = Added a token
audit-action-revoke_token = Revoked a token
audit-action-end_restore_window = Ended the checks after a restore
audit-action-restore_noticed = Noticed that the database may have forgotten work
audit-action-nothing_lost = Declared that moving the database lost nothing
audit-action-after_restore = Prepared a restored backup
audit-action-erase = Erased personal data
audit-action-flag = Found a difference at the destination
audit-choice-copied = it is a copy
audit-choice-added = added
audit-choice-changed = changed
audit-choice-removed = removed
audit-choice-new_timeline = a failover or a recovery
audit-choice-lost_commits = saved work is missing
audit-choice-applied = it happened
audit-choice-not_applied = it did not happen
audit-choice-skip = skip it
audit-choice-keep = keep the original
audit-choice-correct = use the new data
audit-choice-supply = supplied the data
audit-choice-copy = it is a copy
audit-choice-go_ahead = a request of its own
audit-choice-split = split off as its own request

## People

people-about = Everyone who can sign in, and what each may do.
people-tabs = People and tokens
person-add = Add a person
person-add-button = Add the account
person-added = { $name } can sign in now.
person-password-done = { $name } has a new password.
person-saved = The account { $name } is saved.
person-name-hint = For signing in, with no spaces. It cannot be changed later.
person-email = Mail address
person-email-hint = Notifications go here.
person-roles = Roles
person-roles-hint = Everyone can read operations and reports. No role includes another.
person-role-operator = Works the inbox: verifies, resumes, resolves and decides. Can pause a destination.
person-role-approver = Approves, edits or rejects what is about to be sent.
person-role-manager = Follows the reports. Acts on no operation.
person-role-admin = Manages people and tokens. Can pause a destination.
person-active = Active
person-disabled = Disabled
person-since = Added on { $time }.
person-trail = What they have done
person-access = Access
person-disable-title = Disable { $name }?
person-disable-effect = { $name } is signed out everywhere, and cannot sign in again.
person-disable-detail = Their open cases become unowned, and their bulk actions stop. What they did stays on record. You can enable the account again later.
person-disable-button = Disable the account
person-disable-done = The account { $name } is disabled. Its cases are in the inbox, unowned.
person-enable-title = Enable { $name }?
person-enable-effect = { $name } can sign in again, with the same password and roles.
person-enable-detail = Their former cases do not go back to them.
person-enable-button = Enable the account
person-enable-done = { $name } can sign in again.

## Tokens

tokens-title = API tokens
tokens-about = Passwords for programs. No token can approve anything.
tokens-api = What a token can call
scope-read = Read
scope-automate = Automate
token-scope = Permission
token-scope-read = Reads operations and metrics.
token-scope-automate = Also posts events, writes drafts and notes, cancels operations, and performs the stages left to an outside program.
token-name = Name
token-name-hint = The program that will use it, such as n8n. The history shows this name.
token-last-used = Last used
token-never = Never
token-active = Active
token-revoked = Revoked
token-add = Add a token
token-add-button = Make the token
token-copy = Copy the token now. It is never shown again.
token-revoke = Revoke
token-revoke-title = Revoke the token { $name }?
token-revoke-effect = Every program that uses it is refused from now on.
token-revoke-detail = This cannot be undone. To replace a token with no gap, make the new one first.
token-revoke-button = Revoke the token
token-revoke-done = The token { $name } is revoked.

## My account

account-ask-admin = An admin can change your address and roles.
account-preferences = Preferences
account-language = Language
account-own-language = English
account-language-browser = Same as the browser
account-time-zone = Time zone
account-time-zone-hint = Choose a city that keeps your time.
account-theme = Appearance
account-theme-system = Same as the device
account-theme-light = Light
account-theme-dark = Dark
account-saved = Your preferences are saved.
account-password = Change my password
account-password-effect = You stay signed in here, and are signed out everywhere else.
account-current-password = Current password
account-new-password = New password
account-password-again = Repeat the password
account-passwords-differ = The two passwords differ. Type them again.
account-password-wrong = That is not your current password.
account-password-done = Your password is changed.

## The first account

setup-title = Make the first account
setup-about = It has every role. You can add your colleagues next.
setup-button = Make the account and sign in
setup-done = Your account is ready. Add the people who will work with you.
