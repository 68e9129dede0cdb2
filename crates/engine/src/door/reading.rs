//! Operations as they are now, read with no lock.

use std::collections::BTreeMap;

use diesel::PgConnection;
use rules::{OperationId, Stage};
use store::{
    DbError, Reach, accounts, installation,
    operations::{self, Detail},
    parts::{self, StoredItem},
    reports::at_one_moment,
};

use super::{
    Door, DoorError,
    snapshot::{Items, Snapshot, approvers_of},
};

impl Door {
    pub async fn read(&self, reach: &Reach, operation: &OperationId) -> Result<Snapshot, DoorError> {
        self.read_many(reach, vec![operation.clone()]).await?.pop().ok_or(DoorError::NoSuchOperation)
    }

    /// In the order of `ids`, leaving out those that do not exist or are beyond `reach`.
    pub async fn read_many(&self, reach: &Reach, ids: Vec<OperationId>) -> Result<Vec<Snapshot>, DoorError> {
        self.read_as(reach, ids, Detail::Whole, |snapshot| snapshot).await
    }

    /// Gives what `show` makes of each. It runs on the thread that read them, where they are cheapest to drop.
    pub async fn read_as<T: Send + 'static>(
        &self,
        reach: &Reach,
        ids: Vec<OperationId>,
        detail: Detail,
        show: impl Fn(Snapshot) -> T + Send + 'static,
    ) -> Result<Vec<T>, DoorError> {
        if ids.is_empty() {
            return Ok(Vec::new());
        }
        let (own, reach) = (self.submitter.clone(), reach.clone());
        let read = move |connection: &mut PgConnection| {
            let mut found = operations::read_in(connection, &reach, &ids, detail)?;
            let approvers = accounts::approvers(connection, &approvers_of(found.values().map(|it| &it.operation)))?;
            let surroundings = installation::surroundings(connection)?;
            let circumstances = own.resources.circumstances(connection, surroundings, approvers)?;
            let snapshot = |operations::Stored { mut operation, events, state_since, .. }: operations::Stored| {
                let context = circumstances.context(&operation.workflow);
                operation.catch_up(&context);
                Snapshot {
                    status: operation.status(&context),
                    operation: operation.into(),
                    events,
                    state_since,
                    circumstances: circumstances.clone(),
                    listed: None,
                }
            };
            Ok::<_, DbError>(ids.iter().filter_map(|id| found.remove(id)).map(snapshot).map(show).collect())
        };
        Ok(self.db().run(|connection| at_one_moment(connection, read)).await?)
    }

    /// The operation in which the stage's effect is: `request`, or the part that it shares with others.
    pub async fn effect_of(&self, request: Snapshot, stage: &str) -> Result<Snapshot, DoorError> {
        let stage = request.operation.stage_index(stage).map(|at| &request.operation.stages[at]);
        match stage.and_then(Stage::shared_part).filter(|_| !request.operation.cancelled) {
            // A part is of its request's workflow.
            Some(part) => self.read(&Reach::whole(), part).await,
            None => Ok(request),
        }
    }

    /// The stage's items, each with its part as it is now.
    pub async fn read_items(&self, stage: &Stage) -> Result<Items, DoorError> {
        if stage.parts.is_none() {
            return Ok(Vec::new());
        }
        let stage = stage.clone();
        let items = self.db().run(move |connection| parts::items_of(connection, &stage)).await?;
        let found =
            self.read_many(&Reach::whole(), items.iter().filter_map(|item| item.part.clone()).collect()).await?;
        let found: BTreeMap<_, _> = found.into_iter().map(|part| (part.operation.id.clone(), part)).collect();
        let part_of = |item: &StoredItem| found.get(item.part.as_ref()?).cloned();
        Ok(items.into_iter().map(|item| (part_of(&item), item)).map(|(part, item)| (item, part)).collect())
    }
}
