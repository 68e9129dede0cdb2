//! A workflow's `callback`: where its operations' outcomes are announced.

use url::Url;

use super::{ConfigError, Item, Secret};

#[derive(Clone, Debug)]
pub struct Callback {
    pub url: Url,
    pub secret: Secret,
}

impl Callback {
    pub(super) fn parse(item: &Item) -> Result<Self, ConfigError> {
        item.only(&["url", "secret"])?;
        Ok(Self {
            url: item.need("url", r#""https://example.com/constancia""#)?.url()?,
            secret: item.need("secret", r#"{ env = "CALLBACK_SECRET" }"#)?.secret()?,
        })
    }
}
