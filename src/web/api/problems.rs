//! The door's refusals as problems. A 409 says whether asking again can help.

use actix_web::http::StatusCode;
use engine::door::DoorError;
use rules::Refusal;
use store::DbError;

use crate::web::problem::Problem;

/// For what software will end, in seconds.
const SOON: u32 = 2;
/// For what waits on a person, in seconds.
const LATER: u32 = 60;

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
            DoorError::Busy => DbError::Unavailable(error.to_string()).into(),
            DoorError::OutOfDate => Self::out_of_date(),
            DoorError::Db(error) => error.into(),
        }
    }
}

impl From<Refusal> for Problem {
    fn from(refusal: Refusal) -> Self {
        use Refusal::*;
        let wait = match refusal {
            NoSuchStage | NoSuchAttempt => return Self::new(StatusCode::NOT_FOUND, refusal.code(), refusal),
            AttemptOpen | NotReached | LookingUp | Stale { .. } => Some(SOON),
            NeedsApproval | ApprovalLapsed | Paused | HeldAtIntake(_) | Held(_) | HandedOff => Some(LATER),
            CouldDuplicate | ProtectionLapsed | InDoubt | Waiting | RequestAttended => Some(LATER),
            _ => None,
        };
        Self::new(StatusCode::CONFLICT, refusal.code(), refusal).retry(wait)
    }
}
