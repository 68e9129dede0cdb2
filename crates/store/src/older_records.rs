//! What the first release kept outside an operation's record, and the rules now need inside it.

use diesel::prelude::*;
use rules::{AccountName, Authorship, Operation, OperationId, PayloadId, Relation};

use super::{
    DbError,
    schema::{audit, corrections, events, unread_contacts, versions},
};

/// Adds who had a hand in what is not yet approved. It makes no query for a record that says so itself.
pub(super) fn add_people(connection: &mut PgConnection, operation: &mut Operation) -> Result<(), DbError> {
    let names = |names: Vec<String>| names.into_iter().map(AccountName::new).collect::<Vec<_>>();
    let id = operation.id.as_str();
    for stage in operation.stages.iter_mut().filter(|stage| !stage.is_settled() && stage.authorship.is_none()) {
        if stage.version.as_ref().is_some_and(|version| version.number > 1 || version.author.person().is_some()) {
            let of_stage =
                versions::table.filter(versions::operation_id.eq(id).and(versions::stage.eq(stage.name.as_str())));
            let authors = of_stage.filter(versions::author_kind.eq("person")).select(versions::author);
            let typists = corrections::table.filter(corrections::operation_id.eq(id)).select(corrections::author);
            stage.authorship = Some(Authorship { since: 1, people: names(authors.union(typists).load(connection)?) });
        }
    }
    if operation.on_probation && operation.sponsors.is_empty() {
        let parent = operation.linked(Relation::ReissueOf).or(operation.linked(Relation::SplitFrom));
        let let_go_ahead = audit::operation_id.eq(id).and(audit::choice.eq("go_ahead"));
        let began = audit::operation_id.eq(parent.map_or(id, OperationId::as_str)).and(audit::subject.eq(id));
        let began = began.and(audit::action.eq("reissue").or(audit::choice.eq("split")));
        operation.sponsors = names(audit::table.filter(let_go_ahead.or(began)).select(audit::actor).load(connection)?);
    }
    Ok(())
}

/// Data that an operation took over without recording whom it is about.
#[derive(Clone, Debug)]
pub struct UnreadContact {
    pub operation: OperationId,
    pub payload: PayloadId,
    /// Whom the event was about when it arrived, if the data is an event's and that was someone else.
    pub contact: Option<String>,
}

pub fn unread_contacts(connection: &mut PgConnection) -> Result<Vec<UnreadContact>, DbError> {
    let rows: Vec<(String, String, Option<String>)> = unread_contacts::table
        .left_join(events::table.on(events::id.eq(unread_contacts::payload_id)))
        .select((unread_contacts::operation_id, unread_contacts::payload_id, events::contact.nullable()))
        .load(connection)?;
    let unread = |(id, payload, contact)| UnreadContact {
        operation: OperationId::new(id),
        payload: PayloadId::new(payload),
        contact,
    };
    Ok(rows.into_iter().map(unread).collect())
}

pub fn mark_read(connection: &mut PgConnection, read: &UnreadContact) -> Result<(), DbError> {
    diesel::delete(unread_contacts::table.find((read.operation.as_str(), read.payload.as_str())))
        .execute(connection)?;
    Ok(())
}
