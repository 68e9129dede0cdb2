//! A mail stage's `attachments`.

use rules::{Attachment, File, Gap};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Surroundings;
use crate::{
    ConfigError, Expression, Item, JsonTemplate, Template, fit_attachment,
    template::{Escape, Scope},
};

const SETTING: &str = "attachments";
const MOST_ATTACHMENTS: usize = 100;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct AttachmentsSource {
    entries: Vec<EntrySource>,
    limit_mb: u64,
    /// Of the fixed files, when they have just been read. After that the database has them.
    #[serde(skip)]
    pub bytes: Vec<File>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct EntrySource {
    from: Origin<String>,
    name: Option<String>,
    is_optional: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Origin<E> {
    /// It gives a file's description, or a list of them.
    Expression(E),
    Fixed(Attachment),
}

#[derive(Debug)]
pub(super) struct Attachments {
    entries: Vec<Entry>,
    limit_mb: u64,
}

#[derive(Debug)]
struct Entry {
    from: Origin<Expression>,
    name: Option<Template>,
    is_optional: bool,
}

impl AttachmentsSource {
    pub fn parse(list: &Item, limit_mb: u64, variables: &[&str], around: &Surroundings) -> Result<Self, ConfigError> {
        let mut bytes = Vec::new();
        let entries = list.each(|item| {
            item.only(&["file", "path", "name", "optional"])?;
            let from = match (item.get("file"), item.get("path")) {
                (Some(file), None) => {
                    let expression = Expression::parse(&file, variables, "event.photo")?;
                    around.check_reads(&file, expression.template())?;
                    Origin::Expression(expression.as_str().to_owned())
                }
                (None, Some(path)) => Origin::Fixed(read_fixed(&path, limit_mb, &mut bytes)?),
                _ => return Err(item.error(r#"must each be { file = "event.photo" } or { path = "terms.pdf" }"#)),
            };
            if let Some(name) = item.get("name") {
                JsonTemplate::check_strings(&name, variables, &mut |item, it| around.check_reads(item, it))?;
            }
            let is_optional = item.optional("optional", Item::flag)?.unwrap_or(false);
            Ok(EntrySource { from, name: item.optional("name", Item::string)?, is_optional })
        })?;
        Ok(Self { entries, limit_mb, bytes })
    }

    pub fn has_fixed(&self, sha256: &str) -> bool {
        self.entries.iter().any(|entry| matches!(&entry.from, Origin::Fixed(file) if file.sha256 == sha256))
    }

    pub fn compile(&self) -> Result<Attachments, Gap> {
        let compile = |source: &EntrySource| {
            Ok(Entry {
                from: match &source.from {
                    Origin::Expression(text) => Origin::Expression(Expression::compile(SETTING, text)?),
                    Origin::Fixed(file) => Origin::Fixed(file.clone()),
                },
                name: source.name.as_ref().map(|name| Template::compile(SETTING, name, Escape::Text)).transpose()?,
                is_optional: source.is_optional,
            })
        };
        Ok(Attachments {
            entries: self.entries.iter().map(compile).collect::<Result<_, Gap>>()?,
            limit_mb: self.limit_mb,
        })
    }
}

fn read_fixed(item: &Item, limit_mb: u64, read: &mut Vec<File>) -> Result<Attachment, ConfigError> {
    let path = item.path()?;
    let unreadable = |error| item.error(format!("names {}: {error}", path.display()));
    let size = std::fs::metadata(&path).map_err(unreadable)?.len();
    let earlier: u64 = read.iter().map(|file| file.bytes.len() as u64).sum();
    if let Some(problem) = excess(earlier + size, limit_mb) {
        return Err(item.error(format!("names a file that is too large: {problem}")));
    }
    let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    Ok(read.push_mut(File::new(std::fs::read(&path).map_err(unreadable)?)).described(name, String::new()))
}

fn excess(size: u64, limit_mb: u64) -> Option<String> {
    let size_mb = size.div_ceil(100_000) as f64 / 10.0;
    (size > limit_mb * 1_000_000)
        .then(|| format!("the files come to {size_mb} MB, and the destination's `attachments_mb` is {limit_mb}"))
}

impl Attachments {
    pub fn templates(&self) -> impl Iterator<Item = &Template> {
        self.entries.iter().flat_map(|entry| {
            let expression = if let Origin::Expression(it) = &entry.from { Some(it.template()) } else { None };
            expression.into_iter().chain(&entry.name)
        })
    }

    pub fn render(&self, scope: &Scope) -> Result<Vec<Attachment>, Gap> {
        let mut files = Vec::new();
        for entry in &self.entries {
            let name = entry.name.as_ref().filter(|_| !entry.is_lacking(scope));
            let name = name.map(|name| name.render_in(scope)).transpose()?;
            let named = |file: Attachment| Attachment { name: name.clone().unwrap_or(file.name), ..file };
            files.extend(entry.files(scope)?.into_iter().map(named).map(fit_attachment));
        }
        let problem = match files.len() {
            ..=MOST_ATTACHMENTS => excess(files.iter().fold(0, |sum, it| it.size.saturating_add(sum)), self.limit_mb),
            count => Some(format!("there are {count} files, and the limit is {MOST_ATTACHMENTS}")),
        };
        problem.map_or(Ok(files), |problem| Err(Gap::Unrenderable { setting: SETTING.to_owned(), problem }))
    }
}

impl Entry {
    /// It gives no file: an optional one is absent, or the stage that fetches it has not run.
    fn is_lacking(&self, scope: &Scope) -> bool {
        let Origin::Expression(expression) = &self.from else { return false };
        let is_blank = |value: Value| value.is_null() || value == "";
        scope.is_pending(expression.template()) || self.is_optional && expression.value(scope).is_ok_and(is_blank)
    }

    fn files(&self, scope: &Scope) -> Result<Vec<Attachment>, Gap> {
        let expression = match &self.from {
            Origin::Fixed(file) => return Ok(vec![file.clone()]),
            Origin::Expression(_) if self.is_lacking(scope) => return Ok(Vec::new()),
            Origin::Expression(expression) => expression,
        };
        let list = match expression.given_value(scope)? {
            Value::Array(files) => files,
            one => vec![one],
        };
        let no_file = |_| Gap::Unrenderable {
            setting: expression.field(scope),
            problem: "it is neither an uploaded file nor one that a read has kept".to_owned(),
        };
        list.into_iter().map(|file| serde_json::from_value(file).map_err(no_file)).collect()
    }
}
