//! The one way to a stage, for the worker, the console and the API alike.
//!
//! 1. **Prepare**, with no lock: render, compare and parse (`renderer`, `request`).
//! 2. **Decide**: lock the operations, read those that have changed, check that what was prepared still fits, and ask the rules
//!    (`work`, `transaction`).
//! 3. **Write** what they decided, the attempt included, and commit (`journal`, `lane`).
//! 4. Make the one call that this buys, holding no connection, and bring its outcome the same way (`calls`).

mod arrivals;
mod attachments;
mod batch;
mod call_log;
mod calls;
mod error;
mod grants;
mod handle;
mod job;
mod journal;
mod lane;
mod loaded;
mod materials;
mod needs;
mod order;
mod outages;
mod preparing_again;
mod reading;
pub mod receipts;
mod reloading;
mod renderer;
mod rendering;
mod request;
mod reservation;
mod resources;
mod shared_rate;
mod slots;
mod snapshot;
mod submitter;
mod transaction;
mod waits;
mod waking;
mod watchers;
mod work;

pub use outbound::{ProbeFinding, fetch_text, probe};

pub use self::{
    error::{DoorError, OpenError},
    handle::{Acted, Door, fresh_operation_id},
    job::Call,
    lane::POLL,
    rendering::items_of,
    request::ActionRequest,
    slots::Slot,
    snapshot::Snapshot,
    waking::RenderedAhead,
    watchers::{MOST_WATCHED, Watch},
    work::{admit::Admitted, take_due::Pass},
};
