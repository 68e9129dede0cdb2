//! A customer's text stays text at each service, and the author's markup works.

use super::{stand_ins::*, *};

/// What the service got for a customer with this name, and the approval form's preview of it.
fn sent(vendor: &'static Vendor, lines: &str, name: &str) -> (Value, String) {
    let service = StandIn::start(vendor);
    let rig = Rig::start(service.setup().stage(0, &format!("name = 'it'\napproval = true\n{lines}")));
    let mut event = event("S-1");
    event["contact"]["name"] = json!(name);
    let (id, approver) = (rig.begin(&event), rig.sign_in("approver"));
    rig.reach(&id, "awaiting_approval");
    let form = approver.get(&action(&id, "it", "approve")).expect(200);
    approver.submit(&action(&id, "it", "approve"), &[]).expect(303);
    rig.reach(&id, "completed");
    let record = service.account().tasks[0].clone();
    (record, form.texts(".letter dt, .letter dd, .letter p.body").join(" | "))
}

#[test]
fn slack_gets_no_mention_and_no_disguised_link() {
    let lines = r#"body.text = "<!here> *{{ event.contact.name }}* {{ '<@U1>' | safe }}"
        body.blocks = [{ type = "section", text = { type = "mrkdwn", text = "{{ event.contact.name }}" } }]
        body.attachments = "{{ [{'text': '@@' ~ event.contact.name}] }}""#;
    let (message, preview) = sent(&SLACK, lines, "<!channel> @all <https://a.example|b> & a@b.example");
    let escaped = "&lt;!channel&gt; @\u{200b}all &lt;https://a.example|b&gt; &amp; a@b.example";
    assert_eq!(message["text"], format!("<!here> *{escaped}* <@U1>"));
    assert_eq!(message["blocks"][0]["text"]["text"], escaped);
    assert_eq!(message["attachments"][0]["text"], format!("@\u{200b}@\u{200b}{escaped}"));
    assert!(preview.starts_with("Channel | C0123456789 | ") && !preview.contains("metadata"), "{preview}");
    assert!(preview.ends_with(" | <!channel> @\u{200b}all <https://a.example|b> & a@b.example"), "{preview}");
    assert!(preview.contains("@here *<!channel> @\u{200b}all <https://a.example|b> & a@b.example*"), "{preview}");
}

