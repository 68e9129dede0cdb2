//! The keys in a CSV file as spreadsheets save it, read a row at a time.

use std::{
    fmt,
    fs::File,
    io::{BufReader, Read},
    path::Path,
    sync::Arc,
};

use anyhow::{Context, bail, ensure};
use csv::{ByteRecord, Reader, ReaderBuilder};
use encoding_rs::WINDOWS_1252;
use encoding_rs_io::DecodeReaderBytesBuilder;
use unicode_normalization::UnicodeNormalization;

const SEPARATORS: [u8; 4] = *b",;\t|";
/// Titles and notes can stand above the header.
const HEADER_WITHIN: usize = 30;

pub struct Sheet {
    path: Arc<Path>,
    names: Vec<String>,
    layout: Layout,
}

struct Layout {
    separator: u8,
    rows_before_keys: usize,
    columns: Vec<usize>,
    width: usize,
}

pub struct Row {
    pub number: Line,
    pub key: Vec<String>,
    /// It has something in another column.
    pub has_more: bool,
    pub spans_lines: bool,
}

/// A row's line in the file. It is counted only for a complaint, since the CSV reader's own count skips empty lines.
#[derive(Clone)]
pub struct Line {
    path: Arc<Path>,
    byte: u64,
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bytes = decoded(&self.path).into_iter().flat_map(|text| BufReader::new(text).bytes().map_while(Result::ok));
        let before = bytes.zip(0..).take_while(|(byte, at)| *at < self.byte || matches!(byte, b'\r' | b'\n'));
        let ends = |(returns, feeds), (byte, _)| (returns + u64::from(byte == b'\r'), feeds + u64::from(byte == b'\n'));
        let (returns, feeds) = before.fold((0, 0), ends);
        write!(f, "{}", returns.max(feeds) + 1)
    }
}

impl Row {
    pub fn is_blank(&self) -> bool {
        self.key.iter().all(String::is_empty)
    }
}

fn decoded(path: &Path) -> anyhow::Result<impl Read + use<>> {
    let cannot_read = || format!("cannot read {}", path.display());
    let file = File::open(path).with_context(cannot_read)?;
    ensure!(
        file.metadata().with_context(cannot_read)?.is_file(),
        "{} is not a file: save the keys in one",
        path.display()
    );
    Ok(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(file))
}

fn reader(path: &Path, separator: u8) -> anyhow::Result<Reader<impl Read + use<>>> {
    Ok(ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(decoded(path)?))
}

/// Excel's plain "CSV" is Windows-1252 in English and in Spanish. `="007"` is how a program asks it to keep zeros.
fn text(cell: &[u8]) -> String {
    let text = str::from_utf8(cell).map_or_else(|_| WINDOWS_1252.decode_without_bom_handling(cell).0, Into::into);
    let text = text.trim();
    text.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"')).unwrap_or(text).to_owned()
}

/// `Request ID` names the same column as `request_id`.
fn folded(name: &str) -> String {
    name.to_lowercase().nfc().filter(|it| !it.is_whitespace() && !matches!(it, '_' | '-')).collect()
}

impl Sheet {
    pub fn open(path: &Path, names: Vec<String>) -> anyhow::Result<Self> {
        let (mut layouts, mut widest) = (Vec::new(), Vec::new());
        for separator in SEPARATORS {
            for (at, record) in reader(path, separator)?.into_byte_records().take(HEADER_WITHIN).enumerate() {
                let cells: Vec<_> = record?.iter().map(text).collect();
                let named =
                    |name: &String| Vec::from_iter((0..cells.len()).filter(|at| folded(&cells[*at]) == folded(name)));
                let columns: Vec<_> = names.iter().map(named).collect();
                if let Some((name, _)) = names.iter().zip(&columns).find(|(_, found)| found.len() > 1) {
                    bail!("{} has two columns called {name}: remove or rename one", path.display());
                }
                if columns.iter().all(|found| found.len() == 1) {
                    let (columns, width) = (columns.concat(), cells.len());
                    layouts.push(Layout { separator, rows_before_keys: at + 1, columns, width });
                    break;
                }
                widest = if cells.len() > widest.len() { cells } else { widest };
            }
        }
        // The first separator wins among equals, which are files of one column.
        let Some(layout) = layouts.into_iter().rev().max_by_key(|layout| layout.width) else {
            let is_workbook = widest.concat().contains(['\0', '\u{3}']);
            ensure!(!is_workbook, "{} is not text: if it is a workbook, save its sheet as CSV", path.display());
            let found: String = widest.join(", ").chars().filter(|it| !it.is_control()).take(300).collect();
            bail!(
                "{} has no header with {}. It begins with: {found}\n\
                 Save it as CSV with a header, and name the key's column with --column",
                path.display(),
                names.join(", ")
            );
        };
        Ok(Self { path: path.into(), names, layout })
    }

    pub fn has_unpaired_quote(&self) -> anyhow::Result<bool> {
        let mut bytes = BufReader::new(decoded(&self.path)?).bytes();
        Ok(bytes.try_fold(false, |is_open, byte| byte.map(|byte| is_open ^ (byte == b'"')))?)
    }

    pub fn rows(&self) -> anyhow::Result<impl Iterator<Item = anyhow::Result<Row>>> {
        let records = reader(&self.path, self.layout.separator)?.into_byte_records().skip(self.layout.rows_before_keys);
        // Files that were joined repeat their header.
        let is_header = |row: &Row| {
            row.key.iter().zip(&self.names).all(|(cell, name)| cell.len() < 100 && folded(cell) == folded(name))
        };
        Ok(records.map(|record| self.row(&record?)).filter(move |row| !row.as_ref().is_ok_and(is_header)))
    }

    fn row(&self, record: &ByteRecord) -> anyhow::Result<Row> {
        let (Layout { columns, width, .. }, number) =
            (&self.layout, Line { path: self.path.clone(), byte: record.position().map_or(0, |it| it.byte()) });
        let is_filled = |cell: &[u8]| !cell.trim_ascii().is_empty();
        ensure!(
            !record.iter().skip(*width).any(is_filled),
            "row {number} has more cells than the header, so its key may be cut in two. Nothing was imported"
        );
        let key = columns.iter().map(|at| text(record.get(*at).unwrap_or_default())).collect();
        let spans_lines = record.as_slice().iter().any(|byte| matches!(byte, b'\n' | b'\r'));
        Ok(Row { number, key, has_more: record.iter().any(is_filled), spans_lines })
    }
}
