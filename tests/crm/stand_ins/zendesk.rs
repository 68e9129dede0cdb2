use super::*;

pub const ZENDESK: Vendor =
    Vendor { name: "zendesk", key_variable: "ZENDESK_CLIENT_SECRET", create_path: "/api/v2/tickets", answer, ..PLAIN };

fn answer(account: &mut Account, request: &HttpRequest) -> Answer {
    let error = |status, name| Answer::json(status, &json!({ "error": name }));
    let ticket = request.json()["ticket"].clone();
    match (request.method.as_str(), request.path()) {
        ("POST", "/oauth/tokens")
            if form_of(request)["client_secret"] == KEY && form_of(request)["scope"].is_string() =>
        {
            Answer::json(200, &json!({ "access_token": "a-zendesk-token" }))
        }
        _ if !has_bearer(request, "a-zendesk-token") => error(401, "invalid_client"),
        ("POST", "/api/v2/tickets") if ticket["comment"]["body"].is_string() => {
            account.once(request, error(400, "IdempotentRequestError"), |account| {
                Answer::json(201, &json!({ "ticket": { "id": account.save(ticket) } }))
            })
        }
        ("GET", "/api/v2/tickets") => {
            let wanted = json!(request.query("external_id"));
            let tickets = account
                .search("/external_id", &wanted)
                .into_iter()
                .map(|id| json!({ "id": id, "external_id": wanted }));
            Answer::json(200, &json!({ "tickets": Value::from_iter(tickets), "next_page": null }))
        }
        _ => error(422, "RecordInvalid"),
    }
}
