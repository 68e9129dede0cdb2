//! `erase`: removes a person's data, and keeps deduplication working.

use std::{collections::BTreeSet, process::ExitCode};
use store::Reach;

use anyhow::bail;
use engine::{
    door::{Door, DoorError, Snapshot},
    worker::older_contacts,
};
use rules::{Command, Erasure, OperationId, Refusal, Relation, WorkflowId};
use store::{erasure, installation, search_terms};

use super::{Invocation, workflow_id};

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

pub async fn run(args: Args, invocation: &Invocation) -> anyhow::Result<ExitCode> {
    let (door, _database) = invocation.door(invocation.config_without_secrets()?).await?;
    let known = door.db().run(installation::workflows).await?;
    let workflow = match workflow_id(door.config(), &args.workflow) {
        Err(_) if known.iter().any(|it| it.id == args.workflow) => WorkflowId::new(&args.workflow),
        configured => configured?,
    };
    if older_contacts::record(&door).await?.contains(&workflow) {
        bail!(
            "people corrected data of workflow {workflow}, and only its `contact` setting says whom that data is about. \
             Put the workflow back in the configuration, and run this again"
        );
    }
    let (of, contact) = (workflow.clone(), args.contact.clone());
    let alike = door.db().run(move |connection| search_terms::of_contact(connection, &of, &contact, i64::MAX)).await?;
    let scope = if args.cancel_unfinished { Erasure::PersonEvenIfOpen } else { Erasure::Person };
    let (mut erased, mut left) = (0, 0);
    for id in &operations_of(&door, alike, &args.contact).await? {
        let why = match door.apply(id, Command::Erase(scope)).await {
            Ok(_) => {
                erased += 1;
                continue;
            }
            Err(DoorError::Refused(Refusal::AttemptOpen)) => "a call is under way. Run this again in a moment",
            Err(DoorError::Refused(Refusal::HeldAtIntake(_))) => "an event conflicts with it. Decide that first",
            Err(DoorError::Refused(_)) => {
                "it, or an operation made from it, has not finished. Finish it, or add --cancel-unfinished"
            }
            Err(error) => return Err(error.into()),
        };
        left += 1;
        eprintln!("{id} is not erased: {why}.");
    }
    let (of, contact) = (workflow.clone(), args.contact.clone());
    // An operation that was left may have been split off one of these events.
    let events = match left {
        0 => door.db().run(move |connection| erasure::erase_stray_events(connection, &of, &contact)).await?,
        _ => 0,
    };
    if erased + left + events == 0 {
        let advice = advice(&door, &workflow, &args.contact).await?;
        bail!("nothing was erased: no contact of workflow {} has the id {:?}. {advice}", args.workflow, args.contact);
    }
    println!("Operations erased: {erased}. Other events erased: {events}. A redelivery is still a duplicate.");
    Ok(if left == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Those of `alike` that held exactly this contact, then the ones without a contact that they reissue.
async fn operations_of(door: &Door, alike: Vec<OperationId>, contact: &str) -> anyhow::Result<Vec<OperationId>> {
    let (mut operations, mut forebears) = (Vec::new(), Vec::new());
    for Snapshot { operation, .. } in door.read_many(&Reach::whole(), alike).await? {
        if operation.contacts().any(|held| held == contact) {
            forebears.extend(operation.linked(Relation::ReissueOf).cloned());
            operations.push(operation.id.clone());
        } else {
            let spelling = operation.contact.as_deref().unwrap_or_default();
            println!("{} is left as it is: its contact is spelt {spelling:?}.", operation.id);
        }
    }
    while !forebears.is_empty() {
        for Snapshot { operation, .. } in door.read_many(&Reach::whole(), std::mem::take(&mut forebears)).await? {
            if operation.contacts().next().is_none() && !operation.erased {
                forebears.extend(operation.linked(Relation::ReissueOf).cloned());
                operations.push(operation.id.clone());
            }
        }
    }
    Ok(operations)
}

/// `typed` may be an address, a key or a near miss: a search then leads to the ids that could be meant.
async fn advice(door: &Door, workflow: &WorkflowId, typed: &str) -> anyhow::Result<String> {
    let typed = typed.to_owned();
    let found = door.db().run(move |connection| search_terms::find(connection, &Reach::whole(), &typed)).await?;
    let snapshots = door.read_many(&Reach::whole(), found).await?;
    let operations = snapshots.iter().map(|it| &it.operation).filter(|it| it.workflow == *workflow);
    let contacts: BTreeSet<_> = operations.flat_map(|it| it.contacts()).map(|id| format!("{id:?}")).collect();
    Ok(match Vec::from_iter(contacts).join(", ") {
        ids if ids.is_empty() => "It may be erased already. If not, find the contact's id with Search.".to_owned(),
        ids => format!("A search for it finds operations of these contact ids: {ids}. Give --contact the right one."),
    })
}
