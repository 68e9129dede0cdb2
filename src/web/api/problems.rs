//! The door's refusals as problems. A 409 says whether asking again can help.

use actix_web::http::StatusCode;
use engine::door::DoorError;
use rules::{Reason, Refusal};
use store::DbError;

use crate::web::problem::Problem;

/// For what software will end, in seconds.
const SOON: u32 = 2;
/// For what waits on a person, in seconds.
pub const LATER: u32 = 60;

pub fn bad_query(detail: impl ToString) -> Problem {
    Problem::new(StatusCode::BAD_REQUEST, "bad_query", detail)
}

pub fn bad_field(detail: impl ToString) -> Problem {
    Problem::new(StatusCode::UNPROCESSABLE_ENTITY, "bad_field", detail)
}

impl From<DoorError> for Problem {
    fn from(error: DoorError) -> Self {
        match error {
            DoorError::NoSuchOperation => Self::new(StatusCode::NOT_FOUND, "no_such_operation", error),
            DoorError::Refused(refusal) => refusal.into(),
            DoorError::RateLimited(_) => {
                Problem::new(StatusCode::CONFLICT, "rate_limited", error.to_string()).retry(Some(SOON))
            }
            DoorError::Busy => DbError::Unavailable(error.to_string()).into(),
            DoorError::OutOfDate => Self::out_of_date(),
            DoorError::Db(error) => error.into(),
        }
    }
}

impl From<Refusal> for Problem {
    fn from(refusal: Refusal) -> Self {
        if matches!(refusal, Refusal::NoSuchStage | Refusal::NoSuchAttempt) {
            return Self::new(StatusCode::NOT_FOUND, refusal.code(), refusal);
        }
        let wait = retry_after(&refusal);
        Self::new(StatusCode::CONFLICT, refusal.code(), refusal).retry(wait)
    }
}

/// In seconds. None if asking again cannot help.
pub fn retry_after(refusal: &Refusal) -> Option<u32> {
    use Refusal::*;
    match refusal {
        AttemptOpen | NotReached | LookingUp | Stale { .. } => Some(SOON),
        NeedsApproval | ApprovalLapsed | Paused | HeldAtIntake(_) | Held(_) | HandedOff => Some(LATER),
        CouldDuplicate | ProtectionLapsed | InDoubt | Waiting | RequestAttended => Some(LATER),
        _ => None,
    }
}

/// The refusals that a token can meet as a 409, for the API's page. Those with a reason have one as an example.
pub fn conflicts() -> Vec<Refusal> {
    use Refusal::*;
    let passing =
        [AttemptOpen, NotReached, LookingUp, Stale { by: None }, NeedsApproval, ApprovalLapsed, Paused, Waiting];
    let held = [HeldAtIntake(Reason::Conflict), Held(Reason::Refused), HandedOff, RequestAttended];
    let in_doubt = [CouldDuplicate, ProtectionLapsed, InDoubt];
    let ended = [AlreadyConfirmed, Skipped, LeftOut, Cancelled, Finished, Erased, DestinationRemoved, WorkflowRemoved];
    let unfit = [NotExternal, IsRead, HasParts, IsPart, WrongContent, ReferenceDropped];
    [&passing[..], &held, &in_doubt, &ended, &unfit].concat()
}
