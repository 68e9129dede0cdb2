//! `[server]`: where the product listens and keeps its data.

use std::{
    net::{IpAddr, Ipv4Addr, SocketAddr},
    num::NonZeroU16,
    path::{Path, PathBuf},
};

use ipnet::IpNet;
use url::Url;

use super::{ConfigError, IdentityProvider, Item};

#[derive(Clone, Debug)]
pub struct Server {
    pub listen: SocketAddr,
    pub public_url: Url,
    /// For the embedded Postgres, and what a server remembers of any other.
    /// By default beside the configuration, so that the two move together.
    pub data_dir: PathBuf,
    /// Those whose `X-Forwarded-For` is believed.
    pub trusted_proxies: Vec<IpNet>,
}

impl Server {
    /// The path of `public_url`, with no `/` at its end. Empty at the root of a host.
    pub fn sub_path(&self) -> &str {
        self.public_url.path().trim_end_matches('/')
    }

    /// How a browser reaches `path`, which begins with `/`.
    pub fn link(&self, path: &str) -> String {
        format!("{}{path}", self.public_url.as_str().trim_end_matches('/'))
    }

    /// Where `provider` sends a browser back to.
    pub fn callback_of(&self, provider: &IdentityProvider) -> String {
        self.link(&format!("/login/{}/callback", provider.name))
    }

    pub fn trusts(&self, proxy: IpAddr) -> bool {
        self.trusted_proxies.iter().any(|network| network.contains(&proxy))
    }

    /// Takes back the settings that only a restart can change, and names those that differed.
    pub fn keep_fixed(&mut self, running: &Self) -> Vec<&'static str> {
        let differing =
            [("server.listen", self.listen != running.listen), ("server.data_dir", self.data_dir != running.data_dir)];
        if self.public_url == local_url(self.listen) {
            self.public_url = local_url(running.listen);
        }
        (self.listen, self.data_dir) = (running.listen, running.data_dir.clone());
        differing.into_iter().filter_map(|(name, differs)| differs.then_some(name)).collect()
    }

    pub(super) fn parse(item: Option<Item>, folder: &Path) -> Result<Self, ConfigError> {
        item.iter().try_for_each(|item| item.only(&["listen", "public_url", "data_dir", "trusted_proxies"]))?;
        let setting = |key| item.as_ref().and_then(|item| item.get(key));
        let listen = setting("listen").map_or_else(usual_listen, |item| parse_listen(&item))?;
        Ok(Self {
            listen,
            public_url: setting("public_url").map_or_else(|| Ok(local_url(listen)), |item| item.url())?,
            data_dir: setting("data_dir").map_or_else(|| Ok(folder.join("constancia-data")), |item| item.path())?,
            trusted_proxies: setting("trusted_proxies")
                .map_or(Ok(Vec::new()), |list| list.each(parse_networks))?
                .concat(),
        })
    }
}

/// A platform that sets `PORT` connects from outside the container, so loopback would not do.
fn usual_listen() -> Result<SocketAddr, ConfigError> {
    match std::env::var("PORT").unwrap_or_default().trim() {
        "" => Ok((Ipv4Addr::LOCALHOST, 8080).into()),
        port => Ok((Ipv4Addr::UNSPECIFIED, port.parse::<NonZeroU16>().map_err(|_| ConfigError::BadPort)?.get()).into()),
    }
}

/// Commas separate several, since a variable cannot hold a list.
fn parse_networks(item: &Item) -> Result<Vec<IpNet>, ConfigError> {
    let network = |text: &str| match text.parse().or_else(|_| text.parse::<IpAddr>().map(|it| it.to_canonical().into()))
    {
        Ok(network) if IpNet::prefix_len(&network) > 0 => Ok(network),
        Ok(_) => Err(item.error("would let anyone claim any address: name only your proxies")),
        Err(_) => Err(item.error(r#"must be IP addresses or networks, such as ["127.0.0.1", "10.0.0.0/8"]"#)),
    };
    item.text()?.split(',').map(str::trim).map(network).collect()
}

fn parse_listen(item: &Item) -> Result<SocketAddr, ConfigError> {
    let address = item.text_if_any()?.unwrap_or_default().trim().replace("localhost:", "127.0.0.1:");
    address.parse().map_err(|_| item.error(r#"must be an IP address and a port, such as "127.0.0.1:8080""#))
}

fn local_url(listen: SocketAddr) -> Url {
    let host = if listen.ip().is_unspecified() { Ipv4Addr::LOCALHOST.into() } else { listen.ip() };
    let address = SocketAddr::new(host, listen.port());
    Url::parse(&format!("http://{address}")).expect("an IP address and a port make a URL")
}
