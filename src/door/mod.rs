//! The one way to a stage: lock, ask the rules, commit; then one call; then its outcome.

mod destinations;
mod reservation;
