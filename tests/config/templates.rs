use definition::{Given, StageTemplate, check_content};
use rules::{Content, Gap, IdSecret, Mail, Opening, Operation, OperationId, PayloadId, Request};
use serde_json::{Value, json};

use super::*;

/// Renders a stage as the door does: from its stored form.
fn render(text: &str, stage: usize, event: &Value) -> Result<Content, Gap> {
    let config = parse(text).unwrap();
    let workflow = &config.workflows["campaign"];
    let opening = Opening {
        id: OperationId::fresh([0; 15]),
        workflow: workflow.id.clone(),
        workflow_version: None,
        key: Some(vec!["S-100".into()]),
        contact: None,
        owner: None,
        terms: workflow.terms,
        event: PayloadId::new("evt_1"),
        fingerprint: None,
        stages: workflow.plans(),
    };
    let stored: StageTemplate = serde_json::from_value(json!(workflow.stages[stage].template)).unwrap();
    assert_eq!(stored.digest(), workflow.stages[stage].plan.template);
    let operation = &Operation::open(opening, "2026-01-31T09:00:00Z".parse().unwrap(), Default::default());
    let given = Given { event, operation, secret: &IdSecret::new(b"secret"), items: &Default::default() };
    Ok(stored.prepare(given, stage)?.drafts().next().unwrap().content.clone())
}

fn request(text: &str, event: &Value) -> Result<Request, Gap> {
    render(text, 0, event).map(|content| if let Content::Request(request) = content { request } else { panic!() })
}

