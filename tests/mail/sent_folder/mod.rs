//! The look-up in the Sent folder.

mod real_servers;

use std::{
    io::{BufRead, BufReader, Write},
    sync::{Arc, OnceLock},
};

use super::*;

#[test]
fn where_the_search_finds_nothing_only_the_newest_of_a_large_folder_are_asked_for() {
    let (copy, port) = (Arc::new(OnceLock::<String>::new()), Port::reserve());
    let own = copy.clone();
    let _folder = Listener::start(port.number, move |mut stream| {
        stream.write_all(b"* OK\r\n")?;
        for line in BufReader::new(stream).lines() {
            let line = line?;
            let (tag, command) = line.split_once(' ').unwrap();
            let answer = match own.get() {
                _ if command.starts_with("EXAMINE") => "* 50000 EXISTS\r\n* OK [UIDVALIDITY 1] Valid\r\n".to_owned(),
                Some(_) if command.starts_with("UID SEARCH 49801:* SINCE") => "* SEARCH 70001 70200\r\n".to_owned(),
                Some(copy) if command.starts_with("UID FETCH 70001:70200") => {
                    format!("* 50000 FETCH (UID 70200 BODY[HEADER] {{{}}}\r\n{copy})\r\n", copy.len())
                }
                _ => String::new(),
            };
            stream.write_all(format!("{answer}{tag} OK Done\r\n").as_bytes())?;
        }
        Ok(())
    })
    .unwrap();
    let rig = Rig::start(only_mail().mail(&format!(
        "sent_folder = {{ host = '127.0.0.1', port = {}, tls = 'none', username = 'a', password = 'b', \
         folder = 'Sent', attempts = 1, first = '100ms' }}",
        port.number
    )));
    rig.mail.on_message.next([MailMove::LoseReply]);
    let id = rig.begin(&event("S-1"));
    rig.held(&id, "outcome_unknown");

    copy.set(String::from_utf8_lossy(&mail_of(&rig, &id).raw).into_owned()).unwrap();
    rig.sign_in("ops").submit(&action(&id, "mail", "verify"), &[]).expect(303);
    assert_eq!(attempts(&rig.reach(&id, "completed"), 0), ["send:unknown", "lookup:absent", "lookup:found"]);
}
