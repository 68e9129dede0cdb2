//! SMTP's lines. The code of a reply decides, and its text is only shown: it may be absent, or in any encoding.

use std::{fmt, io};

use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};

use crate::tls::Stream;

const LONGEST_REPLY: u64 = 64 * 1024;

pub struct Wire(BufReader<Box<dyn Stream>>);

pub struct Reply {
    pub code: u16,
    pub lines: Vec<String>,
}

impl fmt::Display for Reply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.code)?;
        // Each line repeats a status such as 5.7.1.
        let is_status = |word: &&str| word.contains('.') && word.chars().all(|c| c == '.' || c.is_ascii_digit());
        let status = self.lines.first().and_then(|line| line.split(' ').next()).filter(is_status).unwrap_or_default();
        let texts = self.lines.iter().map(|line| line.strip_prefix(status).unwrap_or(line).trim());
        [status].into_iter().chain(texts).filter(|text| !text.is_empty()).try_for_each(|text| write!(f, " {text}"))
    }
}

impl Wire {
    pub fn new(stream: Box<dyn Stream>) -> Self {
        Self(BufReader::new(stream))
    }

    /// For STARTTLS. What came with the server's consent was not protected, and must not pass for a later reply.
    pub fn into_stream(self) -> io::Result<Box<dyn Stream>> {
        match self.0.buffer() {
            [] => Ok(self.0.into_inner()),
            _ => Err(io::Error::other("the server said more before TLS began")),
        }
    }

    /// `bytes` end with their line break.
    pub async fn ask(&mut self, bytes: &[u8]) -> io::Result<Reply> {
        self.write(bytes).await?;
        self.reply().await
    }

    pub async fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.0.write_all(bytes).await?;
        self.0.flush().await
    }

    pub async fn reply(&mut self) -> io::Result<Reply> {
        let (mut rest, mut lines, mut first_code) = ((&mut self.0).take(LONGEST_REPLY), Vec::new(), None);
        loop {
            let mut bytes = Vec::new();
            rest.read_until(b'\n', &mut bytes).await?;
            if !bytes.ends_with(b"\n") {
                let problem = if rest.limit() == 0 { "the reply has no end" } else { "the connection was closed" };
                return Err(io::Error::other(problem));
            }
            let line = String::from_utf8_lossy(&bytes).replace(char::is_control, " ");
            let (digits, text) = line.split_at(line.find(|c: char| !c.is_ascii_digit()).unwrap_or(line.len()));
            let code = digits.parse().ok().filter(|code| digits.len() == 3 && (200..600).contains(code));
            let Some(code) = code.filter(|code| code == first_code.get_or_insert(*code)) else {
                return Err(io::Error::other(format!("this is no SMTP reply: {}", line.trim())));
            };
            lines.push(text.strip_prefix('-').unwrap_or(text).trim().to_owned());
            if !text.starts_with('-') {
                return Ok(Reply { code, lines });
            }
        }
    }
}

/// The message as DATA takes it, up to the final dot: no line of its own is the final dot.
pub fn dot_stuffed(message: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(message.len() + 1024);
    for line in message.split_inclusive(|byte| *byte == b'\n') {
        bytes.extend(line.starts_with(b".").then_some(b'.'));
        bytes.extend_from_slice(line);
    }
    bytes.extend_from_slice(if bytes.ends_with(b"\r\n") { b"" } else { b"\r\n" });
    bytes
}
