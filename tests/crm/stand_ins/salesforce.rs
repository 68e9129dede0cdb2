use super::*;

pub const SALESFORCE: Vendor = Vendor {
    name: "salesforce",
    key_variable: "SALESFORCE_CLIENT_SECRET",
    create_path: "/services/data/v60.0/sobjects/Task",
    answer,
    ..PLAIN
};

const FIELD: &str = "Constancia_Reference__c";
const AT: &str = "/Constancia_Reference__c";

fn error(status: u16, code: &str) -> Answer {
    Answer::json(status, &json!([{ "errorCode": code, "message": "See the code.", "fields": [] }]))
}

fn answer(account: &mut Account, request: &HttpRequest) -> Answer {
    if request.path() == "/services/oauth2/token" {
        return sign_in(account, request);
    }
    if request.header("authorization") != Some(&format!("Bearer session-{}", account.session)) {
        return error(401, "INVALID_SESSION_ID");
    }
    match (request.method.as_str(), request.path().trim_start_matches("/services/data/v60.0")) {
        ("POST", "/sobjects/Task") => create(account, request.json()),
        ("POST", path @ ("/sobjects/Contact" | "/sobjects/Opportunity")) => {
            account.others.push((path.to_owned(), request.json()));
            Answer::json(201, &json!({ "id": format!("90{}", account.others.len()), "success": true }))
        }
        ("GET", "/query" | "/queryAll") => query(account, &request.query("q").unwrap()),
        ("GET", "/sobjects/Task/describe") => {
            let mut fields = vec![json!({ "name": "Id", "unique": true, "filterable": true })];
            let ours = json!({ "name": FIELD, "unique": account.field == Field::Unique, "filterable": true });
            fields.extend((account.field != Field::Missing).then_some(ours));
            Answer::json(200, &json!({ "fields": fields }))
        }
        _ => error(404, "NOT_FOUND"),
    }
}

fn sign_in(account: &mut Account, request: &HttpRequest) -> Answer {
    if request.body != format!("grant_type=client_credentials&client_id=the-client&client_secret={KEY}").as_bytes() {
        return Answer::json(400, &json!({ "error": "invalid_client" }));
    }
    account.session += 1;
    Answer::json(
        200,
        &json!({ "access_token": format!("session-{}", account.session), "expires_in": account.token_life }),
    )
}

fn create(account: &mut Account, task: Value) -> Answer {
    let is_date = task["ActivityDate"].as_str().is_some_and(|date| date.parse::<chrono::NaiveDate>().is_ok());
    let known = |name: &String| ["Subject", "ActivityDate", "WhoId", FIELD].contains(&name.as_str());
    if account.field == Field::Missing || !is_date || !task.as_object().unwrap().keys().all(known) {
        return error(400, "INVALID_FIELD");
    }
    if account.field == Field::Unique && account.has(AT, &task[FIELD]) {
        return error(400, "DUPLICATE_VALUE");
    }
    Answer::json(201, &json!({ "id": account.save(task).to_string(), "success": true, "errors": [] }))
}

/// The text between `before` and `after`, if it is one well-escaped literal.
fn literal(soql: &str, before: &str, after: &str) -> Option<String> {
    let inside = soql.strip_prefix(before)?.strip_suffix(after)?;
    (!inside.replace(r"\'", "").contains(['\'', '\\'])).then(|| inside.replace(r"\'", "'"))
}

fn query(account: &mut Account, soql: &str) -> Answer {
    let reference = literal(soql, &format!("SELECT Id, {FIELD} FROM Task WHERE {FIELD} = '"), "'");
    let records: Vec<_> = if let Some(reference) = reference.filter(|_| account.field != Field::Missing) {
        account
            .search(AT, &json!(reference))
            .iter()
            .map(|id| json!({ "Id": id.to_string(), FIELD: reference }))
            .collect()
    } else if let Some(email) = literal(soql, "SELECT Id, Email FROM Contact WHERE Email = '", "' LIMIT 2") {
        account.contacts_with(&email).map(|(id, email)| json!({ "Id": id, "Email": email })).collect()
    } else {
        return error(400, "MALFORMED_QUERY");
    };
    Answer::json(200, &json!({ "totalSize": records.len(), "done": true, "records": records }))
}
