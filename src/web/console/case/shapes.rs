//! A stage's shape in words: what kind of step it is, and why its rules gave what they gave.

use askama::Template;
use messages::Text;
use rules::{Channel, Judgement, Stage};

use crate::web::console::shell::Page;

/// "Record · crm", "Read · crm"
pub fn kind_of(page: &Page, stage: &Stage) -> Text {
    let action = stage.shape.action.as_ref().map(|action| format!(" · {action}")).unwrap_or_default();
    let is_query = stage.shape.is_read && stage.channel != Channel::Model;
    let kind = if is_query { page.t("channel-read") } else { page.word("channel", stage.channel) };
    kind.with("destination", format!("{}{action}", stage.destination))
}

/// By which rule, and on which values.
#[derive(Template)]
#[template(path = "parts/judgement.html")]
pub struct Explained<'a> {
    pub page: &'a Page,
    pub judgement: &'a Judgement,
    /// It is the workflow's `when`, and no stage's.
    pub is_of_event: bool,
}

impl askama::filters::HtmlSafe for Explained<'_> {}

impl Explained<'_> {
    fn verdict(&self) -> Text {
        if self.is_of_event {
            return self.page.t("judged-event");
        }
        self.page.t(format_args!("judged-{}-{}", self.judgement.rule, self.judgement.holds))
    }
}
