//! Bodies as real tools send them, and the limits on them.

use std::{
    io::{Read, Write},
    net::TcpStream,
};

use serde_json::{Value, json};

use crate::support::*;

const JSON: &str = "application/json";
const FORM: &str = "application/x-www-form-urlencoded";

fn post(rig: &Rig, content_type: &str, body: impl AsRef<[u8]>) -> Reply {
    let headers = [("Authorization", &*format!("Bearer {SECRET}")), ("Content-Type", content_type)];
    rig.browser().request("POST", "/hooks/campaign", &headers, body.as_ref())
}

#[track_caller]
fn assert_problem(reply: Reply, status: u16, words: &str) {
    let reply = reply.expect(status);
    assert_eq!(reply.header("content-type"), Some("application/problem+json"));
    assert!(reply.json()["detail"].as_str().unwrap().contains(words), "{}", reply.body);
}

#[test]
fn every_spelling_of_one_event_is_a_repeat_of_it() {
    let rig = Rig::start(Setup::default());
    rig.begin(&event("S-100"));
    let plain = event("S-100").to_string();
    let reordered = "\r\n{ \"message\":\t\"Thank you\\u002e\", \"contact\": {\"email\":\"contact@example.org\",\
                     \"name\":\"Bego\\u00f1a Mu\\u00f1oz\",\"id\":\"C-08\"},\r\n \"request_id\": \"S-100\" }\r\n";
    let form = "request_id=S-100&contact[id]=C-08&contact%5Bname%5D=Bego%C3%B1a+Mu%C3%B1oz\
                &contact[email]=contact%40example.org&message=Thank+you.";
    let utf16: Vec<u8> = format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let spellings: [(&str, Vec<u8>); 10] = [
        (JSON, reordered.into()),
        ("Application/JSON; charset=\"UTF-8\"", plain.clone().into()),
        ("application/vnd.api+json", plain.clone().into()),
        ("text/plain;charset=UTF-8", plain.clone().into()),
        (JSON, format!("\u{feff}{plain}").into()),
        (JSON, utf16),
        ("application/json; charset=ISO-8859-1", plain.chars().map(|it| it as u8).collect()),
        (FORM, plain.clone().into()),
        (FORM, format!("{form}\n").into()),
        ("application/x-www-form-urlencoded; charset=windows-1252", form.replace("%C3%B1", "%F1").into()),
    ];
    for (content_type, body) in spellings {
        let answer = post(&rig, content_type, &body);
        assert_eq!(answer.json()["outcome"], "duplicate", "{content_type}: {}", String::from_utf8_lossy(&body));
    }
    assert_eq!(rig.settled_effects(), (1, 1));
}

#[test]
fn a_form_alone_runs_every_stage() {
    let rig = Rig::start(Setup::default());
    post(&rig, FORM, "request_id=1&contact[name]=A%26B&contact[email]=contact%40example.org&message=%C2%BFHola%3F")
        .expect(200);
    assert_eq!(rig.settled_effects(), (1, 1));
    assert!(rig.mail.messages()[0].text().contains("Hello A&B. ¿Hola?"));
}

