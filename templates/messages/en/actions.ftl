## Each action's title (ask-), consequence (effect-), button (confirm-) and result (done-)

sheet-locked = Not possible now.
sheet-unsent = What you had written
sheet-see-operation = See the operation
sheet-back = Go back
note = Note

ask-verify = Verify “{ $stage }”
effect-verify = Constancia searches { $destination } once for this stage’s reference. It sends nothing. If the record is there, the stage is confirmed and the operation goes on.
confirm-verify = Search now
done-found = Found in { $destination }. The stage is confirmed.
done-absent = Not found in { $destination }. That alone proves nothing: a search can lag behind.
done-absent-settled = Not found in { $destination }.
done-several = More than one record in { $destination } carries this reference.
done-inconclusive = The search of { $destination } gave no clear answer. Nothing has changed.
done-under-way = The call to { $destination } is under way. It goes on even if you leave this page.

ask-resume = Resume “{ $stage }”
effect-resume = This makes one send of this stage alone. Confirmed stages never run again; later ones follow as usual.
effect-resume-safe = No earlier send can have taken effect, so this cannot make a duplicate.
effect-resume-attested = A person said that an earlier send did not happen. If that is wrong, and no search finds it, this makes a duplicate.
effect-resume-protected = An earlier send may have worked, but { $destination } recognises a repeat and will not do it twice.
effect-resume-external = An outside program performs this stage, so it is offered to that program again.
confirm-resume = Send it now
done-resume = The stage is on offer to the outside program again.
done-last-lookup = Constancia searches { $destination } once more, and sends it unless the record is there.
done-confirmed = Sent, and confirmed by { $destination }.
done-not_applied = That send did not get through to { $destination }.
done-unknown = It was sent, but { $destination } gave no clear answer.

ask-hand_off = Hand this case off
effect-hand_off = The person you choose becomes its owner. Nothing is sent automatically until they resume or release it. Evidence is still collected.
hand-off-to = Who takes it?
hand-off-choose = Choose an operator
note-hand_off = What should they know?
confirm-hand_off = Hand it off
done-hand_off = The case was handed off.

ask-resolve = Resolve “{ $stage }”
resolve-look = What to look for in { $destination }
resolve-look-mail = What to look for in the mail provider’s log
resolve-message-id = Message-ID starts with
resolve-first-sent = First attempt
resolve-presumed = May have been sent
resolve-presumed-span = At any time between the backup and { $time }
resolve-checked = Constancia searches once more before it takes your word. If it finds the record, the record wins.
resolve-search-failed = Our last search of { $destination } failed. It did not show that the record is missing, so look there yourself.
resolve-shared = It is the record of both this operation and { $title }
resolve-shared-hint = Only if the destination really keeps one record for the two. Later stages will quote it.
resolve-finding = What did you find?
finding-applied = It happened
finding-hint-applied = The stage is confirmed, and never sent again.
finding-not_applied = It did not happen
finding-hint-not_applied = It can be sent again, once an approver agrees. If you are wrong, there will be two.
finding-skip = Skip it
finding-hint-skip = The operation goes on without it. Whatever is unknown stays on record as unknown.
resolve-id = The record’s id in { $destination }
resolve-id-hint = Only if it happened.
resolve-id-optional = Only if it happened, and you can see one.
resolve-mail-id = The mail’s id in the log
resolve-mail-id-hint = Only if it happened, and the log shows one.
note-resolve = How did you check?
note-resolve-hint = Where you looked, or why you skip it. Not needed if you give an id.
confirm-resolve = Record my finding
done-resolve = Your finding is on record.
done-resolve-search-failed = Your finding is on record, but our own search of { $destination } failed, so it could not check it. The approver is told so.
done-overruled = A last search found the record in { $destination }, so the stage is confirmed with that record, whatever your finding said.

ask-approve = Approve “{ $stage }”?
effect-approve = Approving lets exactly this be sent, once. If it has not left within { $duration }, it must be approved again.
approval-version = Version { $version }, written by { $name } on { $time }
approval-changes = What changed since version { $version }
approval-authors = Changed by { $names }
approval-data-changes = How its data differs from the original event
approval-notes = Latest notes
confirm-approve = Approve
note-approve-hint = Optional if you approve. To reject, say why.
done-approve = You approved “{ $stage }” for { $title }.
warning-contact-in-doubt = This contact has another operation, { $title }, with an unknown outcome. They may have had a similar message already.
warning-contact-twin = This contact has another request, { $title }, that may be a repeat and is still undecided.
warning-bounced = Mail to { $address } bounced on { $time }. { $detail }
warning-attested = The outcome of an earlier send was unknown, and { $name } says that it did not happen. If that is wrong, approving makes a duplicate.
warning-attested-restored = The database was restored, so this may have been sent at any time between the backup and { $time }. { $name } says that it did not happen. If that is wrong, approving makes a duplicate.
warning-software = This is a draft by software ({ $name }). No person has checked it yet.
warning-model = A model wrote or decided part of this, in “{ $stages }”. What a customer writes can steer a model, so read it all.
warning-typed-fields = This uses values of “{ $stage }” that rest on what { $names } typed.
warning-resend = An earlier send may have worked. It is sent again only while { $destination } would refuse a duplicate.
warning-in-doubt = This may have been done already, and { $destination } would not refuse a duplicate. It is not sent while that is unknown.
warning-lapsed = { $name } approved this on { $time }, but that approval has lapsed. Check that it is still true today.
warning-search-failed = Our last search of { $destination } failed, so nothing but that person’s word says so. Constancia searches again just before it sends, and sends anyway if the search stays broken.
warning-voided-new_address = { $name } approved this, but { $destination } has since been pointed at another address. Approve it only if it should go there.
warning-voided-former_approver = { $name } approved this, but is no longer an approver, so that approval does not count.
warning-reissue = This is a reissue of an earlier operation.
warning-own-request = It could have been a repeat. An operator decided that it is a request of its own.

