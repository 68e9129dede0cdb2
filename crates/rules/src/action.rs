//! What people and tokens can do.

use super::named_enum;

named_enum! {
    /// An [`Ask`] without its details: a button.
    pub enum Action {
        Verify, Resume, HandOff, Resolve, Approve, Reject, Withdraw, Edit, Reserve,
        Decide, Reissue, Cancel, Release, Acknowledge, Take, Note,
        SendNow, FillIn, Redraft, PrepareAgain,
    }
}
