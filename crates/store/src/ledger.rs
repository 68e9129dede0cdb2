//! Everything that one transaction of the door writes, gathered so that it takes few round trips.

use diesel::PgConnection;
use rules::{
    AccountName, Actor, Attempt, Cause, Content, DestinationName, Freed, Operation, OperationId, OperationState,
    Outcome, Reason, Stage, StageName, Status, Time, Version, WorkflowId, named_enum,
};

use super::{
    DbError,
    audit::{self, Noted},
    columns::{Columns, Statement},
    conflicts::Conflict,
    erasure::{Erased, erase_rows},
    events::{Correction, NewEvent},
    fresh_id,
    reports::tallies,
    terms::Term,
};

named_enum! {
    /// `held` is one spell from `needs_review` through any hand-offs, until neither applies.
    pub enum SpellKind { Reconciling, Held, Approval }
}

named_enum! {
    pub enum MilestoneKind {
        Confirmed, Accepted, Delivered, Bounced,
        /// A send's outcome became unknown.
        DoubtBegan, DoubtSettledAlone, DoubtSettledByPerson,
    }
}

named_enum! {
    pub enum Audience { People, Callback }
}

named_enum! {
    pub enum News { ApprovalWaiting, Held, HandedOff, Approved, Finished }
}

/// Where in an operation something happened.
#[derive(Clone, Debug)]
pub struct Place {
    pub operation: OperationId,
    pub workflow: WorkflowId,
    pub stage: Option<StageName>,
    pub destination: Option<DestinationName>,
}

impl Place {
    pub fn new(operation: &Operation, stage: Option<&Stage>) -> Self {
        Self {
            operation: operation.id.clone(),
            workflow: operation.workflow.clone(),
            stage: stage.map(|stage| stage.name.clone()),
            destination: stage.map(|stage| stage.destination.clone()),
        }
    }

    fn stage(&self) -> Option<&str> {
        self.stage.as_ref().map(StageName::as_str)
    }

    fn destination(&self) -> Option<&str> {
        self.destination.as_ref().map(DestinationName::as_str)
    }
}

pub struct OperationRow {
    pub operation: Operation,
    pub status: Status,
    pub state_since: Time,
    pub events: i64,
}

pub struct Spell {
    pub place: Place,
    pub kind: SpellKind,
    pub reason: Option<Reason>,
    /// Set if it also ended in this transaction.
    pub ended_by: Option<Actor>,
}

pub struct Announcement {
    pub place: Place,
    pub audience: Audience,
    pub news: News,
    pub state: OperationState,
    pub reason: Option<Reason>,
    pub owner: Option<AccountName>,
}

#[derive(Default)]
pub struct Ledger {
    pub new_operations: Vec<OperationRow>,
    pub changed_operations: Vec<OperationRow>,
    pub new_attempts: Vec<(Place, Attempt)>,
    pub changed_attempts: Vec<(Place, Attempt)>,
    pub events: Vec<NewEvent>,
    pub corrections: Vec<Correction>,
    pub conflicts: Vec<Conflict>,
    pub versions: Vec<(Place, Version, Content)>,
    pub terms: Vec<Term>,
    pub milestones: Vec<(Place, MilestoneKind)>,
    pub new_spells: Vec<Spell>,
    pub ended_spells: Vec<(OperationId, Actor)>,
    pub announcements: Vec<Announcement>,
    pub audit: Vec<Noted>,
    pub erased: Vec<Erased>,
}

impl Ledger {
    pub fn end_spell(&mut self, operation: OperationId, by: Actor) {
        match self.new_spells.iter_mut().rfind(|spell| spell.place.operation == operation) {
            Some(begun_here) => begun_here.ended_by = Some(by),
            None => self.ended_spells.push((operation, by)),
        }
    }

    /// Adds what happened later.
    pub fn append(&mut self, later: Self) {
        let Self {
            new_operations,
            changed_operations,
            new_attempts,
            changed_attempts,
            events,
            corrections,
            conflicts,
            versions,
            terms,
            milestones,
            new_spells,
            ended_spells,
            announcements,
            audit,
            erased,
        } = later;
        ended_spells.into_iter().for_each(|(operation, by)| self.end_spell(operation, by));
        self.new_operations.extend(new_operations);
        self.changed_operations.extend(changed_operations);
        self.new_attempts.extend(new_attempts);
        self.changed_attempts.extend(changed_attempts);
        self.events.extend(events);
        self.corrections.extend(corrections);
        self.conflicts.extend(conflicts);
        self.versions.extend(versions);
        self.terms.extend(terms);
        self.milestones.extend(milestones);
        self.new_spells.extend(new_spells);
        self.announcements.extend(announcements);
        self.audit.extend(audit);
        self.erased.extend(erased);
    }

