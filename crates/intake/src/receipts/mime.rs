//! The outer parts of a message. The parser's own walk goes into attached mails without limit, and a message that
//! anyone could send would overflow its stack.

use mail_parser::{Message, MessageParser, MimeHeaders};

const DEEPEST: usize = 4;
const MOST_PARTS: usize = 32;

pub struct Part<'a> {
    /// Parsed no further than its headers.
    pub head: Message<'a>,
    body: &'a [u8],
    whole: &'a [u8],
}

impl<'a> Part<'a> {
    pub fn new(whole: &'a [u8]) -> Option<Self> {
        let header_lines = lines(whole).take_while(|line| !matches!(*line, b"\n" | b"\r\n"));
        let rest = &whole[header_lines.map(<[u8]>::len).sum()..];
        let body = &rest[lines(rest).next().map_or(0, <[u8]>::len)..];
        let head = MessageParser::new().parse_headers(whole).filter(|head| !head.parts.is_empty())?;
        Some(Self { head, body, whole })
    }

    pub fn is(&self, kind: &str, subtypes: &[&str]) -> bool {
        subtypes.iter().any(|subtype| self.head.is_content_type(kind, subtype))
    }

    /// The body without its transfer encoding. An attached mail is left as it is. Not for a multipart.
    pub fn text(&self) -> String {
        let parsed = (!self.is("message", &["rfc822", "global"])).then(|| MessageParser::new().parse(self.whole));
        let parsed = parsed.flatten();
        let decoded = parsed.as_ref().and_then(|message| message.parts.first()).map(|part| part.contents());
        String::from_utf8_lossy(decoded.unwrap_or(self.body)).into_owned()
    }

    /// The parts within it that are not multiparts themselves.
    pub fn leaves(&self) -> Vec<Self> {
        let (mut leaves, mut level) = (Vec::new(), self.children());
        for _ in 0..DEEPEST {
            let (branches, found): (Vec<_>, Vec<_>) = level.into_iter().partition(|part| part.boundary().is_some());
            leaves.extend(found);
            level = branches.iter().flat_map(Self::children).take(MOST_PARTS).collect();
        }
        leaves
    }

    fn boundary(&self) -> Option<&str> {
        self.head.content_type().filter(|it| it.ctype().eq_ignore_ascii_case("multipart"))?.attribute("boundary")
    }

    /// The last needs no closing line, since a long message is read only in part.
    fn children(&self) -> Vec<Self> {
        let Some(boundary) = self.boundary().map(|boundary| format!("--{boundary}")) else { return Vec::new() };
        let (mut pieces, mut start, mut at) = (Vec::new(), None, 0);
        for line in lines(self.body) {
            if let Some(ending @ (b"" | b"--")) = line.trim_ascii().strip_prefix(boundary.as_bytes()) {
                pieces.extend(start.map(|start| &self.body[start..at]));
                start = ending.is_empty().then_some(at + line.len());
            }
            at += line.len();
        }
        pieces.extend(start.map(|start| &self.body[start..]));
        pieces.into_iter().take(MOST_PARTS).filter_map(Self::new).collect()
    }
}

fn lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split_inclusive(|byte| *byte == b'\n')
}
