//! A mail API with an idempotency key, which loses requests and replies.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
};

use serde_json::json;

use super::destinations::sometimes;
use crate::{
    mail::{address_of, service},
    support::*,
};

#[derive(Clone, Default, PartialEq)]
enum Move {
    #[default]
    Ok,
    LoseRequest,
    LoseReply,
    Refuse(u16),
}

pub struct MailApi {
    listener: Listener,
    /// Each mail's reference and id, by its idempotency key.
    sent: Arc<Mutex<HashMap<String, (String, String)>>>,
}

impl MailApi {
    pub fn start(seed: u64) -> Self {
        let faults = vec![Move::LoseRequest, Move::LoseReply, Move::LoseReply, Move::Refuse(429), Move::Refuse(500)];
        let (next_move, sent) =
            (Mutex::new(sometimes(seed * 1000 + 503, 4, faults)), Arc::new(Mutex::new(HashMap::new())));
        let own = sent.clone();
        let listener = service(move |request| {
            let chosen = next_move.lock().unwrap()(&());
            match chosen {
                Move::LoseRequest => return None,
                Move::Refuse(status) => return Some(Answer::status(status)),
                Move::Ok | Move::LoseReply => {}
            }
            let mut sent = own.lock().unwrap();
            let mail = (request.reference()?, format!("e-{}", sent.len()));
            let (_, id) = sent.entry(request.header("idempotency-key")?.to_owned()).or_insert(mail);
            (chosen == Move::Ok).then(|| Answer::json(200, &json!({ "id": id })))
        });
        Self { listener, sent }
    }

    pub fn settings(&self) -> String {
        let address = address_of(&self.listener);
        format!(
            "preset = 'resend-api'\ntoken = 'key'\nbase_url = '{address}'\nrate = {{ calls = 1000, per = '1s', shared = true }}"
        )
    }

    pub fn mails(&self) -> Vec<(String, Option<String>)> {
        self.sent.lock().unwrap().values().map(|(reference, id)| (reference.clone(), Some(id.clone()))).collect()
    }
}
