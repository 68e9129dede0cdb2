//! Counts refused requests in memory, so that a flood of them costs the database one write a second.

use std::{
    collections::BTreeMap,
    sync::{Mutex, PoisonError},
    time::Duration,
};

use rules::WorkflowId;
use store::{
    DbError,
    refusals::{self, RefusalCause, Refusals},
};

use super::App;

const SAVE_AFTER: Duration = Duration::from_secs(1);

type Counts = BTreeMap<(Option<WorkflowId>, RefusalCause), i64>;

#[derive(Default)]
pub struct UnsavedRefusals(Mutex<Counts>);

impl App {
    pub fn count_refusal(&self, workflow: Option<WorkflowId>, cause: RefusalCause) {
        let mut unsaved = self.unsaved_refusals.0.lock().unwrap_or_else(PoisonError::into_inner);
        if unsaved.is_empty() {
            let app = self.clone();
            self.runtime.spawn(async move {
                tokio::time::sleep(SAVE_AFTER).await;
                app.save_refusals().await.unwrap_or_else(|error| tracing::debug!(%error, "refusals were not counted"));
            });
        }
        *unsaved.entry((workflow, cause)).or_default() += 1;
    }

    pub async fn save_refusals(&self) -> Result<(), DbError> {
        let counts = std::mem::take(&mut *self.unsaved_refusals.0.lock().unwrap_or_else(PoisonError::into_inner));
        if counts.is_empty() {
            return Ok(());
        }
        let save = |connection: &mut _| {
            let last_at = store::now(connection)?;
            let rows =
                counts.into_iter().map(|((workflow, cause), count)| Refusals { workflow, cause, count, last_at });
            refusals::add(connection, &rows.collect::<Vec<_>>())
        };
        self.db.run(save).await
    }
}
