//! What was typed into a form whose sign-in had ended or changed. It comes back when that person opens the page again.

use actix_web::{HttpRequest, cookie::Cookie};
use data_encoding::BASE64URL_NOPAD;
use serde::{Deserialize, Serialize};
use store::{Db, DbError, kept_forms};

use super::{
    Page,
    cookies::cookie,
    form::expired_pairs,
    page::Pairs,
    typed::{SEEN, WAS},
    way_back::{keeping, local},
};
use crate::{auth::Credential, web::App};

/// Holds the only key to the draft.
pub(super) const DRAFT_COOKIE: &str = "constancia_draft";
/// The hidden field that says whom a form was shown to, and where.
pub(super) const FORM_PAGE: &str = "form_page";

#[derive(Serialize, Deserialize)]
struct Draft {
    account: String,
    address: String,
    pairs: Pairs,
}

impl Page {
    pub(super) fn form_page(&self) -> String {
        let named = self.account.as_ref().map(|account| format!("{} {}", account.name, self.here));
        BASE64URL_NOPAD.encode(named.unwrap_or_default().as_bytes())
    }
}

/// Points `page` at where the form was. Gives the cookie that brings the text back, if any was typed.
pub(super) async fn keep(app: &App, request: &HttpRequest, page: &mut Page) -> Option<Cookie<'static>> {
    let mut sent = page.clone();
    sent.typed = Some(expired_pairs(request, &app.room).await?);
    let named = String::from_utf8(BASE64URL_NOPAD.decode(sent.sent(FORM_PAGE)?.as_bytes()).ok()?).ok()?;
    let (account, address) = named.split_once(' ')?;
    page.here = local(address).to_owned();
    let touched = sent.touched();
    if touched.is_empty() {
        return None;
    }
    let is_kept = |name: &str| {
        name == "revision" || name.starts_with(SEEN) || touched.contains(name.strip_prefix(WAS).unwrap_or(name))
    };
    let pairs = sent.typed.iter().flatten().filter(|(name, _)| is_kept(name)).cloned().collect();
    let (draft, key) = (Draft { account: account.into(), address: page.here.clone(), pairs }, Credential::fresh(""));
    let (digest, sealed) = (key.digest(), key.seal(serde_json::json!(draft).to_string().into_bytes()));
    app.db.run(move |connection| kept_forms::keep_draft(connection, &digest, &sealed)).await.ok()?;
    Some(cookie(DRAFT_COOKIE, key.expose().to_owned(), kept_forms::KEPT_FOR.num_seconds()))
}

/// What a page is about: its path and, for an action on many, the action and its selection.
fn subject(address: &str) -> String {
    keeping(address, |name| address.starts_with("/bulk?") && name != "back")
}

/// Puts the draft into the page's fields, if it is this person's and this page's. Says whether the key is spent.
pub(super) async fn restore(db: &Db, key: Credential, page: &mut Page) -> Result<bool, DbError> {
    let digest = key.digest();
    let sealed = db.run(move |connection| kept_forms::sealed(connection, &digest)).await?;
    let draft = sealed.and_then(|sealed| serde_json::from_slice::<Draft>(&key.unseal(sealed)?).ok());
    let Some(draft) = draft else { return Ok(true) };
    let is_theirs = page.account.as_ref().is_some_and(|account| account.name.as_str() == draft.account);
    if !is_theirs || subject(&draft.address) != subject(&page.here) {
        return Ok(false);
    }
    db.run(move |connection| kept_forms::forget(connection, &key.digest())).await?;
    (page.typed, page.notice) = (Some(draft.pairs), Some(page.t("draft-restored").to_string()));
    page.keep_only_touched();
    Ok(true)
}
