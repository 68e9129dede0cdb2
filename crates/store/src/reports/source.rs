//! The sets of rows that figures are made from. A figure and its list of rows read the same SQL.

use rules::{AttemptKind, EventOutcome};

use crate::ledger::MilestoneKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum FigureSource {
    Events(Option<EventOutcome>),
    Operations,
    Attempts(AttemptKind),
    Milestones(&'static [MilestoneKind]),
    /// Accepted, and neither delivered nor bounced.
    UnreportedMail,
    Unresolved,
    UnknownOpen,
    HoldsOpen,
    ApprovalsOpen,
    UnresolvedAtEnd,
    Holds,
    Recoveries,
    /// The recoveries, timed up to a person's first action.
    Waits,
    Approvals,
    Efforts {
        declared: bool,
    },
    Overrides,
}

/// Periods of being unresolved that can be open at a midnight. It repeats the condition of the index `spells_lasting`.
pub(super) const LASTING: &str = "kind <> 'approval' AND quarter_of(began_at) IS DISTINCT FROM quarter_of(ended_at)";

/// SQL for each column of [`super::Row`], and what follows `FROM`.
#[derive(Default)]
struct Select<'a> {
    at: &'a str,
    id: &'a str,
    operation: Option<&'a str>,
    reason: Option<&'a str>,
    destination: Option<&'a str>,
    detail: Option<&'a str>,
    who: Option<&'a str>,
    note: Option<&'a str>,
    seconds: Option<&'a str>,
}

impl Select<'_> {
    fn from(self, rest: &str) -> String {
        let Self { at, id, .. } = self;
        let operation = self.operation.unwrap_or("operation_id");
        let [reason, destination, detail, who, note, seconds] =
            [self.reason, self.destination, self.detail, self.who, self.note, self.seconds]
                .map(|it| it.unwrap_or("NULL"));
        format!(
            "SELECT {at} AS at, ({id})::text COLLATE \"C\" AS id, {operation} AS operation, workflow, \
             ({reason})::text AS reason, ({destination})::text AS destination, ({detail})::text AS detail, \
             ({who})::text AS who, ({note})::text AS note, ({seconds})::float8 AS seconds FROM {rest}"
        )
    }
}

impl FigureSource {
    pub fn is_present(self) -> bool {
        matches!(self, Self::Unresolved | Self::UnknownOpen | Self::HoldsOpen | Self::ApprovalsOpen)
    }

    /// A subquery named `rows`, within the parameters of a [`super::ReportScope`].
    pub fn rows(self) -> String {
        let in_period =
            if self.is_present() || self == Self::UnresolvedAtEnd { "true" } else { "at >= $1 AND at < $2" };
        format!(
            "(SELECT * FROM ({}) AS every WHERE {in_period} AND {}) AS rows",
            self.every(),
            super::scope::narrowed()
        )
    }

