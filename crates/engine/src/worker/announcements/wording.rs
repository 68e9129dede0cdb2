//! A notification in words. It names workflows, reasons and staff, and never what a customer sent.

use std::collections::{BTreeMap, BTreeSet};

use chrono_tz::Tz;
use definition::Config;
use messages::{Clock, Text, Translate};
use rules::{AccountName, Language, OperationId, Reason, WorkflowId};
use store::{
    announcements::{Announcement, AnnouncementKind},
    restores::epochs::RestoreCause,
};

/// More cases than this with one cause get one link, to their list.
const LINKS_IN_A_GROUP: usize = 3;
const MOST_GROUPS: usize = 15;

pub struct Wording<'a> {
    pub config: &'a Config,
    pub language: Language,
    /// None for the webhook, which a whole team reads.
    pub reader: Option<&'a AccountName>,
    pub news: Vec<&'a Announcement>,
}

/// What makes announcements one line of a digest. The most pressing kind sorts first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Topic<'a> {
    kind: AnnouncementKind,
    workflow: &'a WorkflowId,
    reason: Option<Reason>,
    handed_to: Option<&'a AccountName>,
    restore_cause: Option<RestoreCause>,
    destination: Option<&'a str>,
}

type Cases<'a> = BTreeSet<Option<&'a OperationId>>;

impl<'a> Wording<'a> {
    pub fn chat(&self) -> String {
        self.paragraphs().join("\n\n")
    }

    /// The subject and the text.
    pub fn mail(&self) -> (String, String) {
        let groups = self.groups();
        let subject = match groups.first_key_value() {
            Some((topic, cases)) if groups.len() == 1 => self.headline(topic, cases),
            _ => {
                let matters: BTreeSet<_> =
                    self.news.iter().map(|it| (&it.workflow, &it.operation, &it.destination)).collect();
                self.language.t("notify-digest").with("count", matters.len()).to_string()
            }
        };
        let text = format!("{}\n\n-- \n{}\n", self.chat(), self.language.t("notify-footer"));
        (format!("[Constancia] {subject}"), text)
    }

    fn groups(&self) -> BTreeMap<Topic<'a>, Cases<'a>> {
        let mut groups: BTreeMap<_, Cases> = BTreeMap::new();
        for news in &self.news {
            let handed_to = news.owner.as_ref().filter(|_| news.kind == AnnouncementKind::HandedOff);
            let topic = Topic {
                kind: news.kind,
                workflow: &news.workflow,
                reason: news.reason,
                handed_to,
                restore_cause: news.restore_cause,
                destination: news.destination.as_deref(),
            };
            groups.entry(topic).or_default().insert(news.operation.as_ref());
        }
        groups
    }

    fn paragraphs(&self) -> Vec<String> {
        let groups = self.groups();
        let paragraph = |(topic, cases): (&Topic, _)| {
            let seen = topic.restore_cause.map(|cause| format!("{}\n", self.language.word("restored", cause)));
            format!("{}\n{}{}", self.headline(topic, cases), seen.unwrap_or_default(), self.links(topic, cases))
        };
        let mut paragraphs: Vec<_> = groups.iter().take(MOST_GROUPS).map(paragraph).collect();
        let rest: usize = groups.values().skip(MOST_GROUPS).map(BTreeSet::len).sum();
        if rest > 0 {
            paragraphs.push(format!("{}\n{}", self.language.t("notify-more").with("count", rest), self.link("/")));
        }
        paragraphs
    }

    fn headline(&self, topic: &Topic, cases: &Cases) -> String {
        if matches!(topic.kind, AnnouncementKind::RestoreNoticed | AnnouncementKind::Resting) {
            return self
                .language
                .word("notify", topic.kind)
                .with("destination", topic.destination.unwrap_or_default())
                .to_string();
        }
        let sentence = match topic.handed_to {
            Some(name) if Some(name) == self.reader => self.language.t("notify-handed_to_you"),
            Some(name) => self.language.word("notify", topic.kind).with("name", name),
            None => self.language.word("notify", topic.kind),
        };
        let reason = topic.reason.map(|reason| format!(" ({})", self.language.word("reason", reason)));
        let sentence = sentence.with("count", cases.len()).with("limit", self.limit(topic));
        format!("{}: {sentence}{}", self.config.workflow_name(topic.workflow), reason.unwrap_or_default())
    }

    /// What an alarm has passed. The setting may have been removed since.
    fn limit(&self, topic: &Topic) -> Text {
        let workflow = self.config.workflow_by_id(topic.workflow);
        let limit = workflow
            .and_then(|it| if topic.kind == AnnouncementKind::Quiet { it.quiet_after } else { it.resolve_within });
        let clock = Clock { language: self.language, zone: Tz::UTC, now: chrono::Utc::now() };
        limit.map_or_else(|| self.language.t("notify-its-limit"), |limit| clock.duration(&limit))
    }

    /// No link has two parameters, since chat services disagree on whether `&` must be escaped.
    fn links(&self, topic: &Topic, cases: &Cases) -> String {
        match topic.kind {
            AnnouncementKind::RestoreNoticed | AnnouncementKind::Resting => self.link("/"),
            AnnouncementKind::Quiet => {
                self.link(&format!("/operations?workflow={}", self.config.workflow_name(topic.workflow)))
            }
            _ if cases.len() <= LINKS_IN_A_GROUP => {
                cases.iter().flatten().map(|id| self.link(&format!("/operations/{id}"))).collect::<Vec<_>>().join("\n")
            }
            AnnouncementKind::ApprovalWaiting => self.link("/approvals"),
            AnnouncementKind::Overdue => self.link("/operations?state=unresolved"),
            _ => self.link("/"),
        }
    }

    fn link(&self, path: &str) -> String {
        format!("{}{path}", self.config.server.public_url.as_str().trim_end_matches('/'))
    }
}
