//! Connections to mail servers, plain or over TLS.

use std::{fmt::Debug, io, sync::Arc};

use definition::Authorities;
use rustls::{ClientConfig, RootCertStore, crypto::CryptoProvider, pki_types::ServerName};
use tokio::{
    io::{AsyncRead, AsyncWrite},
    net::TcpStream,
    sync::OnceCell,
};
use tokio_rustls::TlsConnector;

pub trait Stream: AsyncRead + AsyncWrite + Unpin + Debug + Send {}
impl<T: AsyncRead + AsyncWrite + Unpin + Debug + Send> Stream for T {}

pub struct Connector {
    host: String,
    port: u16,
    authorities: Authorities,
    tls: OnceCell<TlsConnector>,
}

impl Connector {
    pub fn new(host: &str, port: u16, authorities: &Authorities) -> Self {
        Self { host: host.to_owned(), port, authorities: authorities.clone(), tls: OnceCell::new() }
    }

    pub async fn connect(&self, with_tls: bool) -> io::Result<Box<dyn Stream>> {
        let stream = TcpStream::connect((self.host.as_str(), self.port)).await?;
        stream.set_nodelay(true)?;
        if with_tls { self.secure(Box::new(stream)).await } else { Ok(Box::new(stream)) }
    }

    pub async fn secure(&self, stream: Box<dyn Stream>) -> io::Result<Box<dyn Stream>> {
        let name = ServerName::try_from(self.host.clone()).map_err(io::Error::other)?;
        Ok(Box::new(self.tls.get_or_try_init(|| self.set_up()).await?.connect(name, stream).await?))
    }

    async fn set_up(&self) -> io::Result<TlsConnector> {
        let mut roots = RootCertStore::empty();
        roots.add_parsable_certificates(
            tokio::task::spawn_blocking(rustls_native_certs::load_native_certs).await?.certs,
        );
        roots.add_parsable_certificates(self.authorities.clone());
        let provider = CryptoProvider::get_default().ok_or_else(|| io::Error::other("TLS is not set up"))?;
        let config = ClientConfig::builder_with_provider(provider.clone())
            .with_safe_default_protocol_versions()
            .map_err(io::Error::other)?
            .with_root_certificates(roots)
            .with_no_client_auth();
        Ok(Arc::new(config).into())
    }
}
