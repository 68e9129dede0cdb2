//! Holds today's build to release 713bfad, through the binary, HTTP and SQL alone.
//!
//! That build wrote `database.sql`, `world.json`, `answers.json` and `names.txt` in `713bfad/`: see [`recording`].
//! For a test of your own on its database, start at [`Released`].

mod database;
mod fixture;
mod interface;
mod names;
mod recording;
mod running_on;

pub use fixture::Released;
