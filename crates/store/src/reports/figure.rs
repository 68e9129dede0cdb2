//! Every figure: which rows it is made from, and how.

use rules::{AttemptKind, EventOutcome, named_enum};

use super::source::FigureSource;
use crate::ledger::MilestoneKind;

named_enum! {
    pub enum Figure {
        Events, Repeats, Conflicts, Ignored, Operations, Sends, Lookups, EffectsConfirmed,
        MailAccepted, MailDelivered, MailBounced, MailUnreported,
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
    /// The tally of accepted mail, less those of its fates.
    RestOfMail,
    Count,
    Total,
    Median,
    P90,
    Longest,
}

impl Figure {
    pub(super) fn recipe(self) -> (Measure, FigureSource) {
        use Measure::*;
        use MilestoneKind::*;
        match self {
            Self::Events => (Tally, FigureSource::Events(None)),
            Self::Repeats => (Tally, FigureSource::Events(Some(EventOutcome::Duplicate))),
            Self::Conflicts => (Tally, FigureSource::Events(Some(EventOutcome::Conflict))),
            Self::Ignored => (Tally, FigureSource::Events(Some(EventOutcome::Ignored))),
            Self::Operations => (Tally, FigureSource::Operations),
            Self::Sends => (Tally, FigureSource::Attempts(AttemptKind::Send)),
            Self::Lookups => (Tally, FigureSource::Attempts(AttemptKind::Lookup)),
            Self::EffectsConfirmed => (Tally, FigureSource::Milestones(&[Confirmed])),
            Self::MailAccepted => (Tally, FigureSource::Milestones(&[Accepted])),
            Self::MailDelivered => (Tally, FigureSource::Milestones(&[Delivered])),
            Self::MailBounced => (Tally, FigureSource::Milestones(&[Bounced])),
            Self::MailUnreported => (RestOfMail, FigureSource::UnreportedMail),
            Self::Unresolved => (Count, FigureSource::Unresolved),
            Self::UnresolvedOldestSeconds => (Longest, FigureSource::Unresolved),
            Self::UnresolvedAtEnd => (Count, FigureSource::UnresolvedAtEnd),
            Self::UnknownOutcomes => (Tally, FigureSource::Milestones(&[DoubtBegan])),
            Self::SettledAlone => (Tally, FigureSource::Milestones(&[DoubtSettledAlone])),
            Self::SettledByPerson => (Tally, FigureSource::Milestones(&[DoubtSettledByPerson])),
            Self::SettledAlonePercent => {
                (ShareAlone, FigureSource::Milestones(&[DoubtSettledAlone, DoubtSettledByPerson]))
            }
            Self::UnknownOpen => (Count, FigureSource::UnknownOpen),
            Self::Holds => (Count, FigureSource::Holds),
            Self::Recoveries => (Count, FigureSource::Recoveries),
            Self::WaitMedianSeconds => (Median, FigureSource::Waits),
            Self::WaitP90Seconds => (P90, FigureSource::Waits),
            Self::ResolutionMedianSeconds => (Median, FigureSource::Recoveries),
            Self::ResolutionP90Seconds => (P90, FigureSource::Recoveries),
            Self::HoldsOpen => (Count, FigureSource::HoldsOpen),
            Self::HoldsOpenMedianSeconds => (Median, FigureSource::HoldsOpen),
            Self::HoldsOpenP90Seconds => (P90, FigureSource::HoldsOpen),
            Self::HandsOnSeconds => (Total, FigureSource::Efforts { declared: false }),
            Self::DeclaredSeconds => (Total, FigureSource::Efforts { declared: true }),
            Self::Approvals => (Count, FigureSource::Approvals),
            Self::ApprovalWaitMedianSeconds => (Median, FigureSource::Approvals),
            Self::ApprovalWaitP90Seconds => (P90, FigureSource::Approvals),
            Self::ApprovalsOpen => (Count, FigureSource::ApprovalsOpen),
            Self::ApprovalsOpenOldestSeconds => (Longest, FigureSource::ApprovalsOpen),
            Self::Overrides => (Count, FigureSource::Overrides),
        }
    }

    pub fn unit(self) -> Unit {
        match self.recipe().0 {
            Measure::Tally | Measure::RestOfMail | Measure::Count => Unit::Count,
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
        let sums = matches!(self.recipe().0, Measure::Tally | Measure::RestOfMail | Measure::Count | Measure::Total);
        sums && !self.is_present() && self != Self::UnresolvedAtEnd
    }

    /// Tallies are kept by workflow alone.
    pub fn can_be_narrowed(self) -> bool {
        self.recipe().0.sql().is_some()
    }

    /// The family of messages that puts its rows' `detail` in words.
    pub fn detail_family(self) -> &'static str {
        match self.recipe().1 {
            FigureSource::Events(_) => "report-event",
            FigureSource::Attempts(_) => "outcome",
            FigureSource::Milestones(_) | FigureSource::UnreportedMail => "report-milestone",
            FigureSource::Overrides => "report-override",
            _ => "state",
        }
    }

    /// How many rows it has, in terms of the columns of `tallies`.
    pub(super) fn in_tallies(self) -> Option<&'static str> {
        match self.recipe().0 {
            Measure::Tally => Some(self.as_str()),
            Measure::ShareAlone => Some("settled_alone + settled_by_person"),
            Measure::RestOfMail => Some("mail_accepted - mail_delivered - mail_bounced"),
            _ => None,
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
            Self::Tally | Self::ShareAlone | Self::RestOfMail => None,
            Self::Count => Some("count(*)"),
            Self::Total => Some("round(coalesce(sum(seconds), 0))::bigint"),
            Self::Median => Some("round(percentile_cont(0.5) WITHIN GROUP (ORDER BY seconds))::bigint"),
            Self::P90 => Some("round(percentile_cont(0.9) WITHIN GROUP (ORDER BY seconds))::bigint"),
            Self::Longest => Some("round(max(seconds))::bigint"),
        }
    }
}
