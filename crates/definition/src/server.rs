//! `[server]`: where the product listens and keeps its data.

use std::{
    net::{Ipv4Addr, SocketAddr},
    path::{Path, PathBuf},
};

use url::Url;

use super::{ConfigError, Item};

#[derive(Clone, Debug)]
pub struct Server {
    pub listen: SocketAddr,
    pub public_url: Url,
    /// For the embedded Postgres, and what a server remembers of any other.
    /// By default beside the configuration, so that the two move together.
    pub data_dir: PathBuf,
}

impl Server {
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
        item.iter().try_for_each(|item| item.only(&["listen", "public_url", "data_dir"]))?;
        let setting = |key| item.as_ref().and_then(|item| item.get(key));
        let listen = setting("listen").map_or(Ok((Ipv4Addr::LOCALHOST, 8080).into()), |item| parse_listen(&item))?;
        Ok(Self {
            listen,
            public_url: setting("public_url").map_or_else(|| Ok(local_url(listen)), |item| item.url())?,
            data_dir: setting("data_dir").map_or_else(|| Ok(folder.join("constancia-data")), |item| item.path())?,
        })
    }
}

fn parse_listen(item: &Item) -> Result<SocketAddr, ConfigError> {
    let address = item.text().unwrap_or_default().trim().replace("localhost:", "127.0.0.1:");
    address.parse().map_err(|_| item.error(r#"must be an IP address and a port, such as "127.0.0.1:8080""#))
}

fn local_url(listen: SocketAddr) -> Url {
    let host = if listen.ip().is_unspecified() { Ipv4Addr::LOCALHOST.into() } else { listen.ip() };
    let address = SocketAddr::new(host, listen.port());
    Url::parse(&format!("http://{address}")).expect("an IP address and a port make a URL")
}
