//! `[destinations.NAME]`: what all kinds share, and what each guarantees.

use rules::named_enum;
use std::{collections::BTreeMap, time::Duration};

use rules::{ActionName, Channel, Language, Policy, Protection, Schedule};
use serde_json::{Value, json};

use super::{
    Api, ConfigError, Http, Item, Matcher, MessageReceipts, Model, Presentation, Preset, Readable, Smtp, Verdicts,
    Versioned, action,
    destination_kind::{DestinationKind, External},
    reader::{HOUR, MINUTE},
    settings_ids,
};
use super::{MailApi, Mailing};

#[derive(Clone, Debug)]
pub struct Destination {
    pub policy: Policy,
    pub concurrency: usize,
    pub rate: Option<Rate>,
    /// It rests once this many operations in a row have met a failure. None if it never does.
    pub rest_after: Option<usize>,
    pub kind: DestinationKind,
    pub preset: Option<String>,
    pub presentation: Presentation,
    pub version: Versioned,
    /// Each is a destination in all but its credentials, limits and pause.
    pub actions: BTreeMap<ActionName, Destination>,
}

/// At most `calls` attempts start in any `per`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rate {
    pub calls: u32,
    pub per: Duration,
    /// Among all servers and outside callers, and not in each process.
    pub shared: bool,
}

const USUAL_REST_AFTER: usize = 5;
const SHARED_KEYS: &[&str] =
    &["kind", "timeout", "grace", "concurrency", "rate", "rest_after", "retry", "link", "where_to_look"];
const EXTERNAL_KEYS: &[&str] = &["preset", "claim_within", "idempotency", "unique_reference", "settles_within"];

named_enum! {
    /// What `kind` can say.
    pub enum KindName { Http, Smtp, MailApi, External, Model }
}

impl KindName {
    fn channel(self) -> Channel {
        match self {
            Self::Http => Channel::Http,
            // To the rules a mail is a mail, whichever way it leaves.
            Self::Smtp | Self::MailApi => Channel::Smtp,
            Self::External => Channel::External,
            Self::Model => Channel::Model,
        }
    }
}

