//! Where a request came from, when proxies stand between.

use std::net::{IpAddr, SocketAddr};

use actix_web::{HttpRequest, http::header::X_FORWARDED_FOR};
use definition::Server;

/// Each proxy appends the address that it heard from. So the list is read backwards, for as long as its writer is trusted.
pub fn client_address(server: &Server, request: &HttpRequest) -> Option<IpAddr> {
    let mut client = request.peer_addr()?.ip().to_canonical();
    let lines = request.headers().get_all(X_FORWARDED_FOR).rev();
    let mut hops = lines.flat_map(|line| line.as_bytes().rsplit(|byte| *byte == b','));
    while server.trusts(client)
        && let Some(before) = hops.next().and_then(parse)
    {
        client = before;
    }
    Some(client)
}

/// Some proxies add the port.
fn parse(hop: &[u8]) -> Option<IpAddr> {
    let text = str::from_utf8(hop).ok()?.trim();
    let address = text.parse().or_else(|_| text.parse::<SocketAddr>().map(|address| address.ip()));
    address.ok().map(|address| address.to_canonical())
}
