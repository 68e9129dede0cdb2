//! A whole report, read at one moment. The page, the CSV files and the API each show this.

use std::{cmp::Reverse, collections::BTreeMap};

use chrono::NaiveDate;
use diesel::PgConnection;
use rules::named_enum;
use serde::Serialize;
use strum::VariantArray;
use utoipa::ToSchema;

use super::{Age, Figure, Figures, Group, HoldCause, Selection, at_one_moment, queries, sample};
use crate::DbError;

named_enum! {
    // Each is also a field of `Narrowing`.
    /// What the unresolved operations are split by.
    pub enum Split { Age, Reason, Destination, Owner }
}

/// The unresolved operations with one age, reason, destination or owner.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[schema(as = UnresolvedShare)]
pub struct Share {
    pub by: Split,
    /// `-` for no destination, or no owner.
    pub name: String,
    pub operations: i64,
}

#[derive(Clone, Debug)]
pub struct Report {
    pub figures: Figures,
    /// Of the period before, without the figures that describe the present. Empty for all time.
    pub previous: Figures,
    /// Empty for all time.
    pub days: Vec<(NaiveDate, Figures)>,
    pub unresolved: Vec<Share>,
    pub causes: Vec<HoldCause>,
    pub has_sample: bool,
}

impl Report {
    pub fn read(connection: &mut PgConnection, selection: &Selection) -> Result<Self, DbError> {
        at_one_moment(connection, |connection| {
            let scope = selection.scope();
            let mut report = Self {
                figures: queries::figures(connection, &scope, Figure::VARIANTS)?,
                previous: Figures::new(),
                days: Vec::new(),
                unresolved: shares(&queries::unresolved(connection, &scope)?),
                causes: queries::causes(connection, &scope)?,
                has_sample: sample::is_present(connection)?,
            };
            if let Some(period) = selection.period {
                let of_a_period: Vec<_> = Figure::VARIANTS.iter().copied().filter(|it| !it.is_present()).collect();
                report.previous = queries::figures(connection, &selection.scope_of(period.previous()), &of_a_period)?;
                report.days =
                    period.days().zip(queries::days(connection, &scope, &period.midnights(selection.zone))?).collect();
            }
            Ok(report)
        })
    }
}

/// Every age in order; otherwise the largest first.
fn shares(groups: &[Group]) -> Vec<Share> {
    let mut shares = Vec::new();
    for &by in Split::VARIANTS {
        let mut totals: BTreeMap<&str, i64> = BTreeMap::new();
        for group in groups {
            let name = match by {
                Split::Age => group.age.as_str(),
                Split::Reason => &group.reason,
                Split::Destination => &group.destination,
                Split::Owner => &group.owner,
            };
            *totals.entry(name).or_default() += group.cases;
        }
        let mut names: Vec<_> = totals.keys().copied().collect();
        match by {
            Split::Age => names = Age::VARIANTS.iter().map(|age| age.as_str()).collect(),
            _ => names.sort_by_key(|name| Reverse(totals[name])),
        }
        let share =
            |name: &str| Share { by, name: name.to_owned(), operations: totals.get(name).copied().unwrap_or(0) };
        shares.extend(names.into_iter().map(share));
    }
    shares
}
