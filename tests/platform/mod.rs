//! The private Postgres, the practice servers, `demo`, `drill`, and the product on real servers.

mod embedded;
mod layout;
mod practice;
