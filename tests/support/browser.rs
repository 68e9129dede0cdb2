//! An HTTP client that keeps cookies and fills in forms as a person gets them. It follows no redirect unasked.

use std::{collections::BTreeMap, sync::Mutex};

use scraper::{ElementRef, Html, Selector};
use serde_json::Value;
use ureq::http::{HeaderMap, Request};

use super::PATIENCE;

pub type Pairs<'a> = &'a [(&'a str, &'a str)];

pub struct Browser {
    pub origin: String,
    /// Sent with every request.
    pub headers: Vec<(String, String)>,
    pub cookies: Mutex<BTreeMap<String, String>>,
    agent: ureq::Agent,
}

impl Browser {
    pub fn new(origin: &str) -> Self {
        let config = ureq::Agent::config_builder().http_status_as_error(false).max_redirects(0).proxy(None);
        let agent = config.max_idle_connections(0).timeout_global(Some(PATIENCE)).build().new_agent();
        Self { origin: origin.to_owned(), headers: Vec::new(), cookies: Mutex::default(), agent }
    }

    pub fn with_header(mut self, name: &str, value: &str) -> Self {
        self.headers.push((name.to_owned(), value.to_owned()));
        self
    }

    /// An error means that no whole answer came.
    pub fn try_request(&self, method: &str, path: &str, headers: Pairs, body: &[u8]) -> Result<Reply, ureq::Error> {
        let mut request = Request::builder().method(method).uri(format!("{}{path}", self.origin));
        let standing = self.headers.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        let standing = standing.filter(|(name, _)| !headers.iter().any(|(given, _)| given.eq_ignore_ascii_case(name)));
        for (name, value) in standing.chain(headers.iter().copied()) {
            request = request.header(name, value);
        }
        let jar: Vec<_> = self.cookies.lock().unwrap().iter().map(|(name, value)| format!("{name}={value}")).collect();
        if !jar.is_empty() {
            request = request.header("Cookie", jar.join("; "));
        }
        let response = match method {
            "GET" | "HEAD" => self.agent.run(request.body(())?)?,
            _ => self.agent.run(request.body(body)?)?,
        };
        let (head, mut body) = response.into_parts();
        let bytes = body.with_config().limit(u64::MAX).read_to_vec()?;
        self.keep_cookies(&head.headers);
        let body = String::from_utf8_lossy(&bytes).into_owned();
        Ok(Reply { path: path.to_owned(), status: head.status.as_u16(), headers: head.headers, body })
    }

    fn keep_cookies(&self, headers: &HeaderMap) {
        let mut jar = self.cookies.lock().unwrap();
        for line in headers.get_all("set-cookie") {
            let cookie = actix_web::cookie::Cookie::parse(line.to_str().unwrap()).unwrap();
            if cookie.max_age().is_some_and(|age| age.is_zero()) {
                jar.remove(cookie.name());
            } else {
                jar.insert(cookie.name().to_owned(), cookie.value().to_owned());
            }
        }
    }

    #[track_caller]
    pub fn request(&self, method: &str, path: &str, headers: Pairs, body: &[u8]) -> Reply {
        self.try_request(method, path, headers, body).unwrap()
    }

    #[track_caller]
    pub fn get(&self, path: &str) -> Reply {
        self.request("GET", path, &[], b"")
    }

    #[track_caller]
    pub fn post_json(&self, path: &str, body: &Value) -> Reply {
        self.request("POST", path, &[("Content-Type", "application/json")], body.to_string().as_bytes())
    }

    /// Posts just these fields, from our own origin.
    #[track_caller]
    pub fn post_form(&self, path: &str, fields: Pairs) -> Reply {
        let body = form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish();
        let headers = [("Content-Type", "application/x-www-form-urlencoded"), ("Origin", self.origin.as_str())];
        self.request("POST", path, &headers, body.as_bytes())
    }

