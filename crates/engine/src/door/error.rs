//! Why the door did nothing.

use rules::Refusal;
use store::DbError;

#[derive(Debug, thiserror::Error)]
pub enum DoorError {
    #[error("there is no such operation")]
    NoSuchOperation,
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error("the destination has no room for another call now")]
    Busy,
    #[error(transparent)]
    Db(#[from] DbError),
}
