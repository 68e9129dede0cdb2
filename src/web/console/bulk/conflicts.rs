//! How the later data of each conflict differs, for one ruling on many.

use std::sync::Arc;

use rules::Question;

use super::candidate::Candidate;
use crate::web::{
    App,
    console::{
        actions::Comparison,
        case::{self, Case},
        shell::{Page, PageResult},
    },
};

/// Each has its two events read and compared.
const MOST_SHOWN: usize = 100;

#[derive(Default)]
pub(super) struct Conflicts<'a> {
    pub shown: Vec<(Case<'a>, Comparison<'a>)>,
    pub unshown: usize,
}

impl<'a> Conflicts<'a> {
    pub async fn of(page: &'a Page, app: &App, candidates: &[Candidate<'a>]) -> PageResult<Self> {
        let mut conflicts = Self::default();
        for &Candidate { case, .. } in candidates {
            let Some(Question::Conflict { event, .. }) = case.operation.reviews.first().map(|it| &it.question) else {
                continue;
            };
            if conflicts.shown.len() == MOST_SHOWN {
                conflicts.unshown += 1;
                continue;
            }
            let data = case::data(app, case.operation.payload()).await?.map(Arc::new);
            let comparison = Comparison::with_later(page, app, &case.operation.workflow, data, event).await?;
            conflicts.shown.push((case, comparison));
        }
        Ok(conflicts)
    }
}
