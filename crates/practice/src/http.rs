//! HTTP on a bare socket, because a web framework will not break off a reply or leave one unsent.

use std::{
    collections::BTreeMap,
    io::{self, BufRead, Read},
    time::Instant,
};

use serde_json::{Value, json};

pub(crate) const MOST_HEADERS: usize = 100;

/// Up to and including the empty line, or to the end of the input.
pub(crate) fn read_head(from: &mut impl BufRead) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    while from.read_until(b'\n', &mut head)? > "\r\n".len() {}
    Ok(head)
}

pub(crate) fn name_and_value(header: &httparse::Header) -> (String, String) {
    (header.name.to_lowercase(), String::from_utf8_lossy(header.value).into_owned())
}

/// A request as it arrived.
#[derive(Clone, Debug)]
pub struct HttpRequest {
    pub method: String,
    /// The path and query, still percent-encoded.
    pub target: String,
    /// Names are in lower case.
    pub headers: BTreeMap<String, String>,
    pub body: Vec<u8>,
    pub at: Instant,
}

impl HttpRequest {
    /// None once the caller has closed the connection.
    pub fn read(from: &mut impl BufRead) -> io::Result<Option<Self>> {
        let head = read_head(from)?;
        let mut fields = [httparse::EMPTY_HEADER; MOST_HEADERS];
        let mut request = httparse::Request::new(&mut fields);
        let (Ok(httparse::Status::Complete(_)), Some(method), Some(target)) =
            (request.parse(&head), request.method, request.path)
        else {
            return Ok(None);
        };
        let (method, target) = (method.to_owned(), target.to_owned());
        let headers: BTreeMap<_, _> = request.headers.iter().map(name_and_value).collect();
        let length = headers.get("content-length").and_then(|it| it.parse().ok()).unwrap_or(0);
        let mut body = Vec::new();
        let is_whole = from.take(length).read_to_end(&mut body)? as u64 == length;
        Ok(is_whole.then(|| Self { method, target, headers, body, at: Instant::now() }))
    }

    pub fn path(&self) -> &str {
        self.target.split_once('?').map_or(&self.target, |(path, _)| path)
    }

    pub fn query(&self, name: &str) -> Option<String> {
        let mut pairs = form_urlencoded::parse(self.target.split_once('?')?.1.as_bytes());
        pairs.find(|(key, _)| key == name).map(|(_, value)| value.into_owned())
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(&name.to_lowercase()).map(String::as_str)
    }

    /// Null if the body is not JSON.
    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap_or_default()
    }

    /// The first reference to a stage of this name, anywhere in it.
    pub(super) fn reference_of(&self, stage: &str) -> Option<String> {
        let whole = format!("{} {}", String::from_utf8_lossy(&self.body), self.target);
        references_in(&whole).find(|it| it.splitn(3, '-').nth(2) == Some(stage)).map(str::to_owned)
    }

    /// The stage reference that the request carries: its `ref`, or else the first one anywhere in its body or target.
    pub fn reference(&self) -> Option<String> {
        let named = self.json()["ref"].as_str().map(str::to_owned).or_else(|| self.query("ref"));
        named.or_else(|| reference_in(&String::from_utf8_lossy(&self.body))).or_else(|| reference_in(&self.target))
    }
}

pub(super) fn reference_in(text: &str) -> Option<String> {
    references_in(text).next().map(str::to_owned)
}

fn references_in(text: &str) -> impl Iterator<Item = &str> {
    let words = text.match_indices("cst-").filter_map(|(at, _)| {
        text[at..].split(|it: char| !it.is_ascii_alphanumeric() && it != '-' && it != '_').next()
    });
    let is_reference = |word: &&str| {
        word["cst-".len()..]
            .split_once('-')
            .is_some_and(|(operation, stage)| operation.len() == 24 && !stage.is_empty())
    };
    words.filter(is_reference)
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer {
    pub status: u16,
    pub headers: Vec<(String, String)>,
    pub body: String,
}

impl Answer {
    /// With a body that holds no id.
    pub fn status(status: u16) -> Self {
        Self::json(status, &json!({ "error": "on cue" }))
    }

    pub fn json(status: u16, body: &Value) -> Self {
        Self::text(status, body.to_string()).header("Content-Type", "application/json")
    }

    /// A chat completion that ended well.
    pub fn completion(content: &str) -> Self {
        Self::json(200, &json!({ "choices": [{ "finish_reason": "stop", "message": { "content": content } }] }))
    }

    pub fn text(status: u16, body: impl Into<String>) -> Self {
        Self { status, headers: Vec::new(), body: body.into() }
    }

    pub fn header(mut self, name: &str, value: impl ToString) -> Self {
        self.headers.push((name.to_owned(), value.to_string()));
        self
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let headers: String = self.headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        let Self { status, body, .. } = self;
        format!("HTTP/1.1 {status} Practice\r\n{headers}Content-Length: {}\r\n\r\n{body}", body.len()).into_bytes()
    }

    /// Short of its last byte.
    pub(super) fn cut_off(&self) -> Vec<u8> {
        let mut bytes = self.to_bytes();
        bytes.pop();
        bytes
    }
}
