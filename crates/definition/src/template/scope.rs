//! The variables of one rendering.

use std::{
    cell::RefCell,
    collections::{BTreeMap, HashMap},
};

use minijinja::Value;
use rules::Gap;
use serde_json::Value as Json;

use super::{
    Locale, Template,
    mentions::overlap,
    root_of,
    values::{fields_of, narrowed, record},
};

pub(crate) struct Scope<'a> {
    variables: BTreeMap<&'a str, &'a Json>,
    /// For an item's, that of its stage.
    outer: Option<&'a Scope<'a>>,
    /// What each template read, so that a thousand items do not convert the event a thousand times.
    converted: RefCell<HashMap<usize, Vec<(String, Value)>>>,
    locale: Locale,
    unknowns: Option<&'a Unknowns>,
}

/// The paths that have no value to give.
#[derive(Default)]
pub(crate) struct Unknowns {
    /// They wait for a stage that has not run. A template that reads one gives a placeholder.
    pub pending: Vec<String>,
    /// Those, and the ones that have a placeholder of their own. No expression that reads one is evaluated.
    pub undecided: Vec<String>,
    /// Named values that could not be worked out.
    pub failed: Vec<(String, Gap)>,
}

impl<'a> Scope<'a> {
    pub fn new(variables: impl IntoIterator<Item = (&'a str, &'a Json)>) -> Self {
        let variables = variables.into_iter().collect();
        Self { variables, outer: None, converted: RefCell::default(), locale: Locale::default(), unknowns: None }
    }

    pub fn of(object: &'a Json) -> Self {
        Self::new(fields_of(object))
    }

    pub fn in_locale(self, locale: Locale) -> Self {
        Self { locale, ..self }
    }

    pub fn lacking(self, unknowns: &'a Unknowns) -> Self {
        Self { unknowns: Some(unknowns), ..self }
    }

    /// With further variables, which hide any of the same name.
    pub fn with(&'a self, variables: impl IntoIterator<Item = (&'a str, &'a Json)>) -> Self {
        Self { outer: Some(self), locale: self.locale, unknowns: self.unknowns, ..Self::new(variables) }
    }

    fn variable(&self, name: &str) -> Option<&'a Json> {
        self.variables.get(name).copied().or_else(|| self.outer?.variable(name))
    }

    pub fn has_variable(&self, name: &str) -> bool {
        self.variable(name).is_some()
    }

    /// None for a null too.
    pub fn get(&self, path: &str) -> Option<&'a Json> {
        let step = |value: &'a Json, step: &str| value.get(step).or_else(|| value.get(step.parse::<usize>().ok()?));
        path.split('.').skip(1).try_fold(self.variable(root_of(path))?, step).filter(|value| !value.is_null())
    }

    pub fn is_pending(&self, template: &Template) -> bool {
        self.unknowns.is_some_and(|it| it.pending.iter().any(|path| template.touches(path)))
    }

    pub fn is_undecided(&self, template: &Template) -> bool {
        self.unknowns.is_some_and(|it| it.undecided.iter().any(|path| template.touches(path)))
    }

    pub(super) fn failure(&self, template: &Template) -> Option<Gap> {
        let mut failed = self.unknowns.iter().flat_map(|it| &it.failed);
        failed.find(|(path, _)| template.mentions().any(|it| overlap(it, path))).map(|(_, gap)| gap.clone())
    }

    /// Converts only what the template reads, since an event can be large.
    pub(super) fn for_template(&self, template: &Template) -> Value {
        let mut fields = self.convert(template);
        fields.push((Locale::VARIABLE.to_owned(), Value::from_object(self.locale)));
        record(fields)
    }

    /// A record finds the first field of a name, so the innermost come first.
    fn convert(&self, template: &Template) -> Vec<(String, Value)> {
        let is_own = |path: &&str| self.outer.is_none() || self.variables.contains_key(root_of(path));
        let own = self.variables.iter().map(|(name, value)| (*name, *value)).collect();
        let mut fields = narrowed(own, template.reads().filter(is_own), template.may_read_more());
        if let Some(outer) = self.outer {
            let mut converted = outer.converted.borrow_mut();
            fields.extend_from_slice(converted.entry(template.address()).or_insert_with(|| outer.convert(template)));
        }
        fields
    }
}
