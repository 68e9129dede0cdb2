//! Reads delivery reports from IMAP mailboxes. A place is passed only once its report is stored and applied.

use definition::{Imap, Receipts};
use futures_util::future::join_all;
use intake::receipts::dsn;
use outbound::imap::{Folder, ImapError, Mailbox};
use rules::{DestinationName, Digest};
use store::{DbError, receipts::mailboxes};
use tokio_util::sync::CancellationToken;

use crate::door::{Door, DoorError};

const BATCH: usize = 200;
/// A report's fields, and the headers of the mail that it returns, come before that mail's attachments.
const FIRST_BYTES: usize = 1 << 20;

#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error(transparent)]
    Imap(#[from] ImapError),
    #[error(transparent)]
    Door(#[from] DoorError),
    #[error(transparent)]
    Db(#[from] DbError),
}

pub async fn run(door: Door, stop: CancellationToken) {
    let readers = door.config().destinations.iter().filter_map(|(name, destination)| {
        let Some(Receipts::Imap(imap, every)) = destination.mail_receipts() else { return None };
        Some(Reader { door: &door, name, imap, every: *every, mailbox: door.client(name)?.reports()? }.watch())
    });
    stop.run_until_cancelled(join_all(readers)).await;
}

struct Reader<'a> {
    door: &'a Door,
    name: &'a DestinationName,
    imap: &'a Imap,
    every: std::time::Duration,
    mailbox: &'a Mailbox,
}

impl Reader<'_> {
    async fn watch(self) {
        loop {
            if let Err(error) = self.take_turn().await {
                tracing::warn!(destination = %self.name, %error, "the mailbox of delivery reports was not read");
            }
            tokio::time::sleep(self.every).await;
        }
    }

    async fn take_turn(&self) -> Result<(), Failure> {
        let (name, every) = (self.name.clone(), self.every);
        if !self.door.db().run(move |connection| mailboxes::take_turn(connection, &name, every)).await? {
            return Ok(());
        }
        let read = self.read().await;
        let (name, problem) = (self.name.clone(), read.as_ref().err().map(Failure::to_string));
        self.door.db().run(move |connection| mailboxes::end_turn(connection, &name, problem.as_deref())).await?;
        read
    }

    async fn read(&self) -> Result<(), Failure> {
        let Imap { host, port, login, folder: folder_name, .. } = self.imap;
        let (mut folder, folder_name) = (self.mailbox.open().await?, folder_name.as_deref().unwrap_or_default());
        let place = format!("{host}\n{port}\n{}\n{folder_name}\n{}", login.username.expose(), folder.validity);
        let key = || (self.name.clone(), Digest::of(place.as_bytes()));
        let (name, numbering) = key();
        let last = self.door.db().run(move |connection| mailboxes::resume(connection, &name, &numbering)).await?;
        for batch in folder.uids_after(u32::try_from(last).unwrap_or_default()).await?.chunks(BATCH) {
            let (first, last) = (batch[0], batch[batch.len() - 1]);
            let headers = folder.peek(first, last, &format!("[HEADER.FIELDS ({})]", dsn::TELLING_HEADERS)).await?;
            for (uid, _) in headers.into_iter().filter(|(_, headers)| dsn::may_be_report(headers)) {
                self.take_report(&mut folder, uid).await?;
            }
            let (name, numbering) = key();
            self.door
                .db()
                .run(move |connection| mailboxes::advance(connection, &name, &numbering, last.into()))
                .await?;
        }
        // Everything is read, whatever becomes of the goodbye.
        folder.close().await.ok();
        Ok(())
    }

    async fn take_report(&self, folder: &mut Folder, uid: u32) -> Result<(), Failure> {
        for message in folder.peek(uid, uid, &format!("[]<0.{FIRST_BYTES}>")).await?.into_values() {
            // Anyone can write to the mailbox, so not even a panic over one message may stop the reader.
            match tokio::task::spawn_blocking(move || dsn::read(&message)).await {
                Ok(Ok(readings)) => drop(self.door.take_receipts(self.name, readings).await?),
                Ok(Err(error)) => tracing::warn!(destination = %self.name, uid, %error, "a report was passed over"),
                Err(_) => tracing::warn!(destination = %self.name, uid, "a report could not be parsed"),
            }
        }
        Ok(())
    }
}
