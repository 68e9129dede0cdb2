//! A workflow's settings, in the reader's language.

use definition::{Compare, Config, KeyPart, StageConfig, Workflow};
use messages::Text;
use rules::{Channel, SimilarKeys};

use crate::web::console::{admin::protection_of, shell::Page};

pub(super) struct Described<'a> {
    pub page: &'a Page,
    pub config: &'a Config,
    pub workflow: &'a Workflow,
}

/// A sentence, and the expression that it ends in.
pub(super) type Line<'a> = (Text, Option<&'a str>);

impl<'a> Described<'a> {
    /// A secret that belongs in it is never shown.
    pub fn address(&self) -> String {
        let secret = if self.has_secret_in_address() { "/SECRET" } else { "" };
        format!("{}/hooks/{}{secret}", self.config.server.public_url.as_str().trim_end_matches('/'), self.workflow.name)
    }

    fn has_secret_in_address(&self) -> bool {
        self.workflow.source.sender.proof.is_in_address()
    }

    pub fn proof(&self) -> Text {
        self.page.t(match self.workflow.source.sender.proof.signature() {
            Some(_) => "workflow-proof-signature",
            None if self.has_secret_in_address() => "workflow-proof-address",
            None => "workflow-proof-header",
        })
    }

    pub fn key(&self) -> String {
        let spelt = |parts: &Vec<KeyPart>| Vec::from_iter(parts.iter().map(KeyPart::to_string)).join(" + ");
        match &self.workflow.key {
            own if own.is_empty() => Vec::from_iter(self.workflow.source.sender.identity.iter().map(spelt))
                .join(&format!(" {} ", self.page.t("or"))),
            own => spelt(own),
        }
    }

    /// What becomes of an event on arrival.
    pub fn arrival(&self) -> Vec<Line<'a>> {
        let (page, workflow) = (self.page, self.workflow);
        let repeats = match &workflow.compare {
            Compare::AllBut(fields) if fields.is_empty() => page.t("workflow-conflict-any"),
            Compare::AllBut(fields) => page.t("workflow-conflict-outside").with("fields", fields.join(", ")),
            Compare::Only(fields) if fields.is_empty() => page.t("workflow-conflict-never"),
            Compare::Only(fields) => page.t("workflow-conflict-within").with("fields", fields.join(", ")),
        };
        let similar = if workflow.similar_keys == SimilarKeys::Review {
            "workflow-similar-held"
        } else {
            "workflow-similar-runs"
        };
        let lines = [
            workflow.split.as_ref().map(|split| (page.t("workflow-split").with("place", split.to_string()), None)),
            Some((page.t("workflow-repeat"), None)),
            Some((repeats, None)),
            Some((page.t(similar), None)),
            workflow.when.as_ref().map(|when| (page.t("workflow-when"), Some(when.as_str()))),
        ];
        lines.into_iter().flatten().collect()
    }

    pub fn kind_of(&self, stage: &StageConfig) -> Text {
        let plan = &stage.plan;
        let action = plan.shape.action.as_ref().map(|action| format!(" · {action}")).unwrap_or_default();
        let kind = if plan.shape.is_read && plan.channel != Channel::Model {
            self.page.t("channel-read")
        } else {
            self.page.word("channel", plan.channel)
        };
        kind.with("destination", format!("{}{action}", plan.destination))
    }

    pub fn conditions(&self, stage: &'a StageConfig) -> Vec<Line<'a>> {
        let (page, plan, logic) = (self.page, &stage.plan, stage.template.logic());
        let rule = |key: &str, source: &'a Option<String>| source.as_deref().map(|source| (page.t(key), Some(source)));
        let kept = Vec::from_iter(plan.shape.keep.keys().map(String::as_str)).join(", ");
        let lines = [
            plan.shape.after.map(|after| (page.t("workflow-after").with("duration", page.duration(&after)), None)),
            rule("workflow-not-before", &logic.not_before),
            rule("workflow-stage-when", &logic.when),
            rule("workflow-for-each", &logic.for_each),
            rule("workflow-once-per", &logic.once_per),
            if plan.approval {
                Some((page.t("workflow-approval"), None))
            } else {
                rule("workflow-approval-if", &logic.approval)
            },
            self.workflow.access.approvers.get(&plan.name).map(|names| {
                let names = Vec::from_iter(names.iter().map(|name| name.as_str())).join(", ");
                (page.t("workflow-approvers").with("names", names), None)
            }),
            (!kept.is_empty()).then(|| (page.t("workflow-keeps").with("fields", kept), None)),
        ];
        lines.into_iter().flatten().collect()
    }

    pub fn protection(&self, stage: &StageConfig) -> Vec<(bool, Text)> {
        let destination = self
            .config
            .destinations
            .get(&stage.plan.destination)
            .and_then(|it| it.for_action(stage.plan.shape.action.as_ref()));
        match destination.filter(|_| !stage.plan.shape.is_read) {
            Some(destination) => protection_of(self.page, destination),
            None => vec![(true, self.page.t("refusal-is_read"))],
        }
    }
}
