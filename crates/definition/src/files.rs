//! The files that a configuration is read from.

use std::{
    collections::BTreeSet,
    fs, io,
    path::{Path, PathBuf},
};

use glob::{MatchOptions, Pattern};

use crate::{
    ConfigError, Variables,
    environment::TextVariables,
    reader::{self, FileContext, Item, Node},
};

const INCLUDED_KEYS: &[&str] = &["destinations", "workflows"];

/// One parsed file.
pub(crate) struct Document<'a> {
    /// As the user would write it. None for text that came from no file.
    pub path: Option<PathBuf>,
    root: Node,
    is_blank: bool,
    origin: FileContext<'a>,
}

impl<'a> Document<'a> {
    pub fn load(path: &Path, variables: Variables<'a>) -> Result<Self, ConfigError> {
        let unreadable = |cause: io::Error| match cause.kind() {
            io::ErrorKind::NotFound => ConfigError::Missing(path.to_owned()),
            _ => ConfigError::Unreadable { path: path.to_owned(), cause },
        };
        let bytes = fs::read(path).map_err(unreadable)?;
        let absolute = std::path::absolute(path).map_err(unreadable)?;
        let folder = absolute.parent().unwrap_or(&absolute).canonicalize().map_err(unreadable)?;
        let text = reader::decode(&bytes).map_err(|error| error.in_file(Some(path)))?;
        let is_blank = text.trim().is_empty();
        Ok(Self { is_blank, ..Self::parse(&text, Some(path), folder, variables)? })
    }

    pub fn parse(
        text: &str,
        path: Option<&Path>,
        folder: PathBuf,
        variables: Variables<'a>,
    ) -> Result<Self, ConfigError> {
        let root = Node::parse(text).map_err(|error| error.in_file(path))?;
        let mut origin = FileContext::new(folder, variables);
        origin.text_variables = TextVariables::named_in(&root);
        Ok(Self { path: path.map(Path::to_owned), root, is_blank: false, origin })
    }

    pub fn folder(&self) -> &Path {
        &self.origin.folder
    }

    /// An error from `read` gets this file's name.
    pub fn read<T>(&self, read: impl FnOnce(&Item) -> Result<T, ConfigError>) -> Result<T, ConfigError> {
        read(&Item::root(&self.root, &self.origin)).map_err(|error| error.in_file(self.path.as_deref()))
    }

    pub fn place_of(&self, item: &Item) -> String {
        let file = self.path.as_ref().map_or("the main file".into(), |path| path.to_string_lossy());
        format!("{file}, line {}", item.node.line)
    }

    /// The files that `include` names, each once.
    pub fn included(&self) -> Result<Vec<Self>, ConfigError> {
        let matches = self.read(|root| root.optional("include", |list| list.each(|item| self.matching(item))))?;
        let mut seen: BTreeSet<_> = self.path.iter().filter_map(|path| path.canonicalize().ok()).collect();
        let mut documents = Vec::new();
        for path in matches.into_iter().flatten().flatten() {
            let real = path.canonicalize().map_err(|cause| ConfigError::Unreadable { path: path.clone(), cause })?;
            if seen.insert(real) {
                let document = Self::load(&path, self.origin.variables)?;
                if document.is_blank {
                    let problem =
                        "it is empty, as if it were only half saved: delete it, or write a comment in it".to_owned();
                    return Err(ConfigError::Invalid { file: Some(path), line: 1, problem });
                }
                document.read(check_included)?;
                documents.push(document);
            }
        }
        Ok(documents)
    }

    fn matching(&self, item: &Item) -> Result<Vec<PathBuf>, ConfigError> {
        item.path()?;
        if item.text()?.contains('\\') {
            return Err(item.error(r#"has a backslash: write it with `/`, as in "clients/*.toml""#));
        }
        let written = PathBuf::from(item.string()?);
        let beside = self.path.as_deref().and_then(Path::parent).unwrap_or(self.folder());
        // A folder that is not mounted yet must not look like one whose clients have all left.
        let is_fixed = |part: &std::path::Component| !part.as_os_str().to_string_lossy().contains(['*', '?', '[']);
        let fixed = beside.join(written.components().take_while(is_fixed).collect::<PathBuf>());
        if !Path::new(".").join(&fixed).exists() {
            return Err(item.error(format!("names {}, which does not exist: make it, or remove this", fixed.display())));
        }
        let is_pattern = !written.components().all(|part| is_fixed(&part));
        if !is_pattern && fixed.is_dir() {
            return Err(item.error(format!("names a folder: write {:?}", written.join("*.toml"))));
        }
        let pattern = Path::new(&Pattern::escape(&beside.to_string_lossy())).join(written);
        // Editors keep their working copies in hidden files.
        let options = MatchOptions { require_literal_leading_dot: true, case_sensitive: false, ..MatchOptions::new() };
        let found = glob::glob_with(&pattern.to_string_lossy(), options)
            .map_err(|error| item.error(format!(r#"is not a pattern such as "clients/*.toml": {}"#, error.msg)))?;
        let files = found.filter(|path| !path.as_ref().is_ok_and(|path| path.is_dir()));
        files.collect::<Result<_, _>>().map_err(|error| item.error(format!("cannot be read: {error}")))
    }
}

fn check_included(root: &Item) -> Result<(), ConfigError> {
    let of_main_file = ["include", "server", "sign_in", "notifications", "retention", "reconcile"];
    match of_main_file.into_iter().find_map(|key| root.get(key)) {
        Some(item) => {
            Err(item.error("belongs in the main file: an included one holds only workflows and destinations"))
        }
        None => root.only(INCLUDED_KEYS),
    }
}
