//! What can be wrong with a configuration.

use std::{
    io,
    path::{Path, PathBuf},
};

#[derive(Debug, thiserror::Error)]
pub enum ConfigError {
    #[error("{} does not exist: write one with `constancia init`, or name another with --config", .0.display())]
    Missing(PathBuf),
    #[error("cannot read {}: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: io::Error },
    #[error("the environment variable PORT is not a number from 1 to 65535: mend it, or set `listen` in [server]")]
    BadPort,
    #[error("{}line {line}: {problem}", file.as_ref().map(|file| format!("{}, ", file.display())).unwrap_or_default())]
    Invalid { file: Option<PathBuf>, line: usize, problem: String },
}

impl ConfigError {
    /// Names the file, unless the error names one already.
    pub(crate) fn in_file(self, path: Option<&Path>) -> Self {
        match self {
            Self::Invalid { file: None, line, problem } => {
                Self::Invalid { file: path.map(Path::to_owned), line, problem }
            }
            other => other,
        }
    }
}
