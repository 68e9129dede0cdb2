## The operation page

case-keyless = No key ({ $id })
case-unowned = No owner
case-owned-by = owner: { $name }
case-for = for { $duration }
case-next = Next:
case-stages = Stages
case-history = History
case-about = This request
case-arrivals = Arrivals
case-events = { $count ->
        [one] Arrived once
       *[other] Arrived { $count } times
    }
case-actions = The whole operation
case-others = The same contact
open-approve = Review and approve

relation-copy_of = A copy of
relation-original_of = The original of
relation-split_from = Split from
relation-split_into = A later request was split off as
relation-reissue_of = A reissue of
relation-reissued_as = Reissued as

channel-http = Record · { $destination }
channel-smtp = Email · { $destination }
channel-external = Outside program · { $destination }
channel-model = Model · { $destination }
channel-read = Read · { $destination }

## One stage

stage-record = Record
stage-records = Records
stage-open-at = Open in { $destination }
stage-opens-outside = (opens the destination in a new tab)
stage-evidence = Evidence
stage-approval = Approval
stage-accepted = Accepted
stage-delivered = Delivered
stage-protection = Protection
stage-reference = Reference
stage-content = Content, version { $version }
stage-sends = { $count ->
        [one] One attempt, on { $time }
       *[other] { $count } attempts, the last on { $time }
    }
stage-never-sent = Not sent
stage-waits-its-turn = Not sent. It waits for the stage before.

proof-reply = The destination confirmed it on { $time }
proof-late_reply = The destination’s answer came late, on { $time }
proof-lookup = Found by look-up on { $time }
proof-lookup-after-loss = Found by look-up on { $time }, after a lost reply
proof-report = Proved by a delivery report on { $time }
proof-person = { $name } said that it happened, on { $time }
proof-carried_over = Done in the original operation, and not repeated
proof-parts = Each of its effects was confirmed by { $time }
proof-read = Answered on { $time }. That answer is kept.
proof-read-typed = A person typed the answer on { $time }
stage-presumed = No record of it survived the restore. It may have been sent at any time between the backup and { $time }

accepted-yes = Yes:
accepted-without-reply = Yes, though the server’s reply was never seen
accepted-on-word = A person says so. No reply or report shows it
accepted-on-word-after-refusal = A person says so, though the server refused it
accepted-after-all = Yes, by later evidence, though our last try had failed
accepted-not-this-version = This version has not been sent
accepted-waiting = Waiting for the server’s reply
accepted-no-reply = No reply
accepted-presumed = Not known: the backup has no record of it
accepted-refused = No: the server refused it
accepted-no = No

approval-needed = Needed before it is sent
approval-given = Approved by { $name } on { $time }
approval-valid = Approved by { $name } on { $time }, good until { $until }
approval-lapsed = Approved by { $name } on { $time }, but it lapsed on { $until }

cover-unique = The destination refuses a second record with this reference
cover-key = Sending again is safe for another { $left }, until { $until }
cover-lapsed = It ran out on { $until }
cover-settles = From { $time }, a look-up that finds nothing proves that it did not happen
cover-not-this-send = The destination’s protection does not cover this send
cover-none = None at this destination
cover-report-only = Sending again could make a second. A delivery report can still prove that the first arrived

## Content

content-from = From
content-to = To
content-cc = Cc
content-bcc = Bcc
content-reply_to = Reply to
content-attachments = Attachments
content-html-words = Words of the HTML
content-links = Links
content-pictures = Pictures
content-layout = Formatting
content-layout-changed = It has changed. Look at the mail as readers see it.
content-hidden-words = Words that only some readers see
content-source-changed = Its words and links are the same, but its source has changed:
content-full-view = Full view
content-load-pictures = Load pictures from the web
content-links-caption = Where its links lead
content-links-unlisted = This mail is too large to list its links. Look for them in its HTML, below.
content-subject = Subject
content-text = Text
content-html = HTML
content-path = Address
content-instructions = Instructions
content-html-caption = As most readers see it. Links do not open here.
content-text-caption = As plain text
content-source = The HTML itself
content-abridged = This is too large to list in full. Open the exact text below to see all of it.
content-bytes = Exactly as it is sent
version-title = “{ $stage }”, version { $version }

