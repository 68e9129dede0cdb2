//! `[workflows.NAME]`: which events are one request, and the stages that each request goes through.

use std::{collections::BTreeMap, fmt, time::Duration};

use rules::{Access, AccountName, ApprovalTerms, DestinationName, SimilarKeys, StagePlan, WorkflowId};

use super::{
    BATCH_FIELD, Callback, Condition, ConfigError, Destination, EventReads, Expression, Item, Locale, Selector, Source,
    StageConfig, Versioned,
    access::{parse_account, parse_team},
    pointer::parse_pointer,
    reader::DAY,
    stage::{Surroundings, parse_values},
    template::root_of,
};

#[derive(Clone, Debug)]
pub struct Workflow {
    pub name: String,
    pub id: WorkflowId,
    pub source: Source,
    /// Where a body has the elements that are each an event.
    pub split: Option<Selector>,
    pub reads: EventReads,
    /// Empty: the source's own identity.
    pub key: Vec<KeyPart>,
    /// A JSON Pointer.
    pub contact: Option<String>,
    pub owner: Option<AccountName>,
    pub access: Access,
    pub compare: Compare,
    pub when: Option<Condition>,
    pub locale: Locale,
    pub values: Vec<(String, Expression)>,
    pub similar_keys: SimilarKeys,
    pub terms: ApprovalTerms,
    pub stages: Vec<StageConfig>,
    pub callback: Option<Callback>,
    /// An unresolved operation is overdue after this long.
    pub resolve_within: Option<Duration>,
    /// The source counts as silent after this long without an event.
    pub quiet_after: Option<Duration>,
    pub version: Versioned,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum KeyPart {
    Pointer(String),
    /// Of a workflow, in lower case.
    Header(String),
}

/// What "same data" looks at, as JSON Pointers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Compare {
    AllBut(Vec<String>),
    Only(Vec<String>),
}

const KEYS: &[&str] = &[
    "id",
    "source",
    "split",
    "key",
    "contact",
    "owner",
    "team",
    "ignore",
    "compare",
    "when",
    "time_zone",
    "language",
    "values",
    "similar_keys",
    "second_person",
    "approval_valid_for",
    "resolve_within",
    "quiet_after",
    "callback",
    "stages",
];

