//! Argon2, off the async threads.

use argon2::{
    Argon2,
    password_hash::{PasswordHasher, PasswordVerifier, phc::PasswordHash},
};
use tokio::sync::Semaphore;
use unicode_normalization::UnicodeNormalization;

use super::AuthError;

pub const SHORTEST_PASSWORD: usize = 12;
pub const LONGEST_PASSWORD: usize = 256;

/// A hash takes 19 MiB and a core, so a flood of sign-ins queues here and leaves room for events.
static HASHERS: Semaphore = Semaphore::const_new(2);

async fn with_argon2<T: Send + 'static>(
    password: &str,
    work: impl FnOnce(Argon2, &[u8]) -> Option<T> + Send + 'static,
) -> Result<T, AuthError> {
    // Keyboards differ in how they compose an accented letter.
    let password: String = password.nfkc().collect();
    let turn = HASHERS.acquire().await;
    let done = tokio::task::spawn_blocking(move || {
        let _turn = turn;
        work(Argon2::default(), password.as_bytes())
    });
    done.await.ok().flatten().ok_or(AuthError::Hashing)
}

pub async fn hash_new(password: &str) -> Result<String, AuthError> {
    match password.chars().count() {
        ..SHORTEST_PASSWORD => Err(AuthError::ShortPassword),
        SHORTEST_PASSWORD..=LONGEST_PASSWORD => {
            with_argon2(password, |argon2, bytes| Some(argon2.hash_password(bytes).ok()?.to_string())).await
        }
        _ => Err(AuthError::LongPassword),
    }
}

/// Without a hash it does the same work on a decoy, so that the time taken does not say whether the account exists.
pub async fn matches(password: &str, hash: Option<String>) -> Result<bool, AuthError> {
    with_argon2(password, |argon2, bytes| match hash {
        Some(hash) => Some(argon2.verify_password(bytes, &PasswordHash::new(&hash).ok()?).is_ok()),
        None => argon2.hash_password(bytes).ok().map(|_decoy| false),
    })
    .await
}
