//! The private Postgres, the practice servers, `demo`, `drill`, and the product on real servers.

mod demo;
mod drill;
mod embedded;
#[cfg(target_env = "gnu")]
mod exit;
mod hosting;
mod practice;
mod real_servers;
mod schema;
