//! A CRM and a mail server on loopback that fail on cue and count what really happened.
//! They stand behind `demo`, `drill` and the tests, on threads of their own.

mod caller;
mod crm;
mod cues;
mod http;
mod keys;
mod listener;
mod mail;
mod message;
mod sent_folder;

pub use caller::post_locally;
pub use crm::{Crm, CrmMove, CrmTraits, SearchMove, Task};
pub use cues::Cues;
pub use http::{Answer, HttpRequest};
pub use listener::Listener;
pub use mail::{MailMove, MailServer, Phase, SessionMove};
pub use message::{Message, ReportKind};

/// A panic in one connection's thread must not hide from the others what has been counted.
pub fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
