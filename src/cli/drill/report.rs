//! What came of the drill, as a table and as JSON.

use engine::door::Snapshot;
use rules::{Attempt, AttemptKind, EventOutcome, OperationState, Reason, StageName};
use serde::Serialize;
use serde_json::{Value, json};

use super::{
    cases::{Case, Remark},
    rehearsal::Rehearsal,
};

#[derive(Serialize)]
pub struct Run {
    pub case: Case,
    /// The stage that the fault or the approval was at.
    pub stage: Option<StageName>,
    pub passed: bool,
    pub note: Option<String>,
    events: Vec<EventOutcome>,
    state: Option<OperationState>,
    reason: Option<Reason>,
    stages: Vec<StageRun>,
}

#[derive(Serialize)]
struct StageRun {
    name: StageName,
    #[serde(skip)]
    is_read: bool,
    /// Counted at the practice destination.
    effects: usize,
    #[serde(serialize_with = "history")]
    attempts: Vec<Attempt>,
}

/// Named field by field, since users read this and the stored form is free to grow.
fn history<S: serde::Serializer>(attempts: &[Attempt], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(attempts.iter().map(|it| {
        json!({
            "id": it.id, "kind": it.kind, "actor": it.actor.name(), "started_at": it.started_at, "ended_at": it.ended_at,
            "outcome": it.outcome, "cause": it.cause, "external_id": it.external_id, "detail": it.detail,
        })
    }))
}

impl Run {
    pub fn new(
        case: Case,
        stage: Option<StageName>,
        rehearsal: &Rehearsal,
        all: &[Snapshot],
        verdict: anyhow::Result<Remark>,
    ) -> Self {
        let (seen, every_stage) = (all.first(), all.iter().flat_map(|it| &it.operation.stages));
        let stages = seen.iter().flat_map(|seen| &seen.operation.stages).zip(&rehearsal.stand_ins);
        Self {
            case,
            stage,
            passed: verdict.is_ok(),
            note: verdict.unwrap_or_else(|failure| Some(format!("Failed: {failure:#}."))),
            events: rehearsal.answers.clone(),
            state: seen.map(|seen| seen.status.state),
            reason: seen.and_then(|seen| seen.status.reason),
            stages: stages
                .map(|(stage, stand_in)| StageRun {
                    name: stage.name.clone(),
                    is_read: stage.shape.is_read,
                    effects: stand_in.effects(),
                    attempts: every_stage
                        .clone()
                        .filter(|it| it.name == stage.name)
                        .flat_map(|it| it.attempts.clone())
                        .collect(),
                })
                .collect(),
        }
    }

    fn row(&self) -> [String; 7] {
        let attempts = self.stages.iter().flat_map(|stage| &stage.attempts);
        let count = |kind| attempts.clone().filter(|attempt| attempt.kind == kind).count().to_string();
        let effects: Vec<_> = self
            .stages
            .iter()
            .filter(|it| !it.is_read)
            .map(|stage| format!("{} {}", stage.name, stage.effects))
            .collect();
        let state = self.state.map_or("none", OperationState::as_str);
        [
            title(self.case, self.stage.as_ref()),
            self.events.len().to_string(),
            count(AttemptKind::Send),
            count(AttemptKind::Lookup),
            effects.join(", "),
            self.reason.map_or_else(|| state.to_owned(), |reason| format!("{state} ({reason})")),
            if self.passed { "ok" } else { "FAILED" }.to_owned(),
        ]
    }
}

pub fn title(case: Case, stage: Option<&StageName>) -> String {
    format!("{} {}{}", case as usize + 1, case.title(), stage.map(|name| format!(": {name}")).unwrap_or_default())
}

pub fn text(runs: &[Run]) -> String {
    let head = ["Case", "Events", "Sends", "Look-ups", "Effects", "Final state", "Result"].map(str::to_owned);
    let rows: Vec<_> = std::iter::once(head).chain(runs.iter().map(Run::row)).collect();
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or_default();
    let line = |row: &[String; 7]| {
        let cells = row.iter().enumerate().map(|(column, cell)| format!("{cell:<0$}  ", width(column)));
        cells.collect::<String>().trim_end().to_owned() + "\n"
    };
    let notes = runs
        .iter()
        .filter_map(|run| Some(format!("{}\n  {}\n", title(run.case, run.stage.as_ref()), run.note.as_ref()?)));
    let verdict = match runs.iter().filter(|run| !run.passed).count() {
        0 => "Every case passed: no effect was repeated, and no event was dropped.".to_owned(),
        _ if runs.len() == 1 => "The normal run failed, so the other cases were not tried.".to_owned(),
        failed => format!("{failed} of {} runs failed.", runs.len()),
    };
    format!(
        "{}\n{}\n{verdict}\nThe destinations were simulated, with the protection that your configuration declares, and \
         effects were counted there.\nThis does not show that your real services give that protection.\n",
        rows.iter().map(line).collect::<String>(),
        notes.collect::<String>(),
    )
}

pub fn json(workflow: &str, runs: &[Run]) -> Value {
    json!({ "workflow": workflow, "simulated": true, "passed": runs.iter().all(|run| run.passed), "runs": runs })
}