    pub fn write(&self, connection: &mut PgConnection, now: Time) -> Result<(), DbError> {
        // An attempt must give up its place in the unique indexes before its successor takes it.
        let mut first = Statement::default();
        first.update("attempts", 2, attempt_outcomes(&self.changed_attempts), "");
        first.execute(connection)?;

        let announcement_ids: Vec<_> = self.announcements.iter().map(|it| (fresh_id("ann"), it)).collect();
        let tallies = tallies::of(self, now);
        let mut rest = Statement::default();
        rest.insert("fresh_tallies", tallies::columns(&tallies));
        let new_operations = operation_states(&self.new_operations)
            .text("workflow", |it| it.operation.workflow.as_str())
            .time("created_at", |it| it.operation.created_at);
        rest.insert("operations", new_operations);
        rest.update("operations", 1, operation_states(&self.changed_operations), "");
        rest.insert("attempts", attempts(&self.new_attempts));
        rest.insert("events", events(&self.events, now));
        rest.insert("corrections", corrections(&self.corrections, now));
        rest.insert("conflicts", conflicts(&self.conflicts));
        rest.insert("versions", versions(&self.versions));
        rest.insert("terms", terms(&self.terms));
        rest.insert("milestones", milestones(&self.milestones, now));
        rest.update("spells", 1, spell_ends(&self.ended_spells, now), "AND old.ended_at IS NULL");
        rest.insert("spells", spells(&self.new_spells, now));
        rest.insert("announcements", announcements(&announcement_ids, now));
        rest.execute(connection)?;

        audit::append(connection, &self.audit)?;
        self.erased.iter().try_for_each(|erased| erase_rows(connection, erased))
    }
}

fn operation_states(rows: &[OperationRow]) -> Columns<'_, OperationRow> {
    fn stage(row: &OperationRow) -> Option<&Stage> {
        row.status.stage.and_then(|at| row.operation.stages.get(at))
    }
    Columns::of(rows)
        .text("id", |it| it.operation.id.as_str())
        .text("state", |it| it.status.state.as_str())
        .text("reason", |it| it.status.reason.map(Reason::as_str))
        .text("owner", |it| it.operation.owner.as_ref().map(AccountName::as_str))
        .text("stage", |it| stage(it).map(|stage| stage.name.as_str()))
        .text("destination", |it| stage(it).map(|stage| stage.destination.as_str()))
        .time("state_since", |it| it.state_since)
        .time("due_at", |it| it.status.due.as_ref().map(|due| due.at))
        .text("queue", |it| it.status.due.as_ref().and_then(|due| due.queue.as_ref()).map_or("", |it| it.as_str()))
        .time("approval_wanted_at", |it| it.status.approval_wanted_at)
        .time("protected_until", |it| it.status.protected_until)
        .int("events", |it| Some(it.events))
        .flag("erasable", |it| {
            it.status.state.is_finished() && (!it.operation.erased || it.operation.data_since_erasure)
        })
        .json("record", |it| &it.operation)
}

fn attempt_outcomes(rows: &[(Place, Attempt)]) -> Columns<'_, (Place, Attempt)> {
    Columns::of(rows)
        .text("operation_id", |(place, _)| place.operation.as_str())
        .int("number", |(_, it)| Some(it.number))
        .time("ended_at", |(_, it)| it.ended_at)
        .text("outcome", |(_, it)| it.outcome.map(Outcome::as_str))
        .text("cause", |(_, it)| it.cause.map(Cause::as_str))
        .text("late_outcome", |(_, it)| it.late_outcome.map(Outcome::as_str))
        .text("freed", |(_, it)| it.freed.map(Freed::as_str))
        .text("external_id", |(_, it)| it.external_id.as_deref())
        .text("detail", |(_, it)| it.detail.as_deref())
}

fn attempts(rows: &[(Place, Attempt)]) -> Columns<'_, (Place, Attempt)> {
    attempt_outcomes(rows)
        .text("id", |(_, it)| it.id.as_str())
        .text("workflow", |(place, _)| place.workflow.as_str())
        .text("stage", |(place, _)| place.stage())
        .text("destination", |(place, _)| place.destination())
        .text("kind", |(_, it)| it.kind.as_str())
        .text("actor_kind", |(_, it)| it.actor.kind())
        .text("actor", |(_, it)| it.actor.name())
        .int("version", |(_, it)| it.version)
        .time("started_at", |(_, it)| it.started_at)
        .time("deadline", |(_, it)| it.deadline)
        .int("resend_of", |(_, it)| it.resend_of)
        .json("protection", |(_, it)| &it.protection)
}

