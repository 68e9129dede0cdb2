//! The same senders for every system: each posts an event, waits for its acknowledgement, and posts the next.

use std::{
    cell::Cell,
    time::{Duration, Instant},
};

use futures_util::future::join_all;

use crate::{Bench, percentile_ms, product::SECRET, round};

pub const SENDERS: usize = 32;

#[derive(Clone, Copy)]
pub enum Amount {
    For(Duration),
    Events(u64),
    /// The latest events, once more.
    Repeats(u64),
}

#[derive(Clone, Copy, Default, serde::Serialize)]
pub struct Throughput {
    pub ops_per_second: f64,
    pub ack_p99_ms: f64,
    pub operations: u64,
}

impl Bench {
    /// Returns how long each acknowledgement took.
    pub fn send(&self, url: &str, senders: usize, amount: Amount) -> Vec<Duration> {
        // Reading the machine's certificates would take longer than the first call that `pace` times.
        let client = reqwest::Client::builder().no_proxy().tls_certs_only([]).timeout(crate::PATIENCE).build().unwrap();
        let (url, started, begun) = (url.parse::<url::Url>().unwrap(), Instant::now(), Cell::new(0));
        let goes_on = || match amount {
            Amount::For(time) => started.elapsed() < time,
            Amount::Events(count) | Amount::Repeats(count) => begun.replace(begun.get() + 1) < count,
        };
        let unused = self.stand_in.fresh_key();
        let next_key = || match amount {
            Amount::Repeats(_) => unused - begun.get(),
            _ => self.stand_in.fresh_key(),
        };
        let sender = async || {
            let mut times = Vec::new();
            while goes_on() {
                let (key, sent) = (next_key(), Instant::now());
                let event = format!(
                    r#"{{"key":{key},"contact":{{"id":"C-{key}","name":"Contact {key}"}},"message":"Thank you."}}"#
                );
                let request = client.post(url.clone()).bearer_auth(SECRET).header("idempotency-key", key);
                let reply = request.header("content-type", "application/json").body(event).send().await.unwrap();
                let (status, body) = (reply.status(), reply.bytes().await.unwrap());
                assert!(status.is_success(), "{status}: {body:?}");
                times.push(sent.elapsed());
            }
            times
        };
        self.runtime.block_on(join_all((0..senders).map(|_| sender()))).concat()
    }

    /// Operations a second, from the first effect after `release` to the last of as many `operations`.
    pub fn drain(&self, operations: u64, release: impl FnOnce()) -> f64 {
        let [firsts, lasts] = [0, 1].map(|stage| self.stand_in.effects(stage).0);
        release();
        let started = self.stand_in.await_effects(0, firsts + 1);
        round(operations as f64 / (self.stand_in.await_effects(1, lasts + operations) - started).as_secs_f64())
    }

    /// From the first event to the last second-stage effect at the stand-in.
    pub fn throughput(&self, url: &str, amount: Amount) -> Throughput {
        let (before, started) = (self.stand_in.effects(1).0, Instant::now());
        let mut times = self.send(url, SENDERS, amount);
        let operations = times.len() as u64;
        let seconds = (self.stand_in.await_effects(1, before + operations) - started).as_secs_f64();
        Throughput {
            ops_per_second: round(operations as f64 / seconds),
            ack_p99_ms: percentile_ms(&mut times, 99),
            operations,
        }
    }
}
