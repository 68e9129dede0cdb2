//! The stages of the model's workflows, and what each renders to.

use std::{sync::Arc, time::Duration};

use crate::*;

pub const WAIT: Duration = Duration::from_secs(1);
pub const FIRST_DATA: &str = "first";
pub const KEPT: &str = "text";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Plain,
    Wait,
    /// The two are branches, of which a request must take only one.
    IfFirst,
    IfCorrected,
    ApprovedByRule,
    Model,
    /// Sends what the first stage kept.
    Quotes,
    Items,
    /// Items without keys.
    Positions,
    Shared,
}

pub fn stage_name(at: usize) -> StageName {
    StageName::new(at.to_string())
}

pub fn kept_text(operation: &Operation) -> String {
    let stage = &operation.stages[0];
    stage.fields.to_json(&stage.shape.keep)[KEPT].to_string()
}

/// A correction drops one line, moves one and adds one.
fn lines(data: &PayloadId) -> [&'static str; 2] {
    if data.as_str() == FIRST_DATA { ["a", "b"] } else { ["b", "c"] }
}

impl Kind {
    pub fn plan(self, at: usize) -> StagePlan {
        let shape = Shape {
            is_read: self == Self::Model,
            keep: (self == Self::Model).then(|| (KEPT.to_owned(), String::new())).into_iter().collect(),
            after: (self == Self::Wait).then_some(WAIT),
            for_each: matches!(self, Self::Items | Self::Positions),
            once_per: self == Self::Shared,
            rests_on: Vec::from_iter((self == Self::Quotes).then(|| stage_name(0))),
            ..Shape::default()
        };
        let channel = if self == Self::Model { Channel::Model } else { Channel::Http };
        StagePlan {
            name: stage_name(at),
            destination: DestinationName::new(channel.as_str()),
            channel,
            template: Digest::new("t"),
            written_for: None,
            planned_under: None,
            approval: false,
            shape: shape.into(),
        }
    }

    /// The things that the stage makes from `data`. Each must be made at most once.
    pub fn things(self, request: &Operation, at: usize, data: &PayloadId) -> Vec<String> {
        let key = request.key.iter().flatten().next().map_or("", String::as_str);
        match self {
            Self::Items | Self::Positions => lines(data).map(|line| format!("line {line} of {key}")).into(),
            Self::Shared => vec!["the shared one".to_owned()],
            Self::IfFirst | Self::IfCorrected => vec![format!("the branch of {key}")],
            _ => vec![format!("stage {at} of {key}")],
        }
    }

    pub fn render(self, request: &Operation, at: usize) -> Prepared {
        let data = request.payload();
        let judged = |rule, holds| Judgement { rule, expression: String::new(), holds, values: Vec::new() };
        let body = if self == Self::Quotes { kept_text(request) } else { data.to_string() };
        let draft = |path| Draft::plain(Content::Request(Request { path, body: body.clone() }));
        let mut things = self.things(request, at, data);
        match self {
            Self::Wait if request.stages[at].lacks_wait() => Prepared::Wait { not_before: None },
            Self::IfFirst | Self::IfCorrected if (self == Self::IfFirst) != (data.as_str() == FIRST_DATA) => {
                Prepared::LeftOut(judged(Rule::When, false))
            }
            Self::ApprovedByRule => {
                Prepared::One(Draft { judgements: vec![judged(Rule::Approval, true)], ..draft(things.remove(0)) })
            }
            Self::Model => {
                let query = Query { method: String::new(), path: String::new(), body: None };
                Prepared::One(Draft::plain(Content::Query(query)))
            }
            Self::Items | Self::Positions | Self::Shared => {
                let item = |(position, thing): (usize, String)| {
                    let key = if self == Self::Positions { position.to_string() } else { thing.clone() };
                    let shared_key = (self == Self::Shared).then(|| key.clone());
                    let owner =
                        if self == Self::Shared { "all" } else { request.item_owner(&request.stages[at]).as_str() };
                    let id = OperationId::new(format!("op_{owner}_{key}"));
                    Item { key, part: Ok(PartDraft { id, shared_key, draft: draft(thing) }) }
                };
                let by_position = (self == Self::Positions).then(|| Digest::new(data.as_str()));
                let items = things.into_iter().enumerate().map(item).collect();
                Prepared::Parts(Arc::new(Listing { items, by_position, when: None }))
            }
            _ => Prepared::One(draft(things.remove(0))),
        }
    }
}
