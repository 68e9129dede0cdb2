//! Files among the fields that a read keeps, and the one form of an attachment's name and type.

use rules::Attachment;

use super::{ConfigError, Item, Selector, content::one_line};

pub const LARGEST_FILE: usize = 25_000_000;
const WHOLE_ANSWER: &str = "file";
const ENCODED: &str = "base64:";
const LONGEST_NAME: usize = 120;
const UNKNOWN_TYPE: &str = "application/octet-stream";

/// Where an answer has a file.
pub enum FilePlace {
    WholeAnswer,
    Base64(Selector),
}

impl FilePlace {
    /// None for an ordinary pointer.
    pub fn of(kept: &str) -> Option<Self> {
        match kept.strip_prefix(ENCODED) {
            Some(pointer) => Some(Self::Base64(Selector::fixed(pointer))),
            None => (kept == WHOLE_ANSWER).then_some(Self::WholeAnswer),
        }
    }

    /// One entry of `keep`, as it is stored.
    pub(super) fn parse_kept(item: &Item, is_read: bool) -> Result<String, ConfigError> {
        match Self::of(item.text()?) {
            None => Ok(Selector::parse(item)?.as_str().to_owned()),
            Some(_) if !is_read => Err(item.error("keeps a file, which only a stage with `read` can do")),
            Some(Self::Base64(at)) if !at.as_str().starts_with('/') => {
                Err(item.error(r#"must point to the file's text, as in "base64:/data""#))
            }
            Some(_) => item.string(),
        }
    }
}

/// With a name that is no path and hides nothing, and a type that a mail can carry as it is.
pub fn fit_attachment(file: Attachment) -> Attachment {
    let turns_text = |c: char| matches!(c, '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let name = one_line(&file.name.replace(turns_text, "").replace(['/', '\\'], "_"));
    let (stem, ending) = match name.rsplit_once('.').filter(|(_, ending)| ending.len() <= 10) {
        Some((stem, ending)) => (stem, format!(".{ending}")),
        None => (if name.is_empty() { "file" } else { &name }, String::new()),
    };
    let name = stem.chars().take(LONGEST_NAME).collect::<String>() + &ending;
    let declared = file.media_type.parse::<mime_guess::Mime>().ok().filter(|it| it.essence_str() != UNKNOWN_TYPE);
    let media = declared.or_else(|| mime_guess::from_path(&name).first());
    // A reader would look inside these, and they may not be sent in base 64.
    let media = media.filter(|it| !["multipart", "message"].contains(&it.type_().as_str()) && it.as_ref().len() < 200);
    Attachment { media_type: media.as_ref().map_or(UNKNOWN_TYPE, |it| it.essence_str()).to_owned(), name, ..file }
}
