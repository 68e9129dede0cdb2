//! Notifications to staff and callbacks to software.

mod alarms;
mod audience;
mod callbacks;
mod notices;
mod wording;

use std::{collections::HashMap, sync::Arc};

use definition::Config;
use outbound::webhook::Webhook;
use store::{
    DbError,
    announcements::{self, Route},
    ledger::Audience,
};
use tokio::task::{self, JoinSet};
use tokio_util::sync::CancellationToken;

use crate::door::{Door, POLL};

const CALLBACKS_AT_ONCE: usize = 8;
/// Mail servers limit the connections of one sender.
const MAILS_AT_ONCE: usize = 4;

pub async fn run(door: Door, stop: CancellationToken) {
    let audiences = audiences(door.config());
    if !audiences.is_empty() {
        let dispatcher = Dispatcher::new(door.clone(), audiences);
        tokio::join!(dispatcher.run(&stop), alarms::run(&door, &stop));
    }
}

/// Those that this server is configured to reach. Others are left to a server that is.
fn audiences(config: &Config) -> Vec<Audience> {
    let has_callback = config.workflows.values().any(|workflow| workflow.callback.is_some());
    let people = config.notifications.is_some().then_some(Audience::People);
    people.into_iter().chain(has_callback.then_some(Audience::Callback)).collect()
}

struct Dispatcher {
    door: Door,
    audiences: Vec<Audience>,
    webhooks: HashMap<Route, Arc<Webhook>>,
    sends: JoinSet<Result<(), DbError>>,
    under_way: HashMap<task::Id, Route>,
}

impl Dispatcher {
    fn new(door: Door, audiences: Vec<Audience>) -> Self {
        let config = door.config();
        let callbacks = (config.workflows.values())
            .filter_map(|workflow| Some((Route::Callback(workflow.id.clone()), &workflow.callback.as_ref()?.url)));
        let chat = config.notifications.iter().filter_map(|it| Some((Route::Webhook, it.webhook.as_ref()?)));
        let of_teams = config.notifications.iter().flat_map(|it| &it.team_webhooks);
        let chat = chat.chain(of_teams.map(|(team, url)| (Route::TeamWebhook(team.clone()), url)));
        let mut webhooks = HashMap::new();
        for (route, url) in callbacks.chain(chat) {
            match Webhook::new(url) {
                Ok(webhook) => drop(webhooks.insert(route, Arc::new(webhook))),
                Err(error) => tracing::error!(%route, ?error, "this server cannot call that webhook"),
            }
        }
        Self { door, audiences, webhooks, sends: JoinSet::new(), under_way: HashMap::new() }
    }

    async fn run(mut self, stop: &CancellationToken) {
        while !stop.is_cancelled() {
            let has_more = self.round().await.unwrap_or_else(|error| {
                tracing::warn!(%error, "notifications and callbacks wait for the database");
                false
            });
            tokio::select! {
                () = stop.cancelled() => {}
                () = tokio::time::sleep(POLL), if !has_more => {}
                () = std::future::ready(()), if has_more => {}
                Some(ended) = self.sends.join_next_with_id() => self.note(ended),
            }
            while let Some(ended) = self.sends.try_join_next_with_id() {
                self.note(ended);
            }
        }
        while let Some(ended) = self.sends.join_next_with_id().await {
            self.note(ended);
        }
    }

    fn note(&mut self, ended: Result<(task::Id, Result<(), DbError>), task::JoinError>) {
        let (id, recorded) = ended.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()));
        if let (Some(route), Err(error)) = (self.under_way.remove(&id), recorded) {
            tracing::warn!(%route, %error, "the outcome of a notification or callback was not recorded");
        }
    }

    /// True if more announcements wait for their routes.
    async fn round(&mut self) -> Result<bool, DbError> {
        let (config, audiences) = (self.door.config().clone(), self.audiences.clone());
        let door = self.door.clone();
        let survey = move |connection: &mut _| {
            door.refresh_definitions(connection)?;
            let has_more =
                announcements::route_new(connection, &audiences, |news, staff| audience::routes(&config, news, staff))?;
            let now = store::now(connection)?;
            Ok::<_, DbError>((has_more, announcements::due_routes(connection, now)?))
        };
        let (has_more, due) = self.door.db().run(survey).await?;
        for route in due {
            self.serve(route).await?;
        }
        Ok(has_more)
    }

    /// Claims only what can start at once, so that nothing claimed waits in this process's memory.
    async fn serve(&mut self, route: Route) -> Result<(), DbError> {
        let (door, webhook) = (self.door.clone(), self.webhooks.get(&route).cloned());
        let busy = self.under_way.values().filter(|it| **it == route).count();
        let mails = self.under_way.values().filter(|it| matches!(it, Route::Mail(_))).count();
        match (&route, webhook) {
            // Its receiver may have moved.
            (Route::Callback(workflow), _) if door.is_outdated_workflow(workflow) => {}
            (Route::Callback(_), Some(webhook)) if busy < CALLBACKS_AT_ONCE => {
                for claim in callbacks::claim(&door, route.clone(), CALLBACKS_AT_ONCE - busy).await? {
                    self.start(&route, callbacks::send(door.clone(), webhook.clone(), claim));
                }
            }
            (Route::Webhook | Route::TeamWebhook(_), Some(webhook)) if busy == 0 => {
                if let Some(notice) = notices::claim(&door, route.clone()).await? {
                    self.start(&route, notice.post(door, webhook));
                }
            }
            (Route::Mail(_), _) if busy == 0 && mails < MAILS_AT_ONCE => {
                let Some(mail) = door.config().notifications.as_ref().and_then(|it| it.mail.clone()) else {
                    return Ok(());
                };
                if let Some(notice) = notices::claim(&door, route.clone()).await? {
                    self.start(&route, notice.mail(door, mail));
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn start(&mut self, route: &Route, send: impl Future<Output = Result<(), DbError>> + Send + 'static) {
        self.under_way.insert(self.sends.spawn(send).id(), route.clone());
    }
}
