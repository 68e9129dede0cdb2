//! Notifications. One is sent again only on proof that it did not arrive.

use std::{sync::Arc, time::Duration};

use definition::NoticeMail;
use outbound::webhook::Webhook;
use rules::{Language, Mail, Schedule, SendResult, Teams};
use serde_json::json;
use store::{
    DbError,
    accounts::{self, Account},
    announcements::{self, DispatchClaim, DispatchOutcome, Route, Staff},
    fresh_id,
};

use super::{audience::may_hear, wording::Wording};
use crate::door::Door;

/// About three days, to outlast a weekend.
const RETRY: Schedule = Schedule { attempts: 1000, first: Duration::from_secs(2), max: Duration::from_secs(5 * 60) };
/// A server that stops waits for this, and a destination's own timeout can be ten minutes.
const LONGEST_MAIL_WAIT: Duration = Duration::from_secs(60);

/// All that waited for one recipient, claimed.
pub struct Notice {
    route: Route,
    claims: Vec<DispatchClaim>,
    /// None for the webhook.
    account: Option<Account>,
    language: Language,
}

pub async fn claim(door: &Door, route: Route) -> Result<Option<Notice>, DbError> {
    let Some(settings) = &door.config().notifications else { return Ok(None) };
    let digest_every = settings.digest_every;
    let (usual, config) = (settings.language, door.config().clone());
    let claim = move |connection: &mut _| {
        let account = if let Route::Mail(name) = &route { accounts::get(connection, name)? } else { None };
        let staff = Staff::read(connection)?;
        // The person or the workflow may have left the team while these waited.
        let teams = match &route {
            Route::TeamWebhook(team) => Teams::from_iter([team.clone()]),
            _ => account.as_ref().map(|account| account.teams.clone()).unwrap_or_default(),
        };
        let is_theirs = |it: &DispatchClaim| may_hear(&config, &it.announcement, &staff, &teams);
        let (claims, foreign): (Vec<_>, Vec<_>) =
            announcements::claim_notices(connection, &route, digest_every)?.into_iter().partition(is_theirs);
        if !foreign.is_empty() {
            announcements::settle(connection, &route, &foreign, DispatchOutcome::Overtaken)?;
        }
        let language = account.as_ref().and_then(|it| it.preferences.language).unwrap_or(usual);
        Ok((!claims.is_empty()).then_some(Notice { route, claims, account, language }))
    };
    door.db().run(claim).await
}

impl Notice {
    pub async fn post(self, door: Door, webhook: Arc<Webhook>) -> Result<(), DbError> {
        let text = self.wording(&door).chat();
        let result = webhook.post(&[], json!({ "text": text }).to_string()).await;
        self.record(&door, result).await
    }

    pub async fn mail(self, door: Door, settings: NoticeMail) -> Result<(), DbError> {
        let Some(account) = self.account.as_ref().filter(|account| account.is_active()) else {
            return self.settle(&door, DispatchOutcome::Overtaken).await;
        };
        let (subject, text) = self.wording(&door).mail();
        let mail = Mail { from: settings.from, to: vec![account.email.clone()], subject, text, ..Mail::default() };
        let timeout = settings.timeout.min(LONGEST_MAIL_WAIT);
        let Some(client) = door.client(&settings.destination) else {
            return self.settle(&door, DispatchOutcome::Overtaken).await;
        };
        let result = client.send_notice(&mail, fresh_id("notice"), timeout).await;
        self.record(&door, result).await
    }

    fn wording<'a>(&'a self, door: &'a Door) -> Wording<'a> {
        Wording {
            config: door.config(),
            language: self.language,
            reader: self.account.as_ref().map(|account| &account.name),
            news: self.claims.iter().map(|claim| &claim.announcement).collect(),
        }
    }

    async fn record(self, door: &Door, result: SendResult) -> Result<(), DbError> {
        if !matches!(result, SendResult::Confirmed { .. }) {
            for operation in self.claims.iter().filter_map(|claim| claim.announcement.operation.as_ref()) {
                tracing::info!(target: "operations", %operation, route = %self.route, "its notification failed");
            }
        }
        match result {
            SendResult::Confirmed { .. } => self.settle(door, DispatchOutcome::Sent).await,
            SendResult::Unknown { detail, .. } => {
                tracing::warn!(route = %self.route, detail, "a notification may not have arrived, and is not repeated");
                door.db().run(move |it| announcements::note_problem(it, &self.route, &self.claims, &detail)).await
            }
            SendResult::NotApplied { detail, .. } => {
                let Self { route, claims, .. } = self;
                let tries = claims.iter().map(|claim| claim.tries).max().unwrap_or(1);
                tracing::warn!(%route, tries, detail, "a notification was not sent");
                let wait = RETRY.wait(tries, rand::random());
                let put_back = move |connection: &mut _| {
                    announcements::put_back(connection, &route, &claims, wait, RETRY.attempts)?;
                    announcements::note_problem(connection, &route, &claims, &detail)
                };
                door.db().run(put_back).await
            }
        }
    }

    async fn settle(self, door: &Door, outcome: DispatchOutcome) -> Result<(), DbError> {
        door.db().run(move |connection| announcements::settle(connection, &self.route, &self.claims, outcome)).await
    }
}
