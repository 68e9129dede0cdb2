//! What the product says to people, in their language: every file in `templates/messages`, as one catalogue each.

mod time;

use std::{fmt, sync::LazyLock};

use fluent_bundle::{FluentArgs, FluentResource, FluentValue, concurrent::FluentBundle};
use rules::{AccountName, DestinationName, Language, OperationId, StageName};

pub use time::Clock;

/// Starts what is shown in place of a message that is missing or broken, so that tests can find it on any page.
pub const BROKEN: char = '⟦';

#[derive(rust_embed::Embed)]
#[folder = "../../templates/messages"]
struct Files;

type Catalogue = FluentBundle<FluentResource>;

static ENGLISH: LazyLock<Catalogue> = LazyLock::new(|| load(Language::En));
static SPANISH: LazyLock<Catalogue> = LazyLock::new(|| load(Language::Es));

/// A test loads both catalogues, so a fault in a file never reaches a release.
fn load(language: Language) -> Catalogue {
    let mut catalogue = Catalogue::new_concurrent(language.as_str().parse().into_iter().collect());
    catalogue.set_use_isolating(false);
    match language {
        Language::En => catalogue.set_formatter(Some(|value, _| grouped(value, ','))),
        // Spain groups with a point and Mexico with a comma. A space misleads neither.
        Language::Es => catalogue.set_formatter(Some(|value, _| grouped(value, '\u{202F}'))),
    }
    let paths = Files::iter().filter(|path| path.starts_with(language.as_str()) && path.ends_with(".ftl"));
    for file in paths.filter_map(|path| Files::get(&path)) {
        let source = String::from_utf8_lossy(&file.data).into_owned();
        catalogue.add_resource_overriding(FluentResource::try_new(source).unwrap_or_else(|(readable, _)| readable));
    }
    catalogue
}

fn grouped(value: &FluentValue, separator: char) -> Option<String> {
    let FluentValue::Number(number) = value else { return None };
    let digits = number.as_string();
    let whole = digits.bytes().all(|byte| byte.is_ascii_digit());
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    whole.then(|| groups.collect::<Vec<_>>().join(&separator.to_string()))
}

/// What a [`Language`] can say.
pub trait Translate: Copy {
    /// The message `key`. Add its arguments with [`Text::with`].
    fn t(self, key: impl fmt::Display) -> Text;

    /// The message for one of an enum's values: `word("state", state)` is `state-needs_review`.
    fn word(self, family: &str, value: impl fmt::Display) -> Text {
        self.t(format_args!("{family}-{value}"))
    }

    fn has(self, key: &str) -> bool;
}

impl Translate for Language {
    fn t(self, key: impl fmt::Display) -> Text {
        Text { language: self, key: key.to_string(), arguments: Vec::new() }
    }

    fn has(self, key: &str) -> bool {
        catalogue(self).has_message(key)
    }
}

fn catalogue(language: Language) -> &'static Catalogue {
    match language {
        Language::En => &ENGLISH,
        Language::Es => &SPANISH,
    }
}

/// A message with its arguments. It displays as plain text, which templates escape like any other.
#[derive(Clone, Debug)]
pub struct Text {
    language: Language,
    key: String,
    arguments: Vec<(&'static str, FluentValue<'static>)>,
}

impl Text {
    pub fn with(mut self, name: &'static str, value: impl Argument) -> Self {
        self.arguments.push((name, value.value()));
        self
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let catalogue = catalogue(self.language);
        let arguments: FluentArgs = self.arguments.iter().cloned().collect();
        let mut faults = Vec::new();
        let pattern = catalogue.get_message(&self.key).and_then(|message| message.value());
        match pattern.map(|pattern| catalogue.format_pattern(pattern, Some(&arguments), &mut faults)) {
            Some(text) if faults.is_empty() => f.write_str(&text),
            _ => {
                tracing::error!(key = self.key, language = %self.language, "a message is missing or lacks an argument");
                write!(f, "{BROKEN}{}⟧", self.key)
            }
        }
    }
}

/// What a message can be given. Numbers choose plurals, and are written with their thousands apart.
pub trait Argument {
    fn value(&self) -> FluentValue<'static>;
}

impl<T: Argument + ?Sized> Argument for &T {
    fn value(&self) -> FluentValue<'static> {
        (**self).value()
    }
}

macro_rules! arguments {
    ($convert:ident: $($kind:ty),*) => {$(
        impl Argument for $kind {
            fn value(&self) -> FluentValue<'static> {
                self.$convert().into()
            }
        }
    )*};
}

arguments!(to_string: str, String, Text, AccountName, DestinationName, OperationId, StageName);
arguments!(to_owned: i32, i64, u32, u64, usize, f64);
