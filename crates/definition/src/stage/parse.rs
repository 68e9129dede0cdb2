//! Reads a stage's table.

use std::{collections::BTreeMap, sync::Arc};

use rules::{ActionName, Channel, DestinationName, Digest, Keep, Prompt, Shape, StageName, StagePlan};
use serde_json::json;

use super::{
    LogicSource, StageConfig, StageSource, StageTemplate,
    content::ContentSource,
    parse_content::ContentKind,
    reads::{is_model, names},
};
use crate::{
    ConfigError, Destination, Expression, FilePlace, Item, Locale, Template,
    access::parse_approvers,
    reader::advice,
    template::{Escape, STAGE_VARIABLES, parse_time},
};

/// What is known before a stage has any item or reference.
const EARLY_VARIABLES: &[&str] = &["event", "batch", "stages", "operation", "values"];

/// What a stage is read against.
pub(crate) struct Surroundings<'a> {
    pub destinations: &'a BTreeMap<DestinationName, Destination>,
    pub earlier: &'a [StageConfig],
    pub values: &'a [(String, Expression)],
    pub locale: Locale,
}

/// A workflow's `values`. Each may read those above it.
pub(crate) fn parse_values(table: &Item) -> Result<Vec<(String, Expression)>, ConfigError> {
    let mut values: Vec<(String, Expression)> = Vec::new();
    for (name, item) in table.entries()? {
        let value = Expression::parse(&item, EARLY_VARIABLES, "'north' if event.region == 'N' else 'south'")?;
        let known: Vec<_> = values.iter().map(|(name, _)| name.as_str()).collect();
        let read = value.template().reads().filter_map(|path| path.strip_prefix("values.")?.split('.').next());
        if let Some(other) = read.filter(|other| !known.contains(other)).last() {
            return Err(item.error(format!("reads `values.{other}`, which is not above it: {}", advice(other, &known))));
        }
        values.push((field_name(&item, name)?, value));
    }
    Ok(values)
}

/// One that a template can spell after a dot.
pub(super) fn field_name(item: &Item, name: &str) -> Result<String, ConfigError> {
    let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    match is_plain && name.starts_with(|first: char| !first.is_ascii_digit()) {
        true => Ok(name.to_owned()),
        false => Err(item.error(
            "is not a name that a template can read: use ASCII letters, digits and `_`, and begin with a letter",
        )),
    }
}

