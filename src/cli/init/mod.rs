//! `init`: writes a commented configuration to start from.

mod destinations;
mod sources;

use std::{
    fs::{self, OpenOptions},
    io::{ErrorKind, Write},
    os::unix::fs::OpenOptionsExt,
    process::ExitCode,
};

use anyhow::{Context, bail};
use clap::builder::PossibleValuesParser;
use definition::{Preset, Sender};
use destinations::{Mail, PLAIN_HTTP};

use super::Invocation;

#[derive(clap::Args)]
pub struct Args {
    /// What sends the events
    #[arg(long, default_value = "bearer", value_parser = PossibleValuesParser::new(Sender::kinds()))]
    source: String,
    /// Where each request is filed or announced
    #[arg(long, visible_alias = "destination", value_name = "SERVICE", default_value = PLAIN_HTTP)]
    #[arg(value_parser = PossibleValuesParser::new([PLAIN_HTTP].into_iter().chain(Preset::names())))]
    crm: String,
    /// What sends the mail
    #[arg(long, value_enum, default_value_t = Mail::Smtp)]
    mail: Mail,
}

pub async fn run(args: Args, invocation: &Invocation) -> anyhow::Result<ExitCode> {
    let path = &invocation.config_path;
    let cannot_write = || format!("cannot write {}", path.display());
    path.parent().map_or(Ok(()), fs::create_dir_all).with_context(cannot_write)?;
    // Only its owner may read it, since it can hold secrets.
    let mut file = match OpenOptions::new().write(true).create_new(true).mode(0o600).open(path) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            bail!("{} exists already, and is left as it is: name another file with --config", path.display())
        }
        opened => opened.with_context(cannot_write)?,
    };
    file.write_all(compose(&args).as_bytes()).with_context(cannot_write)?;
    println!(
        "Wrote {}. Next:
  1. Put your own addresses in it, and set the environment variables that it names.
  2. constancia check    validates it, and says what protects each destination.
  3. constancia serve    starts the server.",
        path.display()
    );
    Ok(ExitCode::SUCCESS)
}

fn compose(args: &Args) -> String {
    let (source, service) = (sources::example(&args.source), destinations::example(&args.crm));
    let secret = data_encoding::HEXLOWER.encode(&rand::random::<[u8; 24]>());
    let parts = [
        ("$DESTINATION", service.destination_name.as_str()),
        ("$SETTINGS", &service.destination),
        ("$MAIL", args.mail.destination()),
        ("$SOURCE", source.settings),
        ("$STAGES", &service.stages),
        ("$SECRET", &secret),
        ("$NAME", source.name),
        ("$EMAIL", source.email),
        ("$REQUEST", source.request),
    ];
    parts.into_iter().fold(include_str!("skeleton.toml").to_owned(), |text, (mark, part)| text.replace(mark, part))
}
