//! CSV that a spreadsheet opens with its accents intact, and in which it finds no formula.

use std::borrow::Cow;

use actix_web::{HttpResponse, http::header::ContentDisposition, web::Bytes};
use chrono::SubsecRound;
use futures_util::{Stream, StreamExt, TryStreamExt, stream};
use messages::Clock;
use rules::{Operation, Time};
use serde::Deserialize;

use crate::web::console::shell::{Page, PageError};

/// Without it, Excel reads the file in the computer's old code page.
const BYTE_ORDER_MARK: &[u8] = "\u{FEFF}".as_bytes();

/// How many lines to read at a time.
pub const BATCH: usize = 500;

pub type Line = Vec<String>;

/// The query parameter that every CSV address takes.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
pub struct Dialect {
    separator: Separator,
}

/// Where decimals are written with a comma, Excel expects semicolons.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Separator {
    #[default]
    Comma,
    Semicolon,
}

impl Dialect {
    /// Each line ends with the cells `ending`.
    fn write(self, lines: &[Line], ending: &[String]) -> Bytes {
        let delimiter = match self.separator {
            Separator::Comma => b',',
            Separator::Semicolon => b';',
        };
        let mut builder = csv::WriterBuilder::new();
        let mut writer = builder.delimiter(delimiter).terminator(csv::Terminator::CRLF).from_writer(Vec::new());
        for line in lines {
            line.iter()
                .chain(ending)
                .try_for_each(|cell| writer.write_field(defused(cell).as_bytes()))
                .and_then(|()| writer.write_record(None::<&[u8]>))
                .expect("a file's lines are of one length");
        }
        writer.into_inner().expect("memory takes every write").into()
    }
}

/// The workflow, period and time zone of a file. Every line ends with them, so they survive sorting and pasting.
pub struct Coverage([String; 4]);

impl Coverage {
    const COLUMNS: [&str; 4] = ["covers_workflow", "covers_from", "covers_to", "covers_time_zone"];

    /// An empty `workflow` is all of them, and an empty day is no limit.
    pub fn new(page: &Page, workflow: &str, [from, to]: [String; 2]) -> Self {
        let all = || page.every_workflow().to_string();
        Self([if workflow.is_empty() { all() } else { workflow.to_owned() }, from, to, page.zone.to_string()])
    }
}

/// Sends each batch as it is read. A failure cuts the connection, so that a part cannot pass for the whole.
pub fn download(
    name: &str,
    dialect: Dialect,
    Coverage(cells): Coverage,
    header: &[&str],
    batches: impl Stream<Item = Result<Vec<Line>, PageError>> + 'static,
) -> HttpResponse {
    let names = Vec::from_iter(header.iter().map(ToString::to_string));
    let header = dialect.write(&[names], &Coverage::COLUMNS.map(str::to_owned));
    let opening = stream::iter([Ok(Bytes::from([BYTE_ORDER_MARK, &header].concat()))]);
    let rest = batches
        .map_ok(move |lines| dialect.write(&lines, &cells))
        .inspect_err(|error| tracing::error!(%error, "an export was cut off"));
    HttpResponse::Ok()
        .content_type(mime::TEXT_CSV_UTF_8)
        .insert_header(ContentDisposition::attachment(format!("{name}.csv")))
        .streaming(opening.chain(rest))
}

/// In the reader's zone, as spreadsheets read a time.
pub fn time(clock: &Clock, at: &Time) -> String {
    at.with_timezone(&clock.zone).naive_local().trunc_subsecs(0).to_string()
}

pub fn key(operation: &Operation) -> String {
    cell(operation.key.as_ref().map(|parts| parts.join(" · ")))
}

/// Empty for None.
pub fn cell(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// Puts an apostrophe before a sign that could start a formula, also where another separator would start a cell.
fn defused(cell: &str) -> Cow<'_, str> {
    let (mut safe, mut copied) = (String::new(), 0);
    let mut could_start_cell = true;
    for (at, character) in cell.char_indices() {
        if could_start_cell && matches!(character, '=' | '+' | '-' | '@' | '＝' | '＋' | '－' | '＠') {
            safe.extend([&cell[copied..at], "'"]);
            copied = at;
        }
        could_start_cell = matches!(character, ',' | ';' | '\t' | '\r' | '\n')
            || could_start_cell && (character.is_whitespace() || character == '"');
    }
    if safe.is_empty() { cell.into() } else { (safe + &cell[copied..]).into() }
}
