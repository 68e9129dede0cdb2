//! A request's body that knows whether it has left.
//!
//! The HTTP library asks for the body once it has a connection, and before it writes anything. That is the last moment
//! at which to check the deadline, and the line between "not applied" and "unknown".

use std::{
    io,
    pin::Pin,
    sync::{Arc, Mutex, PoisonError},
    task::{Context, Poll},
};

use bytes::Bytes;
use http_body::{Body, Frame, SizeHint};
use tokio::time::Instant;

#[derive(Clone)]
pub struct Gate {
    waiting: Arc<Mutex<Option<Bytes>>>,
    length: u64,
    deadline: Instant,
    released: bool,
}

impl Gate {
    pub fn new(body: String, deadline: Instant) -> Self {
        Self { length: body.len() as u64, waiting: Arc::new(Mutex::new(Some(body.into()))), deadline, released: false }
    }

    pub fn body(&self) -> reqwest::Body {
        reqwest::Body::wrap(self.clone())
    }

    /// True if the body had not left. It then never will.
    pub fn withdraw(self) -> bool {
        self.take().is_some()
    }

    fn take(&self) -> Option<Bytes> {
        self.waiting.lock().unwrap_or_else(PoisonError::into_inner).take()
    }
}

impl Body for Gate {
    type Data = Bytes;
    type Error = io::Error;

    fn poll_frame(mut self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<Option<io::Result<Frame<Bytes>>>> {
        if self.released {
            return Poll::Ready(None);
        }
        let bytes = if Instant::now() < self.deadline { self.take() } else { None };
        self.released = bytes.is_some();
        Poll::Ready(Some(bytes.map(Frame::data).ok_or_else(|| io::Error::other("the deadline passed before writing"))))
    }

    fn is_end_stream(&self) -> bool {
        self.released
    }

    fn size_hint(&self) -> SizeHint {
        SizeHint::with_exact(if self.released { 0 } else { self.length })
    }
}

#[cfg(test)]
mod tests {
    use tokio::{io::AsyncReadExt, net::TcpListener};

    use super::*;

    /// "Not applied" rests on the library writing nothing, not even headers, before it has the body.
    #[tokio::test]
    async fn past_the_deadline_not_one_byte_is_written() {
        #[expect(deprecated, reason = "the same provider as the product's")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let server = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let client = reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap();
        let gate = Gate::new("{}".to_owned(), Instant::now());
        let request = client.post(format!("http://{}/tasks", server.local_addr().unwrap())).body(gate.body());
        assert!(request.send().await.is_err());

        let mut received = Vec::new();
        server.accept().await.unwrap().0.read_to_end(&mut received).await.unwrap();
        assert_eq!(String::from_utf8_lossy(&received), "");
        assert!(gate.withdraw());
    }
}
