//! CSV that a spreadsheet opens with its accents intact, and in which it finds no formula.

use actix_web::{HttpResponse, http::header::ContentDisposition, web::Bytes};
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
    fn write(self, lines: &[Line]) -> Bytes {
        let delimiter = match self.separator {
            Separator::Comma => b',',
            Separator::Semicolon => b';',
        };
        let mut builder = csv::WriterBuilder::new();
        let mut writer = builder.delimiter(delimiter).terminator(csv::Terminator::CRLF).from_writer(Vec::new());
        for line in lines {
            writer.write_record(line.iter().map(|cell| defused(cell))).expect("a file's lines are of one length");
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
    let header = dialect.write(&[header.iter().chain(&Coverage::COLUMNS).map(ToString::to_string).collect()]);
    let opening = stream::iter([Ok(Bytes::from([BYTE_ORDER_MARK, &header].concat()))]);
    let covered = move |line: Line| line.into_iter().chain(cells.clone()).collect();
    let rest = (batches.map_ok(move |lines| dialect.write(&Vec::from_iter(lines.into_iter().map(&covered)))))
        .inspect_err(|error| tracing::error!(%error, "an export was cut off"));
    HttpResponse::Ok()
        .content_type(mime::TEXT_CSV_UTF_8)
        .insert_header(ContentDisposition::attachment(format!("{name}.csv")))
        .streaming(opening.chain(rest))
}

/// In the reader's zone, as spreadsheets read a time.
pub fn time(clock: &Clock, at: &Time) -> String {
    at.with_timezone(&clock.zone).format("%Y-%m-%d %H:%M:%S").to_string()
}

pub fn key(operation: &Operation) -> String {
    cell(operation.key.as_ref().map(|parts| parts.join(" · ")))
}

/// Empty for None.
pub fn cell(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// Puts an apostrophe before a sign that could start a formula, also where another separator would start a cell.
fn defused(cell: &str) -> String {
    let mut safe = String::with_capacity(cell.len());
    let mut could_start_cell = true;
    for character in cell.chars() {
        if could_start_cell && matches!(character, '=' | '+' | '-' | '@' | '＝' | '＋' | '－' | '＠') {
            safe.push('\'');
        }
        let is_padding = character.is_whitespace() || character == '"';
        could_start_cell = matches!(character, ',' | ';' | '\t' | '\r' | '\n') || could_start_cell && is_padding;
        safe.push(character);
    }
    safe
}