fn events(rows: &[NewEvent], now: Time) -> Columns<'_, NewEvent> {
    Columns::of(rows)
        .text("id", |it| it.envelope.id.as_str())
        .text("workflow", |it| it.envelope.workflow.as_str())
        .text("operation_id", |it| it.operation.as_ref().map(OperationId::as_str))
        .text("outcome", |it| it.outcome.as_str())
        .time("received_at", |_| now)
        .text("delivery_id", |it| it.envelope.delivery_id.as_deref())
        .json("origin", |it| &it.envelope.origin)
        .text("contact", |it| it.other_contact.as_deref())
        .bytes("body", |it| Some(&it.envelope.body[..]).filter(|body| !body.is_empty()))
        .text("data", |it| it.envelope.data.as_deref())
}

fn corrections(rows: &[Correction], now: Time) -> Columns<'_, Correction> {
    Columns::of(rows)
        .text("id", |it| it.id.as_str())
        .text("operation_id", |it| it.operation.as_str())
        .text("author", |it| it.author.name())
        .time("created_at", |_| now)
        .json("data", |it| &*it.data)
}

fn conflicts(rows: &[Conflict]) -> Columns<'_, Conflict> {
    Columns::of(rows)
        .text("operation_id", |it| it.operation.as_str())
        .text("fingerprint", |it| it.fingerprint.as_str())
        .text("event_id", |it| it.event.as_str())
        .int("queue_number", |it| it.queue_number)
}

fn versions(rows: &[(Place, Version, Content)]) -> Columns<'_, (Place, Version, Content)> {
    Columns::of(rows)
        .text("operation_id", |(place, ..)| place.operation.as_str())
        .text("stage", |(place, ..)| place.stage())
        .int("number", |(_, it, _)| Some(it.number))
        .text("digest", |(_, it, _)| it.digest.as_str())
        .text("author_kind", |(_, it, _)| it.author.kind())
        .text("author", |(_, it, _)| it.author.name())
        .time("created_at", |(_, it, _)| it.at)
        .json("content", |(.., content)| content)
}

fn terms(rows: &[Term]) -> Columns<'_, Term> {
    Columns::of(rows)
        .text("term", |it| it.text.as_str())
        .text("kind", |it| it.kind.as_str())
        .text("operation_id", |it| it.operation.as_str())
}

fn milestones(rows: &[(Place, MilestoneKind)], now: Time) -> Columns<'_, (Place, MilestoneKind)> {
    Columns::of(rows)
        .time("at", |_| now)
        .text("kind", |(_, kind)| kind.as_str())
        .text("operation_id", |(place, _)| place.operation.as_str())
        .text("stage", |(place, _)| place.stage())
        .text("workflow", |(place, _)| place.workflow.as_str())
        .text("destination", |(place, _)| place.destination())
}

fn spell_ends(rows: &[(OperationId, Actor)], now: Time) -> Columns<'_, (OperationId, Actor)> {
    Columns::of(rows)
        .text("operation_id", |(id, _)| id.as_str())
        .time("ended_at", |_| now)
        .text("ended_by_kind", |(_, actor)| actor.kind())
        .text("ended_by", |(_, actor)| actor.name())
}

fn spells(rows: &[Spell], now: Time) -> Columns<'_, Spell> {
    Columns::of(rows)
        .text("operation_id", |it| it.place.operation.as_str())
        .text("workflow", |it| it.place.workflow.as_str())
        .text("kind", |it| it.kind.as_str())
        .text("reason", |it| it.reason.map(Reason::as_str))
        .text("destination", |it| it.place.destination())
        .time("began_at", |_| now)
        .time("ended_at", |it| it.ended_by.as_ref().map(|_| now))
        .text("ended_by_kind", |it| it.ended_by.as_ref().map(Actor::kind))
        .text("ended_by", |it| it.ended_by.as_ref().map(Actor::name))
}

fn announcements<'a>(rows: &'a [(String, &'a Announcement)], now: Time) -> Columns<'a, (String, &'a Announcement)> {
    Columns::of(rows)
        .text("id", |(id, _)| id.as_str())
        .text("audience", |(_, it)| it.audience.as_str())
        .text("kind", |(_, it)| it.news.as_str())
        .text("workflow", |(_, it)| it.place.workflow.as_str())
        .text("operation_id", |(_, it)| it.place.operation.as_str())
        .text("stage", |(_, it)| it.place.stage())
        .text("state", |(_, it)| it.state.as_str())
        .text("reason", |(_, it)| it.reason.map(Reason::as_str))
        .text("owner", |(_, it)| it.owner.as_ref().map(AccountName::as_str))
        .time("created_at", |_| now)
}
