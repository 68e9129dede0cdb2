use super::*;

pub const REDMINE: Vendor =
    Vendor { name: "redmine", key_variable: "REDMINE_API_KEY", create_path: "/issues.json", answer, ..PLAIN };

const AT: &str = "/issue/custom_field_values/1";

fn answer(account: &mut Account, request: &HttpRequest) -> Answer {
    if request.header("x-redmine-api-key") != Some(KEY) {
        // A visitor may search, and sees nothing.
        let is_search = request.method == "GET" && request.path() == "/issues.json";
        return if is_search {
            Answer::json(200, &json!({ "issues": [], "total_count": 0 }))
        } else {
            Answer::text(401, "")
        };
    }
    match (request.method.as_str(), request.path()) {
        ("POST", "/issues.json") if request.json()["issue"]["subject"].is_string() => {
            let id = account.save(request.json());
            Answer::json(201, &json!({ "issue": issue(account, id) }))
        }
        ("POST", _) => Answer::json(422, &json!({ "errors": ["Subject cannot be blank"] })),
        ("GET", "/issues.json") => list(account, request),
        _ => {
            let ours = json!({ "id": 1, "is_filter": account.field != Field::Restricted });
            Answer::json(
                200,
                &json!({ "custom_fields": Vec::from_iter((account.field != Field::Missing).then_some(ours)) }),
            )
        }
    }
}

fn issue(account: &Account, id: usize) -> Value {
    let ours = json!({ "id": 1, "value": account.tasks[id - 1].pointer(AT) });
    let mut fields = vec![json!({ "id": 7, "value": "North" })];
    fields.extend((account.field != Field::Missing).then_some(ours));
    json!({ "id": id, "custom_fields": fields })
}

/// A filter that it does not know is ignored.
fn list(account: &mut Account, request: &HttpRequest) -> Answer {
    let ids = match account.field {
        Field::Plain | Field::Unique => account.search(AT, &request.query("cf_1").into()),
        Field::Missing | Field::Restricted => (1..=account.tasks.len()).collect(),
    };
    let number = |name, default| request.query(name).map_or(default, |number| number.parse().unwrap());
    let page = ids.iter().rev().skip(number("offset", 0)).take(number("limit", 25).min(100));
    Answer::json(
        200,
        &json!({ "issues": page.map(|id| issue(account, *id)).collect::<Vec<_>>(), "total_count": ids.len() }),
    )
}
