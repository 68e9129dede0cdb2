use super::*;

pub const SLACK: Vendor =
    Vendor { name: "slack", key_variable: "SLACK_BOT_TOKEN", create_path: "/chat.postMessage", answer, ..PLAIN };

/// Every error is a 200.
fn error(code: &str) -> Answer {
    Answer::json(200, &json!({ "ok": false, "error": code }))
}

fn ts(id: usize) -> String {
    format!("1767000000.{id:06}")
}

fn answer(account: &mut Account, request: &HttpRequest) -> Answer {
    let message = request.json();
    let channel = request.query("channel").map_or(message["channel"].clone(), Value::from);
    match request.path() {
        _ if !has_bearer(request, KEY) => error("invalid_auth"),
        _ if channel != "C0123456789" => error("channel_not_found"),
        "/chat.postMessage" if message["text"].is_null() => error("no_text"),
        "/chat.postMessage" => Answer::json(
            200,
            &json!({ "ok": true, "channel": channel, "ts": ts(account.save(message.clone())), "message": message }),
        ),
        "/conversations.history" => {
            let (page, next) = account.page(request.query("cursor"));
            let with_metadata = request.query("include_all_metadata").is_some_and(|it| it == "true");
            let shown = |(id, it): (usize, Value)| json!({ "ts": ts(id), "text": it["text"], "metadata": with_metadata.then(|| &it["metadata"]) });
            let (messages, next) = (Value::from_iter(page.into_iter().map(shown)), next.map(|it| it.to_string()));
            Answer::json(
                200,
                &json!({ "ok": true, "messages": messages, "response_metadata": { "next_cursor": next.unwrap_or_default() } }),
            )
        }
        _ => error("unknown_method"),
    }
}
