//! A secret in the path, and a refresh token that rotates.

use std::{
    io::{BufReader, Write},
    sync::{Arc, Mutex},
};

use super::{stand_ins::form_of, *};
use crate::shapes::whole_database;

#[test]
fn a_token_in_the_path_reaches_no_log_no_page_and_no_row() {
    let settings = format!("{LOOKUP}\ntoken = '12:zq/secret'\ntoken_path = '/bot{{token}}'");
    let rig = Rig::start(task_only().crm(&settings).env("RUST_LOG", "trace"));
    let echo = Answer::text(400, r#"no /bot12:zq/secret/tasks, "\/bot12:zq\/secret" or 12%3Azq%2Fsecret"#);
    rig.crm.on_write.next([CrmMove::Refuse(echo.clone()), CrmMove::LoseReply]);
    rig.crm.on_search.next([SearchMove::Answer(echo)]);
    let refused = rig.begin(&event("S-1"));
    rig.held(&refused, "refused");
    rig.reach(&rig.begin(&event("S-2")), "completed");
    rig.crm.listener.go_down();
    rig.held(&rig.begin(&event("S-3")), "retries_exhausted");
    assert_eq!(rig.crm.writes()[0].path(), "/bot12:zq/secret/tasks");
    let shown = [
        page(&rig, &refused).body,
        rig.sign_in("admin").get("/destinations").body,
        format!("{:?}", rig.run(&["check"])),
    ];
    for text in shown.into_iter().chain([rig.log(), whole_database(&rig)]) {
        assert!(!text.contains("zq/") && !text.contains("zq%") && !text.contains(r"zq\"), "{text}");
    }
}

/// Each use of its refresh token ends the last access token. A second use of one ends the grant.
#[derive(Default)]
pub struct Authority {
    pub generation: usize,
    pub is_revoked: bool,
}

fn start_authority() -> (Listener, Arc<Mutex<Authority>>) {
    let authority = Arc::<Mutex<Authority>>::default();
    let served = authority.clone();
    let listener = Listener::start(0, move |mut stream| {
        let mut reader = BufReader::new(stream);
        while let Some(request) = HttpRequest::read(&mut reader)? {
            let (form, mut it) = (form_of(&request), served.lock().unwrap());
            it.is_revoked |= form["refresh_token"] != format!("zqrefresh-{}", it.generation);
            it.is_revoked |= request.header("authorization") != Some("Basic aWQ6enFjbGllbnQ=");
            it.generation += 1;
            let [access, refresh] = ["zqaccess", "zqrefresh"].map(|kind| format!("{kind}-{}", it.generation));
            let answer = match it.is_revoked {
                true => Answer::json(400, &json!({ "error": "invalid_grant", "token": form["refresh_token"] })),
                false => {
                    Answer::json(200, &json!({ "access_token": access, "refresh_token": refresh, "expires_in": 3600 }))
                }
            };
            stream.write_all(&answer.to_bytes())?;
        }
        Ok(())
    });
    (listener.unwrap(), authority)
}

#[test]
fn a_refresh_token_that_rotates_is_used_once_among_servers_and_survives_a_restart() {
    let (listener, authority) = start_authority();
    let oauth = format!(
        "oauth = {{ token_url = 'http://127.0.0.1:{}/token', client_id = 'id', client_secret = 'zqclient', basic = true, \
         refresh_token = 'zqrefresh-0' }}",
        listener.port()
    );
    let rig = Rig::start(task_only().crm(&oauth));
    assert!(rig.run(&["check"]).ok().contains("may use up the refresh token"));
    rig.serve();
    let valid_from = Arc::new(Mutex::new(1));
    let (from, issued) = (valid_from.clone(), authority.clone());
    rig.crm.on_write.by(move |write| {
        let generation = issued.lock().unwrap().generation;
        let is_valid = write.header("authorization") == Some(&format!("Bearer zqaccess-{generation}"));
        if is_valid && generation >= *from.lock().unwrap() { CrmMove::Ok } else { CrmMove::Refuse(Answer::status(401)) }
    });
    let burst = |round: usize| {
        let servers = rig.servers();
        let post = |key: usize| servers[key % servers.len()].deliver(&event(format!("{round}-{key}"))).json();
        let answers: Vec<_> = std::thread::scope(|scope| {
            Vec::from_iter((0..10).map(|key| scope.spawn(move || post(key))))
                .into_iter()
                .map(|it| it.join().unwrap())
                .collect()
        });
        answers.iter().for_each(|it| drop(rig.reach(it["operation"]["id"].as_str().unwrap(), "completed")));
        let authority = authority.lock().unwrap();
        (authority.generation, authority.is_revoked)
    };
    assert_eq!(burst(1), (1, false));
    *valid_from.lock().unwrap() = 2;
    assert_eq!(burst(2), (2, false));
    rig.restart();
    *valid_from.lock().unwrap() = 3;
    assert_eq!((burst(3), rig.settled_effects()), ((3, false), (30, 0)));

    (*valid_from.lock().unwrap(), authority.lock().unwrap().is_revoked) = (9, true);
    let id = rig.begin(&event("revoked"));
    rig.held(&id, "refused");
    assert!(details(&rig, &id).contains("invalid_grant"));
    let sealed = rig.db.value("SELECT encode(sealed, 'escape') FROM grants").to_string();
    for text in [rig.log(), whole_database(&rig), sealed] {
        assert!(["zqaccess", "zqrefresh", "zqclient"].iter().all(|secret| !text.contains(secret)));
    }
}
