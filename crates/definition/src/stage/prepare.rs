//! Renders a stage: its wait, its conditions, its items and its content.

use std::{collections::HashMap, sync::Arc};

use rules::{
    Deviation, Draft, Gap, Item, Judgement, Listing, OperationId, PartDraft, Prepared, Reference, Rule, Stage, Time,
};
use serde_json::{Value, json};

use super::{Compiled, Given, StageTemplate, variables::Variables};
use crate::{
    Expression,
    template::{Scope, parse_time},
};

pub const MOST_ITEMS: usize = 1000;
/// For the content of all the items of one stage, which one transaction stores.
const MOST_MIB: usize = 32;
const LONGEST_KEY: usize = 1000;

impl StageTemplate {
    /// For the stage number `at`, whose turn it is.
    pub fn prepare(&self, given: Given, at: usize) -> Result<Prepared, Gap> {
        if given.operation.stages[at].lacks_wait() {
            return Ok(Prepared::Wait { not_before: self.not_before(given, at)? });
        }
        self.forecast(given, at)?.ok_or_else(|| Gap::Absent { field: "stages".to_owned() })
    }

    /// None if it has no `not_before`, or that depends on a stage which has not run.
    pub fn not_before(&self, given: Given, at: usize) -> Result<Option<Time>, Gap> {
        let logic = &self.compiled()?.logic;
        let Some(template) = &logic.not_before else { return Ok(None) };
        let variables = Variables::new(given, at, logic);
        let scope = variables.scope();
        if scope.is_undecided(template) {
            return Ok(None);
        }
        let field = || if let [only] = template.reads().collect::<Vec<_>>()[..] { only } else { "not_before" };
        let time = template.render_in(&scope).and_then(|text| {
            parse_time(&text, logic.locale).ok_or_else(|| Gap::NotATime { field: field().to_owned() })
        });
        match time {
            Ok(time) => Ok(Some(time)),
            // What a stage that is left out lacks holds nothing.
            Err(_) if matches!(self.forecast(given, at), Ok(None | Some(Prepared::LeftOut(_)))) => Ok(None),
            Err(gap) => Err(variables.trace(gap)),
        }
    }

    /// What the stage gives after any wait, with placeholders for what the stages before it have yet to give.
    /// None if whether it runs, or for which items, depends on those.
    pub fn forecast(&self, given: Given, at: usize) -> Result<Option<Prepared>, Gap> {
        let compiled = self.compiled()?;
        let variables = Variables::new(given, at, &compiled.logic);
        let rendering = Rendering { compiled, given, stage: &given.operation.stages[at], scope: variables.scope() };
        rendering.prepare().map_err(|gap| variables.trace(gap))
    }
}

struct Rendering<'a> {
    compiled: &'a Compiled,
    given: Given<'a>,
    stage: &'a Stage,
    scope: Scope<'a>,
}

