//! One stage as it was rendered, with all that the rendering read, so that the transaction can see whether it still fits.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use definition::{Given, StageTemplate};
use diesel::PgConnection;
use rules::{
    Command, Deviation, Digest, Draft, Gap, KeptFields, Operation, OperationId, PayloadId, Prepared, Stage, StageName,
};
use serde_json::{Value, json};
use store::{DbError, operations, parts};

/// What each draft weighs in a batch, besides its content.
const ROWS_OF_A_DRAFT: usize = 4096;

pub(super) struct Rendering {
    operation: OperationId,
    inputs: Inputs,
    /// A [`Command::Rendered`].
    pub command: Command,
    /// The recipients of later stages, so that a search finds the operation by them already.
    pub later_recipients: Vec<String>,
    /// The attachments that the operation has no copy of yet.
    pub files: Vec<rules::File>,
    /// Roughly the bytes that its parts add to a transaction.
    pub weight: usize,
}

/// All that a rendering read of its operation.
#[derive(Debug, PartialEq, Eq)]
struct Inputs {
    stage: usize,
    data: (PayloadId, Option<PayloadId>),
    contacts: Vec<String>,
    created_second: i64,
    tries_later_stages: bool,
    stages: Vec<StageInputs>,
}

#[derive(Debug, PartialEq, Eq)]
struct StageInputs {
    template: Digest,
    lacks_wait: bool,
    /// Once it is settled.
    result: Option<StageResult>,
}

/// Its record, its fields, and which state of its items.
type StageResult = (Option<String>, KeptFields, Option<(u32, u32)>);

impl Inputs {
    fn of(operation: &Operation, stage: usize) -> Self {
        let of_stage = |it: &Stage| {
            let items = it.parts.as_ref().map(|parts| (parts.listing, parts.amendments));
            let result = it.is_settled().then(|| (it.external_id().map(Into::into), it.fields.clone(), items));
            StageInputs { template: it.template.clone(), lacks_wait: it.lacks_wait(), result }
        };
        Self {
            stage,
            data: (operation.payload().clone(), operation.baseline().cloned()),
            contacts: operation.contacts().cloned().collect(),
            created_second: operation.created_at.timestamp(),
            // Before anything is sent from new data, later stages are tried too: a gap should stop the first effect.
            tries_later_stages: !operation.has_begun() || operation.correction.is_some(),
            stages: operation.stages.iter().map(of_stage).collect(),
        }
    }
}

impl Rendering {
    /// `templates` are those of all the operation's stages.
    pub fn new(templates: &[StageTemplate], given: Given, stage: usize) -> Self {
        let (operation, prepared) = (given.operation, templates[stage].prepare(given, stage));
        let first_untried = if matches!(prepared, Ok(Prepared::Wait { .. })) { stage } else { stage + 1 };
        let tries_later_stages = prepared.is_ok();
        let mut rendering = Self::of(operation, stage, prepared);
        let later = (first_untried..templates.len()).filter(|later| !operation.stages[*later].is_settled());
        for later in later.filter(|_| tries_later_stages && rendering.inputs.tries_later_stages) {
            let template = &templates[later];
            match template.not_before(given, later).and_then(|_| template.forecast(given, later)) {
                Ok(Some(Prepared::One(draft))) => {
                    let known =
                        draft.content.recipients().into_iter().filter(|it| it != definition::PLACEHOLDER_ADDRESS);
                    rendering.later_recipients.extend(known);
                }
                Ok(_) => {}
                Err(gap) => {
                    rendering.command = Command::Rendered { stage: later, prepared: Err(gap) };
                    break;
                }
            }
        }
        if matches!(rendering.command, Command::Rendered { prepared: Err(_), .. }) {
            rendering.later_recipients.extend(store::search_terms::addresses_in(given.event));
        }
        rendering
    }

    /// The stage's content, if it is one plain effect.
    pub fn draft_mut(&mut self) -> Option<&mut Draft> {
        if let Command::Rendered { prepared: Ok(Prepared::One(draft)), .. } = &mut self.command {
            Some(draft)
        } else {
            None
        }
    }

    pub fn of_erased(operation: &Operation, stage: usize) -> Self {
        Self::of(operation, stage, Err(Gap::Absent { field: "event".to_owned() }))
    }

