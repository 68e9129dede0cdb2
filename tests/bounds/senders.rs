//! Senders with no secret, slow ones, and too many at once.

use std::{
    io::{Read, Write},
    net::TcpStream,
    thread,
};

use diesel::connection::SimpleConnection;

use super::*;

/// Announces a body of `length` bytes, and sends none of it.
fn announce(rig: &Rig, path: &str, header: &str, length: usize) -> TcpStream {
    let mut stream = TcpStream::connect(rig.server().origin.trim_start_matches("http://")).unwrap();
    stream.set_read_timeout(Some(Duration::from_secs(20))).unwrap();
    write!(stream, "POST {path} HTTP/1.1\r\nHost: x\r\n{header}\r\nContent-Length: {length}\r\n\r\n").unwrap();
    stream
}

fn status(mut stream: TcpStream) -> String {
    let mut line = [0; 12];
    stream.read_exact(&mut line).expect("an answer that does not wait for the body");
    String::from_utf8_lossy(&line[9..]).into_owned()
}

/// Senders that stop one byte short of 5 MiB. The server may hang up on them sooner.
fn stall(rig: &Rig, header: &str, senders: usize) -> Vec<TcpStream> {
    let most = vec![b' '; 5 * MIB - 1];
    let send = |_| {
        let mut stream = announce(rig, "/hooks/campaign", header, 5 * MIB);
        stream.set_write_timeout(Some(Duration::from_secs(2))).unwrap();
        let _ = stream.write_all(&most);
        stream
    };
    (0..senders).map(send).collect()
}

#[test]
fn a_request_without_its_secret_is_refused_before_its_body() {
    let mut setup = Setup::default().append(OTHER).mail(r#"receipts = { kind = "dsn", secret = "$SECRET" }"#);
    setup = setup.set("workflows.other", r#"source = { kind = "github", secret = "$SECRET" }"#);
    let rig = Rig::start(setup);
    let senders = stall(&rig, "Authorization: Bearer wrong", 100);
    assert_peak_under(&rig, 100, "100 senders with no secret");
    drop(senders);
    for path in ["/hooks/campaign", "/hooks/other", "/receipts/mail", "/api/v1/operations/x/notes"] {
        assert_eq!(status(announce(&rig, path, "Authorization: Bearer wrong", 1000)), "401", "{path}");
    }
    assert_eq!(status(announce(&rig, "/login", "Origin: http://elsewhere.example", 1000)), "403");
    assert_eq!(status(announce(&rig, "/login", "Accept: */*", MIB)), "413");
    assert_eq!(status(announce(&rig, "/operations/x/note", "Accept: */*", 1000)), "303");
}

#[test]
fn slow_senders_hold_little_and_give_way() {
    let signed = r#"source = { kind = "github", secret = "$SECRET" }"#;
    let rig = Rig::start(Setup::default().append(OTHER).workflow(signed));
    // Only the whole body can show that this signature is false.
    let _slow = stall(&rig, "X-Hub-Signature-256: sha256=00", 100);
    assert_peak_under(&rig, 150, "100 slow senders with a false signature");
    time_other(&rig, 1);
    let mut large = event(2);
    large["padding"] = "x".repeat(4 * MIB).into();
    let taken = || rig.server().try_deliver("other", &large).is_ok_and(|reply| reply.status == 200);
    let ((), waited) = timed(|| until("a large event to be taken", taken));
    assert!(waited < Duration::from_secs(20), "{waited:?}: it had to wait until the slow ones were cut off");
}

#[test]
fn events_that_wait_for_their_commit_are_bounded_and_the_rest_are_told_to_return() {
    let rig = Rig::start(Setup::default().append(OTHER));
    let body = |key: usize| event_with(&key.to_string(), "list", &list_of("0", 199_000));
    thread::scope(|scope| {
        let (rig, mut lock) = (&rig, rig.db.connect());
        lock.batch_execute("BEGIN; LOCK events").unwrap();
        let senders: Vec<_> = (0..20).map(|key| scope.spawn(move || post(rig, JSON, &body(key)))).collect();
        until("most senders to be answered", || senders.iter().filter(|it| !it.is_finished()).count() <= 2);
        assert_peak_under(rig, 150, "20 events of 199,000 values, waiting");
        // These have room of their own.
        let small = scope.spawn(|| rig.deliver(&event("small")));
        let other = scope.spawn(|| rig.server().try_deliver("other", &event("x".repeat(100))).unwrap());
        lock.batch_execute("COMMIT").unwrap();
        small.join().unwrap().expect(200);
        other.join().unwrap().expect(200);
        let answers = senders.into_iter().map(|sender| sender.join().unwrap());
        let refused: Vec<_> = answers.filter(|answer| answer.body.contains(r#""code":"overloaded""#)).collect();
        assert!(refused.len() >= 10, "{}", refused.len());
        assert!(refused.iter().all(|answer| answer.status == 503 && answer.header("retry-after") == Some("5")));
    });
    post(&rig, JSON, &body(20)).expect(200);
}

#[test]
fn a_slow_condition_delays_no_other_workflow() {
    let slow = r#"when = "range(100000) | join(',') | title | title | title | title | title | length < 0""#;
    let rig = Rig::start(Setup::default().append(OTHER).workflow(slow));
    let (_, alone) = timed(|| assert_eq!(rig.deliver(&event(0)).json()["outcome"], "ignored"));
    thread::scope(|scope| {
        let rig = &rig;
        let senders: Vec<_> = (1..=24).map(|key| scope.spawn(move || rig.deliver(&event(key)))).collect();
        let busy = (0..).take_while(|_| senders.iter().any(|sender| !sender.is_finished()));
        let mut times: Vec<_> = busy.map(|key| time_other(rig, key)).collect();
        times.sort();
        println!(
            "a condition takes {alone:.1?}; meanwhile {} other events, the slowest in {:.1?}",
            times.len(),
            times.last()
        );
        // On a shared thread, each would wait for the conditions before it.
        assert!(times.len() >= 4 && times[times.len() / 2] < alone, "{times:?} against {alone:?}");
    });
}
