//! Renders stages before the lock is taken, off the shared threads. The transaction only checks that the inputs stand.

use std::{
    collections::{HashMap, HashSet},
    sync::{
        Arc, Mutex,
        atomic::{AtomicU32, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use definition::{Config, Given, StageTemplate};
use rules::{Deviation, Digest, IdSecret, Operation, OperationId, PayloadId, Relation, Stage, WorkflowId};
use serde_json::Value;
use store::{Db, DbError, events, installation, lineage, operations::from_json};
use tokio::sync::{Semaphore, watch};

use super::{
    loaded::{LoadedConfig, lock},
    rendering::{Rendering, items_of, needs_items},
};

/// For each workflow, so that slow templates delay only their own.
const AT_ONCE: usize = 4;
/// For each workflow. The rest stay due, and the worker comes back for them.
const MOST_IN_BACKGROUND: usize = 512;
/// Larger data is not kept in memory during a call, but read again when it is needed.
pub(super) const SMALL_DATA: usize = 64 * 1024;

/// Changing threads costs more than a usual rendering. So a workflow renders data this small where it is asked to,
/// once that many renderings in a row have been that quick, and until one is not.
pub(super) const TINY_DATA: usize = 4 * 1024;
const TRUSTED_AFTER: u32 = 200;
const QUICK: Duration = Duration::from_millis(20);

/// An operation's data, if it happens to be at hand.
#[derive(Clone)]
pub(super) enum EventData {
    /// With the size of the body that it was parsed from.
    Parsed(Arc<Value>, usize),
    Json(Arc<str>),
}

impl EventData {
    fn bytes(&self) -> usize {
        match self {
            Self::Parsed(_, bytes) => *bytes,
            Self::Json(text) => text.len(),
        }
    }

    pub fn is_small(&self) -> bool {
        self.bytes() < SMALL_DATA
    }
}

#[derive(Clone)]
pub(super) struct Renderer {
    db: Db,
    secret: IdSecret,
    loaded: watch::Receiver<Arc<LoadedConfig>>,
    templates: Arc<Mutex<HashMap<Digest, StageTemplate>>>,
    workflows: Arc<Mutex<HashMap<WorkflowId, Arc<WorkflowRoom>>>>,
}

struct WorkflowRoom {
    threads: Arc<Semaphore>,
    /// How many of its latest renderings in a row were quick.
    quick_in_a_row: AtomicU32,
    in_background: Mutex<HashSet<OperationId>>,
}

/// Says that an operation is being rendered in the background, until it is dropped.
pub(super) struct BackgroundTurn(Arc<WorkflowRoom>, OperationId);

impl Drop for BackgroundTurn {
    fn drop(&mut self) {
        lock(&self.0.in_background).remove(&self.1);
    }
}

impl Renderer {
    pub fn new(db: Db, secret: IdSecret, loaded: watch::Receiver<Arc<LoadedConfig>>) -> Self {
        Self { db, secret, loaded, templates: Arc::default(), workflows: Arc::default() }
    }

    /// Keeps `config`'s templates at hand. Any other is read from the database when an operation needs it.
    pub fn keep_only(&self, config: &Config) {
        let stages = config.workflows.values().flat_map(|workflow| &workflow.stages);
        *lock(&self.templates) = stages.map(|stage| (stage.plan.template.clone(), stage.template.clone())).collect();
    }

    fn room(&self, workflow: &WorkflowId) -> Arc<WorkflowRoom> {
        let new = || {
            Arc::new(WorkflowRoom {
                threads: Semaphore::new(AT_ONCE).into(),
                quick_in_a_row: 0.into(),
                in_background: Mutex::default(),
            })
        };
        lock(&self.workflows).entry(workflow.clone()).or_insert_with(new).clone()
    }

    /// None if it is being rendered already, or too many of its workflow are.
    pub fn background_turn(&self, operation: &Operation) -> Option<BackgroundTurn> {
        let room = self.room(&operation.workflow);
        let is_taken = {
            let mut in_background = lock(&room.in_background);
            in_background.len() < MOST_IN_BACKGROUND && in_background.insert(operation.id.clone())
        };
        is_taken.then(|| BackgroundTurn(room, operation.id.clone()))
    }

    /// Runs slow `work` for `workflow` on a thread of its own.
    pub async fn off_thread<T: Send + 'static>(
        &self,
        workflow: &WorkflowId,
        work: impl FnOnce(&Self) -> Result<T, DbError> + Send + 'static,
    ) -> Result<T, DbError> {
        let (thread, own) = (self.room(workflow).threads.clone().acquire_owned().await, self.clone());
        let done = tokio::task::spawn_blocking(move || (work(&own), thread).0).await;
        done.map_err(|_| DbError::Unreadable("preparing it panicked".to_owned()))?
    }

    pub async fn render(
        &self,
        operation: Arc<Operation>,
        stage: usize,
        data: Option<EventData>,
    ) -> Result<Rendering, DbError> {
        let (workflow, room) = (operation.workflow.clone(), self.room(&operation.workflow));
        let is_at_hand = data.as_ref().is_some_and(|data| data.bytes() < TINY_DATA);
        let stays_here = is_at_hand && self.is_quick(&operation);
        let render = move |own: &Self| {
            let (began, rendered) = (Instant::now(), own.render_here(&operation, stage, data));
            let is_quick = began.elapsed() < QUICK;
            let count = |quick: u32| Some(if is_quick { quick.saturating_add(1) } else { 0 });
            let _ = room.quick_in_a_row.fetch_update(Relaxed, Relaxed, count);
            rendered
        };
        if stays_here { render(self) } else { self.off_thread(&workflow, render).await }
    }

    /// Whether it would be rendered with no other thread, from tiny data.
    pub fn is_quick(&self, operation: &Operation) -> bool {
        self.room(&operation.workflow).quick_in_a_row.load(Relaxed) >= TRUSTED_AFTER && self.needs_no_query(operation)
    }

    fn needs_no_query(&self, operation: &Operation) -> bool {
        let templates = lock(&self.templates);
        let is_at_hand = |stage: &Stage| {
            templates.get(&stage.template).is_some_and(|it| !it.has_attachments()) && !stage.shape.for_each
        };
        operation.baseline().is_none()
            && operation.linked(Relation::ReissueOf).is_none()
            && operation.stages.iter().all(is_at_hand)
    }

    fn render_here(
        &self,
        operation: &Operation,
        stage: usize,
        at_hand: Option<EventData>,
    ) -> Result<Rendering, DbError> {
        let data = match at_hand {
            Some(EventData::Parsed(data, _)) => Some(data),
            Some(EventData::Json(text)) => Some(Arc::new(from_json(&text)?)),
            None => self.data(operation.payload())?.map(Arc::new),
        };
        let Some(data) = data else { return Ok(Rendering::of_erased(operation, stage)) };
        let templates = operation.stages.iter().map(|it| self.template(&it.template)).collect::<Result<Vec<_>, _>>()?;
        let items =
            if needs_items(operation) { items_of(&mut *self.db.connection()?, operation)? } else { Default::default() };
        let given = Given { event: &data, operation, secret: &self.secret, items: &items };
        let mut rendering = Rendering::new(&templates, given, stage);
        drop(data);
        let is_edited = self.carry_edits_over(&mut rendering, operation, stage)?;
        rendering.gather_files(&self.db, operation, &templates[stage])?;
        if let Some(baseline) = operation.baseline().filter(|_| rendering.has_drafts()) {
            let config = self.loaded.borrow().config.clone();
            let (data, workflow) = (self.data(baseline)?, config.workflow_by_id(&operation.workflow));
            let contact = workflow.zip(data.as_ref()).and_then(|(workflow, data)| intake::contact_of(workflow, data));
            let untouched = Operation { contact, ..operation.clone() };
            let given =
                data.as_ref().map(|event| Given { event, operation: &untouched, secret: &self.secret, items: &items });
            rendering.compare_with(given.and_then(|given| templates[stage].prepare(given, stage).ok()));
        }
        if let Some(draft) = rendering.draft_mut().filter(|_| is_edited) {
            draft.deviation = Deviation::Edit;
        }
        Ok(rendering)
    }

    /// A reissue's first version starts from what was last approved. Says whether that changed it.
    fn carry_edits_over(&self, rendering: &mut Rendering, operation: &Operation, at: usize) -> Result<bool, DbError> {
        let stage = &operation.stages[at];
        let is_first_of_reissue = stage.version.is_none() && operation.linked(Relation::ReissueOf).is_some();
        let Some(draft) = rendering.draft_mut().filter(|_| is_first_of_reissue) else { return Ok(false) };
        let histories =
            lineage::histories(&mut *self.db.connection()?, &store::Reach::whole(), operation, &stage.name)?;
        let (edits, reference) = (lineage::approved_edits(&histories), operation.reference(stage));
        let edited = edits.iter().fold(draft.content.clone(), |content, edit| edit.onto(&content, &reference));
        Ok(std::mem::replace(&mut draft.content, edited) != draft.content)
    }

    /// None if it was erased. Blocks.
    pub fn data(&self, payload: &PayloadId) -> Result<Option<Value>, DbError> {
        events::data(&mut *self.db.connection()?, payload)
    }

    fn template(&self, digest: &Digest) -> Result<StageTemplate, DbError> {
        if let Some(template) = lock(&self.templates).get(digest) {
            return Ok(template.clone());
        }
        let template: StageTemplate = installation::template(&mut *self.db.connection()?, digest)?;
        lock(&self.templates).insert(digest.clone(), template.clone());
        Ok(template)
    }
}
