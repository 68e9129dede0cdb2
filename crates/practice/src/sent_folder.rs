//! Just enough IMAP to show a practice mail server's messages as its Sent folder.

use std::{
    collections::{BTreeSet, HashMap},
    io::{self, BufRead, BufReader, Write},
};

use super::{Listener, Message, http::reference_in};

pub(super) fn serve(port: u16, answer: impl Fn(&str) -> String + Send + Sync + 'static) -> io::Result<Listener> {
    Listener::start(port, move |mut stream| {
        stream.write_all(b"* OK practice.test\r\n")?;
        for line in BufReader::new(stream).lines() {
            let line = line?;
            let (tag, command) = line.split_once(' ').unwrap_or_default();
            stream.write_all(format!("{}{tag} OK Done\r\n", answer(command)).as_bytes())?;
        }
        Ok(())
    })
}

/// A message's UID is its place, from 1.
#[derive(Default)]
pub(super) struct SentFolder {
    heads: Vec<String>,
    uids_by_reference: HashMap<String, BTreeSet<usize>>,
}

impl SentFolder {
    pub fn file(&mut self, message: &Message) {
        let text = String::from_utf8_lossy(&message.raw);
        self.heads.push(text.split_inclusive("\r\n\r\n").next().unwrap_or_default().to_owned());
        if let Some(reference) = message.reference() {
            self.uids_by_reference.entry(reference).or_default().insert(self.heads.len());
        }
    }

    pub fn answer(&self, command: &str) -> String {
        let uids_in = |range: &str| {
            let (first, last) = range.split_once(':').unwrap_or_default();
            first.parse().unwrap_or(1).max(1)..=last.parse().unwrap_or(usize::MAX).min(self.heads.len())
        };
        match command.splitn(4, ' ').collect::<Vec<_>>()[..] {
            ["LIST", ..] => "* LIST (\\Sent) \"/\" \"Sent\"\r\n".to_owned(),
            ["EXAMINE", ..] => format!("* {} EXISTS\r\n* OK [UIDVALIDITY 1] Valid\r\n", self.heads.len()),
            ["UID", "SEARCH", range, _] if range.ends_with(":*") => hits(uids_in(range)),
            ["UID", "SEARCH", ..] => {
                let filed = reference_in(command).and_then(|sought| self.uids_by_reference.get(&sought));
                hits(filed.into_iter().flatten().copied())
            }
            ["UID", "FETCH", range, _] => String::from_iter(uids_in(range).map(|uid| {
                let head = &self.heads[uid - 1];
                format!("* {uid} FETCH (UID {uid} BODY[HEADER] {{{}}}\r\n{head})\r\n", head.len())
            })),
            _ => String::new(),
        }
    }
}

fn hits(uids: impl Iterator<Item = usize>) -> String {
    format!("* SEARCH{}\r\n", String::from_iter(uids.map(|uid| format!(" {uid}"))))
}
