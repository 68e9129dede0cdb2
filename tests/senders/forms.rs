//! Forms, files, packed bodies and cut text.

use std::io::Write;

use flate2::{
    Compression,
    write::{GzEncoder, ZlibEncoder},
};

use super::*;

const PICTURE: &[u8] = b"\x89PNG\r\n<script>alert(1)</script>\0\xff";

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packer = GzEncoder::new(Vec::new(), Compression::fast());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

#[test]
fn a_form_whose_payload_is_json_is_that_json() {
    let rig = Rig::start(one_task("{{ event.message }}").workflow(r#"when = "event.contact.id""#));
    assert_eq!(outcome(post(&rig, FORM, form(&[("payload", &event("S-1").to_string())]))), "created");
    assert_eq!(outcome(rig.deliver(&event("S-1"))), "duplicate");
    assert_eq!(outcome(post(&rig, FORM, form(&[("payload", "{ is only text")]))), "ignored");
    assert_eq!(subjects(&rig), ["Thank you."]);
}

#[test]
fn a_workflow_that_reads_the_payload_as_text_still_gets_it() {
    let rig = Rig::start(one_task("{{ event.payload }}").workflow(r#"key = ["/payload"]"#));
    post(&rig, FORM, form(&[("payload", r#"{"a": 1}"#)])).expect(200);
    assert_eq!(subjects(&rig), [r#"{"a": 1}"#]);
}

/// JSON of the same shape stands in for what an earlier version made of each form.
#[test]
fn what_was_stored_under_the_earlier_reading_is_still_a_duplicate_even_once_erased() {
    let rig = Rig::start(one_task("Hello").workflow(r#"key = ["header:X-Delivery"]"#));
    let cases = [
        ("1", json!({ "payload": r#"{"a": 1}"# }), form(&[("payload", r#"{"a": 1}"#)])),
        ("2", json!({ "topics": { "0": "Tea", "1": "Cups" } }), "topics[0]=Tea&topics[1]=Cups".to_owned()),
    ];
    for (key, stored, again) in cases {
        post_with(&rig, &[("X-Delivery", key), ("Content-Type", JSON)], stored.to_string()).expect(200);
        rig.settled_effects();
        rig.db.execute("UPDATE events SET body = NULL, data = NULL");
        assert_eq!(outcome(post_with(&rig, &[("X-Delivery", key), ("Content-Type", FORM)], again)), "duplicate");
    }
}

#[test]
fn numbered_fields_are_a_list_unless_their_numbers_are_keys_or_a_template_reads_a_table() {
    let fields = "request_id=1&topics[1]=Cups&topics[0]=Tea&amount[17]=2&amount[1]=3&lines[0][name]=Jug";
    for (template, expected) in [
        ("{{ event.topics | join(', ') }}", json!("Tea, Cups")),
        ("{{ event.amount }}", json!({ "17": "2", "1": "3" })),
        ("{{ event.lines }}", json!([{ "name": "Jug" }])),
        ("{{ event.topics['0'] }} {{ event.lines[0].name }}", json!("Tea Jug")),
        ("{% for at, it in event.topics | items %}{{ at }}{{ it }}{% endfor %}", json!("1Cups0Tea")),
        ("{% for at in event.lines %}{{ event.lines[at].name }}{% endfor %}", json!("Jug")),
    ] {
        let rig = Rig::start(one_task(template));
        post(&rig, FORM, fields).expect(200);
        assert_eq!(subjects(&rig), [expected], "{template}");
    }
}

#[test]
fn a_file_is_stored_offered_only_as_a_download_and_erased() {
    let rig = Rig::start(one_task("{{ event.name }}: {{ event.photos | map(attribute='name') | join(' ') }}"));
    let send = |boundary, picture| {
        let (content_type, body) = multipart(
            boundary,
            &[
                (r#"name="request_id""#, b"S-1"),
                (r#"name="contact[id]""#, b"C-08"),
                (r#"name="name""#, "Begoña".as_bytes()),
                (r#"name="photos"; filename="niño.html""#, picture),
                (r#"name="photos"; filename="b.txt""#, b"second"),
                (r#"name="unused"; filename="""#, b""),
            ],
        );
        outcome(post(&rig, &content_type, body))
    };
    assert_eq!([send("first", PICTURE), send("--second", PICTURE)], ["created", "duplicate"]);
    assert_eq!(subjects(&rig), ["Begoña: niño.html b.txt"]);

    let (ops, row) = (rig.sign_in("ops"), &rig.db.rows("SELECT id, operation_id FROM events")[0]);
    let page = ops.get(&format!("/events/{}", row["id"].as_str().unwrap())).expect(200);
    let evidence = ops.get(&format!("/operations/{}/evidence", row["operation_id"].as_str().unwrap()));
    assert!(!page.body.contains("alert(1)") && !evidence.body.contains("alert(1)"));
    let links = page.attributes("a[href*='/files/']", "href");
    let file = ops.get(&links[0]).expect(200);
    assert_eq!(
        (file.body.as_str(), file.header("content-type")),
        (&*String::from_utf8_lossy(PICTURE), Some("application/octet-stream"))
    );
    assert_eq!(file.header("content-disposition"), Some("attachment; filename*=UTF-8''ni%C3%B1o.html"));
    rig.run(&["erase", "--workflow", "campaign", "--contact", "C-08"]).ok();
    ops.get(&links[0]).expect(404);
    assert_eq!(send("third", b"another picture"), "conflict");
}

#[test]
fn files_have_limits() {
    let rig = Rig::start(one_task("{{ event.file.size }}"));
    let (key, large) = ((r#"name="request_id""#, &b"S-1"[..]), vec![b'x'; 12 << 20]);
    let send = |parts: &[(&str, &[u8])]| {
        let (content_type, body) = multipart("b", parts);
        post(&rig, &content_type, body)
    };
    send(&[key, (r#"name="file"; filename="a""#, &large)]).expect(200);
    assert!(send(&[key, (r#"name="text""#, &large)]).expect(413).body.contains("5 MiB of text"));
    assert!(send(&[(r#"name="file"; filename="a""#, &b"x"[..]); 101]).expect(413).body.contains("100 files"));
    assert!(post(&rig, "multipart/form-data; boundary=b", "--b\r\nbroken").expect(400).body.contains("multipart"));
    assert_eq!(subjects(&rig), [12 << 20]);
}

#[test]
fn a_packed_body_is_the_same_event_and_its_limit_is_for_what_it_unpacks_to() {
    let rig = Rig::start(Setup::default());
    let (plain, mut deflate) = (event("S-1").to_string(), ZlibEncoder::new(Vec::new(), Compression::fast()));
    deflate.write_all(plain.as_bytes()).unwrap();
    let send = |coding, body: &[u8]| post_with(&rig, &[("Content-Type", JSON), ("Content-Encoding", coding)], body);
    assert_eq!(outcome(send("gzip", &gzip(plain.as_bytes()))), "created");
    assert_eq!([send("Deflate", &deflate.finish().unwrap()), post(&rig, JSON, &plain)].map(outcome), ["duplicate"; 2]);
    // Together these would unpack to a gibibyte.
    send("gzip", &gzip(&vec![b' '; 4 << 20]).repeat(200)).expect(413);
    let packed = gzip(plain.as_bytes());
    for (coding, body) in [("gzip", plain.as_bytes()), ("gzip", &packed[..packed.len() - 9]), ("br", &packed)] {
        send(coding, body).expect(400);
    }
    assert_eq!((rig.db.count("events"), rig.settled_effects()), (3, (1, 1)));
}

#[test]
fn text_that_was_cut_inside_an_emoji_costs_no_event() {
    let rig = Rig::start(one_task("{{ event.message }}"));
    let body = r#"{"request_id": "S-1", "message": "\ud83d\ude00 \\ud83d \udc00 \uD83D"}"#;
    assert_eq!([post(&rig, JSON, body), post(&rig, JSON, body)].map(outcome), ["created", "duplicate"]);
    assert_eq!(subjects(&rig), ["😀 \\ud83d \u{fffd} \u{fffd}"]);
    assert_eq!(outcome(post(&rig, JSON, r#"{"request_id": "S-\ud83d", "message": ""}"#)), "no_key");
}