ask-reject = Reject “{ $stage }”?
effect-reject = It is not sent. The case goes to the inbox with your reason, to be edited or cancelled.
note-reject = Why?
confirm-reject = Reject
done-reject = You rejected “{ $stage }” for { $title }.

ask-withdraw = Withdraw the approval of “{ $stage }”
effect-withdraw = It is not sent again until someone approves it anew.
confirm-withdraw = Withdraw the approval
done-withdraw = The approval was withdrawn.

ask-edit = Edit “{ $stage }”
effect-edit = Saving makes a new version, which must be approved before it is sent. Earlier versions stay on record.
effect-edit-second-person = Someone other than you must approve it.
edit-addresses = Separate several addresses with commas.
edit-html = Most readers see this, and not the text above, so make the same change in both. Empty it to send only the text.
edit-preview = Update the preview
edit-preview-caption = A preview saves nothing.
edit-detach = Leave out the attachment { $name }
note-edit = Note for the approver
confirm-edit = Save as a new version
done-edit = The new version is saved, and waits for approval.
done-same = The content is the same as before, so there is no new version.

editor-others = The other fields
editor-new-field = A field that is not listed
editor-new-field-hint = Its name, with dots between the parts: contact.phone
editor-new-value = Its value
editor-literal = What I typed into an empty field is a number, or true or false, and not text

ask-decide = Decide what this request is
ask-supply = Supply the missing data
decide-differences = What differs
decide-whole-event = See all the data that came
decide-other-conflicts = { $count ->
        [one] One more arrival with other data waits for a decision:
       *[other] { $count } more arrivals with other data wait for a decision:
    }
decide-other-conflict = no. { $number }
decide-twins = Likely twins
decide-no-twins = No other operation of this contact, and none that came just before, looks like it.
decide-ruling = What should happen?
decide-after-the-end = If the later data is a correction, keep the original and then reissue with the corrected field. That repeats only the stages that you choose.
decide-of = Which operation does it repeat?
decide-of-hint = Its key, its id or its link.
compare-field = Field
compare-original = Original
compare-later = Came later
compare-that = That one
compare-now = Now
compare-this = This one
compare-absent = not there
compare-empty = empty
compare-same = The same data
compare-more = { $count ->
        [one] One more field differs.
       *[other] { $count } more fields differ.
    }
ruling-keep = Keep the original
ruling-hint-keep = The later data stays on record, and is not used.
ruling-keep_all = Keep the original against every later arrival
ruling-hint-keep_all = Closes all of this operation’s conflicts at once.
ruling-correct = Use the later data
ruling-hint-correct = Unsent stages get a new version, which replaces any edit. What is confirmed stays as it is.
ruling-split = They are two requests
ruling-hint-split = The later one becomes an operation of its own, with every stage. It needs an approval before its first effect.
ruling-go_ahead = It is a request of its own
ruling-hint-go_ahead = It goes ahead, once an approver has agreed to its first effect.
ruling-supply = Go on with the data above
ruling-hint-supply = What arrived stays on record unchanged. Unsent stages are prepared from your data, with today’s templates. Where the workflow asks for a second person, they approve each stage that your data changes.
ruling-twin = It repeats { $title } ({ $time })
ruling-hint-twin = It is marked as a copy, and nothing is sent for it.
ruling-copy = It repeats some other operation
ruling-hint-copy = You name that operation. Nothing is sent for the copy.
confirm-decide = Record my decision
done-decide = Your decision is on record.
done-split = This is the new operation. It needs an approval before its first effect.

ask-reissue = Reissue this operation
effect-reissue = This makes a new operation, linked to this one, which needs an approval before it does anything. Whatever this one has not sent is cancelled.
reissue-stages = What should the new operation do?
reissue-bounced = It bounced. Tick it to send it again, to all its recipients.
reissue-confirmed = Already done. Tick it only if you want a second one.
reissue-skipped = It was skipped. Tick it to run it this time.
reissue-unsent = Not done yet, so the new operation does it.
reissue-left-out = A rule left it out. Tick it to judge the rule again.
reissue-read = Its answer is used again. Tick it to ask afresh.
reissue-shared = Already done, once for all the requests that share it. Even if you tick it, only a new key makes another.
reissue-items = Already done. Tick it only if you want a second one of every item.
reissue-items-left = The new operation does what is left of it, and repeats nothing.
reissue-data = Correct the data
reissue-data-hint = The content is prepared afresh from this data. It can be edited before it is approved.
reissue-address-bounced = Mail to { $address } bounced. Correct that address below, or the new mail goes to it again.
confirm-reissue = Create the new operation
done-reissue = This is the new operation. It needs an approval before anything is sent.

