//! MiniJinja templates: compiled once, strict about missing values, and bounded in work and in size.

mod amounts;
mod engine;
mod expression;
mod faults;
mod json;
mod limits;
mod locale;
mod mentions;
mod operators;
mod rewrite;
mod scope;
mod times;
mod values;

use std::{fmt, sync::Arc};

use minijinja::{Environment, ErrorKind, UndefinedBehavior};
use percent_encoding::utf8_percent_encode;
use rules::Gap;
use serde_json::Value;

use self::{engine::Dialect, faults::gap_of};
use super::{
    ConfigError, Item,
    markup::{Escaping, Replacements},
    reader::advice,
};

pub(super) use engine::{Escape, RESERVED};
pub use expression::{Condition, Expression};
pub use json::JsonTemplate;
pub use locale::Locale;
pub(super) use mentions::overlap;
pub(super) use scope::{Scope, Unknowns};
pub(super) use times::parse_time;

const AS_WRITTEN: &str = "as written";

#[derive(Clone)]
pub struct Template(Arc<Compiled>);

#[derive(Clone)]
struct Compiled {
    environment: Environment<'static>,
    source: String,
    /// The name of the setting, for complaints.
    setting: String,
    /// The variables that it reads, as far as they are spelt out: `event.contact.email`. Sorted.
    reads: Vec<String>,
    mentions: Vec<String>,
    escape: Escape,
}

impl Template {
    pub(super) fn compile(setting: &str, source: &str, escape: Escape) -> Result<Self, Gap> {
        Self::compile_in(Dialect::Template, escape, setting, source)
    }

    /// For a field that a service reads as markup. `within` is for the fields of a table that it gives.
    pub(crate) fn escaping(self, replacements: &Replacements, within: &[Escaping]) -> Self {
        if replacements.is_empty() && within.is_empty() {
            return self;
        }
        let mut compiled = Arc::unwrap_or_clone(self.0);
        engine::escape_values(&mut compiled.environment, compiled.escape, replacements.clone(), within.to_vec());
        // A template takes its kind of escaping from the environment when it is added.
        let sources: Vec<_> =
            compiled.environment.templates().map(|(name, it)| (name.to_owned(), it.source().to_owned())).collect();
        for (name, source) in sources {
            compiled.environment.add_template_owned(name, source).expect("it has been compiled once");
        }
        Self(Arc::new(compiled))
    }

    fn compile_in(dialect: Dialect, escape: Escape, setting: &str, source: &str) -> Result<Self, Gap> {
        let (mut environment, broken) = (engine::environment(dialect, escape), |error| gap_of(setting, &error));
        environment.add_template_owned(setting.to_owned(), source.to_owned()).map_err(broken)?;
        let mut reads = Vec::from_iter(environment.get_template(setting).map_err(broken)?.undeclared_variables(true));
        reads.retain(|path| environment.globals().all(|(global, _)| global != root_of(path)));
        reads.sort();
        // Kept as it was written too, since only that shows an unknown filter when nothing is defined.
        environment.add_template_owned(AS_WRITTEN, source.to_owned()).map_err(broken)?;
        if let Some(rewritten) = rewrite::rewritten(source, dialect) {
            environment.add_template_owned(setting.to_owned(), rewritten).map_err(broken)?;
        }
        let (source, setting, mentions) = (source.to_owned(), setting.to_owned(), mentions::mentions(source));
        Ok(Self(Arc::new(Compiled { environment, source, setting, reads, mentions, escape })))
    }

    /// A setting whose template may read `variables`.
    pub(super) fn parse(item: &Item, escape: Escape, variables: &[&str]) -> Result<Self, ConfigError> {
        Self::checked(item, Self::compile("the template", item.text()?, escape), variables)
    }

    fn checked(item: &Item, compiled: Result<Self, Gap>, variables: &[&str]) -> Result<Self, ConfigError> {
        let template = compiled.and_then(Self::rehearsed).map_err(|gap| {
            let problem = if let Gap::Unrenderable { problem, .. } = gap { problem } else { gap.to_string() };
            item.error(format!("is not a valid template ({problem}): write values as in {{{{ event.name | upper }}}}"))
        })?;
        let unknown = template.reads().map(root_of).find(|root| !variables.contains(root));
        match unknown {
            Some(root) => Err(item.error(format!("reads the unknown variable `{root}`: {}", advice(root, variables)))),
            None => Ok(template),
        }
    }

