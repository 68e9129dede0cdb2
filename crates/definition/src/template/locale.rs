//! How a workflow reads and writes times and amounts.

use chrono_tz::Tz;
use minijinja::{
    State,
    value::{Object, ObjectRepr},
};
use rules::Language;
use serde::{Deserialize, Serialize};

use crate::{ConfigError, Item};

/// Stored as JSON with each template: a new field needs a default, and none is ever renamed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Locale {
    /// With none, a time that has no zone is in UTC, and any other keeps its own.
    pub time_zone: Option<Tz>,
    pub language: Option<Language>,
}

impl Locale {
    /// The variable under which a rendering carries it to the filters.
    pub(super) const VARIABLE: &str = "_locale";

    pub(crate) fn parse(workflow: &Item) -> Result<Self, ConfigError> {
        let zone = |item: &Item| {
            let written = item.string()?;
            let known = chrono_tz::TZ_VARIANTS.into_iter().find(|zone| zone.name().eq_ignore_ascii_case(&written));
            known.ok_or_else(|| item.error(r#"is not a time zone: write one such as "Europe/Madrid" or "UTC""#))
        };
        Ok(Self {
            time_zone: workflow.optional("time_zone", zone)?,
            language: workflow.optional("language", Item::choice)?,
        })
    }

    pub(super) fn of(state: &State) -> Self {
        state.lookup(Self::VARIABLE).and_then(|it| it.downcast_object_ref().copied()).unwrap_or_default()
    }

    pub(super) fn is_spanish(self) -> bool {
        self.language == Some(Language::Es)
    }
}

impl Object for Locale {
    fn repr(self: &std::sync::Arc<Self>) -> ObjectRepr {
        ObjectRepr::Plain
    }
}
