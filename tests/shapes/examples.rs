//! The examples `shop-order` and `enquiry`, with only their addresses changed.

use super::*;

/// Gives its configuration and its event.
pub fn example(name: &str) -> (Setup, Value) {
    let read =
        |file| std::fs::read_to_string(format!("{}/examples/{name}/{file}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let addresses = ["https://crm.example.com", "https://billing.example.com", "http://127.0.0.1:8081"];
    let text = addresses.into_iter().fold(read("constancia.toml"), |text, address| text.replace(address, "$CRM_URL"));
    let setup = Setup::whole(&text).set("server", "listen = \"$LISTEN\"\npublic_url = \"$PUBLIC_URL\"");
    let setup = setup.mail("host = \"127.0.0.1\"\nport = \"$MAIL_PORT\"\ntls = \"none\"");
    let secrets = ["CRM_TOKEN", "BILLING_TOKEN", "ORDER_SECRET", "ENQUIRY_SECRET"];
    (secrets.into_iter().fold(setup, |setup, name| setup.env(name, SECRET)), read("event.json").parse().unwrap())
}

fn written_to(rig: &Rig, path: &str) -> Vec<Value> {
    rig.crm.writes().iter().filter(|write| write.path() == path).map(HttpRequest::json).collect()
}

#[test]
fn a_shop_order() {
    let (setup, mut event) = example("shop-order");
    let rig = Rig::start(setup);
    rig.crm.set(|traits| drop(traits.added_fields.insert("number".into(), "F-$ID".into())));
    rig.crm.on_search.by(|search| match search.query("email").as_deref() {
        Some("known@example.org") => SearchMove::Answer(Answer::json(200, &json!({ "results": [{ "id": "C-7" }] }))),
        Some(_) => SearchMove::Answer(Answer::json(200, &json!({ "results": [] }))),
        None => SearchMove::Ok,
    });
    rig.crm.on_write.usually(CrmMove::LoseReply);
    let large = rig.begin_in("order", &event);
    rig.reach(&large, "awaiting_approval");
    rig.sign_in("approver").submit(&action(&large, "invoice", "approve"), &[]).expect(303);
    rig.reach(&large, "completed");
    let text = "Hola, Hotel Miramar:\n\nTu pedido del 30 de diciembre suma 1.200,00 €.\nSu factura es la F-4714.";
    assert_eq!(mail_text(&rig, 0).replace('\r', ""), text);
    let invoice = &written_to(&rig, "/invoices")[0];
    assert_eq!(invoice["customer"], "4711");
    assert_eq!(invoice["rows"][1], json!({ "name": "Bandeja", "units": 4, "price": "25.00" }));

    event["total"] = json!("19.90");
    for (id, email, customer) in [(1043, " compras@EXAMPLE.org", "4711"), (1044, "known@example.org", "C-7")] {
        (event["id"], event["customer"]["email"]) = (json!(id), json!(email));
        rig.reach(&rig.begin_in("order", &event), "completed");
        assert_eq!(written_to(&rig, "/invoices").pop().unwrap()["customer"], customer);
    }
    assert_eq!(["/customers", "/tasks", "/invoices"].map(|path| written_to(&rig, path).len()), [1, 6, 3]);
    assert_eq!(rig.settled_effects(), (10, 3));
}

#[test]
fn an_enquiry() {
    let (setup, mut event) = example("enquiry");
    let rig = Rig::start(setup);
    rig.crm.on_write.by(|write| match write.path() {
        "/tasks" => CrmMove::Ok,
        _ if write.json()["response_format"].is_object() => models::says(r#"{"topic": "repair"}"#),
        _ => models::says("Thank you. We will be in touch."),
    });
    let ids = ["E-77", "E-78"].map(|key| {
        event["id"] = json!(key);
        let id = rig.begin_in("enquiry", &event);
        rig.reach(&id, "awaiting_approval");
        rig.sign_in("approver").submit(&action(&id, "reply", "approve"), &[]).expect(303);
        rig.reach(&id, "waiting");
        id
    });
    assert_eq!(written_to(&rig, "/tasks")[0]["team"], "workshop");
    assert_eq!((mail_text(&rig, 0).as_str(), rig.effects()), ("Thank you. We will be in touch.", (2, 2)));

    let is_closed = |read: &HttpRequest| json!({ "closed": read.path() == "/tasks/4711" });
    rig.crm.on_search.by(move |read| SearchMove::Answer(Answer::json(200, &is_closed(read))));
    rig.db.shift_clock("3 days");
    let follow_ups = ids.map(|id| rig.reach(&id, "completed")["stages"][5]["state"].clone());
    assert_eq!((follow_ups, rig.settled_effects()), (["skipped", "confirmed"].map(Value::from), (2, 3)));
}
