//! Settings that the file only points to: `{ env = "NAME" }` and, for a secret, `{ file = "PATH" }`.

use std::{
    cell::{OnceCell, RefCell},
    collections::{BTreeMap, BTreeSet},
    fs,
};

use serde_json::Value;

use crate::{
    ConfigError, Secret, UNSET_VARIABLE,
    reader::{self, Item, Node, NodeValue},
};

/// A secret's file that cannot be read is asked of [`crate::Variables`] as this and its path, so that a command which
/// needs no secret can answer with [`UNSET_VARIABLE`].
pub const UNREAD_FILE: &str = "file:";

/// The variables that one file may name. Each is read when a setting asks for it as text: in a body, the same table
/// is data, and as a secret it must stay out of the database.
#[derive(Default)]
pub(super) struct TextVariables {
    values: BTreeMap<String, OnceCell<Option<String>>>,
    /// The path, line and variable of each setting that asked. The elements of a list share a path.
    read_at: RefCell<BTreeSet<(String, usize, String)>>,
}

impl TextVariables {
    pub fn named_in(root: &Node) -> Self {
        let (mut names, mut left) = (BTreeMap::new(), vec![root]);
        while let Some(node) = left.pop() {
            names.extend(node.variable().map(|name| (name.to_owned(), OnceCell::new())));
            match &node.data {
                NodeValue::Scalar(_) => {}
                NodeValue::List(nodes) => left.extend(nodes),
                NodeValue::Table(entries) => left.extend(entries.iter().map(|(_, node)| node)),
            }
        }
        Self { values: names, read_at: RefCell::default() }
    }

    /// What `node` stood for, if it has been read as text at `path`.
    pub fn value_read(&self, path: &str, node: &Node) -> Option<&str> {
        let name = node.variable()?;
        let was_read = self.read_at.borrow().contains(&(path.to_owned(), node.line, name.to_owned()));
        self.values.get(name).filter(|_| was_read)?.get()?.as_deref()
    }
}

impl Node {
    /// The name in `{ env = "NAME" }`.
    pub fn variable(&self) -> Option<&str> {
        let NodeValue::Table(entries) = &self.data else { return None };
        match &entries[..] {
            [(key, Node { data: NodeValue::Scalar(Value::String(name)), .. })] if key == "env" => Some(name.trim()),
            _ => None,
        }
    }
}

impl<'a> Item<'a> {
    /// None unless the setting is written `{ env = "NAME" }`.
    pub fn text_from_variable(&self) -> Result<Option<&'a str>, ConfigError> {
        let Some(name) = self.node.variable() else { return Ok(None) };
        let Some(cell) = self.file.text_variables.values.get(name) else {
            return Err(self.error("cannot read a variable in a preset's file: make it one of its `[parameters]`"));
        };
        self.file.text_variables.read_at.borrow_mut().insert((self.path.clone(), self.node.line, name.to_owned()));
        let value = cell.get_or_init(|| self.variable_value(name).filter(|value| value != UNSET_VARIABLE));
        value.as_deref().map(Some).ok_or_else(|| self.unset(name))
    }

    /// Outer white space is dropped: it comes from pasting, or from a file's last line.
    fn variable_value(&self, name: &str) -> Option<String> {
        (self.file.variables)(name).map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
    }

    fn unset(&self, name: &str) -> ConfigError {
        self.error(format!("reads the environment variable {name}, which is not set or is empty: set it"))
    }

    pub(super) fn secret_from_elsewhere(&self) -> Result<Secret, ConfigError> {
        self.only(&["env", "file"])?;
        match self.get("file") {
            Some(_) if self.get("env").is_some() => Err(self.error("has both `env` and `file`: keep one")),
            Some(file) => self.secret_in(&file),
            None => {
                let name = self.need("env", r#""NAME""#)?.string()?;
                self.variable_value(&name).map(Secret::new).ok_or_else(|| self.unset(&name))
            }
        }
    }

    fn secret_in(&self, file: &Self) -> Result<Secret, ConfigError> {
        let path = file.path()?;
        let problem = match fs::read(&path).map(|bytes| reader::decode(&bytes)) {
            Ok(Ok(text)) if !text.trim().is_empty() => return Ok(Secret::new(text.trim())),
            Ok(Ok(_)) => "is empty: write the secret in it".to_owned(),
            Ok(Err(_)) => "is not text: save it as UTF-8".to_owned(),
            Err(error) => format!("cannot be read: {error}"),
        };
        let stand_in = self.variable_value(&format!("{UNREAD_FILE}{}", path.display()));
        stand_in
            .map(Secret::new)
            .ok_or_else(|| self.error(format!("reads the file {}, which {problem}", path.display())))
    }
}
