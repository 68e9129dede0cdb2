use super::*;

pub const TWILIO: Vendor = Vendor {
    name: "twilio",
    key_variable: "TWILIO_AUTH_TOKEN",
    create_path: "/Messages.json",
    answer,
    has_lookup: false,
    report: Some(report),
};

const ACCOUNT: &str = "AC0123456789abcdef0123456789abcdef";

fn answer(account: &mut Account, request: &HttpRequest) -> Answer {
    let error =
        |status, code| Answer::json(status, &json!({ "code": code, "message": "See the code.", "status": status }));
    let message = form_of(request);
    match request.path().strip_prefix(&format!("/2010-04-01/Accounts/{ACCOUNT}")) {
        _ if !has_basic(request, ACCOUNT) => error(401, 20003),
        Some(".json") => Answer::json(200, &json!({ "sid": ACCOUNT, "status": "active" })),
        Some("/Messages.json") if ["To", "From", "Body"].iter().all(|name| message[name].is_string()) => {
            Answer::json(201, &json!({ "sid": format!("SM{}", account.save(message)), "status": "queued" }))
        }
        _ => error(400, 21604),
    }
}

fn report(rig: &Rig, account: &Account, id: usize, status: &str) -> Reply {
    let (message, sid) = (&account.tasks[id - 1], format!("SM{id}"));
    let (url, to) = (message["StatusCallback"].as_str().unwrap(), message["To"].as_str().unwrap());
    let key = ring::hmac::Key::new(ring::hmac::HMAC_SHA1_FOR_LEGACY_USE_ONLY, KEY.as_bytes());
    // Its signature sometimes leaves out the port.
    let port = format!(":{}", rig.server().origin.rsplit(':').next().unwrap());
    let signed = if status == "sent" { url.replacen(&port, "", 1) } else { url.to_owned() };
    let signature = ring::hmac::sign(&key, format!("{signed}MessageSid{sid}MessageStatus{status}To{to}").as_bytes());
    let fields = [("To", to), ("MessageStatus", status), ("MessageSid", &sid)];
    let body = form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish();
    let signature = data_encoding::BASE64.encode(signature.as_ref());
    let headers = [("Content-Type", "application/x-www-form-urlencoded"), ("X-Twilio-Signature", &signature)];
    rig.browser().request("POST", url.strip_prefix(&rig.server().origin).unwrap(), &headers, body.as_bytes())
}
