//! Running counts, so that a report never reads the records that it counts.

use std::collections::BTreeMap;

use chrono::{DurationRound, TimeDelta};
use diesel::{connection::SimpleConnection, prelude::*};
use rules::{Actor, Time, WorkflowId};

use super::{Figure, source::FigureSource};
use crate::{DbError, columns::Columns, ledger::Ledger, schema::fresh_tallies as fresh, transaction::atomically};

/// What one transaction adds to one workflow's counts.
pub struct Tally {
    quarter: Time,
    workflow: WorkflowId,
    counts: BTreeMap<Figure, u32>,
}

pub fn of(ledger: &Ledger, now: Time) -> Vec<Tally> {
    let mut counted: BTreeMap<&WorkflowId, BTreeMap<Figure, u32>> = BTreeMap::new();
    for figure in Figure::tallied() {
        for workflow in additions(ledger, figure.recipe().1) {
            *counted.entry(workflow).or_default().entry(figure).or_default() += 1;
        }
    }
    let quarter = now.duration_trunc(TimeDelta::minutes(15)).unwrap_or(now);
    counted.into_iter().map(|(workflow, counts)| Tally { quarter, workflow: workflow.clone(), counts }).collect()
}

/// The workflow of each row that the ledger adds to `source`.
fn additions(ledger: &Ledger, source: FigureSource) -> Vec<&WorkflowId> {
    match source {
        FigureSource::Events(outcome) => {
            let events = ledger.events.iter().filter(|event| outcome.is_none_or(|wanted| event.outcome == wanted));
            events.map(|event| &event.envelope.workflow).collect()
        }
        FigureSource::Operations => {
            let requests = ledger.new_operations.iter().filter(|row| row.operation.part.is_none());
            requests.map(|row| &row.operation.workflow).collect()
        }
        FigureSource::Attempts(kind) => {
            let made = ledger.new_attempts.iter().filter(|(_, it)| it.kind == kind && it.actor != Actor::Restore);
            made.map(|(place, _)| &place.workflow).collect()
        }
        FigureSource::Milestones(kinds) => ledger
            .milestones
            .iter()
            .filter(|(_, kind)| kinds.contains(kind))
            .map(|(place, _)| &place.workflow)
            .collect(),
        _ => Vec::new(),
    }
}

pub(crate) fn columns(tallies: &[Tally]) -> Columns<'_, fresh::table, Tally> {
    let count = |figure| move |tally: &Tally| Some(tally.counts.get(&figure).copied().unwrap_or(0));
    Columns::of(fresh::table, tallies)
        .time(fresh::quarter, |it| it.quarter)
        .text(fresh::workflow, |it| it.workflow.as_str())
        .int(fresh::events, count(Figure::Events))
        .int(fresh::repeats, count(Figure::Repeats))
        .int(fresh::conflicts, count(Figure::Conflicts))
        .int(fresh::ignored, count(Figure::Ignored))
        .int(fresh::operations, count(Figure::Operations))
        .int(fresh::sends, count(Figure::Sends))
        .int(fresh::lookups, count(Figure::Lookups))
        .int(fresh::effects_confirmed, count(Figure::EffectsConfirmed))
        .int(fresh::mail_accepted, count(Figure::MailAccepted))
        .int(fresh::mail_delivered, count(Figure::MailDelivered))
        .int(fresh::mail_bounced, count(Figure::MailBounced))
        .int(fresh::unknown_outcomes, count(Figure::UnknownOutcomes))
        .int(fresh::settled_alone, count(Figure::SettledAlone))
        .int(fresh::settled_by_person, count(Figure::SettledByPerson))
}

/// Moves the fresh tallies into one row a quarter. No figure changes. Of several servers, one does it.
pub fn fold(connection: &mut PgConnection) -> Result<(), DbError> {
    atomically(connection, |connection| {
        let each = |sql: fn(Figure) -> String| Figure::tallied().map(sql).collect::<Vec<_>>().join(",");
        let (names, sums) = (each(|it| it.to_string()), each(|it| format!("sum({it})")));
        let additions = each(|it| format!("{it} = tallies.{it} + excluded.{it}"));
        Ok(connection.batch_execute(&format!(
            "WITH moved AS ( \
             DELETE FROM fresh_tallies WHERE (SELECT pg_try_advisory_xact_lock(hashtext('constancia.tallies'), 0)) \
             RETURNING * \
         ) \
         INSERT INTO tallies (quarter, workflow, {names}) SELECT quarter, workflow, {sums} FROM moved GROUP BY 1, 2 \
         ON CONFLICT (quarter, workflow) DO UPDATE SET {additions}"
        ))?)
    })
}