    fn of(operation: &Operation, stage: usize, prepared: Result<Prepared, Gap>) -> Self {
        let parts = prepared.iter().filter_map(Prepared::listing).flat_map(|listing| listing.parts());
        Self {
            operation: operation.id.clone(),
            inputs: Inputs::of(operation, stage),
            weight: parts.map(|part| part.draft.content.to_json().len() + ROWS_OF_A_DRAFT).sum(),
            command: Command::Rendered { stage, prepared },
            later_recipients: Vec::new(),
            files: Vec::new(),
        }
    }

    pub fn fits(&self, operation: &Operation, stage: usize) -> bool {
        self.operation == operation.id && self.inputs == Inputs::of(operation, stage)
    }

    /// Finds the bytes of its attachments, or else becomes a gap.
    pub fn gather_files(
        &mut self,
        db: &store::Db,
        operation: &Operation,
        template: &StageTemplate,
    ) -> Result<(), DbError> {
        let Command::Rendered { prepared, .. } = &mut self.command else { return Ok(()) };
        let drafts = prepared.iter().flat_map(Prepared::drafts);
        let wanted: Vec<_> = drafts.flat_map(|draft| draft.content.attachments()).collect();
        if !wanted.is_empty() {
            match super::attachments::gather(&mut *db.connection()?, operation, template, &wanted)? {
                Ok(files) => self.files = files,
                Err(gap) => *prepared = Err(gap),
            }
        }
        self.weight += self.files.iter().map(|file| file.bytes.len()).sum::<usize>();
        Ok(())
    }

    pub fn has_drafts(&self) -> bool {
        matches!(self.command, Command::Rendered { prepared: Ok(Prepared::One(_) | Prepared::Parts(_)), .. })
    }

    /// Notes how each draft differs from what the operation's baseline gives, if that gives anything.
    pub fn compare_with(&mut self, baseline: Option<Prepared>) {
        let Command::Rendered { prepared: Ok(prepared), .. } = &mut self.command else { return };
        match (prepared, &baseline) {
            (Prepared::One(draft), Some(Prepared::One(otherwise))) => {
                draft.deviation = deviation(draft, Some(otherwise))
            }
            (Prepared::One(draft), _) => draft.deviation = deviation(draft, None),
            (Prepared::Parts(listing), _) => {
                let others = baseline.iter().filter_map(Prepared::listing).flat_map(|listing| listing.parts());
                let others: HashMap<_, _> = others.map(|part| (&part.id, &part.draft)).collect();
                for part in Arc::make_mut(listing).items.iter_mut().filter_map(|item| item.part.as_mut().ok()) {
                    part.draft.deviation = deviation(&part.draft, others.get(&part.id).copied());
                }
            }
            _ => {}
        }
    }
}

fn deviation(draft: &Draft, otherwise: Option<&Draft>) -> Deviation {
    match otherwise {
        Some(same) if same.content == draft.content && same.wants_approval() == draft.wants_approval() => {
            Deviation::None
        }
        other if other.map(|it| it.content.recipients()).unwrap_or_default() == draft.content.recipients() => {
            Deviation::Content
        }
        _ => Deviation::Recipients,
    }
}

/// The settled stages whose items a stage still to come reads.
fn with_items(operation: &Operation) -> impl Iterator<Item = &Stage> {
    let is_read = |stage: &Stage| operation.stages.iter().any(|it| it.shape.rests_on.contains(&stage.name));
    operation.stages.iter().filter(move |stage| stage.shape.for_each && stage.is_settled() && is_read(stage))
}

pub(super) fn needs_items(operation: &Operation) -> bool {
    with_items(operation).next().is_some()
}

/// `stages.NAME.each` of those stages: the items that were done, in their order.
pub fn items_of(connection: &mut PgConnection, operation: &Operation) -> Result<BTreeMap<StageName, Value>, DbError> {
    let mut each = BTreeMap::new();
    for stage in with_items(operation) {
        let items = parts::items_of(connection, stage)?;
        let found = operations::read(
            connection,
            &store::Reach::whole(),
            &Vec::from_iter(items.iter().filter_map(|item| item.part.clone())),
        )?;
        let done = items.iter().filter_map(|item| {
            let part = &found.get(item.part.as_ref()?)?.operation;
            let effect = part.stages.first().filter(|effect| effect.is_confirmed())?;
            Some(json!({
                "key": item.key,
                "external_id": effect.external_id(),
                "reference": part.reference(effect),
                "fields": effect.fields.to_json(&effect.shape.keep),
            }))
        });
        each.insert(stage.name.clone(), done.collect());
    }
    Ok(each)
}