impl StageConfig {
    pub(crate) fn parse(item: &Item, around: &Surroundings) -> Result<Self, ConfigError> {
        item.only(&ContentKind::every_key())?;
        let name = item.need("name", r#""task""#)?.name()?;
        if around.earlier.iter().any(|stage| stage.plan.name.as_str().eq_ignore_ascii_case(name)) {
            return Err(item.error_at("name", "is the name of an earlier stage: give each stage its own"));
        }
        let wanted = item.need("destination", r#""crm""#)?.text()?;
        let (destination, action) = around.destination(item, wanted)?;
        let kind = ContentKind::of(item, destination)?;
        let has_item = |variable: &&str| *variable != "item" || item.get("for_each").is_some();
        let variables: Vec<_> = STAGE_VARIABLES.iter().copied().filter(has_item).collect();
        let content = kind.parse(item, destination, &variables, around)?;
        let mut logic = parse_logic(item, around)?;

        let broken = |gap| item.error(gap);
        let (in_content, in_logic) = (content.compile().map_err(broken)?, logic.compile().map_err(broken)?);
        let mut templates: Vec<_> = in_content.templates().into_iter().chain(in_logic.templates()).collect();
        let values = around.values_for(&templates);
        for (name, value) in &values {
            around.check_reads(&item.part(&format!("values.{name}")), value.template())?;
            logic.values.push((name.clone(), value.as_str().to_owned()));
            templates.push(value.template());
        }
        if in_logic.for_each.is_some() && in_logic.once_per.as_ref().is_some_and(|it| !it.template().touches("item")) {
            return Err(item.error_at(
                "once_per",
                "does not read `item`, so all the items would be one effect: make it read that, or remove it",
            ));
        }
        let rests_on = around.rests_on(&templates);
        let keys: Vec<_> = [&in_logic.for_each, &in_logic.item_key, &in_logic.once_per].into_iter().flatten().collect();
        let shape = Shape {
            action,
            is_read: kind.is_read(),
            keep: parse_keep(item, &content)?,
            after: item.optional("after", Item::duration)?,
            has_not_before: logic.not_before.is_some(),
            has_when: logic.when.is_some(),
            for_each: logic.for_each.is_some(),
            once_per: logic.once_per.is_some(),
            keyed_by: around.digest_of_keys(&keys),
            models: names(rests_on.iter().copied().filter(is_model)),
            rests_on: names(rests_on),
        };
        // A person answers for what a model wrote, unless the stage says outright that nobody need.
        let flag = item.get("approval").and_then(|approval| approval.flag().ok());
        let approvers = item.optional("approvers", parse_approvers)?;
        // Naming approvers asks for an approval, unless `approval` says when.
        let is_implied = approvers.is_some() && item.get("approval").is_none();
        let approval = flag.unwrap_or(is_implied || !shape.models.is_empty() && !shape.is_read);
        let template = StageTemplate { source: Arc::new(StageSource { content, logic }), compiled: Arc::default() };
        let plan = StagePlan {
            name: StageName::new(name),
            destination: DestinationName::new(wanted),
            channel: destination.policy.channel,
            template: template.digest(),
            written_for: Some(destination.policy.settings.lookup),
            planned_under: Some(destination.policy.settings.protection),
            approval,
            shape: shape.into(),
        };
        Ok(Self { plan, template, approvers, templates: templates.into_iter().cloned().collect() })
    }
}

impl Surroundings<'_> {
    /// The destination or, where the stage names one, its action.
    fn destination(&self, item: &Item, wanted: &str) -> Result<(&Destination, Option<ActionName>), ConfigError> {
        let Some(destination) = self.destinations.get(wanted) else {
            let known: Vec<_> = self.destinations.keys().map(DestinationName::as_str).collect();
            let problem = format!("names `{wanted}`, an unknown destination: {}", advice(wanted, &known));
            return Err(item.error_at("destination", problem));
        };
        let Some(name) = item.optional("action", Item::text)?.filter(|_| destination.policy.channel == Channel::Http)
        else {
            return Ok((destination, None));
        };
        let known: Vec<_> = destination.actions.keys().map(ActionName::as_str).collect();
        let unknown = || {
            item.error_at("action", format!("names `{name}`, which is no action of {wanted}: {}", advice(name, &known)))
        };
        Ok((destination.actions.get(name).ok_or_else(unknown)?, Some(ActionName::new(name))))
    }

    fn digest_of_keys(&self, keys: &[&Expression]) -> Option<Digest> {
        let values = self.values_for(&keys.iter().map(|key| key.template()).collect::<Vec<_>>());
        let sources: Vec<_> =
            keys.iter().copied().chain(values.iter().map(|(_, it)| it)).map(Expression::as_str).collect();
        (!keys.is_empty()).then(|| Digest::of(json!(sources).to_string().as_bytes()))
    }
}

fn parse_logic(item: &Item, around: &Surroundings) -> Result<LogicSource, ConfigError> {
    let of_item = if item.get("for_each").is_some() { &["item"][..] } else { &[] };
    let with_item = [EARLY_VARIABLES, of_item].concat();
    let expression = |key: &str, variables: &[&str], example: &str| {
        item.optional(key, |setting| {
            let expression = Expression::parse(setting, variables, example)?;
            around.check_reads(setting, expression.template()).map(|()| expression.as_str().to_owned())
        })
    };
    if of_item.is_empty() && item.get("item_key").is_some() {
        return Err(item.error_at("item_key", "tells the items of a list apart: add `for_each`, or remove it"));
    }
    let approval = match item.get("approval").map(|it| (it.flag(), it.text().map(str::trim), it)) {
        None | Some((Ok(_), ..)) => None,
        Some((_, Ok("true" | "false") | Err(_), it)) => {
            return Err(
                it.error(r#"must be true or false, without quotes, or a condition such as "event.total > 1000""#)
            );
        }
        Some(_) => expression("approval", &with_item, "event.total > 1000")?,
    };
    Ok(LogicSource {
        when: expression("when", &with_item, "event.total > 1000")?,
        approval,
        for_each: expression("for_each", EARLY_VARIABLES, "event.lines")?,
        item_key: expression("item_key", &with_item, "item.id")?,
        once_per: expression("once_per", &with_item, "event.email | lower")?,
        not_before: item.optional("not_before", |setting| parse_not_before(setting, around))?,
        values: Vec::new(),
        locale: around.locale,
    })
}

fn parse_not_before(item: &Item, around: &Surroundings) -> Result<String, ConfigError> {
    let source = item.string()?;
    around.check_reads(item, &Template::parse(item, Escape::Text, EARLY_VARIABLES)?)?;
    if !source.contains('{') && parse_time(&source, around.locale).is_none() {
        return Err(item.error(r#"is not a time: write one such as "2026-01-15T09:00:00Z", or "{{ event.due }}""#));
    }
    Ok(source)
}

fn parse_keep(item: &Item, content: &ContentSource) -> Result<Keep, ConfigError> {
    if let ContentSource::Prompt(prompt) = content {
        let names =
            prompt.fields.iter().map(|(name, _)| name.as_str()).chain(prompt.fields.is_empty().then_some(Prompt::TEXT));
        return Ok(names.map(|name| (name.to_owned(), format!("/{name}"))).collect());
    }
    let is_query = matches!(content, ContentSource::Query { .. });
    let table = if is_query { Some(item.need("keep", r#"{ id = "/results/0/id" }"#)?) } else { item.get("keep") };
    let entries = table.as_ref().map(Item::entries).transpose()?.unwrap_or_default();
    if is_query && entries.is_empty() {
        return Err(
            item.error_at("keep", r#"is empty, so the read would give nothing: name a field, as in { id = "/id" }"#)
        );
    }
    entries.iter().map(|(name, it)| Ok((field_name(it, name)?, FilePlace::parse_kept(it, is_query)?))).collect()
}
