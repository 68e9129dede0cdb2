//! `/api/docs`: the OpenAPI document as a page.

use askama::Template;
use serde_json::Value;

use super::{openapi::DOCUMENT, problems};
use crate::web::console::shell::{Page, PageResult};

/// Text in which `backticks` mark code.
#[derive(Template)]
#[template(
    ext = "html",
    source = "{% for part in text.split('`') %}{% if loop.index0 % 2 == 1 %}<code>{{ part }}</code>\
              {% else %}{{ part }}{% endif %}{% endfor %}"
)]
struct Prose {
    text: &'static str,
}

impl askama::filters::HtmlSafe for Prose {}

#[derive(Template)]
#[template(path = "api.html")]
struct Reference<'a> {
    page: &'a Page,
    introduction: Prose,
    groups: Vec<Group>,
    shapes: Vec<Shape>,
    conflicts: Vec<rules::Refusal>,
}

struct Group {
    name: &'static str,
    description: Prose,
    routes: Vec<Route>,
}

struct Route {
    id: &'static str,
    method: String,
    path: &'static str,
    summary: &'static str,
    description: Prose,
    /// The token's scope, if it takes one.
    scope: Option<&'static str>,
    parameters: Vec<Field>,
    /// The request's body, then each answer.
    bodies: Vec<Field>,
    example: Option<String>,
}

struct Shape {
    name: &'static str,
    description: Prose,
    values: Vec<&'static str>,
    fields: Vec<Field>,
}

/// A row of a table.
struct Field {
    name: &'static str,
    is_required: bool,
    kind: Kind,
    description: Prose,
}

/// "list of" and a [`Shape`], or only words.
#[derive(Default)]
struct Kind {
    words: String,
    shape: Option<&'static str>,
}

pub async fn show(page: Page) -> PageResult {
    let document: &'static Value = &DOCUMENT;
    let mut paths: Vec<_> = entries(&document["paths"]).collect();
    // The document is alphabetical. Deepest first puts reserving before reporting, and events before health.
    paths.sort_by_key(|(path, _)| std::cmp::Reverse(path.matches('/').count()));
    let group = |tag: &'static Value| Group {
        name: text(&tag["name"]),
        description: prose(tag),
        routes: (paths.iter())
            .flat_map(|&(path, item)| entries(item).map(move |(method, route)| (path, method, route)))
            .filter(|(_, _, route)| route["tags"][0] == tag["name"])
            .map(|(path, method, route)| Route::of(path, method, route))
            .collect(),
    };
    page.show(&Reference {
        page: &page,
        introduction: prose(&document["info"]),
        groups: items(&document["tags"]).map(group).collect(),
        shapes: entries(&document["components"]["schemas"]).map(Shape::of).collect(),
        conflicts: problems::conflicts(),
    })
}

impl Route {
    fn of(path: &'static str, method: &str, route: &'static Value) -> Self {
        let schema = |body: &'static Value| entries(&body["content"]).next().map(|(_, media)| &media["schema"]);
        let row = |(name, body): (&'static str, &'static Value)| Field {
            name,
            is_required: body["required"] == true,
            kind: schema(body).map(Kind::of).unwrap_or_default(),
            description: prose(body),
        };
        let parameter = |it: &'static Value| Field {
            name: text(&it["name"]),
            is_required: it["required"] == true,
            kind: Kind::of(&it["schema"]),
            description: prose(it),
        };
        let mut answers: Vec<_> = entries(&route["responses"]).collect();
        answers.sort_by_key(|(status, _)| *status);
        let request = route.get("requestBody").map(|body| ("Request", body));
        let sent = schema(&route["requestBody"]).and_then(|schema| Kind::of(schema).shape);
        let example = sent.and_then(|shape| DOCUMENT["components"]["schemas"][shape].get("example"));
        let example = example.or(route["requestBody"]["content"]["application/json"].get("example"));
        Self {
            id: text(&route["operationId"]),
            method: method.to_uppercase(),
            path,
            summary: text(&route["summary"]),
            description: prose(route),
            scope: route["security"][0]["token"][0].as_str(),
            parameters: items(&route["parameters"]).map(parameter).collect(),
            bodies: request.into_iter().chain(answers).map(row).collect(),
            example: example.map(|example| format!("{example:#}")),
        }
    }
}

impl Shape {
    fn of((name, schema): (&'static str, &'static Value)) -> Self {
        let fields = fields_of(schema);
        Self { name, description: prose(schema), values: items(&schema["enum"]).map(text).collect(), fields }
    }
}

/// Its own, and those of the types that it takes in.
fn fields_of(schema: &'static Value) -> Vec<Field> {
    let document: &'static Value = &DOCUMENT;
    let schema = text(&schema["$ref"]).strip_prefix('#').and_then(|it| document.pointer(it)).unwrap_or(schema);
    let field = |(name, it): (&'static str, &'static Value)| Field {
        name,
        is_required: items(&schema["required"]).any(|required| required == name),
        kind: Kind::of(it),
        description: prose(it),
    };
    entries(&schema["properties"]).map(field).chain(items(&schema["allOf"]).flat_map(fields_of)).collect()
}

impl Kind {
    fn of(schema: &'static Value) -> Self {
        let is_null = |it: &Value| *it == "null" || it["type"] == "null";
        let (inner, before) = match schema {
            _ if schema.get("items").is_some() => (&schema["items"], "list of "),
            _ => match items(&schema["oneOf"]).find(|it| !is_null(it)) {
                Some(inner) => (inner, ""),
                None => {
                    let named = items(&schema["type"]).chain([&schema["type"]]).filter_map(Value::as_str);
                    let named = named
                        .map(|name| if name == "string" && schema["format"] == "date-time" { "time" } else { name });
                    let shape = text(&schema["$ref"]).rsplit_once('/').map(|(_, name)| name);
                    return Self { words: named.collect::<Vec<_>>().join(" or "), shape };
                }
            },
        };
        let nullable = items(&schema["type"]).chain(items(&schema["oneOf"])).any(is_null);
        let Self { words, shape } = Self::of(inner);
        Self { words: format!("{}{before}{words}", if nullable { "null or " } else { "" }), shape }
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// An optional reference carries its description inside.
fn prose(described: &'static Value) -> Prose {
    let mut places = std::iter::once(described).chain(items(&described["oneOf"]));
    Prose { text: places.find_map(|it| it["description"].as_str()).unwrap_or_default() }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn entries(object: &Value) -> impl Iterator<Item = (&str, &Value)> {
    object.as_object().into_iter().flatten().map(|(name, value)| (name.as_str(), value))
}
