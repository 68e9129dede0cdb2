//! The random secrets behind sign-ins, tokens and the set-up link.

use data_encoding::{BASE32_DNSSEC, BASE64URL_NOPAD};
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

/// Too random to guess, so a fast digest is enough to keep it out of the database.
#[derive(Clone)]
pub struct Credential(String);

impl Credential {
    pub fn fresh(prefix: &str) -> Self {
        Self(format!("{prefix}{}", BASE32_DNSSEC.encode(&rand::random::<[u8; 30]>())))
    }

    pub fn presented(text: &str) -> Self {
        Self(text.trim().to_owned())
    }

    pub fn expose(&self) -> &str {
        &self.0
    }

    pub(super) fn digest(&self) -> Vec<u8> {
        Sha256::digest(&self.0).to_vec()
    }

    /// What forms carry to prove that they came from a page served to this credential's holder.
    pub fn csrf_token(&self) -> String {
        self.derive("csrf")
    }

    pub fn accepts_csrf_token(&self, token: &str) -> bool {
        self.accepts("csrf", token)
    }

    /// Another secret, of 43 characters, that tells nothing of this one or of any for another purpose.
    pub fn derive(&self, purpose: &str) -> String {
        BASE64URL_NOPAD.encode(&Sha256::digest(format!("{purpose} {}", self.0)))
    }

    pub fn accepts(&self, purpose: &str, derived: &str) -> bool {
        self.derive(purpose).as_bytes().ct_eq(derived.as_bytes()).into()
    }
}
