use super::*;

pub const TELEGRAM: Vendor = Vendor {
    name: "telegram",
    key_variable: "TELEGRAM_BOT_TOKEN",
    create_path: "/sendMessage",
    answer,
    has_lookup: false,
    ..PLAIN
};

fn error(status: u16, description: &str) -> Answer {
    Answer::json(status, &json!({ "ok": false, "error_code": status, "description": description }))
}

fn answer(account: &mut Account, request: &HttpRequest) -> Answer {
    let message = request.json();
    let bare = message["text"].as_str().unwrap_or_default().replace("<b>", "").replace("</b>", "");
    match request.path().strip_prefix(&format!("/bot{KEY}")) {
        None => error(401, &format!("Unauthorized: {}", request.path())),
        Some("/getMe") => Answer::json(200, &json!({ "ok": true, "result": { "is_bot": true } })),
        Some("/sendMessage") if message["parse_mode"] == "HTML" && bare.contains('<') => {
            error(400, "Bad Request: can't parse entities")
        }
        Some("/sendMessage") => {
            Answer::json(200, &json!({ "ok": true, "result": { "message_id": account.save(message) } }))
        }
        Some(_) => error(404, "Not Found"),
    }
}
