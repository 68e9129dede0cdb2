//! What a workflow's templates need of the way in which its events are read.

use std::{collections::BTreeSet, sync::LazyLock};

use regex_lite::Regex;

use super::{KeyPart, Template};

/// In an element of a batch, what was kept of the whole body. Templates read it as `batch`, and not under `event`.
pub const BATCH_FIELD: &str = "$constancia.batch";
/// A form whose only field has this name and holds JSON is read as that JSON.
pub const PAYLOAD_FIELD: &str = "payload";

#[derive(Clone, Debug, Default)]
pub struct EventReads {
    /// It reads a form's `payload` as text, so that stays beside the fields that it holds.
    pub payload_as_text: bool,
    /// The names of numbered form fields that it reads as tables, so they are not made lists.
    pub tables: BTreeSet<String>,
    /// The fields of `batch` that it reads. An empty name stands for all of it.
    pub batch: BTreeSet<String>,
}

/// `topics['0']`, `topics[at | string]`, `prices[event.plan]` and `topics | items`.
static AS_TABLE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"([\w-]+)(?:['"]\])?\s*(?:\[\s*['"]\d+['"]\s*\]|\[[^\]]*(?:string|~)|\[\s*event\b|\|\s*(?:items|dictsort)\b)"#;
    Regex::new(pattern).expect("it is valid")
});
/// `for at in event.topics`, which reads a table if `topics[at]` follows.
static LOOP: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"for\s+(\w+)\s+in\s+[\w.\['"\]-]*?([\w-]+)(?:['"]\])?[\s|%-]"#).expect("it is valid")
});

/// `set other = event.topics`, which reads a table if `other` is read as one.
static ALIAS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"set\s+(\w+)\s*=\s*[\w.\['"\]-]*?([\w-]+)(?:['"]\])?[\s|%]"#).expect("it is valid"));

impl EventReads {
    pub(super) fn of(templates: &[&Template], key: &[KeyPart], contact: Option<&str>) -> Self {
        let mentions = || templates.iter().flat_map(|template| template.mentions());
        let payload = format!("/{PAYLOAD_FIELD}");
        let is_pointed_at = key.contains(&KeyPart::Pointer(payload.clone())) || contact == Some(&payload);
        let batch = mentions().map(|path| path.split('.')).filter_map(|mut steps| {
            steps.next().filter(|root| *root == "batch").map(|_| steps.next().unwrap_or_default().to_owned())
        });
        Self {
            payload_as_text: is_pointed_at || mentions().any(|path| path.strip_prefix("event.") == Some(PAYLOAD_FIELD)),
            tables: templates.iter().flat_map(|template| tables_in(template.source())).collect(),
            batch: batch.chain(key.iter().filter_map(KeyPart::batch_field).map(str::to_owned)).collect(),
        }
    }
}

fn tables_in(source: &str) -> Vec<String> {
    let packed: String = source.chars().filter(|it| !it.is_whitespace() && !matches!(it, '\'' | '"')).collect();
    let is_indexed = |name: &str, by: &str| ["", "]"].iter().any(|end| packed.contains(&format!("{name}{end}[{by}]")));
    let looped = LOOP.captures_iter(source).filter(|it| is_indexed(&it[2], &it[1])).map(|it| it[2].to_owned());
    let named: Vec<_> = AS_TABLE.captures_iter(source).map(|it| it[1].to_owned()).chain(looped).collect();
    let aliased = ALIAS.captures_iter(source).filter(|it| named.iter().any(|name| *name == it[1]));
    aliased.map(|it| it[2].to_owned()).chain(named.iter().cloned()).collect()
}
