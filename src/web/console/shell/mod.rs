//! What every page is made with.
//!
//! A handler takes a [`Viewer`] (or a [`Page`], if nobody need be signed in) as its first argument, and a [`Form`] if
//! it is a POST. Its template has a field `page` and extends `base.html`.

pub mod assets;
mod badge;
mod cookies;
mod drafts;
mod error;
mod error_page;
mod field;
mod focus;
mod form;
mod frame;
mod page;
mod repeats;
mod typed;
mod viewer;
mod way_back;

pub use badge::{Badge, Badged, Tone};
pub use cookies::{FLOW_COOKIE, flow_cookie, sign_in_cookie};
pub use error::{PageError, PageResult};
pub use field::Field;
pub use form::{Form, Query};
pub use frame::frame;
pub use page::{Page, Practice, see_other, url};
pub use viewer::Viewer;
pub use way_back::local;
