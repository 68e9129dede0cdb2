//! Why the door did nothing.

use rules::{DestinationName, Refusal};
use store::DbError;

#[derive(Debug, thiserror::Error)]
pub enum DoorError {
    #[error("there is no such operation")]
    NoSuchOperation,
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error("the destination has no room for another call now")]
    Busy,
    #[error("the destination's rate allows no further call now")]
    RateLimited(DestinationName),
    #[error("a running server has loaded a newer configuration than this one")]
    OutOfDate,
    #[error(transparent)]
    Db(#[from] DbError),
}

/// Why a configuration cannot be put in force.
#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error("destination {destination}: {problem}")]
    Destination { destination: DestinationName, problem: String },
    #[error("the door's thread cannot be started: {0}")]
    Thread(#[from] std::io::Error),
    #[error(transparent)]
    Db(#[from] DbError),
}
