//! The practice mail server: plain SMTP that keeps what it accepts and passes nothing on.

use std::{
    collections::HashMap,
    io::{self, BufRead, BufReader, Write},
    net::TcpStream,
    sync::{Arc, Mutex},
    thread::sleep,
    time::Duration,
};

use super::{
    Cues, Listener, Message,
    keys::Keys,
    listener::{Gate, Gauge, hang},
    lock,
    message::address_in,
    sent_folder::{self, SentFolder},
};

/// A point in the conversation before the message is whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Greeting,
    Hello,
    Auth,
    From,
    Recipient,
    /// The `DATA` command.
    Data,
    /// Just after the 354, before any of the message is read.
    Body,
}

/// What to do with a connection. A fault here means that no message is kept.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum SessionMove {
    #[default]
    Ok,
    /// Gives this reply in place of the usual one.
    Reply(Phase, String),
    Close(Phase),
    Hang(Phase),
    /// Goes on after [`MailServer::release`].
    Hold(Phase),
}

/// What to do at a message's final dot.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum MailMove {
    /// Keeps it, and says `250 2.0.0 Ok: queued as Q1`, counting up.
    #[default]
    Ok,
    /// Keeps it, and answers after this long.
    Delay(Duration),
    /// Keeps it, and closes the connection.
    LoseReply,
    /// Keeps it, and never answers.
    Hang,
    /// Keeps it, and answers after [`MailServer::release`].
    HoldReply,
    /// Keeps it, and gives this reply.
    KeepThen(String),
    /// Keeps nothing, and gives this reply.
    Refuse(String),
    /// Keeps nothing, and closes the connection.
    LoseMessage,
}

pub struct MailServer {
    pub on_session: Arc<Cues<(), SessionMove>>,
    pub on_message: Arc<Cues<Message, MailMove>>,
    pub listener: Listener,
    shared: Arc<Shared>,
}

#[derive(Default)]
struct Shared {
    on_session: Arc<Cues<(), SessionMove>>,
    on_message: Arc<Cues<Message, MailMove>>,
    books: Mutex<Books>,
    gate: Gate,
    calls: Gauge,
}

#[derive(Default)]
struct Books {
    extensions: Vec<String>,
    refused: HashMap<String, String>,
    messages: Vec<Message>,
    sent_folder: SentFolder,
    offered: usize,
    idempotency_window: Duration,
    keys: Keys<usize>,
    commands: Vec<String>,
}

impl MailServer {
    /// Port 0 takes any free one.
    pub fn start(port: u16) -> io::Result<Self> {
        let shared = Arc::<Shared>::default();
        let served = shared.clone();
        let listener = Listener::start(port, move |stream| Session::new(&served, stream).converse())?;
        let server =
            Self { on_session: shared.on_session.clone(), on_message: shared.on_message.clone(), listener, shared };
        server.advertise(&["8BITMIME", "SMTPUTF8", "DSN", "AUTH PLAIN"]);
        Ok(server)
    }

    pub fn port(&self) -> u16 {
        self.listener.port()
    }

    /// Replaces the extensions that the reply to `EHLO` lists.
    pub fn advertise(&self, extensions: &[&str]) {
        lock(&self.shared.books).extensions = extensions.iter().map(|it| (*it).to_owned()).collect();
    }

    /// Gives this reply to every `RCPT` for the address.
    pub fn refuse_recipient(&self, address: &str, reply: &str) {
        lock(&self.shared.books).refused.insert(address.to_owned(), reply.to_owned());
    }

    /// Keeps one message for each `Resend-Idempotency-Key`, for this long.
    pub fn honour_keys(&self, window: Duration) {
        lock(&self.shared.books).idempotency_window = window;
    }

    /// Ages the idempotency keys, to keep up with a clock that was moved on.
    pub fn pass_time(&self, time: Duration) {
        lock(&self.shared.books).keys.pass_time(time);
    }

    /// The effects.
    pub fn messages(&self) -> Vec<Message> {
        lock(&self.shared.books).messages.clone()
    }

    /// Without the first `skipped`.
    pub fn messages_from(&self, skipped: usize) -> Vec<Message> {
        lock(&self.shared.books).messages[skipped..].to_vec()
    }

    /// Shows its messages over IMAP, as the Sent folder.
    pub fn serve_sent_folder(&self, port: u16) -> io::Result<Listener> {
        let shared = self.shared.clone();
        sent_folder::serve(port, move |command| lock(&shared.books).sent_folder.answer(command))
    }

    pub fn message_count(&self) -> usize {
        lock(&self.shared.books).messages.len()
    }

    /// How many messages reached their final dot, kept or not.
    pub fn offered(&self) -> usize {
        lock(&self.shared.books).offered
    }

    pub fn commands(&self) -> Vec<String> {
        lock(&self.shared.books).commands.clone()
    }

    /// The most messages that awaited their reply at once.
    pub fn peak_concurrency(&self) -> usize {
        self.shared.calls.peak()
    }

    /// Lets held sessions go on, and later ones too until [`Self::hold_again`].
    pub fn release(&self) {
        self.shared.gate.set_open(true);
    }

    pub fn hold_again(&self) {
        self.shared.gate.set_open(false);
    }
}

impl Drop for MailServer {
    fn drop(&mut self) {
        self.release();
    }
}

