//! A folder, opened read-only: nothing is deleted, moved or marked as read.

use std::{collections::BTreeMap, fmt::Debug, io, sync::Arc, time::Duration};

use async_imap::{
    Client, Session,
    error::Error,
    imap_proto::{AttributeValue, MailboxDatum, Response, Status},
};
use data_encoding::BASE64_NOPAD;
use definition::{Imap, Tls};
use rustls::{ClientConfig, RootCertStore, crypto::CryptoProvider, pki_types::ServerName};
use tokio::{
    io::{AsyncRead, AsyncWrite},
    net::TcpStream,
};
use tokio_rustls::TlsConnector;

const PATIENCE: Duration = Duration::from_secs(60);

#[derive(Debug, thiserror::Error)]
pub enum ImapError {
    #[error("the connection to the IMAP server failed: {0}")]
    Connection(#[from] io::Error),
    #[error("the IMAP server did not answer in time")]
    Silent(#[from] tokio::time::error::Elapsed),
    #[error("the IMAP server refused {0}: {1}")]
    Refused(&'static str, String),
}

trait Stream: AsyncRead + AsyncWrite + Unpin + Debug + Send {}
impl<T: AsyncRead + AsyncWrite + Unpin + Debug + Send> Stream for T {}

pub struct Folder {
    session: Session<Box<dyn Stream>>,
    /// When it changes, the messages have new UIDs.
    pub validity: u32,
}

impl Folder {
    pub async fn open(imap: &Imap) -> Result<Self, ImapError> {
        let opening = async {
            let (username, password) = (imap.login.username.expose(), imap.login.password.expose());
            let signed_in = connect(imap).await?.login(username, password).await;
            let mut session = signed_in.map_err(|(error, _)| refusal(imap, "the sign-in", error))?;
            let folder = session.examine(modified_utf7(&imap.folder)).await;
            let validity = folder.map_err(|error| refusal(imap, "the folder", error))?.uid_validity;
            Ok(Self { session, validity: validity.ok_or_else(|| io::Error::other("the folder has no UIDVALIDITY"))? })
        };
        tokio::time::timeout(PATIENCE, opening).await?
    }

    /// In order.
    pub async fn uids_after(&mut self, last: u32) -> Result<Vec<u32>, ImapError> {
        let mut uids = Vec::new();
        self.ask(&format!("UID SEARCH UID {}:*", last.saturating_add(1)), |response| {
            if let Response::MailboxData(MailboxDatum::Search(found)) = response {
                // A range that ends in * holds the newest message, whatever its start.
                uids.extend(found.iter().filter(|uid| **uid > last));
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

fn refusal(imap: &Imap, what: &'static str, error: Error) -> ImapError {
    let (Error::No(dump) | Error::Bad(dump)) = error else { return io::Error::other(error).into() };
    // The library gives the server's words in quotes, inside a dump of its own types.
    let quoted = dump.split_once('"').and_then(|(_, rest)| rest.rsplit_once('"'));
    ImapError::Refused(what, quoted.map_or("", |(words, _)| words).replace(imap.login.password.expose(), "[secret]"))
}

async fn connect(imap: &Imap) -> Result<Client<Box<dyn Stream>>, ImapError> {
    let mut stream: Box<dyn Stream> = Box::new(TcpStream::connect((imap.host.as_str(), imap.port)).await?);
    if imap.tls == Tls::Implicit {
        stream = secure(imap, stream).await?;
    }
    let mut client = Client::new(stream);
    let _greeting = client.read_response().await?;
    if imap.tls == Tls::Starttls {
        let agreed = client.run_command_and_check_ok("STARTTLS", None).await;
        agreed.map_err(|error| refusal(imap, "STARTTLS", error))?;
        client = Client::new(secure(imap, client.into_inner()).await?);
    }
    Ok(client)
}

async fn secure(imap: &Imap, stream: Box<dyn Stream>) -> io::Result<Box<dyn Stream>> {
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(tokio::task::spawn_blocking(rustls_native_certs::load_native_certs).await?.certs);
    roots.add_parsable_certificates(imap.authorities.clone());
    let provider = CryptoProvider::get_default().ok_or_else(|| io::Error::other("TLS is not set up"))?;
    let config = ClientConfig::builder_with_provider(provider.clone())
        .with_safe_default_protocol_versions()
        .map_err(io::Error::other)?
        .with_root_certificates(roots)
        .with_no_client_auth();
    let name = ServerName::try_from(imap.host.clone()).map_err(io::Error::other)?;
    Ok(Box::new(TlsConnector::from(Arc::new(config)).connect(name, stream).await?))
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
