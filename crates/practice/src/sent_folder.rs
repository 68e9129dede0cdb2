//! Just enough IMAP to show a practice mail server's messages as its Sent folder.

use std::io::{self, BufRead, BufReader, Write};

use super::Listener;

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

/// A message's UID is its place in the list, from 1.
pub(super) fn answer(heads: &[String], command: &str) -> String {
    let each_head = |tell: &dyn Fn(usize, &str) -> Option<String>| -> String {
        heads.iter().zip(1..).filter_map(|(head, uid)| tell(uid, head)).collect()
    };
    match command.splitn(4, ' ').collect::<Vec<_>>()[..] {
        ["LIST", ..] => "* LIST (\\Sent) \"/\" \"Sent\"\r\n".to_owned(),
        ["EXAMINE", ..] => format!("* {} EXISTS\r\n* OK [UIDVALIDITY 1] Valid\r\n", heads.len()),
        ["UID", "SEARCH", range, _] if let Some(first) = range.strip_suffix(":*") => {
            let uids = first.parse().unwrap_or(1)..=heads.len();
            format!("* SEARCH{}\r\n", String::from_iter(uids.map(|uid| format!(" {uid}"))))
        }
        ["UID", "SEARCH", ..] => {
            let sought: Vec<_> = command.split('"').skip(1).step_by(2).collect();
            let is_hit = |head: &str| sought.iter().any(|text| head.contains(text));
            format!("* SEARCH{}\r\n", each_head(&|uid, head| is_hit(head).then(|| format!(" {uid}"))))
        }
        ["UID", "FETCH", range, _] => {
            let (first, last) = range.split_once(':').unwrap_or_default();
            let range = first.parse().unwrap_or(1)..=last.parse().unwrap_or(0);
            each_head(&|uid, head| {
                range
                    .contains(&uid)
                    .then(|| format!("* {uid} FETCH (UID {uid} BODY[HEADER] {{{}}}\r\n{head})\r\n", head.len()))
            })
        }
        _ => String::new(),
    }
}
