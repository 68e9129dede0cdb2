//! A state as a word, a shape and a colour, so that none of the three is needed to read it.

use askama::Template;
use messages::Text;
use rules::{Delivery, OperationState, Outcome, StageState, named_enum};

named_enum! {
    /// Each has a shape in `parts/icons.html` and a colour in the stylesheet.
    pub enum Tone { Good, Doubt, Bad, Waiting, Busy, Person, Idle, Closed }
}

#[derive(Template)]
#[template(
    ext = "html",
    source = r##"<span class="badge {{ tone }}"><svg class="icon" aria-hidden="true"><use href="#i-{{ tone }}"/></svg>{{ text }}</span>"##
)]
pub struct Badge {
    pub tone: Tone,
    pub text: Text,
}

impl askama::filters::HtmlSafe for Badge {}

pub trait Badged {
    /// The family of messages that names it, its name there, and its tone.
    fn look(&self) -> (&'static str, &'static str, Tone);
}

impl<T: Badged> Badged for &T {
    fn look(&self) -> (&'static str, &'static str, Tone) {
        (**self).look()
    }
}

impl Badged for OperationState {
    fn look(&self) -> (&'static str, &'static str, Tone) {
        let tone = match self {
            Self::Received | Self::Waiting => Tone::Idle,
            Self::InProgress | Self::Reconciling => Tone::Busy,
            Self::AwaitingApproval => Tone::Waiting,
            Self::NeedsReview => Tone::Doubt,
            Self::HandedOff => Tone::Person,
            Self::Completed => Tone::Good,
            Self::Cancelled => Tone::Closed,
        };
        ("state", self.as_str(), tone)
    }
}

impl Badged for StageState {
    fn look(&self) -> (&'static str, &'static str, Tone) {
        let tone = match self {
            Self::Pending | Self::Waiting => Tone::Idle,
            Self::AwaitingApproval => Tone::Waiting,
            Self::InFlight => Tone::Busy,
            Self::Unknown => Tone::Doubt,
            Self::NotApplied => Tone::Bad,
            Self::Confirmed => Tone::Good,
            Self::Skipped => Tone::Closed,
        };
        ("stage", self.as_str(), tone)
    }
}

impl Badged for Delivery {
    fn look(&self) -> (&'static str, &'static str, Tone) {
        let tone = match self {
            Self::Unconfirmed => Tone::Idle,
            Self::Delayed => Tone::Waiting,
            Self::Relayed => Tone::Busy,
            Self::Delivered => Tone::Good,
            Self::Unsent | Self::Bounced => Tone::Bad,
        };
        ("delivery", self.as_str(), tone)
    }
}

impl Badged for Outcome {
    fn look(&self) -> (&'static str, &'static str, Tone) {
        let tone = match self {
            Self::Confirmed | Self::Found | Self::Applied | Self::Answered => Tone::Good,
            Self::NotApplied | Self::Several | Self::Failed => Tone::Bad,
            Self::Unknown | Self::Inconclusive => Tone::Doubt,
            Self::Absent => Tone::Idle,
            Self::Skipped => Tone::Closed,
            Self::HandedOff => Tone::Person,
        };
        ("outcome", self.as_str(), tone)
    }
}