    /// MiniJinja notices an unknown filter or test only when it gets there, so run once with nothing defined.
    fn rehearsed(self) -> Result<Self, Gap> {
        let mut lenient = self.0.environment.clone();
        lenient.set_undefined_behavior(UndefinedBehavior::Chainable);
        lenient.set_formatter(|_, _, _| Ok(()));
        match lenient.get_template(AS_WRITTEN).and_then(|template| template.render(())) {
            Err(error) if matches!(error.kind(), ErrorKind::UnknownFilter | ErrorKind::UnknownTest) => {
                Err(gap_of(&self.0.setting, &error))
            }
            _ => Ok(self),
        }
    }

    pub fn source(&self) -> &str {
        &self.0.source
    }

    pub(super) fn reads(&self) -> impl Iterator<Item = &str> {
        self.0.reads.iter().map(String::as_str)
    }

    /// Everything that it may read, and some words that are no variables.
    pub(super) fn mentions(&self) -> impl Iterator<Item = &str> {
        self.0.mentions.iter().map(String::as_str)
    }

    pub(super) fn touches(&self, path: &str) -> bool {
        self.mentions().any(|mentioned| overlap(mentioned, path))
    }

    /// MiniJinja's list of what a template reads misses what it slices (`event.note[:80]`) or assigns anew.
    fn may_read_more(&self) -> bool {
        self.source().contains(['[', '='])
    }

    /// Tells it from the other templates, for as long as it lives.
    fn address(&self) -> usize {
        Arc::as_ptr(&self.0) as usize
    }

    /// Each field of `variables` is a variable.
    pub fn render(&self, variables: &Value) -> Result<String, Gap> {
        self.render_in(&Scope::of(variables))
    }

    pub(super) fn render_in(&self, scope: &Scope) -> Result<String, Gap> {
        let Compiled { environment, setting, .. } = &*self.0;
        if scope.is_pending(self) {
            return Ok(self.placeholder());
        }
        if let Some(gap) = scope.failure(self) {
            return Err(gap);
        }
        let variables = scope.for_template(self);
        let mut output = limits::Bounded::default();
        let rendered = environment
            .get_template(setting)
            .and_then(|template| template.render_captured_to(variables, &mut output).map(drop));
        match rendered {
            Ok(()) => Ok(output.into_text()),
            Err(error) if error.kind() == ErrorKind::UndefinedError => {
                let named = error.detail().and_then(|detail| detail.split('`').nth(1));
                let field = named.or_else(|| self.reads().find(|path| scope.get(path).is_none())).unwrap_or(setting);
                Err(Gap::Absent { field: field.to_owned() })
            }
            Err(error) if error.kind() == ErrorKind::WriteFailure => Err(limits::too_large(setting)),
            Err(error) => Err(gap_of(setting, &error)),
        }
    }

    /// Of a template that is one expression. None if it gives nothing.
    fn render_json(&self, scope: &Scope) -> Result<Option<Value>, Gap> {
        self.parse_json(&self.render_in(scope)?)
    }

    fn parse_json(&self, json: &str) -> Result<Option<Value>, Gap> {
        let unfit = |error: serde_json::Error| Gap::Unrenderable {
            setting: self.0.setting.clone(),
            problem: error.to_string(),
        };
        (!json.is_empty()).then(|| serde_json::from_str(json).map_err(unfit)).transpose()
    }

    /// Stands for its output while a stage that it reads has not run.
    fn placeholder(&self) -> String {
        let source = self.source();
        match self.0.escape {
            Escape::Text | Escape::Html => source.to_owned(),
            Escape::Url => format!("/{}", utf8_percent_encode(source.trim_start_matches('/'), RESERVED)),
            Escape::Json => Value::from(source).to_string(),
        }
    }
}

impl fmt::Debug for Template {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.source().fmt(f)
    }
}

pub(crate) fn root_of(path: &str) -> &str {
    path.split_once('.').map_or(path, |(root, _)| root)
}

pub(crate) const STAGE_VARIABLES: &[&str] = &["event", "batch", "reference", "stages", "operation", "values", "item"];