impl Rendering<'_> {
    fn prepare(&self) -> Result<Option<Prepared>, Gap> {
        let (logic, scope) = (&self.compiled.logic, &self.scope);
        let is_undecided = |it: &Option<Expression>| it.as_ref().is_some_and(|it| scope.is_undecided(it.template()));
        if is_undecided(&logic.when) {
            return Ok(None);
        }
        let is_for_item = |when: &&Expression| logic.for_each.is_some() && when.template().touches("item");
        let when =
            logic.when.as_ref().filter(|when| !is_for_item(when)).map(|it| it.judge(Rule::When, scope)).transpose()?;
        if let Some(when) = when.as_ref().filter(|when| !when.holds) {
            return Ok(Some(Prepared::LeftOut(when.clone())));
        }
        if [&logic.for_each, &logic.item_key, &logic.once_per].into_iter().any(is_undecided) {
            return Ok(None);
        }
        let (items, by_position) = match (&logic.for_each, &logic.once_per) {
            (None, None) => return self.draft(scope, when).map(|draft| Some(Prepared::One(draft))),
            (None, Some(_)) => (vec![Item { key: String::new(), part: Ok(self.part(scope, "", None)?) }], None),
            (Some(list), _) => {
                let items = list.list(scope)?;
                let is_by_position = logic.item_key.is_none() && logic.once_per.is_none();
                let whole =
                    is_by_position.then(|| self.given.secret.digest("list", [json!(items).to_string().as_str()]));
                (self.items(list, &items, logic.when.as_ref().filter(is_for_item))?, whole)
            }
        };
        Ok(Some(Prepared::Parts(Arc::new(Listing { items, by_position, when }))))
    }

    fn items(&self, list: &Expression, items: &[Value], when: Option<&Expression>) -> Result<Vec<Item>, Gap> {
        if items.len() > MOST_ITEMS {
            return Err(Gap::TooManyItems { field: list.field(&self.scope), count: items.len(), limit: MOST_ITEMS });
        }
        let (mut positions, mut bytes) = (HashMap::new(), 0);
        let mut render = |at: usize, item| {
            let scope = self.scope.with([("item", item)]);
            let item_key = self.compiled.logic.item_key.as_ref();
            let key = item_key.map_or(Ok((at + 1).to_string()), |it| key_of(it, &scope));
            let when = when.map(|when| when.judge(Rule::When, &scope)).transpose()?;
            if let Some(when) = when.as_ref().filter(|when| !when.holds) {
                return Ok(Item { key: key.unwrap_or_default(), part: Err(when.clone()) });
            }
            let key = key?;
            if let Some((first, item_key)) = positions.insert(key.clone(), at).zip(item_key) {
                return Err(Gap::SameKey { field: item_key.field(&scope), first: first + 1, second: at + 1 });
            }
            let part = self.part(&scope, &key, when)?;
            bytes += part.draft.content.to_json().len();
            if bytes > MOST_MIB << 20 {
                let problem = format!("its items together are larger than {MOST_MIB} MiB");
                return Err(Gap::Unrenderable { setting: "for_each".to_owned(), problem });
            }
            Ok(Item { key, part: Ok(part) })
        };
        items.iter().enumerate().map(|(at, item)| render(at, item).map_err(|gap| list.blame_item(at, gap))).collect()
    }

    fn part(&self, scope: &Scope, item_key: &str, when: Option<Judgement>) -> Result<PartDraft, Gap> {
        let (Given { operation, secret, .. }, name) = (self.given, &self.stage.name);
        let shared_key = self.compiled.logic.once_per.as_ref().map(|it| key_of(it, scope)).transpose()?;
        let id = match &shared_key {
            Some(key) => OperationId::for_shared(secret, &operation.workflow, name, key),
            None => OperationId::for_item(secret, operation.item_owner(self.stage), name, item_key),
        };
        let reference = json!(Reference::of(&id, name));
        Ok(PartDraft { draft: self.draft(&scope.with([("reference", &reference)]), when)?, id, shared_key })
    }

    fn draft(&self, scope: &Scope, when: Option<Judgement>) -> Result<Draft, Gap> {
        let approval = self.compiled.logic.approval.as_ref().filter(|it| !scope.is_undecided(it.template()));
        let approval = approval.map(|it| it.judge(Rule::Approval, scope)).transpose()?;
        let judgements = when.into_iter().chain(approval).collect();
        Ok(Draft { content: self.compiled.content.render(scope)?, judgements, deviation: Deviation::None })
    }
}

/// Exactly as it came: text, a number's digits, or a list of those.
fn key_of(expression: &Expression, scope: &Scope) -> Result<String, Gap> {
    let unfit = |problem: String| Gap::Unrenderable { setting: expression.field(scope), problem };
    let part = |value: &Value| match value {
        Value::String(text) if !text.trim().is_empty() => Ok(text.clone()),
        Value::String(_) | Value::Null => Err(Gap::Absent { field: expression.field(scope) }),
        Value::Number(number) => Ok(number.to_string()),
        _ => Err(unfit("a key must be text or a number".to_owned())),
    };
    let key = match expression.given_value(scope)? {
        Value::Array(parts) if !parts.is_empty() => {
            json!(parts.iter().map(part).collect::<Result<Vec<_>, _>>()?).to_string()
        }
        other => part(&other)?,
    };
    if key.len() > LONGEST_KEY { Err(unfit(format!("a key can have {LONGEST_KEY} bytes at most"))) } else { Ok(key) }
}
