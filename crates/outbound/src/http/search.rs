//! One page of a search.

use definition::{Api, Search};
use reqwest::Method;
use serde_json::Value;
use tokio::time::Instant;
use url::Url;

use super::{
    Client,
    reply::{Failure, Reply},
};

/// A search with its templates filled in.
#[derive(Clone)]
pub struct SearchRequest {
    pub method: Method,
    pub url: Url,
    pub body: Option<Value>,
}

pub struct ResultPage<'a> {
    pub document: &'a Value,
    pub records: &'a [Value],
    /// It says that nothing was found, and has no list.
    pub is_blank: bool,
}

fn unusable(problem: impl ToString) -> Failure {
    Failure::Unusable(problem.to_string())
}

impl Client {
    /// Gives what `examine` makes of the page.
    pub(super) async fn search<T>(
        &self,
        request: &SearchRequest,
        search: &Search,
        deadline: Instant,
        mut examine: impl FnMut(&ResultPage) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        const BLANK: ResultPage = ResultPage { document: &Value::Null, records: &[], is_blank: true };
        let examine = |reply: Reply| {
            let (is_listed, is_success) = (reply.listed_in(&search.nothing_found).is_some(), reply.status.is_success());
            let document = &match self.document(reply, search.succeeded.as_ref()) {
                Err(_) if is_listed && !is_success => Value::Null,
                Err(Failure::Unusable(_)) if is_listed => Value::Null,
                document => document?,
            };
            match (&search.results, search.results.as_ref().map_or(Some(document), |at| at.first(document))) {
                (Some(_), Some(Value::Array(records))) => examine(&ResultPage { document, records, is_blank: false }),
                _ if is_listed || document.is_null() => examine(&BLANK),
                (_, Some(Value::Null)) => examine(&ResultPage { document, ..BLANK }),
                (None, Some(record @ Value::Object(_))) => {
                    examine(&ResultPage { document, records: std::slice::from_ref(record), is_blank: false })
                }
                (None, _) => Err(unusable("the answer is no record")),
                (Some(at), _) => Err(unusable(format!("the answer has no list at {at}"))),
            }
        };
        self.session.read(&request.method, request.url.as_str(), request.body.as_ref(), deadline, examine).await
    }
}

impl SearchRequest {
    pub fn new(api: &Api, search: &Search, variables: &Value) -> Result<Self, Failure> {
        let path = search.path.render(variables).map_err(unusable)?;
        let mut url = Url::parse(&api.secret_address(&path)).map_err(unusable)?;
        for (name, value) in &search.query {
            url.query_pairs_mut().append_pair(name, &value.render(variables).map_err(unusable)?);
        }
        let body = search.body.as_ref().map(|body| body.render(variables)).transpose().map_err(unusable)?;
        Ok(Self { method: search.method.clone(), url, body })
    }

    /// Sets a field of the body if there is one, otherwise of the query.
    pub fn set(&mut self, parameter: &str, value: Value) {
        if let Some(body) = self.body.as_mut().and_then(Value::as_object_mut) {
            body.insert(parameter.to_owned(), value);
            return;
        }
        let others: Vec<_> = self.url.query_pairs().into_owned().filter(|(name, _)| name != parameter).collect();
        let value = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        self.url.query_pairs_mut().clear().extend_pairs(others).append_pair(parameter, &value);
    }

    /// Our credentials go with the request, so it cannot leave the service.
    pub fn follow(&mut self, link: &str) -> Result<(), Failure> {
        let next = self.url.join(link).ok().filter(|next| next.origin() == self.url.origin());
        self.url = next.ok_or_else(|| unusable("the next page is at another service"))?;
        Ok(())
    }
}
