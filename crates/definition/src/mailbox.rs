//! Mail addresses, and the names that go with them.

use lettre::{Address, message::Mailbox};

const LONGEST_ADDRESS: usize = 254;
/// A header is folded only at spaces, and a line holds 998 bytes.
const LONGEST_NAME: usize = 200;

/// One bare address. Quoted local parts and address literals are refused, since mail software disagrees about them.
pub(super) fn is_address(text: &str) -> bool {
    let is_odd = |c: char| {
        c.is_whitespace()
            || c.is_control()
            || "\"\\<>()[],;:".contains(c)
            || matches!(c, '\u{200b}'..='\u{200f}' | '\u{feff}')
    };
    text.len() <= LONGEST_ADDRESS && !text.contains(is_odd) && text.parse::<Address>().is_ok()
}

/// A bare address as a person typed it, without the space around it.
pub fn typed_address(text: &str) -> Option<String> {
    text.trim().parse::<Address>().ok().map(|address| address.to_string())
}

/// Exactly one mailbox, `a@example.com` or `Name <a@example.com>`, with its name quoted where it must be.
pub fn clean_mailbox(text: &str) -> Option<String> {
    let (name, address) = name_and_address(text);
    // Such a text may be meant as two recipients, of whom the first would get nothing.
    let is_other_address = |word: &str| is_address(word) && !word.eq_ignore_ascii_case(address);
    let holds_an_address = name.split([' ', ',', ';', '<', '>', '"']).any(is_other_address);
    if holds_an_address && !is_address(name) && in_quotes(name).is_none() || name.contains(char::is_control) {
        return None;
    }
    named_mailbox(name, address)
}

/// The mailbox at `address`. The name may be any text: it is quoted, and stays a name.
pub(super) fn named_mailbox(name: &str, address: &str) -> Option<String> {
    let (local, domain) = Some(address.trim()).filter(|it| is_address(it))?.rsplit_once('@')?;
    // Delivery reports name a domain in its ASCII form.
    let domain = if domain.is_ascii() { domain.to_owned() } else { url::Host::parse(domain).ok()?.to_string() };
    let name: String = super::content::one_line(&unquoted(name.trim())).chars().take(LONGEST_NAME).collect();
    Some(Mailbox::new(Some(name), Address::new(local, domain).ok()?).to_string())
}

/// A mailbox of frozen content.
pub fn read_mailbox(text: &str) -> Option<Mailbox> {
    let (name, address) = name_and_address(text);
    let address = Some(address).filter(|it| is_address(it))?.parse().ok()?;
    Some(Mailbox::new(Some(unquoted(name)).filter(|name| !name.is_empty()), address))
}

fn name_and_address(text: &str) -> (&str, &str) {
    let text = text.trim();
    let (name, address) = text.strip_suffix('>').and_then(|rest| rest.rsplit_once('<')).unwrap_or(("", text));
    (name.trim(), address.trim())
}

fn unquoted(name: &str) -> String {
    in_quotes(name).unwrap_or_else(|| name.to_owned())
}

/// What it says, if all of it is one quoted string.
fn in_quotes(name: &str) -> Option<String> {
    let (mut letters, mut inside) = (name.strip_prefix('"')?.strip_suffix('"')?.chars(), String::new());
    while let Some(letter) = letters.next() {
        inside.push(match letter {
            '"' => return None,
            '\\' => letters.next()?,
            other => other,
        });
    }
    Some(inside)
}
