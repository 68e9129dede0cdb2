//! Runs the built binary on a database of its own, between the practice servers. Start at [`Rig`].
//!
//! ```text
//! let rig = Rig::start(Setup::default().crm(LOOKUP));
//! rig.crm.on_write.next([CrmMove::LoseReply]);
//! let id = rig.begin(&event("S-100"));
//! rig.reach(&id, "completed");
//! assert_eq!(rig.effects(), (1, 1));
//! ```

mod browser;
mod pgbouncer;
mod postfix;
mod postgres;
mod process;
mod proxy;
mod rig;
mod setup;
mod standby;

use std::time::{Duration, Instant};

pub use browser::*;
pub use pgbouncer::PgBouncer;
pub use postfix::*;
pub use postgres::*;
pub use practice::{ReportKind as Report, *};
pub use process::*;
pub use proxy::Proxy;
pub use rig::*;
pub use setup::*;
pub use standby::Standby;

const PATIENCE: Duration = Duration::from_secs(60);

/// Waits for a condition.
#[track_caller]
pub fn until(what: &str, mut holds: impl FnMut() -> bool) {
    wait_for(what, || holds().then_some(()));
}

/// Waits for a value.
#[track_caller]
pub fn wait_for<T>(what: &str, look: impl FnMut() -> Option<T>) -> T {
    let Some(found) = patiently(look) else { panic!("waited {PATIENCE:?} for {what}") };
    found
}

pub fn patiently<T>(mut look: impl FnMut() -> Option<T>) -> Option<T> {
    let started = Instant::now();
    while started.elapsed() < PATIENCE {
        if let Some(found) = look() {
            return Some(found);
        }
        std::thread::sleep((started.elapsed() / 10).clamp(Duration::from_millis(20), Duration::from_millis(250)));
    }
    None
}