    fn every(self) -> String {
        const UNRESOLVED: &str = "state IN ('reconciling', 'needs_review', 'handed_off')";
        const RECOVERED: &str = "kind = 'held' AND ended_by_kind = 'person'";
        let destination = Some("destination");
        match self {
            Self::Events(outcome) => Select { at: "received_at", id: "id", detail: Some("outcome"), ..<_>::default() }
                .from(&outcome.map_or("events".to_owned(), |it| format!("events WHERE outcome = '{it}'"))),
            Self::Operations => {
                Select { at: "created_at", id: "id", operation: Some("id"), detail: Some("state"), ..<_>::default() }
                    .from("operations WHERE part_of IS NULL")
            }
            Self::Attempts(kind) => {
                let (detail, who) = (Some("outcome"), Some("nullif(actor, 'worker')"));
                Select { at: "started_at", id: "id", destination, detail, who, ..<_>::default() }
                    .from(&format!("attempts WHERE kind = '{kind}' AND actor_kind <> 'restore'"))
            }
            Self::Milestones(kinds) => {
                let kinds: Vec<_> = kinds.iter().map(|kind| format!("'{kind}'")).collect();
                Select {
                    at: "at",
                    id: "operation_id || stage || kind",
                    destination,
                    detail: Some("kind"),
                    ..<_>::default()
                }
                .from(&format!("milestones WHERE kind IN ({})", kinds.join(",")))
            }
            Self::UnreportedMail => {
                Select { at: "at", id: "operation_id || stage", destination, detail: Some("kind"), ..<_>::default() }.from(
                    "milestones AS mail WHERE kind = 'accepted' AND NOT EXISTS (SELECT FROM milestones \
                     WHERE (operation_id, stage) = (mail.operation_id, mail.stage) AND kind IN ('delivered', 'bounced'))",
                )
            }
Self::Unresolved => waiting(UNRESOLVED),
            Self::UnknownOpen => {
                waiting(&format!("{UNRESOLVED} AND (state = 'reconciling' OR reason = 'outcome_unknown')"))
            }
            // A case that was handed off while reconciling is older than its hold.
            Self::HoldsOpen => waiting_since(
                "coalesce((SELECT max(began_at) FROM spells WHERE operation_id = operations.id AND kind = 'held' \
                 AND ended_at IS NULL), state_since)",
                "state IN ('needs_review', 'handed_off')",
            ),
            Self::ApprovalsOpen => waiting("state = 'awaiting_approval'"),
            Self::UnresolvedAtEnd => waits(
                "began_at",
                None,
                &format!("{LASTING} AND began_at < $2 AND (ended_at IS NULL OR ended_at >= $2)"),
            ),
            Self::Holds => waits("began_at", None, "kind = 'held'"),
            Self::Recoveries => waits("ended_at", Some("ended_at"), RECOVERED),
            Self::Waits => waits("ended_at", Some("coalesce(attended_at, ended_at)"), RECOVERED),
            Self::Approvals => waits("ended_at", Some("ended_at"), "kind = 'approval' AND ended_by_kind = 'person'"),
            Self::Efforts { declared } => {
                let (reason, who) = (Some("coalesce(reason, 'handed_off')"), Some("account"));
                Select {
                    at: "at",
                    id: "id",
                    reason,
                    destination,
                    who,
                    seconds: Some("millis / 1000::float8"),
                    ..<_>::default()
                }
                .from(&format!("efforts WHERE declared = {declared}"))
            }
            Self::Overrides => overrides(),
        }
    }
}

fn waiting(condition: &str) -> String {
    waiting_since("state_since", condition)
}

fn waiting_since(since: &str, condition: &str) -> String {
    let seconds = format!("greatest(date_part('epoch', $4 - {since}), 0)");
    let select = Select {
        at: since,
        id: "id",
        operation: Some("id"),
        reason: Some("coalesce(reason, state)"),
        destination: Some("destination"),
        who: Some("owner"),
        seconds: Some(&seconds),
        ..Select::default()
    };
    select.from(&format!("operations WHERE {condition} AND part_of IS NULL"))
}

/// Each is timed from its beginning to `until`.
fn waits(at: &str, until: Option<&str>, condition: &str) -> String {
    let seconds = until.map(|until| format!("date_part('epoch', {until} - began_at)"));
    let select = Select {
        at,
        id: "id",
        reason: Some("coalesce(reason, CASE kind WHEN 'held' THEN 'handed_off' WHEN 'reconciling' THEN kind END)"),
        destination: Some("destination"),
        who: until.map(|_| "ended_by"),
        seconds: seconds.as_deref(),
        ..Select::default()
    };
    select.from(&format!("spells WHERE {condition}"))
}

fn overrides() -> String {
    let select = Select {
        at: "at",
        id: "audit.id",
        detail: Some("concat_ws('_', action, choice)"),
        who: Some("actor"),
        note: Some("SELECT text FROM notes WHERE audit_id = audit.id"),
        ..Select::default()
    };
    // Postgres drops an outer join that nothing reads: a count over every workflow touches no operation.
    select.from(
        "audit LEFT JOIN operations ON operations.id = operation_id \
         WHERE action IN ('resolve', 'decide', 'reissue', 'cancel', 'edit') AND actor_kind = 'person'",
    )
}
