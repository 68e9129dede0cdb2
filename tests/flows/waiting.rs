//! `Prefer: wait=SECONDS`.

use std::{
    io::{Read, Write},
    net::TcpStream,
    thread::scope,
};

use super::*;

fn post(server: &Server, prefer: &str, event: &Value) -> Reply {
    let headers =
        [("Authorization", &*format!("Bearer {SECRET}")), ("Content-Type", "application/json"), ("Prefer", prefer)];
    server.browser().request("POST", "/hooks/campaign", &headers, event.to_string().as_bytes())
}

fn state_after(rig: &Rig, prefer: &str, key: &str) -> Value {
    post(&rig.server(), prefer, &event(key)).expect(200).json()["operation"]["state"].clone()
}

#[test]
fn the_answer_waits_for_the_result_even_through_a_doubt() {
    let rig = Rig::start(Setup::default().crm(LOOKUP));
    rig.crm.on_write.next([CrmMove::LoseReply]);
    for outcome in ["created", "duplicate"] {
        let reply = post(&rig.server(), "wait=50", &event("S-1")).expect(200);
        let (answer, applied) = (reply.json(), reply.header("preference-applied"));
        assert_eq!(
            (&answer["outcome"], &answer["operation"]["state"], applied),
            (&json!(outcome), &json!("completed"), Some("wait=50"))
        );
        assert_eq!(answer["operation"]["stages"][0]["external_id"], "4711");
    }
    assert_eq!(rig.settled_effects(), (1, 1));
    for (at, spelling) in
        ["respond-async, WAIT = 50", "wait=\"50\"; x=1", "wait=50s", "wait=1e99"].into_iter().enumerate()
    {
        assert_eq!(state_after(&rig, spelling, &format!("T-{at}")), "completed", "{spelling}");
    }
    for nonsense in ["wait", "wait=soon", "wait=-1", "wait=NaN", "wait=0"] {
        assert_eq!(
            post(&rig.server(), nonsense, &event("S-1")).expect(200).header("preference-applied"),
            None,
            "{nonsense}"
        );
    }
}

#[test]
fn it_ends_when_a_person_or_a_time_is_waited_for_or_at_its_own_limit() {
    let rig = Rig::start(Setup::default().approval());
    assert_eq!(state_after(&rig, "wait=50", "A"), "awaiting_approval");
    rig.crm.on_write.next([CrmMove::LoseReply, CrmMove::HoldReply]);
    assert_eq!(state_after(&rig, "wait=50", "B"), "needs_review");
    assert_eq!(state_after(&rig, "wait=1", "C"), "in_progress");
    rig.reload(|setup| setup.stage(1, "after = '1d'"));
    assert_eq!(state_after(&rig, "wait=50", "D"), "waiting");
}

#[test]
fn each_element_of_a_batch_is_waited_for() {
    let rig = Rig::start(Setup::default().workflow("split = '/events/*'\nwhen = \"event.request_id != 'X'\""));
    let answer =
        post(&rig.server(), "wait=50", &json!({ "events": [event("A"), event("X"), event("B"), event("A")] })).json();
    let states =
        Vec::from_iter(answer["events"].as_array().unwrap().iter().map(|it| it["operation"]["state"].as_str()));
    assert_eq!((states, rig.effects()), (vec![Some("completed"), None, Some("completed"), Some("completed")], (2, 2)));
}

#[test]
fn it_hears_of_another_servers_work_and_a_stop_lets_it_go() {
    let rig = Rig::start(Setup::default().without("workflows.campaign.stages.1"));
    rig.crm.on_write.usually(CrmMove::HoldReply);
    rig.begin(&event("S-1"));
    until("the call", || rig.crm.task_count() == 1);
    let [stays, stops] = [rig.serve(), rig.serve()];
    scope(|scope| {
        let [told, let_go] =
            [&stays, &stops].map(|server| scope.spawn(|| post(server, "wait=50", &event("S-1")).json()));
        until("both to wait", || rig.db.count("events") == 3);
        assert!(stops.terminate().success());
        assert_eq!(let_go.join().unwrap()["operation"]["state"], "in_progress");
        rig.crm.release();
        assert_eq!(told.join().unwrap()["operation"]["state"], "completed");
    });
}

#[test]
fn two_thousand_wait_on_a_few_connections_and_the_next_is_answered_at_once() {
    use nix::sys::resource::{Resource::RLIMIT_NOFILE, getrlimit, setrlimit};
    let rig = Rig::start(Setup::default().without("workflows.campaign.stages.1").crm("timeout = '5m'"));
    let (soft, hard) = getrlimit(RLIMIT_NOFILE).unwrap();
    setrlimit(RLIMIT_NOFILE, soft.max(4096), hard).unwrap();
    rig.crm.on_write.usually(CrmMove::HoldReply);
    let body = event("S-1").to_string();
    let request = format!(
        "POST /hooks/campaign HTTP/1.1\r\nHost: x\r\nConnection: close\r\nAuthorization: Bearer {SECRET}\r\n\
         Content-Type: application/json\r\nPrefer: wait=60\r\nContent-Length: {}\r\n\r\n{body}",
        body.len()
    );
    let connect = |_| {
        let mut socket = TcpStream::connect(rig.server().origin.trim_start_matches("http://")).unwrap();
        socket.write_all(request.as_bytes()).map(|()| socket).unwrap()
    };
    let waiting: Vec<_> = (0..2000).map(connect).collect();
    until("all to be stored", || rig.db.count("events") == 2000);

    let turned_away = post(&rig.server(), "wait=50", &event("S-1")).expect(200);
    assert_eq!(
        (turned_away.header("preference-applied"), &turned_away.json()["operation"]["state"]),
        (None, &json!("in_progress"))
    );
    assert!(rig.server().is_healthy());
    rig.crm.release();
    for mut socket in waiting {
        let mut answer = String::new();
        socket.read_to_string(&mut answer).unwrap();
        assert!(answer.starts_with("HTTP/1.1 200") && answer.contains(r#""state":"completed""#), "{answer}");
    }
    assert_eq!((state_after(&rig, "wait=50", "S-2"), rig.effects().0), (json!("completed"), 2));
}
