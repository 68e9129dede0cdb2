//! One stage's evidence and buttons.

use std::collections::BTreeSet;

use askama::Template;
use messages::Text;
use rules::{Action, AttemptKind, Cause, Channel, Cover, Outcome, Proof, Reason, Stage, StageState};
use store::versions::StoredVersion;

use super::{
    history::OperationHistory,
    items::{self, ItemRow, ItemTable},
};
use crate::web::console::{
    case::{Buttons, Case, Explained, is_of_current, is_on_word_alone, is_presumed, kind_of},
    content::{Preview, kept, sent},
    shell::{Badge, Page},
};

const ITEMS_SHOWN: usize = 10;

#[derive(Template)]
#[template(path = "operation/stage.html")]
pub struct StageCard<'a> {
    page: &'a Page,
    case: Case<'a>,
    at: usize,
    stage: &'a Stage,
    version: Option<&'a StoredVersion>,
    items: &'a [ItemRow],
}

impl askama::filters::HtmlSafe for StageCard<'_> {}

impl<'a> StageCard<'a> {
    pub fn new(case: Case<'a>, at: usize, record: &'a OperationHistory, items: &'a [ItemRow]) -> Self {
        let stage = case.stage(at);
        let version = record.versions.iter().rfind(|version| version.stage == stage.name);
        Self { page: case.viewer, case, at, stage, version, items }
    }

    fn state(&self) -> StageState {
        let shared = self.shared().filter(|part| self.is_current() && !part.operation.has_ended());
        shared.map_or(self.stage, |part| part.stage(0)).state(self.case.now())
    }

    fn kind(&self) -> Text {
        kind_of(self.page, self.stage)
    }