## History

arrival-created = The request arrived.
arrival-duplicate = It arrived again. Nothing ran twice.
arrival-conflict = It arrived again with different data.
arrival-no_key = The request arrived without a key.
arrival-ignored = An event was ignored.

moment-more-events = { $count ->
        [one] It arrived once more.
       *[other] It arrived { $count } more times.
    }
moment-more = { $count } entries are left out here.
moment-prepared = Constancia prepared version { $version } of “{ $stage }”.
moment-written = { $name } wrote version { $version } of “{ $stage }”.
moment-send = { $name } sent “{ $stage }”.
moment-tried = { $name } tried to send “{ $stage }”.
moment-resend = { $name } tried “{ $stage }” again, under protection.
moment-reserved = { $name } took on “{ $stage }”.
moment-presumed = After a restore, “{ $stage }” counts as possibly sent, at any time between the backup and this moment.
moment-lookup = { $name } looked for “{ $stage }” in { $destination }.
moment-read = { $name } asked { $destination } for “{ $stage }”.
moment-left-out = A rule left “{ $stage }” out.
moment-items-done = Every item of “{ $stage }” was dealt with.
moment-shared-done = The request went on from the shared “{ $stage }”.
moment-report = A report came about { $address }.
moment-accepted = Accepted
moment-open = Under way
moment-late = Later evidence: { $outcome }.
moment-settled = A later look-up proved that it had no effect.
moment-see-all = See all
moment-see-data = Data
moment-see-content = Content
moment-see-other = Open that operation

raw = Details
raw-answer = Answer
raw-record = Record
raw-version = Version
raw-ended = Ended
raw-attempt = Attempt
raw-report = Report

did-verify = { $name } verified “{ $stage }”.
did-resume = { $name } resumed “{ $stage }”.
did-hand_off = { $name } handed the case to { $subject }.
did-resolve = { $name } resolved “{ $stage }”.
did-resolve-applied = { $name } said that “{ $stage }” happened.
did-resolve-not_applied = { $name } said that “{ $stage }” did not happen.
did-resolve-skip = { $name } skipped “{ $stage }”.
did-approve = { $name } approved version { $version } of “{ $stage }”.
did-reject = { $name } rejected version { $version } of “{ $stage }”.
did-withdraw = { $name } withdrew the approval of “{ $stage }”.
did-edit = { $name } edited “{ $stage }”.
did-reserve = { $name } took on “{ $stage }”.
did-decide = { $name } made a decision.
did-decide-keep = { $name } kept the original data.
did-decide-correct = { $name } chose the later data.
did-decide-supply = { $name } supplied the missing data.
did-decide-copy = { $name } marked a request as a copy of another.
did-decide-go_ahead = { $name } decided that it is a request of its own.
did-decide-split = { $name } split the later request off.
did-reissue = { $name } reissued the operation.
did-cancel = { $name } cancelled the operation.
did-release = { $name } released it to the automation.
did-acknowledge = { $name } acknowledged the hold.
did-take = { $name } took the case.
did-note = { $name } wrote a note.
did-send_now = { $name } ended the wait of “{ $stage }”.
did-fill_in = { $name } filled in fields of “{ $stage }”.
did-redraft = { $name } asked the model again for “{ $stage }”.
did-prepare_again = { $name } had the unsent stages prepared again, from the current workflow.
did-erase = { $name } erased its personal data.
did-other = { $name }: { $action }.

## Events

events-about = Every arrival is kept. A repeat gets the saved result, and runs nothing again.
events-outcome = What it was
events-delivery = The sender’s delivery id
event-title = One arrival
event-data = Data
event-body = Exactly as it came
event-origin = Origin
event-source = Kind of source
event-peer = Network address
event-token = Posted with the token
event-id = Event id
