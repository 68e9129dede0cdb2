//! What stands between the product and a plain SMTP or IMAP server: TLS, or a connection that breaks.

use std::{
    io::{self, BufRead, BufReader, Read, Write},
    net::{Shutdown, TcpStream},
    sync::Arc,
};

use rustls::{ServerConfig, pki_types::PrivateKeyDer};
use tokio_rustls::TlsAcceptor;

use crate::support::*;

#[derive(Clone)]
pub struct Certificate {
    pub pem: String,
    pub key_pem: String,
    acceptor: TlsAcceptor,
}

impl Certificate {
    pub fn of(name: &str) -> Self {
        let made = rcgen::generate_simple_self_signed([name.to_owned()]).unwrap();
        let key = PrivateKeyDer::Pkcs8(made.signing_key.serialize_der().into());
        #[expect(deprecated, reason = "the product's own provider")]
        let config = ServerConfig::builder_with_provider(rustls::crypto::ring::default_provider().into())
            .with_safe_default_protocol_versions()
            .unwrap()
            .with_no_client_auth()
            .with_single_cert(vec![made.cert.der().clone()], key);
        Self {
            pem: made.cert.pem(),
            key_pem: made.signing_key.serialize_pem(),
            acceptor: Arc::new(config.unwrap()).into(),
        }
    }

    /// `tls` is `implicit` or `starttls`. Nothing reaches the server behind until the handshake is done.
    pub fn in_front_of(&self, port: u16, tls: &'static str) -> Listener {
        let acceptor = self.acceptor.clone();
        let serve = move |client: &TcpStream| {
            let server = TcpStream::connect(("127.0.0.1", port))?;
            if tls == "starttls" {
                await_starttls(client, &server)?;
            }
            tokio::runtime::Builder::new_current_thread().enable_io().build()?.block_on(async {
                let adopt =
                    |stream: TcpStream| stream.set_nonblocking(true).and(tokio::net::TcpStream::from_std(stream));
                let mut client = acceptor.accept(adopt(client.try_clone()?)?).await?;
                tokio::io::copy_bidirectional(&mut client, &mut adopt(server)?).await.map(drop)
            })
        };
        Listener::start(0, serve).unwrap()
    }
}

fn await_starttls(mut client: &TcpStream, server: &TcpStream) -> io::Result<()> {
    let mut greeting = String::new();
    BufReader::new(server).read_line(&mut greeting)?;
    client.write_all(greeting.as_bytes())?;
    for line in BufReader::new(client).lines() {
        match line?.split_once(' ') {
            Some(("EHLO", _)) => client.write_all(b"250-front.test\r\n250 STARTTLS\r\n")?,
            Some((tag, "STARTTLS")) => return client.write_all(format!("{tag} OK\r\n").as_bytes()),
            None => return client.write_all(b"220 Go ahead\r\n"),
            Some(_) => break,
        }
    }
    Err(io::ErrorKind::InvalidData.into())
}

/// Passes everything on, until `breaks` says yes to something that the server wrote.
pub fn breaking_proxy(port: u16, breaks: impl Fn(&str) -> bool + Send + Sync + 'static) -> Listener {
    let serve = move |mut client: &TcpStream| {
        let mut server = &TcpStream::connect(("127.0.0.1", port))?;
        std::thread::scope(|scope| {
            let (mut from, mut to) = (client, server);
            scope.spawn(move || io::copy(&mut from, &mut to).and(to.shutdown(Shutdown::Write)));
            let mut buffer = vec![0; 65_536];
            while let Ok(length @ 1..) = server.read(&mut buffer) {
                if breaks(&String::from_utf8_lossy(&buffer[..length])) || client.write_all(&buffer[..length]).is_err() {
                    break;
                }
            }
            client.shutdown(Shutdown::Both)
        })
    };
    Listener::start(0, serve).unwrap()
}
