//! Showing what a stage sends, and data as a list of fields.

mod changes;
mod editor;
mod fields;
pub mod mail_html;

use self::mail_html::MailOutline;
use askama::Template;
use definition::Destination;
use rules::{Content, Request, Stage};
use serde_json::Value;
use store::versions::StoredVersion;

use self::fields::LARGEST_LISTED_BODY;
use super::{case::Case, shell::Page};

pub use changes::{FieldChange, changes, common_start, named_fields};
pub use editor::Editor;
pub use fields::{Fields, leaves};

const LONGEST_KEPT: usize = 4000;

/// One version, exactly as it is sent.
#[derive(Template)]
#[template(path = "parts/content.html")]
pub struct Preview<'a> {
    page: &'a Page,
    content: Option<&'a Content>,
    destination: Option<&'a Destination>,
    /// Where the version has a page of its own.
    path: String,
}

impl askama::filters::HtmlSafe for Preview<'_> {}

impl<'a> Preview<'a> {
    fn outline(&self, html: &str) -> Option<MailOutline> {
        MailOutline::of(html)
    }

    pub fn new(case: Case<'a>, version: &'a StoredVersion) -> Self {
        let stage = case.operation.stages.iter().find(|stage| stage.name == version.stage);
        let destination = stage.and_then(|stage| case.destination_of(stage));
        Self { page: case.viewer, content: version.content.as_ref(), destination, path: version_path(&case, version) }
    }

    fn fields(&self, request: &Request) -> Fields {
        let readable = |sent: &Value| self.destination.map(|it| it.readable(self.page.language, &request.path, sent));
        Fields::readable(&request.body, |sent| readable(sent).unwrap_or_default())
    }
}

/// The body that a version sends. Null if it has none, or a page should not parse it.
pub fn sent(version: Option<&StoredVersion>) -> Value {
    match version.and_then(|version| version.content.as_ref()) {
        Some(Content::Request(request)) if request.body.len() <= LARGEST_LISTED_BODY => parsed(&request.body),
        _ => Value::Null,
    }
}

pub fn version_path(case: &Case, version: &StoredVersion) -> String {
    format!("{}/stages/{}/versions/{}", case.path(), version.stage, version.number)
}

/// A request's body, which was checked to be JSON before it was frozen.
pub fn parsed(body: &str) -> Value {
    serde_json::from_str(body).unwrap_or_default()
}

/// The fields that a confirmed stage should have kept, and their values for reading. None for one that it lacks.
pub fn kept(stage: &Stage) -> Vec<(String, Option<String>)> {
    let fields =
        Some(stage).filter(|it| it.is_confirmed() && !it.shape.for_each).map(|it| it.fields.to_json(&it.shape.keep));
    let shown = |value: &Value| (!value.is_null()).then(|| shortened(&plain(value), LONGEST_KEPT));
    fields.iter().filter_map(Value::as_object).flatten().map(|(name, value)| (name.clone(), shown(value))).collect()
}

/// Its first `most` characters, with a mark if there are more.
pub fn shortened(text: &str, most: usize) -> String {
    text.char_indices().nth(most).map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}

fn escaped(name: &str) -> String {
    name.replace('~', "~0").replace('/', "~1")
}

/// `/contact/email` as `contact.email`.
pub fn label(pointer: &str) -> String {
    pointer.split('/').skip(1).map(|step| step.replace("~1", "/").replace("~0", "~")).collect::<Vec<_>>().join(".")
}

/// Text without its quotes; anything else as JSON.
pub fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// A file's size, in the unit that suits it.
pub fn file_size(bytes: &u64) -> String {
    match bytes {
        ..1000 => format!("{bytes} B"),
        1000..1_000_000 => format!("{} kB", bytes / 1000),
        _ => format!("{:.1} MB", *bytes as f64 / 1e6),
    }
}
