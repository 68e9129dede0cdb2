//! Constancia makes automations safe to retry.

mod auth;
mod cli;
mod demo;
mod forecast;
mod web;

use std::{io::Write, panic::catch_unwind, process::ExitCode};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// As Rust's runtime gives it.
const PANICKED: i32 = 101;

/// Larger blocks go back to the system at once. Kept for a while, they add a third to a large event's peak.
const LARGE_BLOCK_KIB: std::ffi::c_long = 1024;

fn main() -> ! {
    mimalloc::option_set(mimalloc::sys::mi_option_arena_purge_immediate_size, LARGE_BLOCK_KIB);
    let status = catch_unwind(cli::main).map_or(PANICKED, |code| i32::from(code != ExitCode::SUCCESS));
    let _ = std::io::stdout().flush();
    // The pool's threads cannot be joined, and one may be connecting. C's exit handlers would take Kerberos and OpenSSL
    // away under it, and abort a command that has succeeded.
    signal_hook::low_level::exit(status)
}