impl Books {
    /// Gives the message's number, from 1.
    fn keep(&mut self, message: Message) -> usize {
        let key = message.header("Resend-Idempotency-Key");
        if let Some(number) = key.as_ref().and_then(|key| self.keys.recall(key, self.idempotency_window)) {
            return *number;
        }
        self.sent_folder.file(&message);
        self.messages.push(message);
        if let Some(key) = key {
            self.keys.remember(&key, self.messages.len());
        }
        self.messages.len()
    }
}

/// One connection. An error ends it, whether the caller left or the cue says to close.
struct Session<'a> {
    shared: &'a Shared,
    stream: &'a TcpStream,
    reader: BufReader<&'a TcpStream>,
    cue: SessionMove,
    message: Message,
}

fn closed<T>() -> io::Result<T> {
    Err(io::ErrorKind::ConnectionAborted.into())
}

impl<'a> Session<'a> {
    fn new(shared: &'a Shared, stream: &'a TcpStream) -> Self {
        let cue = shared.on_session.take(&());
        Self { shared, stream, reader: BufReader::new(stream), cue, message: Message::default() }
    }

    fn converse(mut self) -> io::Result<()> {
        self.answer(Phase::Greeting, "220 practice.test ESMTP")?;
        loop {
            let command = String::from_utf8_lossy(&self.line()?).trim_end().to_owned();
            lock(&self.shared.books).commands.push(command.clone());
            match command.split(' ').next().unwrap_or_default().to_uppercase().as_str() {
                "EHLO" => {
                    let listed: String =
                        lock(&self.shared.books).extensions.iter().map(|it| format!("250-{it}\r\n")).collect();
                    self.answer(Phase::Hello, &format!("250-practice.test\r\n{listed}250 HELP"))?;
                }
                "AUTH" => drop(self.answer(Phase::Auth, "235 2.7.0 Ok")?),
                "MAIL" => {
                    self.answer(Phase::From, "250 2.1.0 Ok")?;
                    self.message = Message { mail_from: command, ..Message::default() };
                }
                "RCPT" => {
                    let refusal = lock(&self.shared.books).refused.get(address_in(&command)).cloned();
                    if self.answer(Phase::Recipient, refusal.as_deref().unwrap_or("250 2.1.5 Ok"))? && refusal.is_none()
                    {
                        self.message.rcpt_to.push(command);
                    }
                }
                "DATA" if self.message.rcpt_to.is_empty() => self.say("554 5.5.1 No valid recipients")?,
                "DATA" => self.receive()?,
                "HELO" | "RSET" | "NOOP" => self.say("250 2.0.0 Ok")?,
                "QUIT" => return self.say("221 2.0.0 Bye"),
                _ => self.say("502 5.5.2 Unknown command")?,
            }
        }
    }

    fn line(&mut self) -> io::Result<Vec<u8>> {
        let mut line = Vec::new();
        self.reader.read_until(b'\n', &mut line)?;
        if line.ends_with(b"\n") { Ok(line) } else { closed() }
    }

    fn say(&mut self, reply: &str) -> io::Result<()> {
        self.stream.write_all(format!("{reply}\r\n").as_bytes())
    }

    /// Plays the cue if this is its phase. False if it replied in place of the usual reply.
    fn pass(&mut self, phase: Phase) -> io::Result<bool> {
        match self.cue.clone() {
            SessionMove::Reply(at, reply) if at == phase => return self.say(&reply).map(|()| false),
            SessionMove::Close(at) if at == phase => return closed(),
            SessionMove::Hang(at) if at == phase => {
                hang(self.stream);
                return closed();
            }
            SessionMove::Hold(at) if at == phase => self.shared.gate.wait(),
            _ => {}
        }
        Ok(true)
    }

    fn answer(&mut self, phase: Phase, usual: &str) -> io::Result<bool> {
        if self.pass(phase)? { self.say(usual).map(|()| true) } else { Ok(false) }
    }

    fn receive(&mut self) -> io::Result<()> {
        if !self.answer(Phase::Data, "354 End with a dot on its own line")? {
            return Ok(());
        }
        if !self.pass(Phase::Body)? {
            return closed();
        }
        let mut message = std::mem::take(&mut self.message);
        loop {
            match self.line()?.as_slice() {
                b".\r\n" => break,
                [b'.', line @ ..] | line => message.raw.extend(line),
            }
        }
        let reply = self.shared.calls.during(|| self.settle(message))?;
        self.say(&reply)
    }

    fn settle(&self, message: Message) -> io::Result<String> {
        let chosen = self.shared.on_message.take(&message);
        let mut books = lock(&self.shared.books);
        books.offered += 1;
        let is_kept = !matches!(chosen, MailMove::Refuse(_) | MailMove::LoseMessage);
        let accepted = format!("250 2.0.0 Ok: queued as Q{}", if is_kept { books.keep(message) } else { 0 });
        drop(books);
        match chosen {
            MailMove::Ok => {}
            MailMove::Delay(wait) => sleep(wait),
            MailMove::HoldReply => self.shared.gate.wait(),
            MailMove::KeepThen(reply) | MailMove::Refuse(reply) => return Ok(reply),
            MailMove::LoseReply | MailMove::LoseMessage => return closed(),
            MailMove::Hang => {
                hang(self.stream);
                return closed();
            }
        }
        Ok(accepted)
    }
}
