//! The turns of each rate that servers share.

use std::time::{Duration, Instant};

use diesel::{prelude::*, upsert::excluded};
use rules::{DestinationName, Time};

use super::{DbError, now, schema::rate_turns, transaction::atomically};

/// No turn begins further ahead, so that a server which dies wastes little.
const HORIZON: Duration = Duration::from_secs(1);
/// The rate may have been raised meanwhile.
const LONGEST_PAUSE: Duration = Duration::from_secs(5);
/// A last turn that lies so far ahead was given before the clock was set back.
const IMPLAUSIBLE: Duration = Duration::from_secs(10);

#[derive(Clone, Copy)]
pub struct Wanted {
    pub count: u32,
    pub gap: Duration,
    /// The least time until the first.
    pub lead: Duration,
}

pub enum Offer {
    /// The first turn's time on the database's clock lies between these on ours.
    Taken {
        not_before: Instant,
        not_after: Instant,
    },
    AskAgainIn(Duration),
}

pub fn take(connection: &mut PgConnection, destination: &DestinationName, wanted: Wanted) -> Result<Offer, DbError> {
    atomically(connection, |connection| {
        let row = (rate_turns::destination.eq(destination.as_str()), rate_turns::last_turn.eq(Time::UNIX_EPOCH));
        // The update changes nothing, and locks the row.
        let locked = (diesel::insert_into(rate_turns::table).values(row).on_conflict(rate_turns::destination))
            .do_update()
            .set(rate_turns::destination.eq(excluded(rate_turns::destination)));
        let last: Time = locked.returning(rate_turns::last_turn).get_result(connection)?;
        let (asked, now, answered) = (Instant::now(), now(connection)?, Instant::now());
        let is_plausible = last <= now + IMPLAUSIBLE;
        let first = (if is_plausible { last } else { now } + wanted.gap).max(now + wanted.lead);
        let wait = (first - now).to_std().unwrap_or_default();
        let (last, offer) = if wait <= HORIZON {
            (
                first + wanted.gap * (wanted.count - 1),
                Offer::Taken { not_before: asked + wait, not_after: answered + wait },
            )
        } else {
            (first - wanted.gap, Offer::AskAgainIn((wait - HORIZON / 2).min(LONGEST_PAUSE)))
        };
        diesel::update(rate_turns::table.find(destination.as_str()))
            .set(rate_turns::last_turn.eq(last))
            .execute(connection)?;
        Ok(offer)
    })
}
