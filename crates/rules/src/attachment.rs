//! The files that a mail carries. Content holds only their description, and so an approval covers their bytes.

use std::{fmt, sync::Arc};

use data_encoding::HEXLOWER;
use serde::{Deserialize, Serialize};
use sha2::{Digest as _, Sha256};

/// Spelt as an event's data describes an upload.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Attachment {
    pub name: String,
    #[serde(rename = "type")]
    pub media_type: String,
    pub size: u64,
    pub sha256: String,
}

/// A file's bytes, under the name by which an [`Attachment`] asks for them.
#[derive(Clone, PartialEq, Eq)]
pub struct File {
    pub sha256: String,
    pub bytes: Arc<[u8]>,
}

impl File {
    pub fn new(bytes: impl Into<Arc<[u8]>>) -> Self {
        let bytes = bytes.into();
        Self { sha256: HEXLOWER.encode(&Sha256::digest(&bytes)), bytes }
    }

    pub fn described(&self, name: String, media_type: String) -> Attachment {
        Attachment { name, media_type, size: self.bytes.len() as u64, sha256: self.sha256.clone() }
    }
}

impl fmt::Debug for File {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.sha256)
    }
}
