//! From a file's bytes to rows, each with its line number.

use std::io::Read;

use anyhow::{Context, anyhow, bail};
use csv::{ByteRecord, ReaderBuilder, StringRecord};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::{
    CsvOptions,
    columns::{Columns, cell},
    dates::When,
    lines::UnixLines,
};
use crate::domain::UserId;

/// The header is looked for within this much of the file.
const HEAD_BYTES: u64 = 64 << 10;
const CHUNK_ROWS: usize = 2_048;
/// Read after the file. If it does not come out as a row of its own, an open quote has taken it.
const LAST_ROW: &str = "\0";
const ENCODING_HINT: &str =
    "the text is not UTF-8; name its encoding, as in --encoding gbk or --encoding utf-16le";

#[derive(Clone, Copy)]
pub enum Status {
    Signed,
    MadeUp,
    Frozen,
}

pub struct Row {
    pub line: u64,
    pub user: UserId,
    pub when: When,
    pub status: Status,
}

/// Passes the rows to `take` a chunk at a time, until it returns false.
pub fn parse(
    source: impl Read,
    options: &CsvOptions,
    mut take: impl FnMut(Vec<Row>) -> bool,
) -> anyhow::Result<()> {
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
    let columns = Columns::find(&header, options)?;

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
                anyhow!("line {last_line}: {ENCODING_HINT}")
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
        match columns.read(&record) {
            Ok(Some((user, when, status))) => {
                chunk.push(Row { line: last_line, user, when, status })
            }
            Ok(None) => {}
            // Files that were joined end to end repeat their header.
            Err(_) if record.iter().map(cell).eq(header.iter().map(cell)) => {}
            Err(cause) => {
                // An earlier row may be bad in a way that only the taker sees.
                take(chunk);
                bail!("line {}: {cause}", line());
            }
        }
        if chunk.len() == CHUNK_ROWS
            && !take(std::mem::replace(&mut chunk, Vec::with_capacity(CHUNK_ROWS)))
        {
            return Ok(());
        }
    }
    take(chunk);
    Ok(())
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
    let candidates = [b',', b';', b'\t'].into_iter().flat_map(|separator| {
        let records = reader(separator, head).into_byte_records().map_while(Result::ok);
        let as_text = |record: ByteRecord| StringRecord::from_byte_record_lossy(record);
        records.map(as_text).enumerate().map(move |(index, record)| (separator, index, record))
    });
    let is_filled =
        |record: &StringRecord| record.iter().filter(|text| !cell(text).is_empty()).count();
    let rank = |(_, index, record): &(u8, usize, StringRecord)| {
        (Columns::recognised(record, options), is_filled(record).min(2), std::cmp::Reverse(*index))
    };
    let found = candidates
        .filter(|(.., record)| is_filled(record) > 0)
        .max_by_key(rank)
        .context("the file is empty")?;
    if Columns::recognised(&found.2, options) < 2 {
        if head.starts_with(b"PK\x03\x04") || head.starts_with(b"\xD0\xCF\x11\xE0") {
            bail!("it is a workbook or an archive; save it as CSV");
        }
        let is_garbled = str::from_utf8(head).is_err_and(|error| error.error_len().is_some())
            || head.contains(&0);
        anyhow::ensure!(!is_garbled, ENCODING_HINT);
    }
    Ok(found)
}