impl Destination {
    /// `receipts_url` is where the service can post its reports.
    pub(super) fn parse(written: &Item, receipts_url: &str) -> Result<Self, ConfigError> {
        let preset = written.optional("preset", Preset::parse)?;
        let of_preset = preset.as_ref().map(|preset| preset.kind(written)).transpose()?;
        let kind = written.optional("kind", Item::choice)?.or(of_preset);
        if let Some(meant) = of_preset.filter(|it| Some(it.channel()) != kind.map(KindName::channel))
            && [kind, of_preset].iter().flatten().any(|it| it.channel() == Channel::Smtp)
        {
            return Err(written.error_at("kind", format!(r#"does not suit this preset: write "{meant}""#)));
        }
        let known = keys(kind);
        written.only(&[&known[..], &preset.iter().flat_map(Preset::parameters).collect::<Vec<_>>()].concat())?;
        let kind = kind.map_or_else(|| written.need("kind", r#""http""#)?.choice(), Ok)?;
        let completed =
            preset.as_ref().map(|it| it.complete(written, kind.channel(), &known, receipts_url)).transpose()?;
        let item = &written.with_node(completed.as_ref().unwrap_or(written.node));

        let mut destination = Self::parse_complete(item, kind)?;
        for (name, action) in item.named("actions")? {
            let written_out = action::written_out(&action, item)?;
            let action = Self::parse_complete(&action.with_node(&written_out), kind)?;
            destination.policy.actions.insert(ActionName::new(name), action.policy.clone());
            destination.actions.insert(ActionName::new(name), action);
        }
        let own_preset = preset.as_ref().and_then(|preset| preset.own_settings(written));
        let derived = own_preset.map_or(json!(destination.policy), |preset| json!([destination.policy, preset]));
        let version = Versioned::new(written.without_secrets(), derived);
        Ok(Self { version, preset: preset.map(|preset| preset.name), ..destination })
    }

    /// Without its actions, its preset and its version.
    fn parse_complete(item: &Item, name: KindName) -> Result<Self, ConfigError> {
        let ((kind, protection), channel) = (parse_kind(item, name)?, name.channel());
        let (timeout, retry, concurrency) = match channel {
            Channel::Smtp if name == KindName::MailApi => {
                (MINUTE, Schedule { attempts: 8, first: MINUTE / 4, max: HOUR }, 4)
            }
            Channel::Smtp => (10 * MINUTE, Schedule { attempts: 8, first: MINUTE, max: HOUR }, 4),
            // Each try costs money.
            Channel::Model => (2 * MINUTE, Schedule { attempts: 3, first: Duration::from_secs(5), max: 5 * MINUTE }, 4),
            _ => {
                (Duration::from_secs(10), Schedule { attempts: 5, first: Duration::from_secs(2), max: 5 * MINUTE }, 16)
            }
        };
        let parse_retry = |item: &Item| item.only(&["attempts", "first", "max"]).and_then(|()| item.schedule(retry));
        let policy = Policy {
            channel,
            timeout: item.optional("timeout", Item::duration)?.unwrap_or(timeout),
            grace: item.optional("grace", Item::duration_or_zero)?.unwrap_or(Duration::from_secs(5)),
            retry: item.optional("retry", parse_retry)?.unwrap_or(retry),
            lookup: kind.lookup_schedule(),
            protection,
            claim_within: item.optional("claim_within", Item::duration)?.unwrap_or(HOUR),
            settings: settings_ids::of(&kind),
            lacks_create: matches!(&kind, DestinationKind::Http(http) if http.create.is_none()),
            actions: BTreeMap::new(),
        };
        check_protection(item, &policy, kind.api())?;
        Ok(Self {
            version: Versioned::new(json!(null), json!(policy)),
            actions: BTreeMap::new(),
            policy,
            concurrency: item.optional("concurrency", |item| item.number(1..=1024))?.unwrap_or(concurrency),
            rate: item.optional("rate", Rate::parse)?,
            rest_after: item.optional("rest_after", parse_rest_after)?.unwrap_or(Some(USUAL_REST_AFTER)),
            presentation: Presentation::parse(item, kind.api())?,
            preset: None,
            kind,
        })
    }

    /// Itself, or its action.
    pub fn for_action(&self, action: Option<&ActionName>) -> Option<&Self> {
        action.map_or(Some(self), |action| self.actions.get(action))
    }

    /// How it is reached over HTTP, to create or to look up.
    pub fn api(&self) -> Option<&Api> {
        self.kind.api()
    }

    pub fn http(&self) -> Option<&Http> {
        if let DestinationKind::Http(http) = &self.kind { Some(http) } else { None }
    }

    /// Where an outside caller must put its reservation's key. None if no such key protects the destination.
    pub fn callers_idempotency_header(&self) -> Option<&str> {
        if let DestinationKind::External(it) = &self.kind { it.idempotency_header.as_deref() } else { None }
    }

    /// None if it sends no mail.
    pub fn mailing(&self) -> Option<&Mailing> {
        match &self.kind {
            DestinationKind::Smtp(smtp) => Some(&smtp.mailing),
            DestinationKind::MailApi(api) => Some(&api.mailing),
            _ => None,
        }
    }

    pub fn mail_receipts(&self) -> Option<&super::Receipts> {
        self.mailing()?.receipts.as_ref()
    }

    /// Its look-up reads a mailbox, whose owner may delete mail. So a mail that is not there is not missing.
    pub fn looks_in_mailbox(&self) -> bool {
        match &self.kind {
            DestinationKind::Smtp(smtp) => smtp.sent_folder.is_some(),
            DestinationKind::MailApi(_) => self.policy.lookup.is_some(),
            _ => false,
        }
    }

    pub fn message_receipts(&self) -> Option<&MessageReceipts> {
        self.http()?.receipts.as_ref()
    }

    /// Whether a record that it makes has an id.
    pub fn gives_ids(&self) -> bool {
        self.http().and_then(|http| http.create.as_ref()).is_none_or(|create| create.id.is_some())
    }

    /// Where a person can see the record. `sent` is its body, or null.
    pub fn link(&self, external_id: Option<&str>, sent: &Value) -> Option<String> {
        let link = self.presentation.link(external_id, sent)?;
        if link.starts_with('/') { Some(self.api()?.address(&link)) } else { Some(link) }
    }

    pub fn readable(&self, language: Language, path: &str, sent: &Value) -> Readable {
        self.presentation.readable(language, path, sent, self.http().map_or(&[], |http| &http.markup))
    }
}

/// Until the kind is known, those of every kind.
fn keys(kind: Option<KindName>) -> Vec<&'static str> {
    let own = match kind {
        Some(KindName::Http) => [&Api::keys(), Verdicts::KEYS, Http::KEYS].concat(),
        Some(KindName::Smtp) => [Smtp::KEYS, Mailing::KEYS].concat(),
        Some(KindName::MailApi) => {
            [Api::ACCESS_KEYS, &["lookup", "probe"], Verdicts::KEYS, MailApi::KEYS, Mailing::KEYS].concat()
        }
        Some(KindName::External) => [&Api::keys(), EXTERNAL_KEYS].concat(),
        Some(KindName::Model) => [Api::ACCESS_KEYS, Model::KEYS].concat(),
        None => {
            [&Api::keys(), Verdicts::KEYS, Http::KEYS, Smtp::KEYS, Model::KEYS, &["claim_within", "attachments_mb"]]
                .concat()
        }
    };
    [SHARED_KEYS, &own].concat()
}

fn parse_kind(item: &Item, kind: KindName) -> Result<(DestinationKind, Protection), ConfigError> {
    match kind {
        KindName::Http => Ok((DestinationKind::Http(Http::parse(item)?), parse_protection(item)?)),
        KindName::Smtp => {
            let smtp = Smtp::parse(item)?;
            let protection = smtp.protection();
            Ok((DestinationKind::Smtp(smtp), protection))
        }
        KindName::MailApi => Ok((DestinationKind::MailApi(MailApi::parse(item)?), parse_protection(item)?)),
        KindName::Model => Ok((DestinationKind::Model(Model::parse(item)?), Protection::default())),
        KindName::External => {
            let reachable = Api::keys().iter().any(|key| item.get(key).is_some());
            let api = reachable.then(|| Api::parse(item)).transpose()?;
            // Only the caller sees the refusal, so `true` is enough here.
            item.optional("unique_reference", |item| {
                item.flag().map(drop).or_else(|_| Matcher::parse(item).map(drop))
            })?;
            let header =
                |it: &Item| Ok(it.get("header").and_then(|it| it.text().ok()).unwrap_or("Idempotency-Key").to_owned());
            let external = External { api, idempotency_header: item.optional("idempotency", header)? };
            Ok((DestinationKind::External(external), parse_protection(item)?))
        }
    }
}

fn parse_protection(item: &Item) -> Result<Protection, ConfigError> {
    let window = |item: &Item| {
        item.only(&["header", "window"])?;
        item.need("window", r#""24h""#)?.duration()
    };
    if item.get("idempotency").is_some() && item.get("repeatable").is_some() {
        return Err(item.error_at("repeatable", "and `idempotency` both say that a repeat is safe: keep one"));
    }
    let (repeats_within, repeats_after) = item.optional("repeatable", parse_repeatable)?.unzip();
    Ok(Protection {
        idempotency_window: item.optional("idempotency", window)?.or(repeats_within),
        repeats_after,
        unique_reference: item.get("unique_reference").is_some_and(|item| item.flag().unwrap_or(true)),
        settles_within: item.optional("settles_within", Item::duration_or_zero)?,
        under: None,
    })
}

/// For how long, and after what pause.
fn parse_repeatable(item: &Item) -> Result<(Duration, Duration), ConfigError> {
    if item.entries().is_err() {
        return Ok((item.duration()?, Duration::ZERO));
    }
    item.only(&["within", "after"])?;
    let within = item.need("within", r#""15m""#)?.duration()?;
    match item.optional("after", Item::duration_or_zero)?.unwrap_or_default() {
        after if after < within => Ok((within, after)),
        _ => Err(item.error_at("after", "must be shorter than `within`, or no resend fits")),
    }
}

fn check_protection(item: &Item, policy: &Policy, api: Option<&Api>) -> Result<(), ConfigError> {
    let protection = policy.protection;
    let declared =
        [("unique_reference", protection.unique_reference), ("settles_within", protection.settles_within.is_some())];
    if let Some((key, _)) = declared.into_iter().find(|(_, declared)| *declared) {
        if policy.lookup.is_none() {
            return Err(item.error_at(key, "needs a way to find the record: add a `lookup`, or remove it"));
        }
        if item.get("create").and_then(|create| create.get("reference")).is_some() {
            return Err(item.error_at(
                key,
                "is unsafe where a record can be saved without its reference, which `create.reference` watches for: remove it",
            ));
        }
    }
    let lookup = api.and_then(|api| api.lookup.as_ref());
    if protection.settles_within.is_some() && lookup.is_some_and(|it| it.is_narrowed() || it.is_within_text) {
        let problem = "is unsafe with a look-up that reads `sent` or `since`, or text that people edit: remove it";
        return Err(item.error_at("settles_within", problem));
    }
    if protection.idempotency_window.is_some_and(|window| window <= policy.timeout + policy.grace) {
        return Err(item.error_at(
            if item.get("repeatable").is_some() { "repeatable" } else { "idempotency" },
            "has a window no longer than `timeout` plus `grace`, so no resend fits in it: shorten those, or correct the window",
        ));
    }
    Ok(())
}

fn parse_rest_after(item: &Item) -> Result<Option<usize>, ConfigError> {
    match item.flag() {
        Ok(rests) => Ok(rests.then_some(USUAL_REST_AFTER)),
        Err(_) => item.number(1..=1000).map(Some),
    }
}

impl Rate {
    fn parse(item: &Item) -> Result<Self, ConfigError> {
        item.only(&["calls", "per", "shared"])?;
        Ok(Self {
            calls: item.need("calls", "100")?.number(1..=1_000_000)?,
            per: item.need("per", r#""10s""#)?.duration()?,
            shared: item.optional("shared", Item::flag)?.unwrap_or(false),
        })
    }

    pub fn gap(self) -> Duration {
        self.per / self.calls
    }
}
