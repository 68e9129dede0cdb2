//! What happened to an operation between the opening of a form and its sending.

use askama::Template;
use rules::Time;

use super::context::ActionContext;
use crate::web::console::{
    content::{FieldChange, changes},
    operation::timeline::{self, Moment},
    shell::Page,
};

const MOMENTS_SHOWN: usize = 10;

#[derive(Template)]
#[template(path = "parts/meanwhile.html")]
pub struct Meanwhile<'a> {
    page: &'a Page,
    moments: Vec<Moment>,
    /// From the version that the form showed to the current one.
    changes: Vec<FieldChange>,
}

impl askama::filters::HtmlSafe for Meanwhile<'_> {}

impl<'a> Meanwhile<'a> {
    /// None unless the form that was sent is stale.
    pub(super) fn of(context: &'a ActionContext) -> Option<Self> {
        let page = &context.viewer;
        let seen_at = Time::from_timestamp_micros(page.sent("seen_at").filter(|_| context.is_stale())?.parse().ok()?)?;
        let mut moments = timeline::whole(context.case(), &context.record);
        moments.retain(|moment| moment.at > seen_at);
        moments.drain(..moments.len().saturating_sub(MOMENTS_SHOWN));
        let seen = page.sent("seen_version").and_then(|number| context.version(number.parse().ok()?)?.content.as_ref());
        let both = seen.zip(context.current_version().and_then(|version| version.content.as_ref()));
        let changes = both.map(|(seen, current)| changes(page, seen, current)).unwrap_or_default();
        (!moments.is_empty() || !changes.is_empty()).then_some(Self { page, moments, changes })
    }
}
