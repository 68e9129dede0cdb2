//! `[[workflows.NAME.stages]]`: one step of a workflow, and how it is rendered.

mod attachments;
mod content;
mod logic;
mod mail;
mod parse;
mod parse_content;
mod prepare;
mod reads;
mod variables;

use std::{
    collections::BTreeSet,
    sync::{Arc, OnceLock},
};

use rules::{AccountName, Digest, Gap, StagePlan};
use serde::{Deserialize, Serialize};

use self::{
    content::{ContentSource, ContentTemplates},
    logic::Logic,
};

pub use logic::LogicSource;
pub use mail::PLACEHOLDER_ADDRESS;
pub(crate) use parse::{Surroundings, parse_values};
pub use prepare::MOST_ITEMS;
pub use variables::Given;

#[derive(Clone, Debug)]
pub struct StageConfig {
    pub plan: StagePlan,
    pub template: StageTemplate,
    pub(crate) approvers: Option<BTreeSet<AccountName>>,
    /// Each of its settings' templates and expressions, and the values that they read.
    pub(crate) templates: Vec<crate::Template>,
}

/// Stored for as long as an operation names it. Clones share one compilation.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct StageTemplate {
    source: Arc<StageSource>,
    #[serde(skip)]
    compiled: Arc<OnceLock<Result<Compiled, Gap>>>,
}

/// Stored as JSON: a new field needs a default, and none is ever renamed.
#[derive(Debug, Serialize, Deserialize)]
struct StageSource {
    #[serde(flatten)]
    content: ContentSource,
    #[serde(flatten)]
    logic: LogicSource,
}

#[derive(Debug)]
struct Compiled {
    content: ContentTemplates,
    logic: Logic,
}

impl StageTemplate {
    pub fn digest(&self) -> Digest {
        Digest::of(&serde_json::to_vec(self).expect("strings and lists always serialise"))
    }

    pub fn has_attachments(&self) -> bool {
        matches!(&self.source.content, ContentSource::Mail(mail) if mail.attachments.is_some())
    }

    /// The files that it names by their path. A template that came from the database has none.
    pub fn fixed_files(&self) -> &[rules::File] {
        let ContentSource::Mail(mail) = &self.source.content else { return &[] };
        mail.attachments.as_ref().map_or(&[], |attachments| &attachments.bytes)
    }

    /// Whether one of its `path` entries named this file.
    pub fn has_fixed_file(&self, sha256: &str) -> bool {
        let ContentSource::Mail(mail) = &self.source.content else { return false };
        mail.attachments.as_ref().is_some_and(|attachments| attachments.has_fixed(sha256))
    }

    pub fn logic(&self) -> &LogicSource {
        &self.source.logic
    }

    fn compiled(&self) -> Result<&Compiled, Gap> {
        let compile = || Ok(Compiled { content: self.source.content.compile()?, logic: self.source.logic.compile()? });
        self.compiled.get_or_init(compile).as_ref().map_err(Gap::clone)
    }
}
