//! What arrives on each day of the sample, and what goes wrong with it. The same on every run.

use chrono::{Datelike, TimeDelta, Weekday};
use rules::Time;

/// Two of the report's usual periods, so that there is something to compare.
const DAYS: i64 = 28;
/// On this many days ago, the CRM's credential expired.
const OUTAGE: i64 = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fate {
    Smooth,
    Repeated,
    NeedsApproval,
    TaskReplyLost,
    TaskRefused,
    MailReplyLost,
    Bounced,
    Conflicting,
}

pub struct Arriving {
    pub serial: i64,
    pub fate: Fate,
}

/// Oldest first.
pub fn days(today: Time) -> Vec<(Time, Vec<Arriving>)> {
    let mut serials = 1001..;
    let day = |ago: i64| {
        let at = today - TimeDelta::days(ago) - TimeDelta::minutes(40 + ago * 37 % 90);
        let is_weekend = matches!(at.weekday(), Weekday::Sat | Weekday::Sun);
        let smooth = if is_weekend { ago % 2 } else { 2 + ago * 7 % 4 + (DAYS - ago) / 10 };
        let counts = [
            (Fate::Smooth, smooth),
            (Fate::Repeated, 1),
            (Fate::NeedsApproval, i64::from(ago % 3 == 1)),
            (Fate::TaskReplyLost, [1, 2, 0, 3, 1][ago as usize % 5] * i64::from(!is_weekend)),
            (Fate::TaskRefused, if ago == OUTAGE { 4 } else { 0 }),
            (Fate::MailReplyLost, i64::from([0, 3, 5, 9, 12, 15, 17, 20, 22, 25, 26].contains(&ago))),
            (Fate::Bounced, i64::from([2, 10, 19].contains(&ago))),
            (Fate::Conflicting, i64::from([4, 8, 13, 23].contains(&ago))),
        ];
        let fates = counts.into_iter().flat_map(|(fate, count)| std::iter::repeat_n(fate, count as usize));
        (at, fates.zip(&mut serials).map(|(fate, serial)| Arriving { serial, fate }).collect())
    };
    (0..DAYS).rev().map(day).collect()
}
