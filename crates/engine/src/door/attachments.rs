//! The bytes behind attachments: found when a mail is rendered, and read again when it is sent.

use std::collections::BTreeMap;

use definition::StageTemplate;
use diesel::PgConnection;
use rules::{Attachment, Cause, Content, File, Gap, Operation, SendResult};
use store::{Db, DbError, events, files};

/// The files that `operation` must be given a copy of. Data can describe any file, but only its own are found.
pub(super) fn gather(
    connection: &mut PgConnection,
    operation: &Operation,
    template: &StageTemplate,
    wanted: &[&Attachment],
) -> Result<Result<Vec<File>, Gap>, DbError> {
    let wanted: BTreeMap<_, _> = wanted.iter().map(|it| ((&it.sha256, it.size), &it.name)).collect();
    let (mut copies, mut uploads) = (Vec::new(), None);
    for ((sha256, size), name) in wanted {
        if files::held_size(connection, operation, sha256, template.has_fixed_file(sha256))? == Some(size) {
            continue;
        }
        let file = match files::inherited(connection, operation, sha256)? {
            Some(file) => Some(file),
            None => {
                let uploads = match &mut uploads {
                    Some(uploads) => uploads,
                    unread => unread.insert(uploads_of(connection, operation)?),
                };
                uploads.iter().find(|file| file.sha256 == *sha256).cloned()
            }
        };
        match file.filter(|file| file.bytes.len() as u64 == size) {
            Some(file) => copies.push(file),
            None => {
                let problem = format!("the file {name} is only described: its bytes were neither uploaded nor fetched");
                return Ok(Err(Gap::Unrenderable { setting: "attachments".to_owned(), problem }));
            }
        }
    }
    Ok(Ok(copies))
}

fn uploads_of(connection: &mut PgConnection, operation: &Operation) -> Result<Vec<File>, DbError> {
    let sources = [Some(operation.payload()), operation.data_departed_from(), Some(&operation.first_event)];
    let mut uploads = Vec::new();
    for id in sources.into_iter().flatten().collect::<std::collections::BTreeSet<_>>() {
        let Some(event) = events::summary(connection, &store::Reach::whole(), id)? else {
            if *id == operation.first_event {
                // This was a rendering ahead of its event. The next one finds it.
                return Err(DbError::Unavailable("the event is not stored yet".to_owned()));
            }
            continue;
        };
        let content_type = event.origin.headers.get("content-type").map_or("", String::as_str);
        let found = intake::files_in(content_type, &events::raw_body(connection, id)?.unwrap_or_default());
        uploads.extend(found.into_iter().map(|it| File { sha256: it.sha256, bytes: it.bytes[..].into() }));
    }
    Ok(uploads)
}

/// The error is the outcome of a send that could not begin.
pub(super) async fn load(db: &Db, content: &Content) -> Result<Vec<Vec<u8>>, SendResult> {
    let not_sent = |cause, detail| SendResult::NotApplied { cause, detail, retry_after: None };
    let mut loaded = Vec::new();
    for Attachment { name, sha256, .. } in content.attachments() {
        let sha256 = sha256.clone();
        match db.run(move |connection| files::bytes_of(connection, &sha256)).await {
            Ok(Some(bytes)) => loaded.push(bytes),
            Ok(None) => return Err(not_sent(Cause::Refused, format!("the attachment {name} has been erased"))),
            Err(error) => return Err(not_sent(Cause::Deferred, format!("an attachment was not read: {error}"))),
        }
    }
    Ok(loaded)
}
