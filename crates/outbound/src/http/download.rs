//! A read that keeps files. The fields describe them, and their bytes are stored apart.

use data_encoding::BASE64_MIME;
use definition::{FilePlace, LARGEST_FILE, fit_attachment, kept_fields};
use mail_parser::{MessageParser, MimeHeaders};
use percent_encoding::percent_decode_str;
use reqwest::{
    Method, RequestBuilder, StatusCode,
    header::{ACCEPT, CONTENT_DISPOSITION, CONTENT_TYPE, HeaderMap, HeaderValue, LOCATION},
};
use rules::{File, Keep, KeptFields, Query};
use serde_json::{Value, json};
use tokio::time::{Instant, timeout_at};
use url::Url;

use super::{
    Client,
    reply::{Failure, Reply, causes, unshared},
    session::{JSON, client_for, hide_token},
};

const LONGEST_REFUSAL: usize = 64 * 1024;
const MOST_REDIRECTS: usize = 5;

struct Download {
    url: Url,
    status: StatusCode,
    headers: HeaderMap,
    bytes: Vec<u8>,
}

impl Client {
    /// Gives the fields and a remark for the history, and adds to `files`.
    pub(super) async fn download(
        &self,
        query: &Query,
        keep: &Keep,
        files: &mut Vec<File>,
        deadline: Instant,
    ) -> Result<(KeptFields, String), Failure> {
        let is_whole = keep.values().any(|kept| matches!(FilePlace::of(kept), Some(FilePlace::WholeAnswer)));
        let method: Method = query.method.parse().map_err(|_| Failure::Unusable("its method is unknown".into()))?;
        let mut may_renew = true;
        let answer = loop {
            let token = self.session.token(deadline).await?;
            let request = |method: Method, url: &str| {
                let request = self.session.request(method, url, token.as_ref(), JSON);
                match is_whole && self.api.headers.iter().all(|(name, _)| name != ACCEPT.as_str()) {
                    true => request.headers(HeaderMap::from_iter([(ACCEPT, HeaderValue::from_static("*/*"))])),
                    false => request,
                }
            };
            let first = request(method.clone(), &self.api.secret_address(&query.path));
            let first = query.body.iter().fold(first, |request, body| request.body(body.clone()));
            let following = self.follow(first, method == Method::GET, |url| request(Method::GET, url));
            let late = |_| Failure::Silence("no answer came in time".to_owned());
            let answer = timeout_at(deadline, following).await.map_err(late)??;
            match answer.status {
                StatusCode::NOT_FOUND | StatusCode::NO_CONTENT => {
                    return Ok((KeptFields::default(), format!("HTTP {}", answer.status.as_u16())));
                }
                // The file is still being made.
                StatusCode::ACCEPTED => {}
                status if status.is_success() && !(is_whole && self.is_failure_for_file(&answer)) => break answer,
                _ => {}
            }
            let mut reply = answer.as_reply(LONGEST_REFUSAL);
            if !(self.session.outlived(token.as_ref(), &reply) && std::mem::take(&mut may_renew)) {
                hide_token(&mut reply, token.as_ref());
                return Err(reply.into_refusal());
            }
        };
        unshared(answer.bytes.len(), || self.keep_files(&answer, query, keep, files)).map(|it| (it, String::new()))
    }

    /// Only the destination's own origin gets `with_credentials`, and only until a redirect has left it.
    async fn follow(
        &self,
        mut request: RequestBuilder,
        is_get: bool,
        with_credentials: impl Fn(&str) -> RequestBuilder,
    ) -> Result<Download, Failure> {
        let (home, mut has_left) = (&self.api.base_url, false);
        for hop in 0..=MOST_REDIRECTS {
            let answer = receive(request).await?;
            let Some(next) = answer.redirect(is_get || hop > 0) else { return Ok(answer) };
            has_left |= next.origin() != home.origin();
            let is_same_machine = next.scheme() == home.scheme() && next.host() == home.host();
            if !is_same_machine && (next.scheme() != "https" || next.domain().is_none()) {
                let origin = next.origin().ascii_serialization();
                return Err(Failure::Unusable(format!(
                    "it redirects to {origin}, which is not a named host over HTTPS"
                )));
            }
            request = match has_left {
                true => client_for(next.as_str(), &self.api.authorities).map_err(Failure::Unusable)?.get(next),
                false => with_credentials(next.as_str()),
            };
        }
        Err(Failure::Unusable(format!("it redirects more than {MOST_REDIRECTS} times")))
    }

