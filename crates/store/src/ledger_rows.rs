//! Writes a [`Ledger`]: which column takes which value.

use diesel::PgConnection;
use rules::{AccountName, Actor, Attempt, Cause, Content, Freed, OperationId, Outcome, Reason, Stage, Time, Version};

use crate::{
    DbError,
    columns::{Columns, Statement},
    conflicts::Conflict,
    erasure::erase_rows,
    events::{NewCorrection, NewEvent},
    fresh_id,
    ledger::{Ledger, MilestoneKind, NewAnnouncement, NewWait, OperationRow, Place},
    oversight::traffic_counts,
    parts::{self, NewItem},
    reports::tallies,
    schema::{
        announcements, attempts, conflicts, corrections, events, items, milestones, operations, spells, terms, versions,
    },
    search_terms::SearchTerm,
};

impl Ledger {
    pub fn write(&self, connection: &mut PgConnection, now: Time) -> Result<(), DbError> {
        // An attempt must give up its place in the unique indexes before its successor takes it.
        let mut first = Statement::default();
        first.update(2, attempt_outcomes(&self.changed_attempts))?;
        first.execute(connection)?;

        let announcement_ids: Vec<_> = self.announcements.iter().map(|it| (fresh_id("ann"), it)).collect();
        let (tallies, traffic) = (tallies::of(self, now), traffic_counts::of(self, now));
        let mut rest = Statement::default();
        rest.insert(tallies::columns(&tallies))?;
        rest.insert(traffic_counts::columns(&traffic))?;
        let new_operations = operation_states(&self.new_operations)
            .text(operations::workflow, |it| it.operation.workflow.as_str())
            .time(operations::created_at, |it| it.operation.created_at);
        rest.insert(new_operations)?;
        rest.update(1, operation_states(&self.changed_operations))?;
        rest.insert(attempts(&self.new_attempts))?;
        rest.insert(events(&self.events, now))?;
        rest.insert(corrections(&self.corrections, now))?;
        rest.insert(conflicts(&self.conflicts))?;
        rest.insert(versions(&self.versions))?;
        rest.insert(terms(&self.terms))?;
        rest.insert(milestones(&self.milestones, now))?;
        rest.update_unset(1, wait_ends(&self.ended_waits, now), spells::ended_at)?;
        rest.insert(waits(&self.new_waits, now))?;
        rest.insert(announcements(&announcement_ids, now))?;
        rest.insert(items(&self.items))?;
        rest.execute(connection)?;
        crate::reports::fates::replace(connection, &self.fates)?;
        self.files.iter().try_for_each(|file| file.write(connection))?;
        parts::recall(connection, &self.recalling)?;
        parts::wake_waiters(connection, &self.ended_parts)?;

        crate::audit::append(connection, &self.audit)?;
        self.erased.iter().try_for_each(|erased| erase_rows(connection, erased))
    }
}

fn operation_states(rows: &[OperationRow]) -> Columns<'_, operations::table, OperationRow> {
    fn stage(row: &OperationRow) -> Option<&Stage> {
        row.status.stage.and_then(|at| row.operation.stages.get(at))
    }
    Columns::of(operations::table, rows)
        .text(operations::id, |it| it.operation.id.as_str())
        .text(operations::state, |it| it.status.state.as_str())
        .text(operations::reason, |it| it.status.reason.map(Reason::as_str))
        .text(operations::incident, |it| it.incident.as_deref())
        .text(operations::owner, |it| it.operation.owner.as_ref().map(AccountName::as_str))
        .text(operations::stage, |it| stage(it).map(|stage| stage.name.as_str()))
        .text(operations::destination, |it| stage(it).map(|stage| stage.destination.as_str()))
        .time(operations::state_since, |it| it.state_since)
        .text(operations::lifted_hold, |it| it.lifted_hold.as_deref())
        .time(operations::due_at, |it| it.status.due.as_ref().map(|due| due.at))
        .text(operations::queue, |it| {
            it.status.due.as_ref().and_then(|due| due.queue.as_ref()).map_or("", |it| it.as_str())
        })
        .time(operations::approval_wanted_at, |it| it.status.approval_wanted_at)
        .time(operations::protected_until, |it| it.status.protected_until)
        .big_int(operations::events, |it| it.events)
        .flag(operations::erasable, |it| {
            it.status.state.is_finished() && (!it.operation.erased || it.operation.data_since_erasure)
        })
        .text(operations::part_of, |it| it.operation.part.as_ref().map(|part| part.lead.as_str()))
        .big_int(operations::stamp, |it| it.stamp.0)
        .json(operations::record, |it| &*it.operation)
}