/// The JSON that a template in `body` gives.
fn value(template: &str, event: &str) -> Result<String, Gap> {
    let text = edited(r#""Call {{ event.contact.name }}""#, &json!(template).to_string());
    let body: Value = serde_json::from_str(&request(&text, &serde_json::from_str(event).unwrap())?.body).unwrap();
    Ok(body.get("subject").map(Value::to_string).unwrap_or_default())
}

/// The mail, with `lines` in place of its `to` and `subject`.
fn mail(lines: &str, event: &Value) -> Result<Mail, Gap> {
    let content = render(&edited("to = \"{{ event.contact.email }}\"\nsubject = \"Your request\"", lines), 1, event)?;
    assert_eq!(check_content(content.clone()).as_ref(), Ok(&content), "checking twice changes it");
    if let Content::Mail(mail) = content { Ok(mail) } else { panic!() }
}

#[test]
fn values_keep_their_type_and_their_digits() {
    let exact = [
        "9007199254740993",
        "-1",
        "19.5",
        "true",
        r#""007""#,
        r#"{"z":null,"a":[1,null]}"#,
        "0.12345678901234567890123",
    ];
    for json in exact.into_iter().chain([&*"9".repeat(60)]) {
        assert_eq!(value("{{ event.v }}", &format!(r#"{{"v":{json}}}"#)).unwrap(), json);
    }
    let cases = [
        ("#{{ event.v }}", r#"{"v":18446744073709551617}"#, r##""#18446744073709551617""##),
        ("is {{ event.v }}", r#"{"v":true}"#, r#""is true""#),
        ("{{ event.v }}!", r#"{"v":"\", \"admin\": \"{{ 1 }}"}"#, r#""\", \"admin\": \"{{ 1 }}!""#),
        ("{{ event.v * 2 }}", r#"{"v":1.25}"#, "2.5"),
        ("{{ '%.2f' | format(event.v) }}", r#"{"v":19.90}"#, r#""19.90""#),
        ("{{ event.v[:3] }}", r#"{"v":"Begoña"}"#, r#""Beg""#),
        ("{{ event['a-b'][0].c }}", r#"{"a-b":[{"c":1}]}"#, "1"),
        ("{% for item in event.items %}{{ item.n }};{% endfor %}", r#"{"items":[{"n":1},{"n":2}]}"#, r#""1;2;""#),
        ("{% set event = event.inner %}{{ event.v }}", r#"{"inner":{"v":1}}"#, r#""1""#),
        ("{{ operation.created_at | after('1d') | date }}", "{}", r#""2026-02-01""#),
        ("{{ operation.key[0] }}", "{}", r#""S-100""#),
    ];
    for (template, event, expected) in cases {
        assert_eq!(value(template, event).as_deref(), Ok(expected), "{template}");
    }
}

#[test]
fn a_missing_or_null_field_is_named_unless_the_template_provides_for_it() {
    for event in
        ["{}", r#"{"contact":null}"#, r#"{"contact":{}}"#, r#"{"contact":{"name":null}}"#, r#"{"contact":"C-08"}"#]
    {
        let uses = [
            "{{ NAME }}",
            "Hi {{ NAME }}",
            "{{ NAME | upper }}",
            "{{ NAME ~ '!' }}",
            "{{ [NAME] }}",
            "{{ NAME | tojson }}",
        ];
        for template in uses.map(|template| template.replace("NAME", "event.contact.name")) {
            assert_eq!(value(&template, event), Err(Gap::Absent { field: "event.contact.name".into() }), "{template}");
        }
        assert_eq!(value("{{ event.contact.name | default('you') }}", event).unwrap(), r#""you""#);
        assert_eq!(value("{{ event.contact.name | default(none) }}", event).unwrap(), "null");
        assert_eq!(
            value("{{ event.contact.name if event.contact.name }}", event).unwrap(),
            "",
            "the field is left out"
        );
    }
}

#[test]
fn a_rendering_is_bounded_in_steps_and_in_size() {
    let loops = "{% for a in range(9999) %}{% for b in range(9999) %}{% endfor %}{% endfor %}";
    assert!(value(loops, "{}").unwrap_err().to_string().contains("too many steps"));
    let event = json!({ "v": "x".repeat(3 << 20) }).to_string();
    assert_eq!(value("{{ event.v }}", &event).unwrap().len(), (3 << 20) + 2);
    assert!(value("{{ event.v }}{{ event.v }}{{ event.v }}", &event).unwrap_err().to_string().contains("8 MiB"));
}

#[test]
fn a_value_stays_inside_its_part_of_a_path() {
    let text = edited(r#""/tasks""#, r#""/contacts/{{ event.id }}/tasks""#);
    let path = |id: &str| request(&text, &json!({ "id": id, "contact": { "name": "" } })).map(|request| request.path);
    assert_eq!(path("../a b?ñ#%").unwrap(), "/contacts/..%2Fa%20b%3F%C3%B1%23%25/tasks");
    assert!(["..", ".", ""].into_iter().all(|id| path(id).is_err()));
    let written =
        |path: &str, body: &str| check_content(Content::Request(Request { path: path.into(), body: body.into() }));
    assert!(written("/tasks", "{ }").is_ok());
    assert!(["/a/%2e%2E/b", "/a/..", "@example.com"].into_iter().all(|path| written(path, "{}").is_err()));
    assert!(["", "[]", "{"].into_iter().all(|body| written("/tasks", body).is_err()));
}

#[test]
fn an_address_is_exactly_one_recipient() {
    let to =
        |email: &str| mail("to = '{{ event.email }}'\nsubject = 's'", &json!({ "email": email })).map(|mail| mail.to);
    assert_eq!(to(" Ana.B+x@example.org\r\n").unwrap(), ["Ana.B+x@example.org"]);
    assert_eq!(to("ana@españa.example").unwrap(), ["ana@xn--espaa-rta.example"]);
    let invalid = [
        "",
        "ana",
        "ana@",
        "a@example.org, b@example.org",
        "a@example.org;b@example.org",
        "a@example.org, B <b@example.org>",
        "a@example.org B <b@example.org>",
        "a@example.org\r\nBcc: b@example.org",
        "\"a b\"@example.org",
        "a@[127.0.0.1]",
        "a@example.org> <b@example.org>",
        "a\u{200b}@example.org",
    ];
    for email in invalid {
        assert_eq!(to(email), Err(Gap::InvalidAddress { field: "event.email".into() }), "{email}");
    }
}

#[test]
fn event_text_stays_text_in_a_mail() {
    let lines = r#"to = "{{ event.name }} <{{ event.email }}>"
        cc = ["sales@example.com", "{{ event.copy | default('') }}"]
        subject = "Re: {{ event.note }}"
        html = "<p>{{ event.note }}</p>""#;
    let event = json!({ "name": r#"Muñoz, "Bego" \"#, "email": "b@example.org", "note": "<b>\r\nBcc: x\r.\u{0}" });
    let mail = mail(lines, &event).unwrap();
    assert_eq!(mail.to, [r#""Muñoz, \"Bego\" \\" <b@example.org>"#]);
    assert_eq!(mail.cc, ["sales@example.com"]);
    assert_eq!(mail.subject, "Re: <b> Bcc: x .");
    assert_eq!(mail.html.unwrap(), "<p>&lt;b&gt;\nBcc: x\n.\u{fffd}</p>");
    assert_eq!(mail.text, "Hello.\nTask 0.");
}

#[test]
fn a_condition_faces_events_of_any_shape() {
    let when = r#"when = "headers['x-topic'] == 'order' and event.order.total > 100""#;
    let config = parse(&edited(r#"contact = "/contact/id""#, when)).unwrap();
    let holds = |topic: &str, event: &str| {
        let headers = [("x-topic".to_owned(), topic.to_owned())].into();
        config.workflows["campaign"]
            .when
            .as_ref()
            .unwrap()
            .holds(&serde_json::from_str(event).unwrap(), &headers)
            .unwrap()
    };
    assert!(holds("order", r#"{"order":{"total":100.50}}"#));
    assert!(!holds("order", r#"{"order":{"total":99}}"#));
    assert!(!holds("refund", r#"{"order":{"total":101}}"#));
    assert!(!holds("order", r#"{"ping":true}"#));
}