    /// The effect that it shares with other requests.
    fn shared(&self) -> Option<Case<'a>> {
        let mut parts = self.items.iter().filter_map(|row| row.part.as_ref());
        let part = parts.find(|part| Some(&part.operation.id) == self.stage.shared_part())?;
        Some(Case::new(self.case.viewer, self.case.config, part))
    }

    fn item_summary(&self) -> Vec<Text> {
        items::summary(self.page, self.stage)
    }

    fn item_table(&self) -> Option<ItemTable<'a>> {
        let rows = &self.items[..self.items.len().min(ITEMS_SHOWN)];
        (rows.len() > usize::from(self.shared().is_some())).then_some(ItemTable {
            page: self.page,
            case: self.case,
            rows,
        })
    }

    fn rules(&self) -> Vec<Explained<'a>> {
        let of_shared = self.shared().into_iter().flat_map(|part| &part.stage(0).judgements);
        self.stage
            .judgements
            .iter()
            .chain(of_shared)
            .map(|judgement| Explained { page: self.page, judgement, is_of_event: false })
            .collect()
    }

    fn kept(&self) -> Vec<(String, Option<String>)> {
        if self.case.operation.erased { Vec::new() } else { kept(self.stage) }
    }

    fn typists(&self) -> String {
        Vec::from_iter(self.stage.typed_by.iter().map(|name| name.as_str())).join(", ")
    }

    fn wait(&self) -> Option<Text> {
        let (page, stage) = (self.page, self.stage);
        let Some(wait) = stage.wait else {
            let after = stage.shape.after.filter(|_| !stage.is_settled() && !self.case.operation.cancelled)?;
            return Some(page.t("wait-planned").with("duration", page.duration(&after)));
        };
        let key = match () {
            () if wait.was_cut_short => "wait-cut-short",
            () if wait.until > page.now => "wait-until",
            () => "wait-ended",
        };
        Some(page.t(key).with("time", page.time(&wait.until)))
    }

    /// Its state, and beside it any hold that the state would hide.
    fn badges(&self) -> Vec<Badge> {
        let (page, state) = (self.page, self.state());
        let unsent = matches!(state, StageState::Pending | StageState::Waiting | StageState::AwaitingApproval);
        match self.stage.held_for() {
            None if self.stage.is_left_out() => vec![page.badge_saying("closed", page.t("stage-left-out"))],
            None if self.stage.shape.is_read && state == StageState::Confirmed => vec![page.badge(Outcome::Answered)],
            None if self.stage.shape.is_read && state == StageState::InFlight => {
                vec![page.badge_saying("busy", page.t("moment-open"))]
            }
            None if unsent && self.case.operation.cancelled => {
                vec![page.badge_saying("closed", page.t("stage-never-sent"))]
            }
            Some(reason @ Reason::Rejected) => vec![page.badge_saying("bad", page.word("reason", reason))],
            Some(reason) if reason.is_acknowledgeable() => {
                vec![page.badge(state), page.badge_saying("bad", page.word("reason", reason))]
            }
            _ => vec![page.badge(state)],
        }
    }

    fn is_current(&self) -> bool {
        self.case.operation.current_stage() == Some(self.at) && !self.case.operation.cancelled
    }

    fn wants_attention(&self) -> bool {
        self.is_current() || self.stage.hold.is_some() || self.stage.doubt().is_some()
    }

    /// Untried, and waiting on a decision or on another stage's hold: the buttons that matter are there.
    fn is_held_elsewhere(&self) -> bool {
        self.stage.sends().next().is_none() && self.stage.hold.is_none() && self.case.operation.is_held()
    }

    fn shows_mail_facts(&self) -> bool {
        self.stage.channel == Channel::Smtp && self.stage.sends().next().is_some()
    }

    /// Every id that the destination has given for it, with its link. More than one is a duplicate.
    fn records(&self) -> Vec<(&'a str, Option<String>)> {
        let attempts = || self.stage.attempts.iter().filter(|attempt| attempt.kind != AttemptKind::Resolve);
        let several =
            attempts().filter(|it| it.outcome == Some(Outcome::Several)).filter_map(|it| it.detail.as_deref());
        let named =
            attempts().filter_map(|it| it.external_id.as_deref()).chain(several.flat_map(|ids| ids.split(", ")));
        let ids: BTreeSet<_> = named.chain(self.stage.external_id()).collect();
        ids.into_iter().map(|id| (id, self.link(Some(id)))).collect()
    }

    fn link(&self, id: Option<&str>) -> Option<String> {
        self.case.destination_of(self.stage)?.link(id, &sent(self.version))
    }

    /// Where a record that has no id can be seen.
    fn place(&self) -> Option<String> {
        self.link(None).filter(|_| self.stage.is_confirmed() && !self.stage.shape.is_read)
    }

    fn shows_delivery(&self) -> bool {
        let is_reported = self.case.destination_of(self.stage).is_some_and(|it| it.message_receipts().is_some());
        (self.stage.has_delivery() || is_reported) && self.stage.sends().next().is_some()
    }

    /// How we know, or why nothing is known yet.
    fn summary(&self) -> Option<Text> {
        let (page, stage) = (self.page, self.stage);
        if stage.parts.is_some() && stage.confirmation().is_none_or(|it| it.proof == Proof::Parts) {
            return None;
        }
        if let Some(confirmation) = stage.confirmation() {
            let lost_reply = stage.sends().any(|send| send.outcome == Some(Outcome::Unknown) && !is_presumed(send));
            let witness = stage.attempts.iter().rfind(|attempt| attempt.outcome == Some(Outcome::Applied));
            let text = match confirmation.proof {
                Proof::Lookup if lost_reply => page.t("proof-lookup-after-loss"),
                Proof::Reply if stage.shape.is_read => page.t("proof-read"),
                Proof::Person if stage.shape.is_read => page.t("proof-read-typed"),
                proof => page.word("proof", proof),
            };
            return Some(
                text.with("time", page.exact(&confirmation.at))
                    .with("name", witness.map(|it| page.actor(&it.actor).to_string()).unwrap_or_default()),
            );
        }
        match stage.sends().next_back() {
            Some(send) if is_presumed(send) => {
                Some(page.t("stage-presumed").with("time", page.exact(&send.started_at)))
            }
            Some(send) => {
                let sends = page.t("stage-sends").with("count", stage.sends().filter(|it| !is_presumed(it)).count());
                Some(sends.with("time", page.exact(&send.started_at)))
            }
            None if !self.is_current() && !stage.is_settled() && !self.case.operation.cancelled => {
                Some(page.t("stage-waits-its-turn"))
            }
            None => None,
        }
    }

    /// For a mail with no 250 reply on record.
    fn acceptance(&self) -> Text {
        let last = self.stage.sends().next_back();
        let was_refused = last.is_some_and(|send| send.cause == Some(Cause::Refused));
        self.page.t(match self.state() {
            StageState::Confirmed if is_on_word_alone(self.stage) && was_refused => "accepted-on-word-after-refusal",
            StageState::Confirmed if is_on_word_alone(self.stage) => "accepted-on-word",
            StageState::Confirmed if last.is_some_and(|send| send.outcome == Some(Outcome::NotApplied)) => {
                "accepted-after-all"
            }
            StageState::Confirmed => "accepted-without-reply",
            StageState::InFlight => "accepted-waiting",
            _ if self.stage.doubt().is_some_and(is_presumed) => "accepted-presumed",
            _ if self.stage.doubt().is_some() => "accepted-no-reply",
            _ if last.is_some_and(|send| !is_of_current(self.stage, send)) => "accepted-not-this-version",
            _ if was_refused => "accepted-refused",
            _ => "accepted-no",
        })
    }

    fn approval(&self) -> Option<Text> {
        let (page, stage) = (self.page, self.stage);
        let Some(approval) = stage.current_approval() else {
            return (stage.needs_approval() && !stage.is_settled() && !self.case.operation.cancelled)
                .then(|| page.t("approval-needed"));
        };
        let key = match () {
            () if stage.is_settled() || stage.standing_send().is_some() || self.case.operation.cancelled => {
                "approval-given"
            }
            () if approval.lapses_at <= page.now => "approval-lapsed",
            () => "approval-valid",
        };
        let text = page.t(key).with("name", &approval.by).with("time", page.time(&approval.at));
        Some(text.with("until", page.time(&approval.lapses_at)))
    }

    /// What stands between a send in doubt and a duplicate.
    fn protection(&self) -> Option<Text> {
        let (page, stage) = (self.page, self.stage);
        stage.doubt()?;
        let policy = self.case.context().policy(stage)?;
        let declared = policy.protection.unique_reference || policy.protection.idempotency_window.is_some();
        Some(match (stage.cover(policy), stage.settles_at(policy)) {
            (Some(Cover::UniqueReference), _) => page.t("cover-unique"),

            (Some(Cover::Key { until }), _)
                if until > page.now && !self.case.operation.cancelled && !stage.is_skipped() =>
            {
                page.t("cover-key").with("left", page.distance(&until)).with("until", page.time(&until))
            }
            (_, Some(settles)) if policy.lookup.is_some() => page.t("cover-settles").with("time", page.exact(&settles)),
            (Some(Cover::Key { until }), _) if until > page.now => return None,
            (Some(Cover::Key { until }), _) => page.t("cover-lapsed").with("until", page.time(&until)),
            (None, _) if declared => page.t("cover-not-this-send"),
            (None, _) if self.case.destination_of(stage).is_some_and(takes_reports) => page.t("cover-report-only"),
            (None, _) => page.t("cover-none"),
        })
    }

    fn preview(&self) -> Option<Preview<'a>> {
        Some(Preview::new(self.case, self.version?))
    }

    /// The four ways to recover are always there, locked or not, so that an operator learns where they are.
    fn buttons(&self) -> Buttons<'a> {
        let (case, at) = (self.case, Some(self.at));
        let allowed = |actions: &'static [Action]| actions.iter().copied().filter(move |it| case.allows(*it, at));
        if let Some(part) = self.shared().filter(|_| self.wants_attention()) {
            let card =
                StageCard { case: part, at: 0, stage: part.stage(0), version: None, items: &[], page: self.page };
            return card.buttons();
        }
        let mut actions: Vec<_> = allowed(&[Action::SendNow, Action::Redraft]).collect();
        // A read that found nothing lacks its fields by rights.
        let may_lack = self.stage.shape.is_read && self.stage.is_confirmed() && case.stage_lacking_field() != at;
        actions.extend(allowed(&[Action::FillIn]).filter(|_| !may_lack));
        if self.stage.shape.is_read && self.stage.hold.is_some() {
            actions.extend([Action::Resume, Action::Resolve, Action::HandOff]);
        } else if self.stage.shape.is_read || self.stage.shape.has_parts() || self.state() == StageState::Waiting {
            actions.extend(allowed(&[Action::HandOff]).filter(|_| self.is_current() && case.operation.is_held()));
        } else if self.state() == StageState::AwaitingApproval && self.is_current() && self.stage.hold.is_none() {
            actions.push(Action::Approve);
            actions.extend(allowed(&[Action::Reject, Action::Edit, Action::HandOff]));
        } else if self.stage.is_confirmed() && self.wants_attention() {
            actions.extend(allowed(&[Action::Verify, Action::HandOff]));
        } else if self.wants_attention() && self.is_held_elsewhere() {
            actions.extend(allowed(&[Action::HandOff, Action::Edit, Action::Withdraw]));
        } else if self.wants_attention() {
            let recovery = [Action::Verify, Action::Resume, Action::HandOff, Action::Resolve];
            actions.extend(recovery.into_iter().filter(|it| *it != Action::HandOff || case.operation.part.is_none()));
            actions.extend(allowed(&[Action::Approve, Action::Edit, Action::Withdraw]));
        }
        if self.is_current() && !case.stages_behind().is_empty() {
            actions.push(Action::PrepareAgain);
        }
        case.buttons(actions, at)
    }
}

fn takes_reports(destination: &definition::Destination) -> bool {
    destination.message_receipts().is_some() || destination.mail_receipts().is_some()
}