fn attempt_outcomes(rows: &[(Place, Attempt)]) -> Columns<'_, attempts::table, (Place, Attempt)> {
    Columns::of(attempts::table, rows)
        .text(attempts::operation_id, |(place, _)| place.operation.as_str())
        .int(attempts::number, |(_, it)| Some(it.number))
        .time(attempts::ended_at, |(_, it)| it.ended_at)
        .text(attempts::outcome, |(_, it)| it.outcome.map(Outcome::as_str))
        .text(attempts::cause, |(_, it)| it.cause.map(Cause::as_str))
        .text(attempts::late_outcome, |(_, it)| it.late_outcome.map(Outcome::as_str))
        .text(attempts::freed, |(_, it)| it.freed.map(Freed::as_str))
        .text(attempts::external_id, |(_, it)| it.external_id.as_deref())
        .text(attempts::detail, |(_, it)| it.detail.as_deref())
}

fn attempts(rows: &[(Place, Attempt)]) -> Columns<'_, attempts::table, (Place, Attempt)> {
    attempt_outcomes(rows)
        .text(attempts::id, |(_, it)| it.id.as_str())
        .text(attempts::workflow, |(place, _)| place.workflow.as_str())
        .text(attempts::stage, |(place, _)| place.stage())
        .text(attempts::destination, |(place, _)| place.destination())
        .text(attempts::kind, |(_, it)| it.kind.as_str())
        .text(attempts::actor_kind, |(_, it)| it.actor.kind())
        .text(attempts::actor, |(_, it)| it.actor.name())
        .int(attempts::version, |(_, it)| it.version)
        .time(attempts::started_at, |(_, it)| it.started_at)
        .time(attempts::deadline, |(_, it)| it.deadline)
        .int(attempts::resend_of, |(_, it)| it.resend_of)
        .json(attempts::protection, |(_, it)| &it.protection)
}

fn events(rows: &[NewEvent], now: Time) -> Columns<'_, events::table, NewEvent> {
    Columns::of(events::table, rows)
        .text(events::id, |it| it.envelope.id.as_str())
        .text(events::workflow, |it| it.envelope.workflow.as_str())
        .text(events::operation_id, |it| it.operation.as_ref().map(OperationId::as_str))
        .text(events::outcome, |it| it.outcome.as_str())
        .time(events::received_at, |_| now)
        .text(events::delivery_id, |it| it.envelope.delivery_id.as_deref())
        .json(events::origin, |it| &it.envelope.origin)
        .text(events::contact, |it| it.other_contact.as_deref())
        .bytes(events::body, |it| Some(&it.envelope.body[..]).filter(|body| !body.is_empty()))
        .text(events::data, |it| it.envelope.data.as_deref())
}

fn corrections(rows: &[NewCorrection], now: Time) -> Columns<'_, corrections::table, NewCorrection> {
    Columns::of(corrections::table, rows)
        .text(corrections::id, |it| it.id.as_str())
        .text(corrections::operation_id, |it| it.operation.as_str())
        .text(corrections::author, |it| it.author.name())
        .time(corrections::created_at, |_| now)
        .json(corrections::data, |it| &*it.data)
}

fn conflicts(rows: &[Conflict]) -> Columns<'_, conflicts::table, Conflict> {
    Columns::of(conflicts::table, rows)
        .text(conflicts::operation_id, |it| it.operation.as_str())
        .text(conflicts::fingerprint, |it| it.fingerprint.as_str())
        .text(conflicts::event_id, |it| it.event.as_str())
        .int(conflicts::queue_number, |it| it.queue_number)
}

