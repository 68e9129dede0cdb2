use super::*;

pub const NOTION: Vendor =
    Vendor { name: "notion", key_variable: "NOTION_TOKEN", create_path: "/v1/pages", answer, ..PLAIN };

const SOURCE: &str = "1a2b3c4d-1a2b-1a2b-1a2b-1a2b3c4d5e6f";

fn error(status: u16, code: &str) -> Answer {
    Answer::json(status, &json!({ "object": "error", "code": code, "message": "See the code." }))
}

fn answer(account: &mut Account, request: &HttpRequest) -> Answer {
    let body = request.json();
    match request.path().replace(SOURCE, "SOURCE").as_str() {
        _ if !has_bearer(request, KEY) => error(401, "unauthorized"),
        _ if request.header("notion-version") != Some("2025-09-03") => error(400, "missing_version"),
        "/v1/pages" if body["parent"]["data_source_id"] == SOURCE => {
            Answer::json(200, &json!({ "object": "page", "id": format!("page-{}", account.save(body)) }))
        }
        "/v1/data_sources/SOURCE" => {
            Answer::json(200, &json!({ "properties": { "Reference": { "name": "Reference" } } }))
        }
        "/v1/data_sources/SOURCE/query" if account.field == Field::Restricted => {
            Answer::json(200, &json!({ "results": [], "has_more": false, "request_status": { "type": "incomplete" } }))
        }
        "/v1/data_sources/SOURCE/query" if body["filter"]["property"] == "Reference" => {
            let wanted = &body["filter"]["rich_text"]["equals"];
            let found = account.search("/properties/Reference/rich_text/0/text/content", wanted).into_iter();
            let page = |id| json!({ "id": format!("page-{id}"), "properties": { "Reference": { "rich_text": [{ "plain_text": wanted }] } } });
            Answer::json(
                200,
                &json!({ "results": Value::from_iter(found.map(page)), "has_more": false, "next_cursor": null }),
            )
        }
        _ => error(404, "object_not_found"),
    }
}
