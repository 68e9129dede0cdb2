use super::*;

pub const AIRTABLE: Vendor = Vendor {
    name: "airtable",
    key_variable: "AIRTABLE_TOKEN",
    create_path: "/v0/appAbC123/tblAbC123",
    answer,
    ..PLAIN
};

fn error(status: u16, kind: &str) -> Answer {
    Answer::json(status, &json!({ "error": { "type": kind, "message": "See the type." } }))
}

fn answer(account: &mut Account, request: &HttpRequest) -> Answer {
    let records = |account: &Account, ids: Vec<usize>| {
        let each = ids.into_iter().map(|id| json!({ "id": format!("rec{id}"), "fields": account.tasks[id - 1] }));
        Answer::json(200, &json!({ "records": Value::from_iter(each) }))
    };
    if !has_bearer(request, KEY) {
        return error(401, "AUTHENTICATION_REQUIRED");
    }
    if let Some(formula) = request.query("filterByFormula") {
        let (field, text) = formula.trim_start_matches('{').split_once("}='").unwrap();
        let text = text.strip_suffix('\'').unwrap();
        let is_one_text = !text.replace(r"\\", "").replace(r"\'", "").contains('\'');
        let found = account.search(&format!("/{field}"), &json!(text.replace(r"\'", "'")));
        return records(account, if is_one_text { found } else { (1..=account.tasks.len()).collect() });
    }
    let (body, is_upsert) = (request.json(), request.method == "PATCH");
    let fields = &body["records"][0]["fields"];
    if is_upsert && body["performUpsert"]["fieldsToMergeOn"] != json!(["Reference"]) {
        return error(422, "INVALID_RECORDS");
    }
    let known = account.tasks.iter().position(|row| is_upsert && row["Reference"] == fields["Reference"]);
    let id = known.map_or_else(|| account.save(fields.clone()), |at| at + 1);
    account.tasks[id - 1] = fields.clone();
    records(account, vec![id])
}
