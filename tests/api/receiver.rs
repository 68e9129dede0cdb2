//! A webhook's far end.

use std::{
    collections::VecDeque,
    io::{self, BufReader, Write},
    sync::{Arc, Mutex},
};

use crate::support::*;

#[derive(Clone, Copy)]
pub enum Response {
    Status(u16),
    Drop,
    Hang,
}

pub struct Receiver {
    pub listener: Listener,
    log: Arc<Mutex<Vec<HttpRequest>>>,
    _port: Port,
}

impl Receiver {
    pub fn start() -> Self {
        Self::scripted([Response::Status(200)])
    }

    /// The last response is given from then on.
    pub fn scripted(script: impl Into<VecDeque<Response>>) -> Self {
        let (port, log, script) = (Port::reserve(), Arc::new(Mutex::new(Vec::new())), Mutex::new(script.into()));
        let heard = log.clone();
        let listener = Listener::start(port.number, move |mut stream| {
            let Some(request) = HttpRequest::read(&mut BufReader::new(stream))? else { return Ok(()) };
            let response = {
                let mut script = script.lock().unwrap();
                if script.len() > 1 { script.pop_front().unwrap() } else { script[0] }
            };
            heard.lock().unwrap().push(request);
            match response {
                Response::Status(status) => stream.write_all(&Answer::status(status).to_bytes()),
                Response::Drop => Ok(()),
                Response::Hang => io::copy(&mut stream, &mut io::sink()).map(drop),
            }
        });
        Self { listener: listener.unwrap(), log, _port: port }
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}/hook?sig=part-of-the-secret", self.listener.port())
    }

    pub fn requests(&self) -> Vec<HttpRequest> {
        self.log.lock().unwrap().clone()
    }

    #[track_caller]
    pub fn wait_for(&self, count: usize) -> Vec<HttpRequest> {
        wait_for("the webhook's requests", || Some(self.requests()).filter(|requests| requests.len() >= count))
    }
}

/// Waits until every announcement has been routed and claimed.
#[track_caller]
pub fn drained(rig: &Rig) {
    let waiting =
        "announcements WHERE NOT routed OR id IN (SELECT announcement_id FROM dispatches WHERE outcome IS NULL)";
    until("nothing to be left to announce", || rig.db.count(waiting) == 0);
}