fn versions(rows: &[(Place, Version, Content)]) -> Columns<'_, versions::table, (Place, Version, Content)> {
    Columns::of(versions::table, rows)
        .text(versions::operation_id, |(place, ..)| place.operation.as_str())
        .text(versions::stage, |(place, ..)| place.stage())
        .int(versions::number, |(_, it, _)| Some(it.number))
        .text(versions::digest, |(_, it, _)| it.digest.as_str())
        .text(versions::author_kind, |(_, it, _)| it.author.kind())
        .text(versions::author, |(_, it, _)| it.author.name())
        .time(versions::created_at, |(_, it, _)| it.at)
        .json(versions::content, |(.., content)| content)
}

fn items(rows: &[NewItem]) -> Columns<'_, items::table, NewItem> {
    Columns::of(items::table, rows)
        .text(items::operation_id, |it| it.operation.as_str())
        .text(items::stage, |it| it.stage.as_str())
        .int(items::listing, |it| Some(it.listing))
        .int(items::position, |it| Some(it.position))
        .text(items::key, |it| it.key.as_str())
        .text(items::part_id, |it| it.part.as_ref().map(OperationId::as_str))
        .text(items::left_out_by, |it| it.left_out_by.as_deref())
}

fn terms(rows: &[SearchTerm]) -> Columns<'_, terms::table, SearchTerm> {
    Columns::of(terms::table, rows)
        .text(terms::term, |it| it.text.as_str())
        .text(terms::kind, |it| it.kind.as_str())
        .text(terms::operation_id, |it| it.operation.as_str())
}

fn milestones(rows: &[(Place, MilestoneKind)], now: Time) -> Columns<'_, milestones::table, (Place, MilestoneKind)> {
    Columns::of(milestones::table, rows)
        .time(milestones::at, |_| now)
        .text(milestones::kind, |(_, kind)| kind.as_str())
        .text(milestones::operation_id, |(place, _)| place.operation.as_str())
        .text(milestones::stage, |(place, _)| place.stage())
        .text(milestones::workflow, |(place, _)| place.workflow.as_str())
        .text(milestones::destination, |(place, _)| place.destination())
}

fn wait_ends(rows: &[(OperationId, Actor)], now: Time) -> Columns<'_, spells::table, (OperationId, Actor)> {
    Columns::of(spells::table, rows)
        .text(spells::operation_id, |(id, _)| id.as_str())
        .time(spells::ended_at, |_| now)
        .text(spells::ended_by_kind, |(_, actor)| actor.kind())
        .text(spells::ended_by, |(_, actor)| actor.name())
}

fn waits(rows: &[NewWait], now: Time) -> Columns<'_, spells::table, NewWait> {
    Columns::of(spells::table, rows)
        .text(spells::operation_id, |it| it.place.operation.as_str())
        .text(spells::workflow, |it| it.place.workflow.as_str())
        .text(spells::kind, |it| it.kind.as_str())
        .text(spells::reason, |it| it.reason.map(Reason::as_str))
        .text(spells::destination, |it| it.place.destination())
        .time(spells::began_at, |_| now)
        .time(spells::ended_at, |it| it.ended_by.as_ref().map(|_| now))
        .text(spells::ended_by_kind, |it| it.ended_by.as_ref().map(Actor::kind))
        .text(spells::ended_by, |it| it.ended_by.as_ref().map(Actor::name))
}

fn announcements<'a>(
    rows: &'a [(String, &'a NewAnnouncement)],
    now: Time,
) -> Columns<'a, announcements::table, (String, &'a NewAnnouncement)> {
    Columns::of(announcements::table, rows)
        .text(announcements::id, |(id, _)| id.as_str())
        .text(announcements::audience, |(_, it)| it.audience.as_str())
        .text(announcements::kind, |(_, it)| it.news.as_str())
        .text(announcements::workflow, |(_, it)| it.place.workflow.as_str())
        .text(announcements::operation_id, |(_, it)| it.place.operation.as_str())
        .text(announcements::stage, |(_, it)| it.place.stage())
        .text(announcements::state, |(_, it)| it.state.as_str())
        .text(announcements::reason, |(_, it)| it.reason.map(Reason::as_str))
        .text(announcements::owner, |(_, it)| it.owner.as_ref().map(AccountName::as_str))
        .time(announcements::created_at, |_| now)
}
