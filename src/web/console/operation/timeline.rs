//! Events, versions, attempts, reports and people's actions, in the order in which they happened.

use messages::{Text, Translate};
use rules::{
    Action, Actor, Attempt, AttemptKind, Content, Delivery, EventOutcome, Freed, OperationId, Outcome, Proof,
    Settlement, Time,
};
use store::{audit::Noted, events::Event, receipts::Receipt, versions::StoredVersion};

use super::history::OperationHistory;
use crate::web::console::{
    case::{Case, is_presumed},
    content::version_path,
    shell::{Badge, Page},
};

/// The printable evidence has them all.
const MOST_MOMENTS: usize = 200;

pub struct Moment {
    pub at: Time,
    pub icon: &'static str,
    pub title: Text,
    pub badge: Option<Badge>,
    /// Ours, in the reader's language.
    pub remarks: Vec<Text>,
    /// What a person or a token wrote.
    pub note: Option<String>,
    /// Folded away: labels and the values as they came.
    pub raw: Vec<(Text, String)>,
    pub link: Option<(String, Text)>,
}

impl Moment {
    fn new(at: Time, icon: &'static str, title: Text) -> Self {
        Self { at, icon, title, badge: None, remarks: Vec::new(), note: None, raw: Vec::new(), link: None }
    }

    fn linking(self, path: String, label: Text) -> Self {
        Self { link: Some((path, label)), ..self }
    }
}

pub fn whole(case: Case, record: &OperationHistory) -> Vec<Moment> {
    let page: &Page = case.viewer;
    let mut moments: Vec<_> = record.events.iter().rev().map(|event| arrival(case, event)).collect();
    let own = record.events.iter().filter(|event| event.operation.as_ref() == Some(&case.operation.id));
    let unshown = case.events - own.clone().count() as i64;
    let oldest_shown = own.filter(|event| event.id != case.operation.first_event).map(|event| event.received_at).min();
    if let Some(at) = oldest_shown.filter(|_| unshown > 0) {
        let more = Moment::new(at, "inbox", page.t("moment-more-events").with("count", unshown));
        moments.insert(0, more.linking(format!("{}/events", case.path()), page.t("moment-see-all")));
    }
    moments.extend(record.audit.iter().filter_map(|noted| deed(page, noted)));
    let is_effect = |it: &&StoredVersion| !it.content.as_ref().is_some_and(Content::is_read);
    moments.extend(record.versions.iter().filter(is_effect).map(|it| version(case, it)));
    for stage in &case.operation.stages {
        let calls = stage
            .attempts
            .iter()
            .filter(|it| matches!(it.kind, AttemptKind::Send | AttemptKind::Lookup | AttemptKind::Read));
        moments.extend(calls.map(|it| {
            let moment = call(page, it);
            Moment { title: moment.title.with("stage", &stage.name).with("destination", &stage.destination), ..moment }
        }));
        let ending = match &stage.settlement {
            Settlement::LeftOut { at } => Some((*at, "moment-left-out")),
            Settlement::Confirmed { confirmation, .. } if confirmation.proof == Proof::Parts => {
                Some((confirmation.at, if stage.shape.for_each { "moment-items-done" } else { "moment-shared-done" }))
            }
            _ => None,
        };
        moments.extend(ending.map(|(at, key)| Moment::new(at, "operations", page.t(key).with("stage", &stage.name))));
    }
    moments.extend(record.receipts.iter().map(|receipt| report(page, receipt)));
    moments.sort_by_key(|moment| moment.at);
    moments
}

/// The first moment and the latest ones.
pub fn abridged(case: Case, record: &OperationHistory) -> Vec<Moment> {
    let (page, mut moments) = (case.viewer, whole(case, record));
    if let Some(excess) = moments.len().checked_sub(MOST_MOMENTS).filter(|excess| *excess > 1) {
        let gap = Moment::new(moments[1].at, "operations", page.t("moment-more").with("count", excess));
        moments.splice(1..=excess, [gap.linking(format!("{}/evidence", case.path()), page.t("moment-see-all"))]);
    }
    moments
}

