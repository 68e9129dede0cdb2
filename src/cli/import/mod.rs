//! `import`: records keys as done elsewhere, so that they never run.

mod damage;
mod sheet;

use std::{path::PathBuf, process::ExitCode};

use anyhow::{Context, bail, ensure};
use definition::{KeyPart, Workflow};
use intake::likeness_of;
use rules::{IdSecret, OperationId};
use store::{
    Db,
    audit::{self, Entry},
    imports::{self, ImportCounts},
    transaction::atomically,
};

use self::{damage::Inspection, sheet::Sheet};
use super::{Invocation, check::workflow_named};
use crate::auth;

const AT_ONCE: usize = 5000;
const PROGRESS_EVERY: usize = 50_000;

#[derive(clap::Args)]
pub struct Args {
    /// The workflow whose keys these are, if there are several
    #[arg(long, value_name = "NAME")]
    workflow: Option<String>,
    /// A CSV file with a header, and one key in each row
    file: PathBuf,
    /// The column that holds the key. For a key of several parts, give one for each, in order
    #[arg(long = "column", value_name = "NAME")]
    columns: Vec<String>,
    /// Take keys that look damaged by a spreadsheet, since they really are written so
    #[arg(long)]
    as_written: bool,
    /// Say what would be imported, and import nothing
    #[arg(long)]
    dry_run: bool,
}

pub async fn run(args: Args, invocation: &Invocation) -> anyhow::Result<ExitCode> {
    let config = invocation.config_without_secrets()?;
    let workflow = workflow_named(&config, args.workflow.as_deref())?.clone();
    let sheet = Sheet::open(&args.file, columns(&workflow, &args.columns)?)?;
    // The whole file first, so that a bad row leaves nothing imported.
    let mut inspection = Inspection::new(args.as_written);
    for row in sheet.rows()? {
        inspection.look_at(&row?)?;
    }
    match (&inspection.row_over_lines, sheet.has_unpaired_quote()?) {
        (Some(row), true) => {
            bail!("a quote is not closed, and row {row} may have swallowed others. Nothing was imported")
        }
        (Some(row), false) => println!("Row {row} has a line break within a cell: see that the count below is right."),
        (None, _) => {}
    }
    let samples = inspection.samples.iter().map(|key| format!("{key:?}")).collect::<Vec<_>>().join(" to ");
    let (total, without_key) =
        inspection.verdict().with_context(|| format!("nothing of {} was imported", args.file.display()))?;

    let (door, _database) = invocation.door(config).await?;
    let import = || import(door.db(), door.secret(), &workflow, (&sheet, total), args.dry_run);
    let ImportCounts { new, imported_before, known } =
        tokio::task::block_in_place(import).context("the import did not finish. It is safe to run it again")?;
    let done = if args.dry_run { "Keys that would be imported" } else { "Keys imported" };
    println!("The file's keys run from {samples}. An event's must be written exactly so.");
    println!("{done}: {new}. Imported before, or repeated in the file: {imported_before}.");
    if known > 0 {
        println!("Keys that already have an operation here, which is left as it is: {known}.");
    }
    if without_key > 0 {
        println!("Rows that have no key, and were passed over: {without_key}.");
    }
    Ok(ExitCode::SUCCESS)
}

/// By default, each is named after the last segment of its pointer, or after its header.
fn columns(workflow: &Workflow, given: &[String]) -> anyhow::Result<Vec<String>> {
    let (sender, own) = (&workflow.source.sender, Some(&workflow.key).filter(|key| !key.is_empty()));
    let name = |part: &KeyPart| match part {
        KeyPart::Pointer(pointer) => {
            pointer.rsplit('/').next().unwrap_or_default().replace("~1", "/").replace("~0", "~")
        }
        KeyPart::Header(pattern) => sender.spellings(pattern).pop().unwrap_or_default(),
    };
    let parts = own.or(sender.identity.first()).context("the workflow has no key")?;
    let names = if given.is_empty() { parts.iter().map(name).collect() } else { given.to_vec() };
    let key = parts.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ");
    ensure!(names.len() == parts.len(), "the key is {key}: give --column once for each part, in that order");
    let are_distinct = names.iter().enumerate().all(|(at, name)| !names[..at].contains(name));
    ensure!(are_distinct, "two parts of the key ({key}) would be read from one column: give --column for each");
    Ok(names)
}

/// Blocks.
fn import(
    db: &Db,
    secret: &IdSecret,
    workflow: &Workflow,
    (sheet, total): (&Sheet, usize),
    is_dry_run: bool,
) -> anyhow::Result<ImportCounts> {
    let (mut counts, mut read) = (ImportCounts::default(), 0);
    let prefix = if workflow.key.is_empty() { workflow.source.sender.identity_strips.as_str() } else { "" };
    let digests = |key: Vec<String>| {
        let key: Vec<_> = key.iter().map(|part| part.strip_prefix(prefix).unwrap_or(part).to_owned()).collect();
        (OperationId::for_key(secret, &workflow.id, &key), likeness_of(secret, workflow, &key))
    };
    let mut keys = sheet.rows()?.filter(|row| !row.as_ref().is_ok_and(sheet::Row::is_blank));
    loop {
        let some = keys.by_ref().take(AT_ONCE).map(|row| Ok(digests(row?.key))).collect::<anyhow::Result<Vec<_>>>()?;
        if some.is_empty() {
            break;
        }
        let ImportCounts { new, imported_before, known } = imports::import(&mut *db.connection()?, &some, is_dry_run)?;
        counts = ImportCounts {
            new: counts.new + new,
            imported_before: counts.imported_before + imported_before,
            known: counts.known + known,
        };
        read += some.len();
        if read % PROGRESS_EVERY == 0 {
            eprintln!("{read} of {total}");
        }
    }
    if counts.new > 0 && !is_dry_run {
        atomically(&mut *db.connection()?, |connection| {
            let entry = Entry::new(&auth::command_line(), "import", store::now(connection)?)
                .about(&workflow.name)
                .of_workflow(&workflow.id);
            audit::append(connection, &[(entry, None)])
        })?;
    }
    Ok(counts)
}
