use super::*;

pub const PIPEDRIVE: Vendor =
    Vendor { name: "pipedrive", key_variable: "PIPEDRIVE_TOKEN", create_path: "/api/v2/activities", answer, ..PLAIN };

fn answer(account: &mut Account, request: &HttpRequest) -> Answer {
    let data = |data: Value, next: Option<usize>| {
        let next = next.map(|id| id.to_string());
        Answer::json(200, &json!({ "success": true, "data": data, "additional_data": { "next_cursor": next } }))
    };
    let since = request.query("updated_since").map(|it| chrono::DateTime::parse_from_rfc3339(&it));
    match (request.method.as_str(), request.path()) {
        _ if request.header("x-api-token") != Some(KEY) => {
            Answer::json(401, &json!({ "success": false, "error": "unauthorized access" }))
        }
        ("POST", "/api/v2/activities") => data(json!({ "id": account.save(request.json()) }), None),
        ("GET", "/api/v2/activities") if since.is_some_and(|it| it.unwrap() <= chrono::Utc::now()) => {
            let (page, next) = account.page(request.query("cursor"));
            let listed: Vec<_> = page.into_iter().map(|(id, it)| json!({ "id": id, "note": it["note"] })).collect();
            data(json!((!listed.is_empty()).then_some(listed)), next)
        }
        ("GET", "/api/v2/persons/search") => {
            let term = request.query("term").unwrap();
            let item = |(id, email)| json!({ "item": { "id": id, "emails": [email] } });
            data(json!({ "items": Value::from_iter(account.contacts_with(&term).map(item)) }), None)
        }
        _ => Answer::json(400, &json!({ "success": false, "error": "Validation failed" })),
    }
}