fn arrival(case: Case, event: &Event) -> Moment {
    let page = case.viewer;
    let outcome = if event.id == case.operation.first_event { EventOutcome::Created } else { event.outcome };
    let title = page.word("arrival", if event.outcome == EventOutcome::NoKey { event.outcome } else { outcome });
    Moment::new(event.received_at, "inbox", title)
        .linking(format!("{}/events/{}", case.path(), event.id), page.t("moment-see-data"))
}

fn version(case: Case, version: &StoredVersion) -> Moment {
    let page = case.viewer;
    let key = if version.author == Actor::Worker { "moment-prepared" } else { "moment-written" };
    let title = page.t(key).with("name", page.actor(&version.author)).with("version", version.number);
    Moment::new(version.created_at, "audit", title.with("stage", &version.stage))
        .linking(version_path(&case, version), page.t("moment-see-content"))
}

fn call(page: &Page, attempt: &Attempt) -> Moment {
    let (icon, key) = match attempt.kind {
        AttemptKind::Lookup => ("search", "moment-lookup"),
        AttemptKind::Read => ("search", "moment-read"),
        _ if is_presumed(attempt) => ("destinations", "moment-presumed"),
        _ if matches!(attempt.actor, Actor::Token(_)) => ("destinations", "moment-reserved"),
        _ if attempt.resend_of.is_some() => ("destinations", "moment-resend"),
        _ if attempt.outcome != Some(Outcome::Confirmed) => ("destinations", "moment-tried"),
        _ => ("destinations", "moment-send"),
    };
    let mut moment = Moment::new(attempt.started_at, icon, page.t(key).with("name", page.actor(&attempt.actor)));
    moment.badge =
        Some(attempt.outcome.map_or_else(|| page.badge_saying("busy", page.t("moment-open")), |it| page.badge(it)));
    moment.remarks.extend(attempt.cause.map(|cause| page.word("cause", cause)));
    moment
        .remarks
        .extend(attempt.late_outcome.map(|late| page.t("moment-late").with("outcome", page.word("outcome", late))));
    moment.remarks.extend((attempt.freed == Some(Freed::Settled)).then(|| page.t("moment-settled")));
    let raw = [
        ("answer", attempt.detail.clone()),
        ("record", attempt.external_id.clone()),
        ("version", attempt.version.filter(|_| attempt.is_send()).map(|number| number.to_string())),
        ("ended", attempt.ended_at.map(|at| page.exact(&at).to_string())),
        ("attempt", Some(attempt.id.to_string())),
    ];
    moment.raw = raw.into_iter().filter_map(|(name, value)| Some((page.word("raw", name), value?))).collect();
    moment
}

fn report(page: &Page, receipt: &Receipt) -> Moment {
    let title = page.t("moment-report").with("address", &receipt.recipient);
    let accepted_only = receipt.delivery == Delivery::Unconfirmed;
    Moment {
        badge: Some(if accepted_only {
            page.badge_saying("good", page.t("moment-accepted"))
        } else {
            page.badge(receipt.delivery)
        }),
        note: Some(receipt.detail.clone()).filter(|detail| !detail.is_empty()),
        raw: vec![(page.t("raw-report"), receipt.evidence.clone())],
        ..Moment::new(receipt.received_at, "inbox", title)
    }
}

/// None for an action that its attempt or its version already shows, unless it came with a note.
fn deed(page: &Page, (entry, note): &Noted) -> Option<Moment> {
    let action = entry.action.parse::<Action>().ok();
    if note.is_none() && matches!(action, Some(Action::Verify | Action::Resume | Action::Edit)) {
        return None;
    }
    let chosen = entry.choice.as_ref().map(|choice| format!("did-{}-{choice}", entry.action));
    let key = chosen.into_iter().chain([format!("did-{}", entry.action)]).find(|key| page.language.has(key));
    let title = (page.t(key.as_deref().unwrap_or("did-other")).with("name", page.actor(&entry.actor())))
        .with("action", &entry.action)
        .with("subject", entry.subject.as_deref().unwrap_or_default())
        .with("stage", entry.stage.as_deref().unwrap_or_default())
        .with("version", entry.version.unwrap_or_default());
    let other = entry.subject.as_deref().and_then(OperationId::parse);
    Some(Moment {
        note: note.clone(),
        link: other.map(|id| (format!("/operations/{id}"), page.t("moment-see-other"))),
        ..Moment::new(entry.at, if action == Some(Action::Note) { "note" } else { "person" }, title)
    })
}
