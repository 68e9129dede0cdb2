use super::*;

pub const ESPOCRM: Vendor =
    Vendor { name: "espocrm", key_variable: "ESPOCRM_API_KEY", create_path: "/api/v1/Task", answer, ..PLAIN };

const FIELD: &str = "cConstanciaReference";

fn error(status: u16, reason: &str) -> Answer {
    Answer::text(status, "").header("X-Status-Reason", reason)
}

fn answer(account: &mut Account, request: &HttpRequest) -> Answer {
    if request.header("x-api-key") != Some(KEY) {
        return Answer::text(401, "");
    }
    let params: Value =
        request.query("searchParams").map(|json| serde_json::from_str(&json).unwrap()).unwrap_or_default();
    let (attribute, value) = (params["where"][0]["attribute"].as_str(), &params["where"][0]["value"]);
    let list = |list: Vec<Value>| Answer::json(200, &json!({ "list": list, "total": -2 }));
    match (request.method.as_str(), request.path(), attribute) {
        ("POST", "/api/v1/Task", _) => create(account, request.json()),
        ("GET", "/api/v1/Task", Some(FIELD)) if account.field != Field::Missing => {
            let found = account.search(&format!("/{FIELD}"), value).into_iter();
            list(found.map(|id| json!({ "id": id.to_string(), FIELD: value })).collect())
        }
        ("GET", "/api/v1/Contact", Some("emailAddress")) => {
            let found = account.contacts_with(value.as_str().unwrap());
            list(found.map(|(id, email)| json!({ "id": id, "emailAddress": email })).collect())
        }
        _ => error(400, "Not existing attribute in where."),
    }
}

fn create(account: &mut Account, mut task: Value) -> Answer {
    if !task["name"].is_string() || !task["assignedUserId"].is_string() {
        return error(400, "Field validation failure; field: assignedUser, type: required.");
    }
    if matches!(account.field, Field::Missing | Field::Restricted) {
        task.as_object_mut().unwrap().remove(FIELD);
    }
    task["id"] = account.save(task.clone()).to_string().into();
    Answer::json(200, &task)
}
