//! A folder, opened read-only: nothing is deleted, moved or marked as read.

use std::{collections::BTreeMap, io};

use async_imap::{
    Session,
    imap_proto::{AttributeValue, MailboxDatum, NameAttribute, Response, Status},
};
use data_encoding::BASE64_NOPAD;

use super::{ImapError, PATIENCE, refusal};
use crate::tls::Stream;

/// For a server that marks no folder as Sent.
const USUAL_SENT_NAMES: [&str; 4] = ["Sent", "Sent Items", "Sent Messages", "INBOX.Sent"];

pub struct Folder {
    session: Session<Box<dyn Stream>>,
    /// As IMAP spells it.
    pub name: String,
    /// When it changes, the messages have new UIDs.
    pub validity: u32,
    /// How many messages it had when it was opened.
    pub size: u32,
}

impl Folder {
    /// With no name, the Sent folder.
    pub(super) async fn open(session: Session<Box<dyn Stream>>, name: Option<&str>) -> Result<Self, ImapError> {
        let mut folder = Self { session, name: String::new(), validity: 0, size: 0 };
        folder.name = match name {
            Some(name) => modified_utf7(name),
            None => folder.name_of_sent().await?,
        };
        let opened = folder.session.examine(&folder.name).await.map_err(|error| refusal("the folder", error))?;
        folder.validity = opened.uid_validity.ok_or_else(|| io::Error::other("the folder has no UIDVALIDITY"))?;
        folder.size = opened.exists;
        Ok(folder)
    }

    /// It depends on the language of the mailbox.
    async fn name_of_sent(&mut self) -> Result<String, ImapError> {
        let (mut marked, mut usual) = (None, None);
        self.ask(r#"LIST "" "*""#, |response| {
            let Response::MailboxData(MailboxDatum::List(it)) = response else { return };
            if it.name_attributes.contains(&NameAttribute::Sent) {
                marked.get_or_insert_with(|| it.name.to_string());
            } else if USUAL_SENT_NAMES.iter().any(|known| known.eq_ignore_ascii_case(&it.name)) {
                usual.get_or_insert_with(|| it.name.to_string());
            }
        })
        .await?;
        marked.or(usual).ok_or(ImapError::NoSentFolder)
    }

    /// In order.
    pub async fn uids_after(&mut self, last: u32) -> Result<Vec<u32>, ImapError> {
        let mut uids = self.search(&format!("UID {}:*", last.saturating_add(1))).await?;
        // A range that ends in * holds the newest message, whatever its start.
        uids.retain(|uid| *uid > last);
        Ok(uids)
    }

    /// In order.
    pub(super) async fn search(&mut self, criteria: &str) -> Result<Vec<u32>, ImapError> {
        let mut uids = Vec::new();
        self.ask(&format!("UID SEARCH {criteria}"), |response| {
            if let Response::MailboxData(MailboxDatum::Search(found)) = response {
                uids.extend(found);
            }
        })
        .await?;
        uids.sort_unstable();
        Ok(uids)
    }

    /// One section of each message from `first` to `last` that is still there.
    pub async fn peek(&mut self, first: u32, last: u32, section: &str) -> Result<BTreeMap<u32, Vec<u8>>, ImapError> {
        let mut sections = BTreeMap::new();
        self.ask(&format!("UID FETCH {first}:{last} (UID BODY.PEEK{section})"), |response| {
            let Response::Fetch(_, attributes) = response else { return };
            let (mut uid, mut bytes) = (None, None);
            for attribute in attributes {
                match attribute {
                    AttributeValue::Uid(number) => uid = Some(*number),
                    AttributeValue::BodySection { data: Some(data), .. } => bytes = Some(data.to_vec()),
                    _ => {}
                }
            }
            sections.extend(uid.zip(bytes));
        })
        .await?;
        Ok(sections)
    }

    pub async fn close(mut self) -> Result<(), ImapError> {
        self.ask("LOGOUT", |_| {}).await
    }

    /// The library's own search and fetch end quietly on a refusal or a lost connection, which would skip reports.
    async fn ask(&mut self, command: &str, mut each: impl FnMut(&Response)) -> Result<(), ImapError> {
        let asking = async {
            let id = self.session.run_command(command).await.map_err(io::Error::other)?;
            while let Some(response) = self.session.read_response().await? {
                match response.parsed() {
                    Response::Done { tag, status: Status::Ok, .. } if *tag == id => return Ok(()),
                    Response::Done { outcome, .. } => {
                        let words = outcome.information.as_deref().unwrap_or_default();
                        return Err(ImapError::Refused("to be read", words.to_owned()));
                    }
                    other => each(other),
                }
            }
            Err(io::Error::from(io::ErrorKind::UnexpectedEof).into())
        };
        tokio::time::timeout(PATIENCE, asking).await?
    }
}

/// How IMAP spells a folder's name (RFC 3501, 5.1.3).
fn modified_utf7(name: &str) -> String {
    let units: Vec<u16> = name.encode_utf16().collect();
    let is_plain = |unit: &u16| (0x20..0x7f).contains(unit);
    let spell = |run: &[u16]| {
        if run.iter().all(is_plain) {
            return String::from_utf16_lossy(run).replace('&', "&-");
        }
        let bytes: Vec<u8> = run.iter().flat_map(|unit| unit.to_be_bytes()).collect();
        format!("&{}-", BASE64_NOPAD.encode(&bytes).replace('/', ","))
    };
    units.chunk_by(|a, b| is_plain(a) == is_plain(b)).map(spell).collect()
}