#[test]
fn telegram_escapes_for_the_mode_that_the_author_chose() {
    let name = r#"<a href="x">[b](c)</a> @d"#;
    let text = |mode| {
        let lines = format!(
            "body = {{ chat_id = 1, {mode} text = '<b>!</b> {{% set it %}}{{{{ event.contact.name }}}}{{% endset %}}{{{{ it }}}}' }}"
        );
        sent(&TELEGRAM, &lines, name).0["text"].as_str().unwrap().replace('\u{200b}', "·")
    };
    assert_eq!(text(""), r#"<b>!</b> <a href="x">[b](c)</a> @·d"#);
    assert_eq!(text("parse_mode = 'html',"), "<b>!</b> &lt;a href=&quot;x&quot;&gt;[b](c)&lt;/a&gt; @·d");
    assert_eq!(text("parse_mode = 'MarkdownV2',"), r#"<b>!</b> <a href\="x"\>\[b\]\(c\)</a\> @·d"#);
    let setup = StandIn::start(&TELEGRAM)
        .setup()
        .stage(0, "body = { chat_id = 1, text = '-', parse_mode = '{{ event.mode }}' }");
    assert!(Rig::new(setup).run(&["check", "--offline"]).failed().contains("cannot be a template"));
}

#[test]
fn a_cell_is_never_a_formula_and_is_not_altered() {
    let (row, preview) = sent(&GOOGLE_SHEETS, "body.row = ['{{ event.contact.name }}', '007', 12.5]", "=IMPORTXML(A1)");
    assert_eq!(row.as_array().unwrap()[1..], [json!("=IMPORTXML(A1)"), json!("007"), json!(12.5)]);
    assert!(preview.contains("Column B | =IMPORTXML(A1)"), "{preview}");
}

#[test]
fn notes_and_comments_take_no_markup_from_a_value() {
    let (activity, preview) = sent(&PIPEDRIVE, "body.note = '<b>From</b> {{ event.contact.name }}'", "<a href='x'>\ny");
    assert!(
        activity["note"]
            .as_str()
            .unwrap()
            .starts_with("<b>From</b> &lt;a href=&#39;x&#39;&gt;<br>y<p>Constancia: cst-")
    );
    assert!(preview.contains("<a href='x'>"), "{preview}");
    let (ticket, _) = sent(&ZENDESK, "", "[a](b) {{ticket.id}}");
    assert!(
        ticket["comment"]["body"].as_str().unwrap().replace('\u{200b}', "·").starts_with("[a]·(b) {·{·ticket.id}}")
    );
    let (issue, preview) = sent(
        &JIRA,
        "body = { summary = '{{ event.contact.name }}', description = '{{ event.contact.name }}' }",
        "[a|b]\nc",
    );
    assert_eq!(
        (&issue["summary"], &issue["description"]["content"][0]["content"][0]["text"]),
        (&json!("[a|b] c"), &json!("[a|b]\nc"))
    );
    assert!(preview.starts_with("Project | OPS | Type | Task | Summary | [a|b] c"), "{preview}");
    let (message, _) = sent(&WHATSAPP, "", "a\n\tb");
    assert!(message["template"]["components"][0]["parameters"][0]["text"].as_str().unwrap().ends_with("from a b"));
    assert!(sent(&NOTION, "", "Ana").1.starts_with("Name | Follow up"));
}

#[test]
fn a_value_cannot_leave_its_quotes_in_a_formula_or_a_query() {
    let cases = [
        (
            &AIRTABLE,
            "/v0/appAbC123/tblAbC123",
            "filterByFormula",
            "{Name}='{{ event.message }}'",
            r#"{Name}='\\\' OR \"1'"#,
        ),
        (&JIRA, "/rest/api/3/search/jql", "jql", "summary ~ \"{{ event.message }}\"", r#"summary ~ "\\\' OR \"1""#),
    ];
    for (vendor, path, parameter, template, expected) in cases {
        let service = StandIn::start(vendor);
        let reading = |read: String| {
            service
                .setup()
                .without("workflows.campaign.stages.0.body")
                .without("workflows.campaign.stages.0.approval")
                .stage(0, &format!("keep.id = '/id'\nread = {read}"))
        };
        let rig = Rig::start(reading(format!("{{ path = '{path}', query.{parameter} = {} }}", json!(template))));
        let mut event = event("S-1");
        event["message"] = json!(r#"\' OR "1"#);
        rig.reach(&rig.begin(&event), "completed");
        assert_eq!(service.account().requests[0].query(parameter).unwrap(), expected);
        let in_path = reading(format!("{{ path = '{path}?{parameter}={{{{ event.message }}}}' }}"));
        assert!(Rig::new(in_path).run(&["check", "--offline"]).failed().contains("escaped only in `query`"));
    }
}

#[test]
fn an_sms_repeats_the_name_of_a_list_and_keeps_its_callback() {
    let service = StandIn::start(&TWILIO);
    let rig = Rig::start(service.setup().stage(0, "body = { To = '+1', Body = '-', MediaUrl = ['a', 'b'] }"));
    rig.reach(&rig.begin(&event("S-1")), "completed");
    let account = service.account();
    assert!(String::from_utf8_lossy(&account.requests[0].body).contains("MediaUrl=a&MediaUrl=b"));
    let elsewhere =
        service.setup().stage(0, "body = { To = '+1', Body = '-', StatusCallback = 'https://example.com' }");
    assert!(Rig::new(elsewhere).run(&["check", "--offline"]).failed().contains("callbacks name"));
}
