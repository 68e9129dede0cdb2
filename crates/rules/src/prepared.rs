//! What rendering a stage gives.

use std::sync::Arc;

use super::{Content, Digest, Judgement, OperationId, Rule, Shape, Time};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Prepared {
    /// Its condition, content and approval are rendered once the wait is over.
    Wait {
        not_before: Option<Time>,
    },
    /// Its `when` does not hold.
    LeftOut(Judgement),
    One(Draft),
    Parts(Arc<Listing>),
}

/// The content of one effect or read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Draft {
    pub content: Content,
    pub judgements: Vec<Judgement>,
    pub deviation: Deviation,
}

/// How a rendering differs from that of the operation's [`baseline`](super::Operation::baseline).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Deviation {
    None,
    Content,
    Recipients,
    /// It carries over an edit from the operation that this one reissues.
    Edit,
}

/// The items of a stage with `for_each`, or the one of a stage with `once_per`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Listing {
    pub items: Vec<Item>,
    /// Where an item is known only by its position, a digest of the whole list.
    pub by_position: Option<Digest>,
    /// A `when` that was judged once, for all of them.
    pub when: Option<Judgement>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Item {
    pub key: String,
    /// The error is the `when` that leaves it out.
    pub part: Result<PartDraft, Judgement>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PartDraft {
    pub id: OperationId,
    /// The value of `once_per`.
    pub shared_key: Option<String>,
    pub draft: Draft,
}

impl Draft {
    /// With no condition, from data that nobody changed.
    pub fn plain(content: Content) -> Self {
        Self { content, judgements: Vec::new(), deviation: Deviation::None }
    }

    /// Whether its `approval` expression holds.
    pub fn wants_approval(&self) -> bool {
        wants_approval(&self.judgements)
    }
}

pub(super) fn wants_approval(judgements: &[Judgement]) -> bool {
    judgements.iter().any(|it| it.rule == Rule::Approval && it.holds)
}

impl Listing {
    /// Several items can name one shared part.
    pub fn parts(&self) -> impl Iterator<Item = &PartDraft> {
        self.items.iter().filter_map(|item| item.part.as_ref().ok())
    }
}

impl Prepared {
    pub fn listing(&self) -> Option<&Listing> {
        if let Self::Parts(listing) = self { Some(listing) } else { None }
    }

    pub(super) fn fits(&self, shape: &Shape) -> bool {
        match self {
            Self::Wait { .. } | Self::LeftOut(_) => true,
            Self::One(draft) => !shape.has_parts() && draft.content.is_read() == shape.is_read,
            Self::Parts(_) => shape.has_parts(),
        }
    }

    pub fn drafts(&self) -> impl Iterator<Item = &Draft> {
        let one = if let Self::One(draft) = self { Some(draft) } else { None };
        one.into_iter().chain(self.listing().into_iter().flat_map(Listing::parts).map(|part| &part.draft))
    }
}
