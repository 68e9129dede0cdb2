//! The part of a sender or an outside caller, for the demo and drills. It reaches this machine only.

use std::{
    io::{self, BufReader, Read, Write},
    net::{SocketAddr, TcpStream},
    time::Duration,
};

use crate::http::{Answer, MOST_HEADERS, name_and_value, read_head};

const PATIENCE: Duration = Duration::from_secs(60);

/// One POST, which blocks until it is answered. `target` and `headers` are written as they are.
pub fn post_locally(to: SocketAddr, target: &str, headers: &[(&str, &str)], body: &str) -> io::Result<Answer> {
    // Only this machine's own addresses can be bound.
    drop(std::net::UdpSocket::bind((to.ip(), 0))?);
    let mut stream = TcpStream::connect_timeout(&to, PATIENCE)?;
    stream.set_read_timeout(Some(PATIENCE))?;
    let headers: String = headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
    let length = body.len();
    let request = format!("POST {target} HTTP/1.1\r\nHost: {to}\r\n{headers}Content-Length: {length}\r\n\r\n{body}");
    stream.write_all(request.as_bytes())?;

    let mut reply = BufReader::new(stream);
    let head = read_head(&mut reply)?;
    let mut fields = [httparse::EMPTY_HEADER; MOST_HEADERS];
    let mut response = httparse::Response::new(&mut fields);
    let (Ok(httparse::Status::Complete(_)), Some(status)) = (response.parse(&head), response.code) else {
        return Err(io::Error::new(io::ErrorKind::UnexpectedEof, "no whole answer came"));
    };
    let headers: Vec<_> = response.headers.iter().map(name_and_value).collect();
    let length = headers.iter().find(|(name, _)| name == "content-length").and_then(|(_, it)| it.parse().ok());
    let mut body = vec![0; length.unwrap_or(0)];
    reply.read_exact(&mut body)?;
    Ok(Answer { status, headers, body: String::from_utf8_lossy(&body).into_owned() })
}