#[test]
fn ids_beyond_a_float_stay_exact_and_a_number_counts_as_its_digits() {
    let rig = Rig::start(
        Setup::default().stage(0, r#"body = { order = "{{ event.request_id }}", ref = "{{ reference }}" }"#),
    );
    let keys = ["9007199254740992", "9007199254740993", "123456789012345678901234567890123456789012"];
    for digits in keys {
        let answer = rig.deliver(&event(digits.parse::<Value>().unwrap())).expect(200).json();
        assert_eq!((&answer["outcome"], &answer["operation"]["key"]), (&json!("created"), &json!([digits])));
        assert_eq!(rig.deliver(&event(digits)).json()["outcome"], "duplicate");
    }
    assert_eq!(rig.settled_effects(), (3, 3));
    let mut sent: Vec<_> = rig.crm.tasks().iter().map(|task| task.body["order"].to_string()).collect();
    sent.sort_by_key(|digits| (digits.len(), digits.clone()));
    assert_eq!(sent, keys);
}

#[test]
fn a_nul_is_text_like_any_other() {
    let rig = Rig::start(Setup::default().stage(1, r#"subject = "Request""#));
    let mut event = event("S\0-1");
    (event["contact"]["id"], event["contact"]["name"]) = (json!("C\0"), json!("A\0B"));
    let id = rig.begin(&event);
    assert_eq!(rig.reach(&id, "completed")["key"], json!(["S\0-1"]));
    assert_eq!(rig.deliver(&event).json()["outcome"], "duplicate");
    assert_eq!(rig.crm.tasks()[0].body["subject"], "Call A\0B");
    rig.sign_in("ops").get(&format!("/operations/{id}")).expect(200);
}

#[test]
fn what_cannot_be_read_is_refused_with_its_cause() {
    let rig = Rig::start(Setup::default());
    let deep = format!("{}{}", "[".repeat(100_000), "]".repeat(100_000));
    let long_key = event("k".repeat(1025)).to_string();
    let deep_form = format!("a{}=1", "[b]".repeat(64));
    let cases: [(&str, &[u8], &str); 13] = [
        (JSON, b"", "empty"),
        (JSON, b"{\"request_id\": \n", "line 2"),
        (JSON, b"{} {}", "trailing"),
        (JSON, b"\"S-100\"", "single JSON value"),
        (JSON, b"{\"request_id\": 1, \"request_id\": 2}", "\"request_id\" appears twice"),
        (JSON, b"{\"name\": \"Bego\xf1a\"}", "not valid UTF-8"),
        ("application/json; charset=klingon", b"{}", "klingon"),
        ("application/xml", b"<a/>", "application/xml"),
        (FORM, b"just words", "name=value"),
        (FORM, b"a=1&a[b]=2", "a[b]"),
        (FORM, deep_form.as_bytes(), "64 levels"),
        (JSON, deep.as_bytes(), "64 levels"),
        (JSON, long_key.as_bytes(), "limit is 1024"),
    ];
    for (content_type, body, cause) in cases {
        assert_problem(post(&rig, content_type, body), 400, cause);
    }
    let browser = rig.browser();
    assert_problem(browser.request("POST", "/hooks/campaign", &[("Authorization", "Bearer wrong")], b"{}"), 401, "");
    assert_problem(browser.request("POST", "/hooks/other", &[], b"{}"), 404, "other");
    assert_problem(browser.request("PUT", "/hooks/campaign", &[], b"{}"), 405, "POST");
    assert_eq!(rig.db.count("events"), 0);
}

#[test]
fn the_deepest_and_the_largest_body_allowed_run_to_the_end() {
    let rig = Rig::start(Setup::default());
    let mut event = event("S-100");
    event["deep"] = (0..62).fold(json!([]), |inner, _| json!([inner]));
    event["padding"] = json!("");
    event["padding"] = json!("x".repeat(5 * 1024 * 1024 - event.to_string().len()));
    rig.reach(&rig.begin(&event), "completed");
}

fn begin_request(rig: &Rig, length: usize) -> TcpStream {
    let mut stream = TcpStream::connect(rig.server().origin.trim_start_matches("http://")).unwrap();
    write!(stream, "POST /hooks/campaign HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {SECRET}\r\nContent-Length: {length}\r\n\r\n{{").unwrap();
    stream
}

fn status_line(mut stream: TcpStream) -> String {
    let mut line = [0; 12];
    stream.read_exact(&mut line).unwrap();
    String::from_utf8_lossy(&line).into_owned()
}

#[test]
fn a_body_over_the_limit_is_refused_before_it_is_read() {
    let rig = Rig::start(Setup::default());
    assert_eq!(status_line(begin_request(&rig, 5 * 1024 * 1024 + 1)), "HTTP/1.1 413");
}

#[test]
fn slow_clients_delay_nobody_and_are_cut_off() {
    let rig = Rig::start(Setup::default());
    let slow: Vec<_> = (0..100).map(|_| begin_request(&rig, 1000)).collect();
    rig.reach(&rig.begin(&event("S-100")), "completed");
    assert!(slow.into_iter().map(status_line).all(|line| line == "HTTP/1.1 408"));
}
