//! One page of a search.

use definition::Search;
use reqwest::Method;
use serde_json::Value;
use tokio::time::Instant;
use url::Url;

use super::{reply::Failure, session::Session};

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
}

fn unusable(problem: impl ToString) -> Failure {
    Failure::Unusable(problem.to_string())
}

impl SearchRequest {
    pub fn new(session: &Session, search: &Search, variables: &Value) -> Result<Self, Failure> {
        let path = search.path.render(variables).map_err(unusable)?;
        let mut url = Url::parse(&session.api.address(&path)).map_err(unusable)?;
        for (name, value) in &search.query {
            url.query_pairs_mut().append_pair(name, &value.render(variables).map_err(unusable)?);
        }
        let body = search.body.as_ref().map(|body| body.render(variables)).transpose().map_err(unusable)?;
        Ok(Self { method: search.method.clone(), url, body })
    }

    /// Gives what `examine` makes of the page.
    pub async fn ask<T>(
        &self,
        session: &Session,
        search: &Search,
        deadline: Instant,
        mut examine: impl FnMut(&ResultPage) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let examine = |document: &Value| {
            let records = search.results.first(document).and_then(Value::as_array);
            let records = records.ok_or_else(|| unusable(format!("the answer has no list at {}", search.results)))?;
            examine(&ResultPage { document, records })
        };
        session.read(&self.method, self.url.as_str(), self.body.as_ref(), deadline, examine).await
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
