//! A stage's read. It changes nothing, so the only question about a failure is whether to ask again.

use definition::{FilePlace, kept_fields};
use reqwest::{Method, StatusCode};
use rules::{Cause, Content, File, Keep, KeptFields, Query, ReadResult};
use serde_json::Value;
use tokio::time::Instant;

use super::{
    Client,
    reply::{Failure, Reply},
};

impl Client {
    pub async fn read(&self, question: &Content, keep: &Keep, files: &mut Vec<File>, deadline: Instant) -> ReadResult {
        let deadline = deadline.min(Instant::now() + self.policy.timeout);
        let answer = match (question, &self.model) {
            (Content::Query(query), None) if keep.values().any(|kept| FilePlace::of(kept).is_some()) => {
                self.download(query, keep, files, deadline).await
            }
            (Content::Query(query), None) => self.fetch(query, keep, deadline).await,
            (Content::Prompt(prompt), Some(model)) => self.ask_model(model, prompt, deadline).await,
            _ => Err(Failure::Unusable("this destination cannot be asked this".to_owned())),
        };
        match answer {
            Ok((fields, _)) if fields.bytes() > KeptFields::MOST_BYTES => ReadResult::Failed {
                cause: Cause::Refused,
                detail: format!("the fields to keep are larger than {} KiB", KeptFields::MOST_BYTES >> 10),
                retry_after: None,
            },
            Ok((fields, detail)) => ReadResult::Answered { fields, detail: self.session.detail(&detail) },
            Err(failure) => self.failed_read(&failure),
        }
    }

    /// Gives the fields, and a remark for the history.
    async fn fetch(&self, query: &Query, keep: &Keep, deadline: Instant) -> Result<(KeptFields, String), Failure> {
        let unusable = |problem: &dyn ToString| Failure::Unusable(problem.to_string());
        let method: Method = query.method.parse().map_err(|error| unusable(&error))?;
        let body =
            query.body.as_deref().map(serde_json::from_str::<Value>).transpose().map_err(|error| unusable(&error))?;
        let keep = |reply: Reply| match reply.status {
            StatusCode::NOT_FOUND => Ok((KeptFields::default(), "HTTP 404".to_owned())),
            _ => Ok((
                kept_fields(keep, &self.document(reply, self.api.verdicts.read_succeeded.as_ref())?),
                String::new(),
            )),
        };
        self.session.read(&method, &self.api.secret_address(&query.path), body.as_ref(), deadline, keep).await
    }

    fn failed_read(&self, failure: &Failure) -> ReadResult {
        let (cause, retry_after) = match failure {
            Failure::Silence(_) => (Cause::NoReply, None),
            Failure::Unusable(_) => (Cause::UnfitAnswer, None),
            Failure::Refusal(reply) => {
                let is_final = self.is_refusal(reply) || reply.status.is_redirection();
                (if is_final { Cause::Refused } else { Cause::Deferred }, reply.retry_after(&self.api.verdicts))
            }
        };
        ReadResult::Failed { cause, detail: self.explain(failure), retry_after }
    }
}
