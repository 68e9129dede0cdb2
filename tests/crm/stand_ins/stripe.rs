use super::*;

pub const STRIPE: Vendor =
    Vendor { name: "stripe", key_variable: "STRIPE_KEY", create_path: "/v1/invoices", answer, ..PLAIN };

fn error(status: u16, kind: &str) -> Answer {
    Answer::json(status, &json!({ "error": { "type": kind, "message": kind } }))
}

fn listed(id: String, form: &Value) -> Value {
    json!({ "id": id, "metadata": { "constancia_reference": form["metadata[constancia_reference]"] } })
}

fn answer(account: &mut Account, request: &HttpRequest) -> Answer {
    let (path, form) = (request.path(), form_of(request));
    if !has_bearer(request, KEY) {
        return error(401, "invalid_request_error");
    }
    if request.method == "GET" && path == "/v1/invoices" {
        let (page, next) = account.page(request.query("starting_after").map(|id| id.replace("in_", "")));
        let data = Value::from_iter(page.iter().map(|(id, form)| listed(format!("in_{id}"), form)));
        return Answer::json(200, &json!({ "data": data, "has_more": next.is_some() }));
    }
    if request.method == "GET" {
        let others = account.others.iter().zip(1..).filter(|((made_at, _), _)| made_at == path);
        let data = Value::from_iter(others.map(|((_, form), id)| listed(format!("obj_{id}"), form)));
        return Answer::json(200, &json!({ "data": data, "has_more": false }));
    }
    let is_step = path.starts_with("/v1/invoices/in_");
    if !form.is_object() || request.header("stripe-version").is_none() || is_step && form["invoice"].is_string() {
        return error(400, "invalid_request_error");
    }
    account.once(request, error(400, "idempotency_error"), |account| {
        let id = if path == "/v1/invoices" {
            format!("in_{}", account.save(form))
        } else {
            account.others.push((path.to_owned(), form));
            path.split('/').nth(3).map_or(format!("obj_{}", account.others.len()), str::to_owned)
        };
        // What it stores for a key, it gives again, even a 500.
        if account.field == Field::Restricted && path == "/v1/invoices" {
            return error(500, "api_error");
        }
        Answer::json(200, &json!({ "id": id }))
    })
}
