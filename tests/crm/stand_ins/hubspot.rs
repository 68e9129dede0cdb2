use super::*;

pub const HUBSPOT: Vendor =
    Vendor { name: "hubspot", key_variable: "HUBSPOT_TOKEN", create_path: "/tasks", answer, ..PLAIN };

const FIELD: &str = "constancia_reference";
const AT: &str = "/properties/constancia_reference";

fn error(status: u16, category: &str, message: &str) -> Answer {
    Answer::json(status, &json!({ "status": "error", "category": category, "message": message }))
}

fn answer(account: &mut Account, request: &HttpRequest) -> Answer {
    if request.header("authorization") != Some(&format!("Bearer {KEY}")) {
        return error(401, "INVALID_AUTHENTICATION", "Authentication credentials not found.");
    }
    let body = request.json();
    let filter = &body["filterGroups"][0]["filters"][0];
    let exists = account.field != Field::Missing;
    let list = |results: Vec<Value>| Answer::json(200, &json!({ "total": results.len(), "results": results }));
    // Only the properties that were asked for come back.
    let record = |id: String, name: &str, value: Value| {
        let asked = body["properties"].as_array().is_some_and(|asked| asked.contains(&json!(name)));
        json!({ "id": id, "properties": if asked { json!({ name: value }) } else { json!({}) } })
    };
    match (request.method.as_str(), request.path().replace("/crm/objects/2026-09/", "/crm/v3/objects/").as_str()) {
        ("POST", path @ ("/crm/v3/objects/contacts" | "/crm/v3/objects/deals")) => {
            account.others.push((path.to_owned(), body.clone()));
            Answer::json(201, &json!({ "id": format!("90{}", account.others.len()) }))
        }
        ("POST", "/crm/v3/objects/tasks") => create(account, body.clone()),
        ("POST", "/crm/v3/objects/tasks/search") if exists && filter["propertyName"] == FIELD => {
            let found = account.search(AT, &filter["value"]).into_iter();
            list(found.map(|id| record(id.to_string(), FIELD, filter["value"].clone())).collect())
        }
        ("POST", "/crm/v3/objects/contacts/search") if filter["propertyName"] == "email" => {
            let found = account.contacts_with(filter["value"].as_str().unwrap());
            list(found.map(|(id, email)| record(id, "email", email.into())).collect())
        }
        ("POST", _) => error(400, "VALIDATION_ERROR", "There was a problem with the request."),
        ("GET", "/crm/v3/properties/tasks/constancia_reference") if exists => {
            Answer::json(200, &json!({ "name": FIELD, "hasUniqueValue": account.field == Field::Unique }))
        }
        _ => error(404, "OBJECT_NOT_FOUND", "Not found"),
    }
}

fn create(account: &mut Account, task: Value) -> Answer {
    let due = task["properties"]["hs_timestamp"].as_str().map(chrono::DateTime::parse_from_rfc3339);
    if due.is_none_or(|due| due.is_err()) || !task["associations"].is_array() || account.field == Field::Missing {
        return error(400, "VALIDATION_ERROR", "Property values were not valid");
    }
    if account.field == Field::Unique && account.has(AT, &task["properties"][FIELD]) {
        return error(400, "VALIDATION_ERROR", "Cannot set the property on 2. 1 already has that value.");
    }
    Answer::json(201, &json!({ "id": account.save(task.clone()).to_string(), "properties": task["properties"] }))
}
