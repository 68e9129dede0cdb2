//! The signed assertion of RFC 7523.

use data_encoding::BASE64URL_NOPAD;
use definition::{JwtSigner, OAuth, Secret};
use ring::{
    rand::SystemRandom,
    signature::{RSA_PKCS1_SHA256, RsaKeyPair},
};
use rustls::pki_types::PrivateKeyDer;
use serde_json::{Value, json};

use crate::http::Failure;

pub(super) const GRANT_TYPE: &str = "urn:ietf:params:oauth:grant-type:jwt-bearer";
/// Some services take none that lasts longer.
const VALID_SECONDS: i64 = 180;

pub(super) fn assertion(signer: &JwtSigner, settings: &OAuth) -> Result<Secret, Failure> {
    let unfit = || Failure::Unusable("the private key is not an RSA key of 2048 to 4096 bits".to_owned());
    let key = match signer.key() {
        Some(PrivateKeyDer::Pkcs8(key)) => RsaKeyPair::from_pkcs8(key.secret_pkcs8_der()).ok(),
        Some(PrivateKeyDer::Pkcs1(key)) => RsaKeyPair::from_der(key.secret_pkcs1_der()).ok(),
        _ => None,
    };
    let (key, now) = (key.ok_or_else(unfit)?, chrono::Utc::now().timestamp());
    let audience = signer.audience.as_ref().unwrap_or(&settings.token_url);
    let mut claims = json!({ "iss": signer.issuer.expose(), "aud": audience, "iat": now, "exp": now + VALID_SECONDS });
    for (name, value) in [("sub", &signer.subject), ("scope", &settings.scope)] {
        value.iter().for_each(|value| claims[name] = json!(value));
    }
    let encoded = |part: Value| BASE64URL_NOPAD.encode(part.to_string().as_bytes());
    let message = format!("{}.{}", encoded(json!({ "alg": "RS256", "typ": "JWT" })), encoded(claims));
    let mut signature = vec![0; key.public().modulus_len()];
    key.sign(&RSA_PKCS1_SHA256, &SystemRandom::new(), message.as_bytes(), &mut signature).map_err(|_| unfit())?;
    Ok(Secret::new(format!("{message}.{}", BASE64URL_NOPAD.encode(&signature))))
}
