//! Asks a chat-completions service. A refusal and a cut-off answer both come as a 200, so each answer is checked here.

use definition::Model;
use reqwest::Method;
use rules::{AnswerField, KeptFields, Prompt};
use serde_json::{Map, Value, json};
use tokio::time::Instant;

use super::{
    Client,
    reply::{Failure, Reply},
};

impl Client {
    /// Gives the fields, and what the answer cost.
    pub(super) async fn ask_model(
        &self,
        model: &Model,
        prompt: &Prompt,
        deadline: Instant,
    ) -> Result<(KeptFields, String), Failure> {
        let examine = |reply: Reply| {
            let answer = &reply.success_json()?;
            let fields = whole_text(answer).and_then(|text| fields_in(text, prompt)).map_err(Failure::Unusable)?;
            let tokens = answer["usage"]["total_tokens"].as_u64().map(|count| format!(", {count} tokens"));
            Ok((fields, format!("{}{}", answer["model"].as_str().unwrap_or(&model.name), tokens.unwrap_or_default())))
        };
        self.session
            .read(
                &Method::POST,
                &self.api.secret_address(Model::PATH),
                Some(&request(model, prompt)),
                deadline,
                examine,
            )
            .await
    }
}

fn request(model: &Model, prompt: &Prompt) -> Value {
    let schema = (!prompt.fields.is_empty()).then(|| schema(&prompt.fields));
    // Some servers hold a model to the schema without showing it, and others ignore `response_format`.
    let format = schema.as_ref().map(|schema| format!("Answer with one JSON object that fits this schema: {schema}"));
    let instructions: Vec<_> = prompt.instructions.iter().chain(&format).map(String::as_str).collect();
    let system = (!instructions.is_empty()).then(|| json!({ "role": "system", "content": instructions.join("\n\n") }));
    let messages = system.into_iter().chain([json!({ "role": "user", "content": prompt.text })]);
    let mut request = Value::from(model.options.clone());
    (request["model"], request["messages"]) = (json!(model.name), messages.collect());
    if let Some(schema) = schema {
        let json_schema = json!({ "name": "answer", "strict": true, "schema": schema });
        request["response_format"] = json!({ "type": "json_schema", "json_schema": json_schema });
    }
    request
}

fn schema(fields: &[(String, AnswerField)]) -> Value {
    let property = |(name, field): &(String, AnswerField)| {
        let property = match field {
            AnswerField::Text => json!({ "type": "string" }),
            AnswerField::Number => json!({ "type": "number" }),
            AnswerField::Boolean => json!({ "type": "boolean" }),
            AnswerField::OneOf(choices) => json!({ "type": "string", "enum": choices }),
        };
        (name.clone(), property)
    };
    json!({
        "type": "object",
        "properties": fields.iter().map(property).collect::<Value>(),
        "required": fields.iter().map(|(name, _)| name).collect::<Vec<_>>(),
        "additionalProperties": false,
    })
}

fn whole_text(answer: &Value) -> Result<&str, String> {
    let (choice, error) = (&answer["choices"][0], &answer["error"]);
    let said = |field: &str| choice["message"][field].as_str().map(str::trim).filter(|text| !text.is_empty());
    match (choice["finish_reason"].as_str(), said("refusal"), said("content")) {
        _ if !error.is_null() => Err(format!("the service reports an error: {error}")),
        (_, Some(refusal), _) => Err(format!("the model refused: {refusal}")),
        (Some("stop"), _, Some(text)) => without_thoughts(text),
        (Some("stop"), _, None) => Err("the model's answer is empty".to_owned()),
        (Some("length"), ..) => Err("the model's answer was cut off: allow it more tokens in `options`".to_owned()),
        (Some(reason), ..) => Err(format!("the model's answer ended with {reason:?}")),
        (None, ..) => Err("the answer is no finished chat completion".to_owned()),
    }
}

/// Some servers leave a model's reasoning at the start of its answer.
fn without_thoughts(text: &str) -> Result<&str, String> {
    let answer = text.strip_prefix("<think>").map_or(Some(text), |rest| Some(rest.split_once("</think>")?.1.trim()));
    answer.filter(|it| !it.is_empty()).ok_or_else(|| "the model's answer has only its reasoning".to_owned())
}

fn fields_in(text: &str, prompt: &Prompt) -> Result<KeptFields, String> {
    if prompt.fields.is_empty() {
        return Ok([(Prompt::TEXT.to_owned(), text.into())].into_iter().collect());
    }
    let fenced = text.strip_prefix("```").and_then(|it| it.trim_start_matches("json").strip_suffix("```"));
    let answer: Map<String, Value> =
        serde_json::from_str(fenced.unwrap_or(text)).map_err(|_| "the model's answer is not a JSON object")?;
    for (name, field) in &prompt.fields {
        let fits = answer.get(name).is_some_and(|value| match field {
            AnswerField::Text => value.is_string(),
            AnswerField::Number => value.is_number(),
            AnswerField::Boolean => value.is_boolean(),
            AnswerField::OneOf(choices) => choices.iter().any(|choice| value == choice),
        });
        if !fits {
            return Err(format!("the model's answer has no `{name}` of the declared kind"));
        }
    }
    match answer.len() == prompt.fields.len() {
        true => Ok(answer.into_iter().collect()),
        false => Err("the model's answer has fields that were not declared".to_owned()),
    }
}