ask-cancel = Cancel this operation?
effect-cancel = Nothing more will be sent. What is already confirmed is not undone. If the same request arrives again, it stays cancelled.
effect-cancel-in-doubt = One send has an unknown outcome. Cancelling does not undo it: it stays on record as unknown.
confirm-cancel = Cancel the operation
done-cancel = The operation was cancelled.

ask-release = Release this case
effect-release = It goes back to the automation, under the ordinary rules. Anything that is unknown or held stays so.
confirm-release = Release it
done-release = The case is back with the automation.

ask-acknowledge = Acknowledge this case
effect-acknowledge = This closes the hold and undoes nothing. The facts stay on record, with your note.
effect-acknowledge-goes-on = The stages that have not been sent then go on.
effect-acknowledge-record = For “{ $stage }”, Constancia keeps using the record { $record }, and later stages quote that id. Keep that record in { $destination }, and remove the other.
note-acknowledge = What was done about it?
confirm-acknowledge = Acknowledge
done-acknowledge = The hold is closed.

ask-take = Take this case
effect-take = You become its owner. Nothing else changes.
confirm-take = Take it
done-take = The case is yours.
ask-send_now = End the wait of “{ $stage }”
effect-send_now = The stage goes on now instead of later. Its rule is still judged, and it still needs any approval.
confirm-send_now = Go on now
done-send_now = The wait is over.
ask-fill_in = Fill in fields of “{ $stage }”
effect-fill_in = Give what the answer of { $destination } lacked. Nothing is sent there, and a field cannot be changed once it is given.
effect-fill_in-second-person = A second person approves whatever quotes it.
confirm-fill_in = Save the fields
done-fill_in = The fields are saved.
problem-no-field = Fill in at least one field.
problem-long-value = A value can have at most { $count } characters.
ask-redraft = Ask the model again for “{ $stage }”
effect-redraft = { $destination } is asked the same question again. What rests on its answer gets a new version, which replaces any edits and needs its own approval.
confirm-redraft = Draft again
done-redraft = The model is being asked again.
ask-prepare_again = Prepare this operation again
effect-prepare_again = The unsent stages that have changed are prepared from the workflow as it is now, and then go on. That replaces their edits and voids their approvals. Confirmed stages never run again.
confirm-prepare_again = Prepare it again
done-prepare_again = It is prepared from the current workflow.
done-prepare_again-held = It now uses the current workflow, but still needs a person.
prepare-before = Before
prepare-template = What changed in the template of “{ $stage }”
prepare-content = What changes in “{ $stage }” for { $title }
prepare-same = Nothing: its content comes out the same.
prepare-gap = The current workflow would hold it too, at “{ $stage }”. { $gap }
effect-resume-read = This asks { $destination } once more. A read has no effect, so that is always safe.
done-answered = { $destination } has answered.
done-failed = { $destination } again gave no answer that can be used.
effect-cancel-parts = An item that is on its way now may still arrive. An effect that other requests share passes to one of them.

ask-note = Add a note
effect-note = It appears in the operation’s history, under your name.
note-note = Your note
confirm-note = Add the note
done-note = Your note was added.

## What can be wrong with a form

problem-no-note = Write a note.
problem-long-note = Shorten the note to { $count } characters.
problem-same-note = You have just added this same note.
problem-no-reason = Say why you reject it.
problem-no-operator = Choose an operator whose account is active.
problem-no-choice = Choose one of the options.
problem-no-check = Say how you checked, or why you skip it.
problem-no-id = Enter the id that the record has in { $destination }.
problem-odd-id = Enter the id alone, on one line.
problem-record-taken = That record in { $destination } belongs to another operation, { $title }. Check the id.
problem-id-of-nothing = You gave a record’s id, but said that it did not happen. Remove the id, or choose “It happened”.
problem-address = Enter mail addresses such as name@example.com.
problem-content = That cannot be sent: { $detail }
problem-reference = Leave the stage’s reference as it is. Without it, the record could not be found again.
problem-no-place = The data has no place for a field of that name.
problem-data-is-list = The data is a list, so it has no place for a named field. The sender should post one object for each event, with no list around it.
problem-still-absent = The field “{ $field }” is still missing.
problem-still-invalid = The field “{ $field }” needs one mail address, such as name@example.com.
problem-still-no-number = The field “{ $field }” needs a number, such as 1200.50.
problem-still-no-time = The field “{ $field }” needs a date or a time, such as 2026-01-15 09:00.
problem-still-same-key = The field “{ $field }” needs a key that no other item has.
problem-no-original = No other operation has that key or id.
problem-many-originals = Several operations match that. Paste the id or the link of the one that you mean.
