//! The person who is signed in.

use std::{
    future::{Ready, ready},
    ops::{Deref, DerefMut},
};

use actix_web::{FromRequest, HttpRequest, dev::Payload};

use super::{Page, PageError, PageResult};
use crate::auth::{Account, Role};

/// Anyone else is sent to sign in, and then back. It derefs to its [`Page`].
pub struct Viewer {
    pub me: Account,
    pub page: Page,
}

impl Viewer {
    /// 404 for someone with teams.
    pub fn require_whole(&self) -> PageResult<()> {
        if self.reach.is_whole() { Ok(()) } else { Err(PageError::NotFound) }
    }

    /// 403 without any of `roles`.
    pub fn require(&self, roles: &[Role]) -> PageResult<()> {
        if roles.iter().any(|role| self.me.has(*role)) { Ok(()) } else { Err(PageError::Forbidden(roles.to_vec())) }
    }
}

impl FromRequest for Viewer {
    type Error = PageError;
    type Future = Ready<PageResult<Self>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        ready(
            Page::of(request).and_then(|page| Ok(Self { me: page.account.clone().ok_or(PageError::SignedOut)?, page })),
        )
    }
}

impl Deref for Viewer {
    type Target = Page;

    fn deref(&self) -> &Page {
        &self.page
    }
}

impl DerefMut for Viewer {
    fn deref_mut(&mut self) -> &mut Page {
        &mut self.page
    }
}
