//! A refresh token that the service may replace at each use, shared among servers.
//!
//! One server at a time renews it, under a lease, and stores what it got for the others. That is sealed with a key made
//! from the configured token, so the database alone opens nothing.

use std::{collections::BTreeMap, pin::Pin, sync::Arc, time::Duration};

use chrono::Utc;
use definition::{OAuthClient, Secret};
use ring::{
    aead::{AES_256_GCM, Aad, LessSafeKey, NONCE_LEN, Nonce, UnboundKey},
    hmac,
    rand::{SystemRandom, generate},
};
use rules::{Digest, Time};
use serde::{Deserialize, Serialize};
use tokio::time::{Instant, sleep};

use super::{Token, endpoint::Endpoint};
use crate::http::Failure;

/// Longer than a call's own timeout: an answer that is given up may hold the only token that still works.
const PATIENCE: Duration = Duration::from_secs(45);
const LEASE: Duration = Duration::from_secs(60);
const LOOK_AGAIN_AFTER: Duration = Duration::from_millis(100);
const STORE_AGAIN_AFTER: Duration = Duration::from_secs(1);

/// An error is in words.
pub type StoreAnswer<T> = Pin<Box<dyn Future<Output = Result<T, String>> + Send>>;

#[derive(Default)]
pub struct StoredGrant {
    /// How many times it has been renewed.
    pub generation: i64,
    pub sealed: Option<Vec<u8>>,
}

pub trait GrantStore: Send + Sync {
    fn read(&self, grant: Digest) -> StoreAnswer<StoredGrant>;
    /// False if another holds the lease, or the generation has passed.
    fn lease(&self, grant: Digest, generation: i64, length: Duration) -> StoreAnswer<bool>;
    /// Ends the lease. With `sealed`, the next generation begins.
    fn release(&self, grant: Digest, generation: i64, sealed: Option<Vec<u8>>) -> StoreAnswer<()>;
}

/// Stored as JSON: a new field needs a default, and none is ever renamed.
#[derive(Serialize, Deserialize)]
struct Shared {
    refresh: String,
    /// By scope, with the time from which each is renewed.
    access: BTreeMap<String, (String, Time)>,
}

#[derive(Clone)]
pub(super) struct Rotation {
    endpoint: Arc<Endpoint>,
    client: OAuthClient,
    configured: Secret,
    store: Arc<dyn GrantStore>,
}

impl Rotation {
    pub fn new(endpoint: Arc<Endpoint>, client: OAuthClient, configured: Secret, store: Arc<dyn GrantStore>) -> Self {
        Self { endpoint, client, configured, store }
    }

    /// Waits for as long as another server renews it. `spent` is the access token that must not be given again.
    pub async fn token(self, spent: Option<Secret>) -> Result<Token, Failure> {
        loop {
            let StoredGrant { generation, sealed } = self.store.read(self.id()).await.map_err(Failure::Silence)?;
            let shared = self.open(sealed)?;
            if let Some((value, until)) = shared.access.get(self.scope())
                && let Ok(left) = (*until - Utc::now()).to_std()
                && spent.as_ref().is_none_or(|spent| spent.expose() != value)
            {
                return Ok(Token::lasting(Secret::new(value), left, false));
            }
            // A task of its own, so that it ends what it began even if its caller's time runs out.
            let renewal = tokio::spawn(self.clone().renew(generation, shared));
            match renewal.await.map_err(|error| Failure::Silence(error.to_string()))?? {
                Some(token) => return Ok(token),
                None => sleep(LOOK_AGAIN_AFTER).await,
            }
        }
    }

    /// None if it is another server's turn.
    async fn renew(self, generation: i64, mut shared: Shared) -> Result<Option<Token>, Failure> {
        if !self.store.lease(self.id(), generation, LEASE).await.map_err(Failure::Silence)? {
            return Ok(None);
        }
        let (refresh, deadline) = (Secret::new(&shared.refresh), Instant::now() + PATIENCE);
        let asked = self.endpoint.ask(Some(&self.client), "refresh_token", Some(("refresh_token", &refresh)), deadline);
        let issued = match asked.await {
            Ok(issued) => issued,
            Err(failure) => {
                // If this fails, the lease runs out by itself.
                let _ = self.store.release(self.id(), generation, None).await;
                return Err(failure);
            }
        };
        shared.refresh = issued.refresh.unwrap_or(refresh).expose().to_owned();
        let access = (issued.access.expose().to_owned(), Utc::now() + issued.usable_for);
        shared.access.insert(self.scope().to_owned(), access);
        let (sealed, token) = (self.seal(&shared)?, Token::lasting(issued.access, issued.usable_for, true));
        while let Err(error) = self.store.release(self.id(), generation, Some(sealed.clone())).await {
            tracing::warn!(error, "a new refresh token is not stored yet: keep this server running until it is");
            sleep(STORE_AGAIN_AFTER).await;
        }
        Ok(Some(token))
    }

    fn scope(&self) -> &str {
        self.endpoint.settings.scope.as_deref().unwrap_or_default()
    }

    fn derived(&self, purpose: &str) -> hmac::Tag {
        hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, self.configured.expose().as_bytes()), purpose.as_bytes())
    }

    fn id(&self) -> Digest {
        Digest::of(self.derived("grant").as_ref())
    }

    fn key(&self) -> Option<LessSafeKey> {
        UnboundKey::new(&AES_256_GCM, self.derived("seal").as_ref()).ok().map(LessSafeKey::new)
    }

    fn seal(&self, shared: &Shared) -> Result<Vec<u8>, Failure> {
        let sealed = || {
            let nonce: [u8; NONCE_LEN] = generate(&SystemRandom::new()).ok()?.expose();
            let mut bytes = serde_json::to_vec(shared).ok()?;
            self.key()?.seal_in_place_append_tag(Nonce::assume_unique_for_key(nonce), Aad::empty(), &mut bytes).ok()?;
            Some([&nonce, &bytes[..]].concat())
        };
        sealed().ok_or_else(|| Failure::Unusable("the new refresh token cannot be sealed".to_owned()))
    }

    fn open(&self, sealed: Option<Vec<u8>>) -> Result<Shared, Failure> {
        let Some(mut sealed) = sealed else {
            return Ok(Shared { refresh: self.configured.expose().to_owned(), access: BTreeMap::new() });
        };
        let opened = sealed.split_first_chunk_mut().and_then(|(nonce, bytes)| {
            let json = self.key()?.open_in_place(Nonce::assume_unique_for_key(*nonce), Aad::empty(), bytes).ok()?;
            serde_json::from_slice(json).ok()
        });
        opened.ok_or_else(|| Failure::Unusable("the stored refresh token is damaged: authorise again".to_owned()))
    }
}
