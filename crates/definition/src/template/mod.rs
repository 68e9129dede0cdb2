//! MiniJinja templates: compiled once, strict about missing values, and bounded in work and in size.

mod engine;
mod json;
mod limits;
mod values;

use std::{collections::BTreeMap, fmt, sync::Arc};

use minijinja::{Environment, ErrorKind, UndefinedBehavior};
use rules::Gap;
use serde_json::Value;

use super::{ConfigError, Item, reader::advice};

pub(super) use engine::Escape;
pub use json::JsonTemplate;
pub(super) use values::Scope;

#[derive(Clone)]
pub struct Template(Arc<Compiled>);

struct Compiled {
    environment: Environment<'static>,
    source: String,
    /// The name of the setting, for complaints.
    setting: String,
    /// The variables that it reads, as far as they are spelt out: `event.contact.email`. Sorted.
    reads: Vec<String>,
}

impl Template {
    pub(super) fn compile(setting: &str, source: &str, escape: Escape) -> Result<Self, Gap> {
        Self::compile_in(engine::environment(escape), setting, source)
    }

    fn compile_in(mut environment: Environment<'static>, setting: &str, source: &str) -> Result<Self, Gap> {
        let broken = |error| unrenderable(setting, &error);
        environment.add_template_owned(setting.to_owned(), source.to_owned()).map_err(broken)?;
        let mut reads = Vec::from_iter(environment.get_template(setting).map_err(broken)?.undeclared_variables(true));
        reads.retain(|path| environment.globals().all(|(global, _)| global != root_of(path)));
        reads.sort();
        Ok(Self(Arc::new(Compiled { environment, source: source.to_owned(), setting: setting.to_owned(), reads })))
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
        match lenient.get_template(&self.0.setting).and_then(|template| template.render(())) {
            Err(error) if matches!(error.kind(), ErrorKind::UnknownFilter | ErrorKind::UnknownTest) => {
                Err(unrenderable(&self.0.setting, &error))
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

    /// Each field of `variables` is a variable.
    pub fn render(&self, variables: &Value) -> Result<String, Gap> {
        self.render_in(&Scope::of(variables))
    }

    pub(super) fn render_in(&self, scope: &Scope) -> Result<String, Gap> {
        let Compiled { environment, source, setting, reads } = &*self.0;
        // MiniJinja's list of what a template reads misses what it slices (`event.note[:80]`) or assigns anew.
        let variables = scope.narrowed_to(reads, source.contains(['[', '=']));
        let mut output = limits::Bounded::default();
        let rendered = environment
            .get_template(setting)
            .and_then(|template| template.render_captured_to(variables, &mut output).map(drop));
        match rendered {
            Ok(()) => Ok(output.into_text()),
            Err(error) if error.kind() == ErrorKind::UndefinedError => {
                let named = error.detail().and_then(|detail| detail.split('`').nth(1));
                let field = named.or_else(|| self.reads().find(|path| !scope.has(path))).unwrap_or(setting);
                Err(Gap::Absent { field: field.to_owned() })
            }
            Err(error) if error.kind() == ErrorKind::WriteFailure => Err(limits::too_large(setting)),
            Err(error) => Err(unrenderable(setting, &error)),
        }
    }
}

impl fmt::Debug for Template {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.source().fmt(f)
    }
}

fn root_of(path: &str) -> &str {
    path.split_once('.').map_or(path, |(root, _)| root)
}

fn unrenderable(setting: &str, error: &minijinja::Error) -> Gap {
    let problem = match (error.kind(), error.detail()) {
        (ErrorKind::OutOfFuel, _) => "it takes too many steps".to_owned(),
        (_, Some(detail)) => detail.to_owned(),
        (kind, None) => kind.to_string(),
    };
    Gap::Unrenderable { setting: setting.to_owned(), problem }
}

/// A workflow's `when`. A field that the event lacks equals nothing, so one filter can face events of several shapes.
#[derive(Clone, Debug)]
pub struct Condition {
    expression: String,
    template: Template,
}

impl Condition {
    pub(super) fn parse(item: &Item) -> Result<Self, ConfigError> {
        let expression = item.string()?;
        let mut environment = engine::environment(Escape::Text);
        environment.set_undefined_behavior(UndefinedBehavior::Chainable);
        if environment.compile_expression_owned(expression.clone()).is_err() {
            return Err(item.error(r#"is not a condition: write one without braces, such as "event.type == 'signup'""#));
        }
        let compiled = Template::compile_in(environment, "when", &format!("{{% if ({expression}) %}}yes{{% endif %}}"));
        Ok(Self { template: Template::checked(item, compiled, &["event", "headers"])?, expression })
    }

    pub fn as_str(&self) -> &str {
        &self.expression
    }

    pub fn holds(&self, event: &Value, headers: &BTreeMap<String, String>) -> Result<bool, Gap> {
        let headers = headers.iter().map(|(name, value)| (name.as_str(), value.as_str())).collect();
        let scope = Scope::new([("event", event), ("headers", &headers)]);
        Ok(!self.template.render_in(&scope)?.is_empty())
    }
}

pub(crate) const STAGE_VARIABLES: &[&str] = &["event", "reference", "stages", "operation"];
