//! Digests of the settings that approvals and protections rest on.
//!
//! They are stored with attempts and stages. Spelling any of this differently would void every unused approval, and
//! every protection of a send in doubt, at the next upgrade.

use rules::{SettingsId, SettingsIds};
use serde_json::{Value, json};

use super::{DestinationKind, Http, JsonTemplate, Lookup, MailApi, Selector, SentFolder, Smtp};

pub(super) fn of(kind: &DestinationKind) -> SettingsIds {
    let api_address = kind.api().map(|api| api.address("").to_lowercase());
    let (address, key_header) = match kind {
        DestinationKind::Http(http) => (json!(api_address), json!(http.idempotency_header)),
        DestinationKind::Smtp(smtp) => (json!([smtp.host.to_lowercase(), smtp.port]), json!(smtp.provider)),
        // The path may name the mailbox that sends.
        DestinationKind::MailApi(MailApi { http, .. }) => {
            (json!([api_address, http.create.as_ref().map(|it| it.path.source())]), json!(http.idempotency_header))
        }
        DestinationKind::External(_) | DestinationKind::Model(_) => (json!(api_address), Value::Null),
    };
    let mut lookup = json!(kind.api().and_then(|api| api.lookup.as_ref()).map(spell_lookup));
    // That one request is repeatable says nothing of another.
    if let DestinationKind::Http(Http { is_repeatable: true, create: Some(create), .. }) = kind {
        lookup = json!([lookup, create.method.as_str(), create.path.source(), create.body, create.wrap]);
    }
    if let DestinationKind::Smtp(Smtp { sent_folder: Some(SentFolder { imap, .. }), .. }) = kind {
        lookup = json!([imap.host.to_lowercase(), imap.port, imap.folder]);
    }
    SettingsIds {
        address: SettingsId::of(&address),
        lookup: SettingsId::of(&lookup),
        protection: SettingsId::of(&json!([address, api_address, lookup, key_header])),
    }
}

/// What it asks and where it reads the answer, but not its schedule or paging.
fn spell_lookup(Lookup { search, reference, .. }: &Lookup) -> Value {
    let mut query: Vec<_> = search.query.iter().map(|(name, value)| (name.as_str(), value.source())).collect();
    query.sort_unstable();
    let body = search.body.as_ref().map(spell_body);
    let results = search.results.as_ref().map(Selector::as_str);
    json!([search.method.as_str(), search.path.source(), query, body, results, reference.as_str()])
}

fn spell_body(body: &JsonTemplate) -> Value {
    match body {
        JsonTemplate::Fixed(value) => value.clone(),
        JsonTemplate::Text(template) | JsonTemplate::Typed(template) => template.source().into(),
        JsonTemplate::Each(list, element) => json!([list.as_str(), spell_body(element)]),
        JsonTemplate::List(items) => items.iter().map(spell_body).collect(),
        JsonTemplate::Table(fields) => {
            let mut fields: Vec<_> = fields.iter().collect();
            fields.sort_unstable_by_key(|(name, _)| name);
            fields.into_iter().map(|(name, field)| (name.clone(), spell_body(field))).collect()
        }
    }
}
