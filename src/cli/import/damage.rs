//! Keys that a spreadsheet has changed. Importing one would let the real key run again.

use std::sync::LazyLock;

use anyhow::{bail, ensure};
use intake::KEY_LIMIT;
use regex_lite::Regex;

use super::sheet::{Line, Row};

/// A spreadsheet keeps this many digits of a number, and writes zeros for the rest.
const KEPT_DIGITS: usize = 15;
/// So many such zeros, and no other digit in their place, are no chance.
const TELLING_ZEROS: usize = 3;
/// The same among keys that are whole, as when two exports were joined.
const TELLING_RUN: usize = 9;
const REMEDY: &str = "Export the file again without opening it in a spreadsheet, or load that column as text. \
                      If the keys really look like this, add --as-written";

static SIGNS: LazyLock<[(Regex, &str); 5]> = LazyLock::new(|| {
    [
        (r"^-?\d([.,]\d+)?[Ee][+-]\d+$", "a number that has lost its last digits"),
        (r"^(#{3,}|#N/[AD]|#[¡¿]?[A-ZÚ/0]+[!?])$", "a spreadsheet's error"),
        (r"^'\d+$", "a number with the apostrophe that marks it as text"),
        (r"^[1-9]\d{0,2}([., \x{a0}\x{202f}]\d{3})+([.,]0+)?$|^\d+[.,]0+$", "a number that was given a format"),
        (r"^\d{1,2}-[A-Za-z]{3}\.?(-\d{2})?$|^\d{1,2}/\d{1,2}/\d{4}$", "a key that was taken for a date"),
    ]
    .map(|(pattern, sign)| (Regex::new(pattern).expect("the patterns are valid"), sign))
});

#[derive(Default)]
pub struct Inspection {
    takes_any: bool,
    keys: usize,
    /// The last that has a line break within a cell.
    pub row_over_lines: Option<Line>,
    /// The first, and the last.
    pub samples: Vec<String>,
    rows_without_key: usize,
    /// The first long number, and the zeros past the kept digits of all. None once one has another digit there.
    rounded: Option<(Option<(Line, String)>, usize)>,
    /// Such zeros in the latest long numbers.
    run: usize,
}

impl Inspection {
    pub fn new(takes_any: bool) -> Self {
        Self { takes_any, rounded: Some((None, 0)).filter(|_| !takes_any), ..Self::default() }
    }

    pub fn look_at(&mut self, row @ Row { number, key, has_more, spans_lines }: &Row) -> anyhow::Result<()> {
        if *spans_lines {
            self.row_over_lines = Some(number.clone());
        }
        if row.is_blank() {
            self.rows_without_key += usize::from(*has_more);
            return Ok(());
        }
        self.keys += 1;
        self.samples.truncate(1);
        self.samples.push(key.join(" · "));
        for part in key {
            ensure!(!part.is_empty(), "row {number} has only a part of its key. Nothing was imported");
            ensure!(
                part.len() <= KEY_LIMIT,
                "the key in row {number} is longer than {KEY_LIMIT} bytes. Nothing was imported"
            );
            ensure!(
                !part.contains(['\n', '\r']),
                "the key in row {number} goes over several lines: a quote may be open. Nothing was imported"
            );
            let is_digits = part.bytes().all(|byte| byte.is_ascii_digit());
            let may_be_damaged = !self.takes_any && !is_digits && !part.starts_with(char::is_alphabetic);
            if let Some((_, sign)) = SIGNS.iter().find(|(pattern, _)| may_be_damaged && pattern.is_match(part)) {
                bail!("row {number} has {part}, which looks like {sign}. Nothing was imported.\n{REMEDY}");
            }
            if is_digits && part.len() > KEPT_DIGITS {
                let is_whole = part.bytes().skip(KEPT_DIGITS).any(|digit| digit != b'0');
                self.run = if is_whole { 0 } else { self.run + part.len() - KEPT_DIGITS };
                ensure!(
                    self.run < TELLING_RUN || self.rounded.is_some() || self.takes_any,
                    "row {number} has {part}, which like the keys above it has only zeros after {KEPT_DIGITS} digits, as a spreadsheet leaves them.\n{REMEDY}"
                );
                self.rounded.take_if(|_| is_whole);
                if let Some((first, zeros)) = &mut self.rounded {
                    first.get_or_insert_with(|| (number.clone(), part.clone()));
                    *zeros += part.len() - KEPT_DIGITS;
                }
            }
        }
        Ok(())
    }

    /// How many keys there are, and how many rows that are not empty have none.
    pub fn verdict(self) -> anyhow::Result<(usize, usize)> {
        if let Some((Some((number, key)), TELLING_ZEROS..)) = self.rounded {
            bail!(
                "row {number} has {key}, and each long key has only zeros after {KEPT_DIGITS} digits, as a spreadsheet leaves them.\n{REMEDY}"
            );
        }
        ensure!(self.keys > 0, "it has no key under its header");
        Ok((self.keys, self.rows_without_key))
    }
}
