//! The files in deploy/, in the programs that they are for.

mod deploy;
mod sub_path;

const DEPLOY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/deploy");
