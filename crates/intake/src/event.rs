//! A body as one workflow reads it: one event, or one for each element of a batch.

use definition::{BATCH_FIELD, PAYLOAD_FIELD, Workflow};
use serde_json::{Value, json};

use super::{
    BodyError, Headers, batch,
    body::{Decoded, decode_body, files_in, json::parse_json},
    source,
};

pub struct Event {
    pub data: Value,
    /// What is stored as it came.
    pub body: Vec<u8>,
    /// `body` is already the data, as UTF-8 JSON.
    pub is_verbatim: bool,
    /// Half of a character was replaced, so text that differed may now be equal.
    pub was_mended: bool,
    /// An element that could not be read. Its data says why, and a person must look at it.
    pub is_unreadable: bool,
    /// A form's `payload` as one text, which is how versions before 0.3 compared it.
    pub as_plain_form: Option<Value>,
}

fn content_type(headers: &Headers) -> Option<&str> {
    headers.get("content-type").map(String::as_str)
}

impl Event {
    /// Of data that is stored, or made up.
    pub fn of(data: Value) -> Self {
        let body = data.to_string().into_bytes();
        Self { data, body, is_verbatim: true, was_mended: false, is_unreadable: false, as_plain_form: None }
    }

    /// The whole body, whatever the workflow's `split`.
    pub fn read(workflow: &Workflow, headers: &Headers, body: Vec<u8>) -> Result<Self, BodyError> {
        let (mut is_verbatim, mut as_plain_form) = (false, None);
        let (data, was_mended) = match decode_body(content_type(headers), &body, &workflow.reads)? {
            Decoded::Json { text, was_mended } => {
                is_verbatim = text.as_bytes() == body;
                (parse_json(&text)?, was_mended)
            }
            Decoded::Payload { text, was_mended, form } => match parse_json(&text) {
                Ok(data) if !workflow.reads.payload_as_text => {
                    as_plain_form = Some(form);
                    (data, was_mended)
                }
                Ok(Value::Object(mut fields)) => {
                    fields.insert(PAYLOAD_FIELD.to_owned(), form[PAYLOAD_FIELD].clone());
                    as_plain_form = Some(form);
                    (fields.into(), was_mended)
                }
                Err(error) if !workflow.reads.payload_as_text => return Err(error),
                _ => (form, false),
            },
            Decoded::Form(form) => (form, false),
        };
        Ok(Self { data, body, is_verbatim, was_mended, is_unreadable: false, as_plain_form }.with_answers(workflow))
    }

    /// One for each element that the workflow's `split` finds. Without that, or with files, the body is one.
    pub fn read_all(workflow: &Workflow, headers: &Headers, body: Vec<u8>) -> Result<Vec<Self>, BodyError> {
        let has_files = || !files_in(content_type(headers).unwrap_or_default(), &body).is_empty();
        let Some(split) = workflow.split.as_ref().filter(|_| !has_files()) else {
            return Ok(vec![Self::read(workflow, headers, body)?]);
        };
        let (text, was_mended) = match decode_body(content_type(headers), &body, &workflow.reads)? {
            Decoded::Json { text, was_mended } => (text, was_mended),
            Decoded::Payload { text, was_mended, .. } => (text.into(), was_mended),
            Decoded::Form(form) => (form.to_string().into(), false),
        };
        let (elements, rest) = batch::split(&text, split, &workflow.reads)?;
        let event = |element: &str| {
            let read = parse_json(element);
            let is_unreadable = read.is_err();
            let mut data = read.unwrap_or_else(|error| json!({ "problem": error.to_string(), "element": element }));
            data.as_object_mut().map(|fields| fields.insert(BATCH_FIELD.to_owned(), rest.clone()));
            let body = element.as_bytes().to_vec();
            Self { data, body, is_verbatim: false, was_mended, is_unreadable, as_plain_form: None }
                .with_answers(workflow)
        };
        Ok(elements.into_iter().map(event).collect())
    }

    /// Of an event that was stored with this `data`. None if it is unreadable, or now a batch of several.
    pub fn read_again(workflow: &Workflow, headers: &Headers, body: Vec<u8>, data: Value) -> Option<Self> {
        if Self::is_element(&data) {
            // It is not known any more whether it was.
            return Some(Self { was_mended: true, ..Self::of(data) });
        }
        let [only] = Self::read_all(workflow, headers, body).ok()?.try_into().ok()?;
        Some(only)
    }

    /// Whether `data` is of one element, and so must not be split again.
    pub fn is_element(data: &Value) -> bool {
        data.get(BATCH_FIELD).is_some()
    }

    fn with_answers(mut self, workflow: &Workflow) -> Self {
        let answers = workflow.source.sender.answers.as_ref();
        self.is_verbatim &= !answers.is_some_and(|answers| source::add_answers(answers, &mut self.data));
        self
    }
}