impl Workflow {
    pub(super) fn parse(
        name: &str,
        item: &Item,
        destinations: &BTreeMap<DestinationName, Destination>,
    ) -> Result<Self, ConfigError> {
        item.only(KEYS)?;
        let source = Source::parse(&item.need("source", r#"{ kind = "bearer", secret = { env = "HOOK_SECRET" } }"#)?)?;
        let key = item.optional("key", parse_key)?.unwrap_or_default();
        if key.iter().filter_map(KeyPart::header).any(|name| source.sender.proof.is_in_header(name)) {
            return Err(item.error_at("key", "would store a secret as the key: choose another header"));
        }
        if key.is_empty() && source.sender.identity.is_empty() {
            return Err(item.error(r#"needs a `key`, the fields that identify one request: add key = ["/request_id"]"#));
        }
        let (locale, values) = (Locale::parse(item)?, item.optional("values", parse_values)?.unwrap_or_default());
        let mut stages = Vec::new();
        item.optional("stages", |list| {
            list.each(|stage| {
                let around = Surroundings { destinations, earlier: &stages, values: &values, locale };
                StageConfig::parse(stage, &around).map(|stage| stages.push(stage))
            })
        })?;
        if stages.is_empty() {
            return Err(item.error(format!("has no stages: add one under [[workflows.{name}.stages]]")));
        }
        let callback = item.optional("callback", Callback::parse)?;
        // The rest of the address is a secret.
        let receiver = callback.as_ref().map(|callback| callback.url.expose().origin().ascii_serialization());
        let templates: Vec<_> = stages.iter().map(|stage| stage.plan.template.clone()).collect();
        let (when, contact) =
            (item.optional("when", |when| Condition::parse(when, locale))?, item.optional("contact", parse_pointer)?);
        let all = stages.iter().flat_map(|stage| &stage.templates).chain(when.as_ref().map(Condition::template));
        let reads = EventReads::of(&Vec::from_iter(all), &key, contact.as_deref());
        let split = item.optional("split", Selector::parse_elements)?.or(source.sender.split.clone());
        if split.is_none()
            && stages
                .iter()
                .flat_map(|it| &it.templates)
                .chain(when.as_ref().map(Condition::template))
                .any(|it| it.reads().any(|path| root_of(path) == "batch"))
        {
            return Err(item.error("reads `batch`, which only a workflow with `split` has: add that, or read `event`"));
        }
        let is_of_batch = |part: &KeyPart| part.header().is_some() || part.batch_field().is_some();
        let keys = if key.is_empty() { &source.sender.identity[..] } else { std::slice::from_ref(&key) };
        if split.is_some() && keys.iter().any(|key| key.iter().all(is_of_batch)) {
            let problem = "would give every element of a batch the same key: name a field of the element in `key`";
            return Err(item.error_at(if key.is_empty() { "split" } else { "key" }, problem));
        }
        if split.is_none() && key.iter().any(|part| part.batch_field().is_some()) {
            return Err(item.error_at("key", "reads the batch, which only a workflow with `split` has: add that"));
        }
        let approvers = stages.iter().filter_map(|stage| Some((stage.plan.name.clone(), stage.approvers.clone()?)));
        let access = Access { team: item.optional("team", parse_team)?, approvers: approvers.collect() };
        Ok(Self {
            name: name.to_owned(),
            split,
            reads,
            id: WorkflowId::new(item.optional("id", Item::name)?.unwrap_or(name)),
            compare: Compare::parse(item, &source)?,
            source,
            key,
            contact,
            owner: item.optional("owner", parse_account)?,
            access,
            when,
            locale,
            values,
            similar_keys: item.optional("similar_keys", Item::choice)?.unwrap_or(SimilarKeys::Review),
            terms: ApprovalTerms {
                second_person: item.optional("second_person", Item::flag)?.unwrap_or(true),
                approval_valid_for: item.optional("approval_valid_for", Item::duration)?.unwrap_or(7 * DAY),
            },
            stages,
            callback,
            resolve_within: item.optional("resolve_within", Item::duration)?,
            quiet_after: item.optional("quiet_after", Item::duration)?,
            version: Versioned::new(item.without_secrets(), serde_json::json!([name, templates, receiver])),
        })
    }

    /// What identifies a request. Stored and compared, so its spelling never changes.
    pub fn key_spec(&self) -> String {
        let spelt = |parts: &[KeyPart]| serde_json::Value::from_iter(parts.iter().map(KeyPart::to_string)).to_string();
        let key = match self.key.as_slice() {
            [] if self.source.is_users_own() => self.source.sender.identity.iter().map(|it| spelt(it)).collect(),
            [] => format!("the {} source's own", self.source.kind),
            parts => spelt(parts),
        };
        self.split.iter().fold(key, |key, split| format!("{key}, of each {split}"))
    }

    pub fn uses(&self, destination: &DestinationName) -> bool {
        self.stages.iter().any(|stage| stage.plan.destination == *destination)
    }

    pub fn plans(&self) -> Vec<StagePlan> {
        self.stages.iter().map(|stage| stage.plan.clone()).collect()
    }
}

fn parse_key(item: &Item) -> Result<Vec<KeyPart>, ConfigError> {
    let parts = item.each(|part| match part.text()?.strip_prefix("header:") {
        Some(name) => match part.header_name(name)? {
            name if name == "authorization" => {
                Err(part.error("would store a secret as the key: choose another header"))
            }
            name => Ok(KeyPart::Header(name)),
        },
        None => match part.text()?.strip_prefix("batch:").filter(|pointer| pointer.starts_with('/')) {
            Some(pointer) => Ok(KeyPart::Pointer(format!("/{BATCH_FIELD}{pointer}"))),
            None => parse_pointer(part).map(KeyPart::Pointer),
        },
    })?;
    if parts.is_empty() {
        return Err(item.error(r#"is an empty list: name a field, as in ["/request_id"]"#));
    }
    Ok(parts)
}

impl KeyPart {
    fn in_batch(&self) -> Option<&str> {
        if let Self::Pointer(pointer) = self { pointer[1..].strip_prefix(BATCH_FIELD) } else { None }
    }

    /// The field of the batch that it reads.
    pub fn batch_field(&self) -> Option<&str> {
        self.in_batch()?.split('/').nth(1)
    }

    pub fn header(&self) -> Option<&str> {
        if let Self::Header(name) = self { Some(name) } else { None }
    }
}

/// As it is written in the configuration.
impl fmt::Display for KeyPart {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            _ if let Some(pointer) = self.in_batch() => write!(f, "batch:{pointer}"),
            Self::Pointer(pointer) => f.write_str(pointer),
            Self::Header(name) => write!(f, "header:{name}"),
        }
    }
}

impl Compare {
    fn parse(workflow: &Item, source: &Source) -> Result<Self, ConfigError> {
        let pointers = |key| workflow.optional(key, |list| list.each(parse_pointer));
        match (pointers("ignore")?, pointers("compare")?) {
            (Some(_), Some(_)) => Err(workflow.error_at("compare", "cannot be used with `ignore`: keep one of them")),
            (ignored, None) => {
                let changing = source.sender.changing.iter().cloned();
                Ok(Self::AllBut(ignored.into_iter().flatten().chain(changing).collect()))
            }
            (None, Some(compared)) => Ok(Self::Only(compared)),
        }
    }
}