    /// Sends a form, with `fields` in place of its own of the same names.
    #[track_caller]
    pub fn send(&self, form: &Form, fields: Pairs) -> Reply {
        let own = form.fields.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        let kept = own.filter(|(name, _)| fields.iter().all(|(given, _)| given != name));
        self.post_form(&form.action, &kept.chain(fields.iter().copied()).collect::<Vec<_>>())
    }

    /// Opens a page, and sends its form that posts to the same address.
    #[track_caller]
    pub fn submit(&self, path: &str, fields: Pairs) -> Reply {
        let page = self.get(path);
        let Some(form) = page.form(path) else { panic!("{path} offers no form ({}): {}", page.status, page.text()) };
        self.send(&form, fields)
    }

    /// Asserts a 303, and opens the page that it names.
    #[track_caller]
    pub fn follow(&self, reply: Reply) -> Reply {
        let reply = reply.expect(303);
        self.get(reply.header("location").unwrap().trim_start_matches(&self.origin))
    }
}

#[derive(Clone, Debug)]
pub struct Reply {
    /// What was asked for.
    pub path: String,
    pub status: u16,
    pub headers: HeaderMap,
    pub body: String,
}

/// A POST form, with what a browser would send if nothing were touched.
#[derive(Clone, Debug)]
pub struct Form {
    pub action: String,
    pub fields: Vec<(String, String)>,
}

fn selector(css: &str) -> Selector {
    Selector::parse(css).unwrap()
}

fn words(element: ElementRef) -> String {
    element.text().collect::<String>().split_whitespace().collect::<Vec<_>>().join(" ")
}

impl Reply {
    #[track_caller]
    pub fn expect(self, status: u16) -> Self {
        assert_eq!(self.status, status, "{}: {}", self.path, self.text());
        self
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name).map(|value| value.to_str().unwrap())
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        let Ok(json) = serde_json::from_str(&self.body) else { panic!("{}, not JSON: {}", self.status, self.body) };
        json
    }

    pub fn html(&self) -> Html {
        Html::parse_document(&self.body)
    }

    /// The page's words, with single spaces.
    pub fn text(&self) -> String {
        self.texts("body").concat()
    }

    /// The words of each element that matches.
    pub fn texts(&self, css: &str) -> Vec<String> {
        self.html().select(&selector(css)).map(words).collect()
    }

    pub fn attributes(&self, css: &str, name: &str) -> Vec<String> {
        self.html().select(&selector(css)).filter_map(|element| element.attr(name).map(str::to_owned)).collect()
    }

    pub fn forms(&self) -> Vec<Form> {
        let controls = selector("input[name], textarea[name], select[name]");
        let read = |form: ElementRef| Form {
            action: form.attr("action").filter(|it| !it.is_empty()).unwrap_or(&self.path).to_owned(),
            fields: form.select(&controls).filter_map(field).collect(),
        };
        self.html().select(&selector("form[method=post i]")).map(read).collect()
    }

    /// The first form that posts to this path. Queries are not compared.
    pub fn form(&self, action: &str) -> Option<Form> {
        self.forms().into_iter().find(|form| form.action.split('?').next() == action.split('?').next())
    }
}

fn field(control: ElementRef) -> Option<(String, String)> {
    let value = match (control.value().name(), control.attr("type")) {
        _ if control.attr("disabled").is_some() => return None,
        (_, Some("submit" | "button")) => return None,
        (_, Some("checkbox" | "radio")) => {
            control.attr("checked").map(|_| control.attr("value").unwrap_or("on"))?.into()
        }
        ("textarea", _) => control.text().collect::<String>().replace('\n', "\r\n"),
        ("select", _) => {
            let first = |css| control.select(&selector(css)).next();
            let option = first("option[selected]").or_else(|| first("option"))?;
            option.attr("value").map_or_else(|| words(option), str::to_owned)
        }
        _ => control.attr("value").unwrap_or_default().to_owned(),
    };
    Some((control.attr("name")?.to_owned(), value))
}
