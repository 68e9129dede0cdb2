use super::*;

pub const JIRA: Vendor =
    Vendor { name: "jira", key_variable: "JIRA_API_TOKEN", create_path: "/rest/api/3/issue", answer, ..PLAIN };

fn answer(account: &mut Account, request: &HttpRequest) -> Answer {
    let error = |status, field: &str| {
        Answer::json(status, &json!({ "errorMessages": [], "errors": { field: "is not valid" } }))
    };
    let (is_known, fields) = (has_basic(request, "bot@example.com"), request.json()["fields"].clone());
    match request.path() {
        // A visitor sees nothing, and is not told why.
        "/rest/api/3/search/jql" if !is_known => Answer::json(200, &json!({ "issues": [] })),
        _ if !is_known => error(401, "user"),
        "/rest/api/3/myself" => Answer::json(200, &json!({ "accountId": "5b10a" })),
        "/rest/api/3/issue" if fields["summary"].as_str().is_none_or(|it| it.contains('\n')) => error(400, "summary"),
        "/rest/api/3/issue" if fields["description"].is_string() => error(400, "description"),
        "/rest/api/3/issue" if fields["project"]["key"] == "OPS" && fields["issuetype"].is_object() => {
            let id = account.save(fields);
            Answer::json(201, &json!({ "id": id.to_string(), "key": format!("OPS-{id}") }))
        }
        "/rest/api/3/search/jql" => {
            let jql = request.query("jql").unwrap();
            let label = json!(jql.strip_prefix("labels = \"").and_then(|it| it.strip_suffix('"')));
            let fields = json!(request.query("fields").map(|name| json!({ name: [label] })));
            let issues = account
                .search("/labels/0", &label)
                .into_iter()
                .map(|id| json!({ "id": id.to_string(), "fields": fields }));
            Answer::json(200, &json!({ "issues": Value::from_iter(issues), "isLast": true }))
        }
        _ => error(400, "project"),
    }
}
