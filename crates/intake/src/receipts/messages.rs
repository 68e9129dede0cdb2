//! The callbacks of an `http` destination, read as its `receipts` describe them.

use definition::{MessageReceipts, ReferencePlace};
use rules::{Reference, Time};
use serde_json::Value;

use super::outcome::{RecipientOutcome, Rejected};
use crate::{
    parse_body,
    source::{self, Sent},
};

const LONGEST_ID: usize = 255;

/// What is no report, such as a customer's answer, reads as nothing.
pub fn read(
    receipts: &MessageReceipts,
    sent: &Sent,
    body: &[u8],
    now: Time,
) -> Result<Vec<RecipientOutcome>, Rejected> {
    source::authenticate(&receipts.source, sent, body, now)?;
    let whole = parse_body(sent.headers.get("content-type").map(String::as_str), body)?;
    let reports = receipts.each.as_ref().map_or(vec![&whole], |each| each.all(&whole));
    Ok(reports.into_iter().filter_map(|report| read_report(receipts, sent, report)).collect())
}

fn read_report(receipts: &MessageReceipts, sent: &Sent, report: &Value) -> Option<RecipientOutcome> {
    let status = receipts.status.text(report)?;
    let (_, delivery) = receipts.statuses.iter().find(|(word, _)| word.eq_ignore_ascii_case(&status))?;
    let id = receipts.id.text(report).filter(|id| id.len() <= LONGEST_ID && !id.contains(char::is_control))?;
    let reference = receipts.reference.as_ref().and_then(|place| match place {
        ReferencePlace::Report(at) => at.text(report),
        ReferencePlace::Query(name) => {
            let mut parameters = form_urlencoded::parse(sent.url.split_once('?')?.1.as_bytes());
            parameters.find(|(key, _)| key == name).map(|(_, value)| value.into_owned())
        }
    });
    let words = [status.clone()].into_iter().chain(receipts.detail.iter().filter_map(|at| at.text(report)));
    let (identity, detail) = (format!("{id}\n{status}"), words.collect::<Vec<_>>().join(": "));
    let recipient = receipts.recipient.text(report).unwrap_or_default();
    Some(RecipientOutcome {
        reference: reference.map(Reference::new),
        external_id: Some(id),
        ..RecipientOutcome::new(&identity, &recipient, *delivery, &detail, &report.to_string())
    })
}
