//! `[notifications]`: how staff hear that something waits for them.

use std::{collections::BTreeMap, time::Duration};

use rules::{Language, TeamName};

use super::{ConfigError, Destination, Item, SecretUrl, clean_mailbox};

const USUAL_DIGEST_EVERY: Duration = Duration::from_secs(5 * 60);

/// It has mail, a webhook or both.
#[derive(Clone, Debug)]
pub struct Notifications {
    pub mail: Option<NoticeMail>,
    pub webhook: Option<SecretUrl>,
    /// Each hears only of its team.
    pub team_webhooks: BTreeMap<TeamName, SecretUrl>,
    /// For the webhook, and for people who have chosen none.
    pub language: Language,
    /// The least time between two messages to one recipient.
    pub digest_every: Duration,
}

#[derive(Clone, Debug)]
pub struct NoticeMail {
    pub destination: rules::DestinationName,
    pub timeout: Duration,
    pub from: String,
}

type Destinations = BTreeMap<rules::DestinationName, Destination>;

impl Notifications {
    pub(super) fn parse(item: &Item, destinations: &Destinations) -> Result<Self, ConfigError> {
        item.only(&["destination", "from", "webhook", "team_webhooks", "language", "digest_every"])?;
        let by_mail = item.get("destination").or(item.get("from")).is_some();
        let webhook = item.optional("webhook", SecretUrl::parse)?;
        let mut team_webhooks = BTreeMap::new();
        for (name, url) in item.optional("team_webhooks", Item::entries)?.unwrap_or_default() {
            let team = name.parse().map_err(|problem| url.error(format!("is not valid: {problem}")))?;
            team_webhooks.insert(team, SecretUrl::parse(&url)?);
        }
        if !by_mail && webhook.is_none() && team_webhooks.is_empty() {
            return Err(item.error("tells nobody: give `destination` and `from` for mail, a `webhook`, or both"));
        }
        Ok(Self {
            mail: by_mail.then(|| NoticeMail::parse(item, destinations)).transpose()?,
            webhook,
            team_webhooks,
            language: item.optional("language", Item::choice)?.unwrap_or(Language::En),
            digest_every: item.optional("digest_every", Item::duration)?.unwrap_or(USUAL_DIGEST_EVERY),
        })
    }
}

impl NoticeMail {
    fn parse(item: &Item, destinations: &Destinations) -> Result<Self, ConfigError> {
        let name = item.need("destination", r#""mail""#)?;
        let Some(Destination { policy, .. }) = destinations.get(name.text()?).filter(|it| it.mailing().is_some())
        else {
            return Err(name.error("must name an smtp destination, or a mail_api one"));
        };
        let from = item.need("from", r#""Constancia <constancia@example.com>""#)?;
        let from = clean_mailbox(from.text()?).ok_or_else(|| from.error("is not a mail address"))?;
        Ok(Self { destination: rules::DestinationName::new(name.text()?), timeout: policy.timeout, from })
    }
}
