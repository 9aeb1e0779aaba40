//! From a file's bytes to rows, each with its line number.

use std::io::Read;

use anyhow::{Context, anyhow, bail};
use csv::{ByteRecord, ReaderBuilder, StringRecord};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::{
    CsvOptions, columns::Columns, dates::When, header::Header, lines::UnixLines, not_csv,
    table::Table,
};
use crate::{data::spreadsheet::cell, domain::UserId};

/// The header is looked for within this much of the file.
const HEAD_BYTES: u64 = 64 << 10;
const CHUNK_ROWS: usize = 2_048;
/// Read after the file. If it does not come out as a row of its own, an open quote has taken it.
const LAST_ROW: &str = "\0";

#[derive(Clone, Copy)]
pub enum Status {
    Signed,
    MadeUp,
    Frozen,
}

impl Status {
    /// As `export` writes it, in any case. An empty cell is a signed day.
    pub fn named(text: &str) -> Option<Self> {
        let names = [
            ("SIGNED", Self::Signed),
            ("", Self::Signed),
            ("MADE_UP", Self::MadeUp),
            ("MADE UP", Self::MadeUp),
            ("FROZEN", Self::Frozen),
        ];
        names.iter().find(|(name, _)| name.eq_ignore_ascii_case(text)).map(|&(_, status)| status)
    }
}

pub struct Row {
    pub line: u64,
    pub user: UserId,
    pub when: When,
    pub status: Status,
}

/// Passes the rows to `take` a chunk at a time, until it returns false. Says how they were read.
pub fn parse(
    source: impl Read,
    options: &CsvOptions,
    mut take: impl FnMut(Vec<Row>) -> bool,
) -> anyhow::Result<String> {
    let decoded = DecodeReaderBytesBuilder::new()
        .encoding(options.encoding)
        .bom_override(true)
        .strip_bom(true)
        .utf8_passthru(true)
        .build(source);
    let mut text = UnixLines::new(decoded);
    let mut head = Vec::new();
    text.by_ref().take(HEAD_BYTES).read_to_end(&mut head)?;
    let (separator, rows_before, header) = find_header(&head, options)?;
    let mut table = Table::new(Header::new(&header), options)?;

    let ending = format!("\n{LAST_ROW}\n");
    let mut reader = reader(separator, head.chain(text).chain(ending.as_bytes()));
    let (mut record, mut chunk) = (StringRecord::new(), Vec::with_capacity(CHUNK_ROWS));
    for index in 0.. {
        let read = reader.read_record(&mut record);
        // The reader's own position for a record is before the blank lines that it skipped.
        let last_line = reader.position().line() - 1;
        if let Err(error) = read {
            take(chunk);
            return Err(if error.is_io_error() {
                error.into()
            } else {
                anyhow!("line {last_line}: {}", not_csv::NOT_UTF8)
            });
        }
        let text = record.as_slice();
        if text == LAST_ROW {
            break;
        }
        let line = || last_line - text.matches('\n').count() as u64;
        if text.ends_with(&ending) {
            bail!("line {}: a quote is opened and never closed", line() + 1);
        }
        if index <= rows_before {
            continue;
        }
        match table.read(&record, last_line) {
            Ok(Some(row)) => chunk.push(row),
            Ok(None) => {}
            Err(cause) => {
                // An earlier row may be bad in a way that only the taker sees.
                take(chunk);
                bail!("line {}: {cause}", line());
            }
        }
        if chunk.len() == CHUNK_ROWS
            && !take(std::mem::replace(&mut chunk, Vec::with_capacity(CHUNK_ROWS)))
        {
            bail!("the import was stopped");
        }
    }
    take(chunk);
    table.finish(options)
}

fn reader<R: Read>(separator: u8, text: R) -> csv::Reader<R> {
    ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .buffer_capacity(1 << 16)
        .from_reader(text)
}

/// The separator, how many rows come before the header, and the header: the first row that names
/// both columns or, for the sake of the message, the likeliest one.
fn find_header(head: &[u8], options: &CsvOptions) -> anyhow::Result<(u8, usize, StringRecord)> {
    let candidates = [b'|', b',', b';', b'\t'].into_iter().flat_map(|separator| {
        let records = reader(separator, head).into_byte_records().map_while(Result::ok);
        let as_text = |record: ByteRecord| StringRecord::from_byte_record_lossy(record);
        records.map(as_text).enumerate().map(move |(index, record)| (separator, index, record))
    });
    let is_filled =
        |record: &StringRecord| record.iter().filter(|text| !cell(text).is_empty()).count();
    let recognised = |record: &StringRecord| Columns::recognised(&Header::new(record), options);
    let rank = |(_, index, record): &(u8, usize, StringRecord)| {
        (recognised(record), is_filled(record).min(2), std::cmp::Reverse(*index))
    };
    let found = candidates
        .filter(|(.., record)| is_filled(record) > 0)
        .max_by_key(rank)
        .context("the file is empty")?;
    // Names are matched by their letters alone, so they are recognised even in undecoded UTF-16.
    let is_header = recognised(&found.2) == 2 && !found.2.as_slice().contains('\0');
    if !is_header && let Some(advice) = not_csv::advice(head) {
        bail!(advice);
    }
    Ok(found)
}
