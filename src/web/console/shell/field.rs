//! A labelled input that shows its own problem, and keeps what was typed into it.

use std::{borrow::Borrow, fmt::Display};

use askama::Template;

use super::{
    Page,
    typed::{WAS, fingerprint},
};

/// Made by [`Page::field`]. It is required unless [`Self::optional`].
#[derive(Template)]
#[template(path = "parts/field.html")]
pub struct Field<'a> {
    page: &'a Page,
    name: String,
    label: String,
    hint: Option<String>,
    value: String,
    kind: &'static str,
    autocomplete: &'static str,
    rows: u32,
    required: bool,
    optional: bool,
    /// Values and their labels.
    options: Vec<(String, String)>,
}

impl askama::filters::HtmlSafe for Field<'_> {}

impl Page {
    pub fn field(&self, name: impl Display, label: impl Display) -> Field<'_> {
        Field {
            page: self,
            name: name.to_string(),
            label: label.to_string(),
            hint: None,
            value: String::new(),
            kind: "text",
            autocomplete: "off",
            rows: 0,
            required: true,
            optional: false,
            options: Vec::new(),
        }
    }
}

impl Field<'_> {
    pub fn hint(self, hint: impl Display) -> Self {
        Self { hint: Some(hint.to_string()), ..self }
    }

    /// What it holds until the person types something else.
    pub fn value(self, value: impl Display) -> Self {
        Self { value: value.to_string(), ..self }
    }

    /// The input's `type`.
    pub fn kind(self, kind: &'static str) -> Self {
        Self { kind, ..self }
    }

    pub fn autocomplete(self, autocomplete: &'static str) -> Self {
        Self { autocomplete, ..self }
    }

    /// Makes it a text area.
    pub fn rows(self, rows: u32) -> Self {
        Self { rows, ..self }
    }

    /// Makes it a list to choose from: values and their labels.
    pub fn options(self, options: &[(String, String)]) -> Self {
        Self { options: options.to_vec(), ..self }
    }

    pub fn optional(self) -> Self {
        self.required_if(false)
    }

    /// It may be left empty, and its label does not say so.
    pub fn may_be_empty(self) -> Self {
        Self { required: false, ..self }
    }

    pub fn required_if(self, required: impl Borrow<bool>) -> Self {
        Self { required: *required.borrow(), optional: !required.borrow(), ..self }
    }

    /// The name and value of the hidden field by which an untouched input is known.
    fn at_first(&self) -> Option<(String, String)> {
        (self.kind != "password").then(|| (format!("{WAS}{}", self.name), fingerprint(&self.value)))
    }

    fn shown(&self) -> &str {
        if self.kind == "password" { "" } else { self.page.typed(&self.name).unwrap_or(&self.value) }
    }

    fn is_shown(&self, value: &str) -> bool {
        self.shown() == value
    }
}
