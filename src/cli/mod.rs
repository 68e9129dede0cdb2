//! One file a command.

mod check;
mod demo;
mod drill;
mod init;
mod token;
mod user;
