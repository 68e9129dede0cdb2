//! `erase`: removes a person's data, and keeps deduplication working.

use std::process::ExitCode;

use super::{Setting, workflow_id};
use crate::{
    door::DoorError,
    rules::{Command, Erasure, Refusal, WorkflowId},
    store::{erasure, installation, terms},
    worker::retention::feeds_open_work,
};

#[derive(clap::Args)]
pub struct Args {
    /// The workflow's name, or the id of one that has left the configuration
    #[arg(long, value_name = "NAME")]
    workflow: String,
    /// The contact's id, exactly as the source gives it
    #[arg(long, value_name = "ID")]
    contact: String,
    /// Also cancel and erase the contact's unfinished operations
    #[arg(long)]
    cancel_unfinished: bool,
}

pub async fn run(args: Args, setting: &Setting) -> anyhow::Result<ExitCode> {
    let (door, _database) = setting.door().await?;
    let known = door.db().run(installation::workflows).await?;
    let workflow = match workflow_id(door.config(), &args.workflow) {
        Err(_) if known.iter().any(|it| it.id == args.workflow) => WorkflowId::new(&args.workflow),
        configured => configured?,
    };
    let (of, contact) = (workflow.clone(), args.contact.clone());
    let alike = door.db().run(move |connection| terms::of_contact(connection, &of, &contact, i64::MAX)).await?;
    let scope = if args.cancel_unfinished { Erasure::PersonEvenIfOpen } else { Erasure::Person };
    let (mut erased, mut left) = (0, 0);
    for snapshot in door.read_many(alike).await? {
        let (id, contact) = (&snapshot.operation.id, snapshot.operation.contact.as_deref().unwrap_or_default());
        if contact != args.contact {
            println!("{id} is left as it is: its contact is spelt {contact:?}.");
            continue;
        }
        let result = match !args.cancel_unfinished && feeds_open_work(&door, &snapshot.operation).await? {
            true => Err(Refusal::NotReached.into()),
            false => door.tell(id, Command::Erase(scope)).await,
        };
        let why = match result {
            Ok(_) => {
                erased += 1;
                continue;
            }
            Err(DoorError::Refused(Refusal::AttemptOpen)) => "a call is under way. Run this again in a moment",
            Err(DoorError::Refused(Refusal::HeldAtIntake(_))) => "an event conflicts with it. Decide that first",
            Err(DoorError::Refused(_)) => "it, or an operation made from it, has not finished. Finish it, or add --cancel-unfinished",
            Err(error) => return Err(error.into()),
        };
        left += 1;
        eprintln!("{id} is not erased: {why}.");
    }
    let contact = args.contact.clone();
    // An operation that was left may have been split off one of these events.
    let events = match left {
        0 => door.db().run(move |connection| erasure::erase_stray_events(connection, &workflow, &contact)).await?,
        _ => 0,
    };
    if erased + left + events == 0 {
        println!("Workflow {} holds nothing about the contact {:?}.", args.workflow, args.contact);
    } else {
        println!("Operations erased: {erased}. Other events erased: {events}. A redelivery is still a duplicate.");
    }
    Ok(if left == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
