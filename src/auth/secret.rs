//! The random secrets behind sign-ins, tokens and the set-up link.

use data_encoding::{BASE32_DNSSEC, BASE64URL_NOPAD};
use ring::aead::{Aad, CHACHA20_POLY1305, LessSafeKey, NONCE_LEN, Nonce, UnboundKey};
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

    pub fn digest(&self) -> Vec<u8> {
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

    /// Encrypts `bytes`, so that only this credential's holder can have them read. Its digest does not help.
    pub fn seal(&self, mut bytes: Vec<u8>) -> Vec<u8> {
        let nonce: [u8; NONCE_LEN] = rand::random();
        let sealed = self.key().seal_in_place_append_tag(Nonce::assume_unique_for_key(nonce), Aad::empty(), &mut bytes);
        sealed.expect("a form is far below the cipher's limit");
        [&nonce[..], &bytes].concat()
    }

    pub fn unseal(&self, mut sealed: Vec<u8>) -> Option<Vec<u8>> {
        let (nonce, bytes) = sealed.split_first_chunk_mut::<NONCE_LEN>()?;
        Some(self.key().open_in_place(Nonce::assume_unique_for_key(*nonce), Aad::empty(), bytes).ok()?.to_vec())
    }

    fn key(&self) -> LessSafeKey {
        let key = UnboundKey::new(&CHACHA20_POLY1305, &Sha256::digest(self.derive("seal")));
        LessSafeKey::new(key.expect("a digest is as long as a key"))
    }

    pub fn accepts(&self, purpose: &str, derived: &str) -> bool {
        self.derive(purpose).as_bytes().ct_eq(derived.as_bytes()).into()
    }
}
