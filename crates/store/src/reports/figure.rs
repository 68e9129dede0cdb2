//! Every figure: which rows it is made from, and how.

use rules::{AttemptKind, EventOutcome, named_enum};

use super::source::Source;
use crate::ledger::MilestoneKind;

named_enum! {
    pub enum Figure {
        Events, Repeats, Conflicts, Ignored, Operations, Sends, Lookups, EffectsConfirmed,
        MailAccepted, MailDelivered, MailBounced,
        Unresolved, UnresolvedOldestSeconds, UnresolvedAtEnd,
        UnknownOutcomes, SettledAlone, SettledByPerson, SettledAlonePercent, UnknownOpen,
        Holds, Recoveries, WaitMedianSeconds, WaitP90Seconds, ResolutionMedianSeconds, ResolutionP90Seconds,
        HoldsOpen, HoldsOpenMedianSeconds, HoldsOpenP90Seconds,
        HandsOnSeconds, DeclaredSeconds,
        Approvals, ApprovalWaitMedianSeconds, ApprovalWaitP90Seconds,
        ApprovalsOpen, ApprovalsOpenOldestSeconds,
        Overrides,
    }
}

named_enum! {
    pub enum Unit { Count, Seconds, Percent }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Measure {
    /// A count that has a column in `tallies`.
    Tally,
    /// Of the two tallies of settled outcomes.
    ShareAlone,
    Count,
    Total,
    Median,
    P90,
    Longest,
}

impl Figure {
    pub(super) fn recipe(self) -> (Measure, Source) {
        use Measure::*;
        use MilestoneKind::*;
        match self {
            Self::Events => (Tally, Source::Events(None)),
            Self::Repeats => (Tally, Source::Events(Some(EventOutcome::Duplicate))),
            Self::Conflicts => (Tally, Source::Events(Some(EventOutcome::Conflict))),
            Self::Ignored => (Tally, Source::Events(Some(EventOutcome::Ignored))),
            Self::Operations => (Tally, Source::Operations),
            Self::Sends => (Tally, Source::Attempts(AttemptKind::Send)),
            Self::Lookups => (Tally, Source::Attempts(AttemptKind::Lookup)),
            Self::EffectsConfirmed => (Tally, Source::Milestones(&[Confirmed])),
            Self::MailAccepted => (Tally, Source::Milestones(&[Accepted])),
            Self::MailDelivered => (Tally, Source::Milestones(&[Delivered])),
            Self::MailBounced => (Tally, Source::Milestones(&[Bounced])),
            Self::Unresolved => (Count, Source::Unresolved),
            Self::UnresolvedOldestSeconds => (Longest, Source::Unresolved),
            Self::UnresolvedAtEnd => (Count, Source::UnresolvedAtEnd),
            Self::UnknownOutcomes => (Tally, Source::Milestones(&[DoubtBegan])),
            Self::SettledAlone => (Tally, Source::Milestones(&[DoubtSettledAlone])),
            Self::SettledByPerson => (Tally, Source::Milestones(&[DoubtSettledByPerson])),
            Self::SettledAlonePercent => (ShareAlone, Source::Milestones(&[DoubtSettledAlone, DoubtSettledByPerson])),
            Self::UnknownOpen => (Count, Source::UnknownOpen),
            Self::Holds => (Count, Source::Holds),
            Self::Recoveries => (Count, Source::Recoveries),
            Self::WaitMedianSeconds => (Median, Source::Waits),
            Self::WaitP90Seconds => (P90, Source::Waits),
            Self::ResolutionMedianSeconds => (Median, Source::Recoveries),
            Self::ResolutionP90Seconds => (P90, Source::Recoveries),
            Self::HoldsOpen => (Count, Source::HoldsOpen),
            Self::HoldsOpenMedianSeconds => (Median, Source::HoldsOpen),
            Self::HoldsOpenP90Seconds => (P90, Source::HoldsOpen),
            Self::HandsOnSeconds => (Total, Source::Efforts { declared: false }),
            Self::DeclaredSeconds => (Total, Source::Efforts { declared: true }),
            Self::Approvals => (Count, Source::Approvals),
            Self::ApprovalWaitMedianSeconds => (Median, Source::Approvals),
            Self::ApprovalWaitP90Seconds => (P90, Source::Approvals),
            Self::ApprovalsOpen => (Count, Source::ApprovalsOpen),
            Self::ApprovalsOpenOldestSeconds => (Longest, Source::ApprovalsOpen),
            Self::Overrides => (Count, Source::Overrides),
        }
    }

    pub fn unit(self) -> Unit {
        match self.recipe().0 {
            Measure::Tally | Measure::Count => Unit::Count,
            Measure::ShareAlone => Unit::Percent,
            Measure::Total | Measure::Median | Measure::P90 | Measure::Longest => Unit::Seconds,
        }
    }

    /// It describes this moment, whatever the period.
    pub fn is_present(self) -> bool {
        self.recipe().1.is_present()
    }

    /// Its value over two periods is the sum of its values in each.
    pub fn adds_up(self) -> bool {
        let sums = matches!(self.recipe().0, Measure::Tally | Measure::Count | Measure::Total);
        sums && !self.is_present() && self != Self::UnresolvedAtEnd
    }

    /// Tallies are kept by workflow alone.
    pub fn can_be_narrowed(self) -> bool {
        self.recipe().0.sql().is_some()
    }

    /// The family of messages that puts its rows' `detail` in words.
    pub fn detail_family(self) -> &'static str {
        match self.recipe().1 {
            Source::Events(_) => "report-event",
            Source::Attempts(_) => "outcome",
            Source::Milestones(_) => "report-milestone",
            Source::Overrides => "report-override",
            _ => "state",
        }
    }

    /// Those with a column in `tallies`.
    pub fn tallied() -> impl Iterator<Item = Self> {
        <Self as strum::VariantArray>::VARIANTS.iter().copied().filter(|figure| figure.recipe().0 == Measure::Tally)
    }
}

impl Measure {
    /// Over a source's rows. None for what is read from the tallies.
    pub fn sql(self) -> Option<&'static str> {
        match self {
            Self::Tally | Self::ShareAlone => None,
            Self::Count => Some("count(*)"),
            Self::Total => Some("round(coalesce(sum(seconds), 0))::bigint"),
            Self::Median => Some("round(percentile_cont(0.5) WITHIN GROUP (ORDER BY seconds))::bigint"),
            Self::P90 => Some("round(percentile_cont(0.9) WITHIN GROUP (ORDER BY seconds))::bigint"),
            Self::Longest => Some("round(max(seconds))::bigint"),
        }
    }
}