    /// Whether a 2xx is an answer that the destination lists as a failure. Those are short texts.
    fn is_failure_for_file(&self, answer: &Download) -> bool {
        if answer.bytes.len() > LONGEST_REFUSAL || answer.bytes.starts_with(b"%PDF-") || answer.bytes.contains(&0) {
            return false;
        }
        let (verdicts, reply) = (&self.api.verdicts, answer.as_reply(LONGEST_REFUSAL));
        let lists = [&verdicts.refused, &verdicts.not_applied, &verdicts.unclear];
        reply.listed_in(lists.into_iter().flatten().filter(|it| !it.takes_any_success())).is_some()
            || reply.json().is_ok() && verdicts.read_succeeded.as_ref().is_some_and(|it| !reply.fulfils(it))
    }

    fn keep_files(
        &self,
        answer: &Download,
        query: &Query,
        keep: &Keep,
        files: &mut Vec<File>,
    ) -> Result<KeptFields, Failure> {
        let needs_json = keep.values().any(|kept| !matches!(FilePlace::of(kept), Some(FilePlace::WholeAnswer)));
        let succeeded = self.api.verdicts.read_succeeded.as_ref();
        let document = if needs_json { self.document(answer.as_reply(usize::MAX), succeeded)? } else { Value::Null };
        let ordinary: Keep = keep.clone().into_iter().filter(|(_, kept)| FilePlace::of(kept).is_none()).collect();
        let mut fields = kept_fields(&ordinary, &document).to_json(&ordinary);
        for (field, place) in keep.iter().filter_map(|(field, kept)| Some((field, FilePlace::of(kept)?))) {
            let (bytes, name, media_type) = match place {
                FilePlace::WholeAnswer => {
                    (answer.bytes.clone(), answer.file_name(query), answer.header(CONTENT_TYPE.as_str()))
                }
                FilePlace::Base64(at) => {
                    let Some(text) = at.text(&document) else { continue };
                    let unfit = |_| Failure::Unusable(format!("the answer has no base 64 at {at}"));
                    (BASE64_MIME.decode(text.as_bytes()).map_err(unfit)?, field.clone(), String::new())
                }
            };
            if !bytes.is_empty() {
                fields[field] = json!(fit_attachment(files.push_mut(File::new(bytes)).described(name, media_type)));
            }
        }
        Ok(fields.as_object().cloned().into_iter().flatten().collect())
    }
}

async fn receive(request: RequestBuilder) -> Result<Download, Failure> {
    let broken = |error: reqwest::Error| Failure::Silence(causes(&error.without_url()));
    let (mut response, mut bytes) = (request.send().await.map_err(broken)?, Vec::new());
    while let Some(chunk) = response.chunk().await.map_err(broken)? {
        if response.content_length().unwrap_or_default() as usize + bytes.len() + chunk.len() > LARGEST_FILE {
            return Err(Failure::Unusable(format!("the answer is larger than {} MB", LARGEST_FILE / 1_000_000)));
        }
        bytes.extend_from_slice(&chunk);
    }
    Ok(Download {
        url: response.url().clone(),
        status: response.status(),
        headers: std::mem::take(response.headers_mut()),
        bytes,
    })
}

impl Download {
    fn as_reply(&self, most_bytes: usize) -> Reply {
        Reply::new(self.status, self.headers.clone(), &self.bytes[..self.bytes.len().min(most_bytes)])
    }

    /// Where to GET the file instead. A 307 or a 308 asks for the same method again.
    fn redirect(&self, was_get: bool) -> Option<Url> {
        let leads_on = matches!((self.status.as_u16(), was_get), (301..=303, _) | (307 | 308, true));
        self.url.join(self.headers.get(LOCATION).filter(|_| leads_on)?.to_str().ok()?).ok()
    }

    fn header(&self, name: &str) -> String {
        self.headers.get(name).map(|value| String::from_utf8_lossy(value.as_bytes()).into_owned()).unwrap_or_default()
    }

    /// The one that the service gives it, or else the end of its address.
    fn file_name(&self, query: &Query) -> String {
        let header = format!("{CONTENT_DISPOSITION}: {}\r\n\r\n", self.header(CONTENT_DISPOSITION.as_str()));
        let parsed = MessageParser::default().parse(&header);
        let last = query.path.split('?').next().and_then(|path| path.rsplit('/').next()).unwrap_or_default();
        let given = parsed.as_ref().and_then(|it| it.attachment_name());
        given.map_or_else(|| percent_decode_str(last).decode_utf8_lossy().into_owned(), str::to_owned)
    }
}
