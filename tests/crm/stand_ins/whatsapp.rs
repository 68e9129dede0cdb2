use super::*;

pub const WHATSAPP: Vendor = Vendor {
    name: "whatsapp",
    key_variable: "WHATSAPP_TOKEN",
    create_path: "/messages",
    answer,
    has_lookup: false,
    report: Some(report),
};

fn answer(account: &mut Account, request: &HttpRequest) -> Answer {
    let error = |status, code| Answer::json(status, &json!({ "error": { "code": code, "message": "See the code." } }));
    let message = request.json();
    let has_content = message["type"].as_str().is_some_and(|kind| message[kind].is_object());
    match request.path().strip_prefix("/v23.0/106540352242922") {
        _ if !has_bearer(request, KEY) => error(401, 190),
        Some("") => Answer::json(200, &json!({ "id": "106540352242922" })),
        Some("/messages") if message["template"].to_string().contains(r"\n") => error(400, 132018),
        Some("/messages") if message["messaging_product"] == "whatsapp" && has_content => {
            Answer::json(200, &json!({ "messages": [{ "id": format!("wamid.{}", account.save(message)) }] }))
        }
        _ => error(400, 100),
    }
}

/// Beside a customer's answer, which is no report.
fn report(rig: &Rig, account: &Account, id: usize, status: &str) -> Reply {
    let message = &account.tasks[id - 1];
    let mut report = json!({ "id": format!("wamid.{id}"), "status": status, "recipient_id": message["to"] });
    if account.field != Field::Missing {
        report["biz_opaque_callback_data"] = message["biz_opaque_callback_data"].clone();
    }
    let changes = json!([{ "value": { "messages": [{ "id": "wamid.in" }] } }, { "value": { "statuses": [report] } }]);
    let body = json!({ "entry": [{ "changes": changes }] }).to_string();
    let signature = ring::hmac::sign(&ring::hmac::Key::new(ring::hmac::HMAC_SHA256, b"the-client"), body.as_bytes());
    let signature = format!("sha256={}", data_encoding::HEXLOWER.encode(signature.as_ref()));
    rig.browser().request("POST", "/receipts/crm", &[("X-Hub-Signature-256", &signature)], body.as_bytes())
}
