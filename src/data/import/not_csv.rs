//! What to do with a file in which no header was found, if its first bytes show why.

pub const NOT_UTF8: &str = "the text is not UTF-8; name its encoding, as in --encoding gbk for Chinese or --encoding windows-1252 for Western European text";

const JSON: &str = "it is JSON; to make CSV of it, pipe it through jq -rs 'flatten | (map(keys) | add | unique) as $names | $names, (.[] | [.[$names[]] | tostring]) | @csv'";
const SQL: &str = "it is SQL; load it into its database, and export the table as CSV with a header";
const SQL_STARTS: [&str; 6] =
    ["-- ", "/*", "INSERT INTO ", "CREATE TABLE ", "DROP TABLE ", "PRAGMA "];
const SIGNATURES: [(&[u8], &str); 10] = [
    (b"PK\x03\x04", "it is a workbook or a zip archive; save it as CSV, or unzip it"),
    (b"\xD0\xCF\x11\xE0", "it is a workbook; save it as CSV"),
    (b"\x1F\x8B", "it is compressed; pipe it through gzip -dc"),
    (b"\x28\xB5\x2F\xFD", "it is compressed; pipe it through zstd -dc"),
    (b"\xFD7zXZ", "it is compressed; pipe it through xz -dc"),
    (b"BZh", "it is compressed; pipe it through bzip2 -dc"),
    (b"SQLite format", "it is a SQLite database; export the table with sqlite3 -csv -header"),
    (b"%PDF", "it is a PDF; export the data as CSV from the program that made it"),
    (b"<", "it is XML or HTML; open it in a spreadsheet, and save it as CSV"),
    (b"+-", "it is a table drawn for a terminal; export it as CSV, or with mysql --batch"),
];

pub fn advice(head: &[u8]) -> Option<&'static str> {
    let start = head.trim_ascii_start();
    if let Some((_, advice)) = SIGNATURES.iter().find(|(bytes, _)| start.starts_with(bytes)) {
        return Some(advice);
    }
    if head.contains(&0) {
        return Some(for_zero_bytes(head));
    }
    let after_bracket = start.strip_prefix(b"[").unwrap_or(start).trim_ascii_start();
    if after_bracket.starts_with(b"{") {
        return Some(JSON);
    }
    if SQL_STARTS.iter().any(|sql| start.starts_with(sql.as_bytes())) {
        return Some(SQL);
    }
    // The head may end in the middle of a character.
    str::from_utf8(head).is_err_and(|error| error.error_len().is_some()).then_some(NOT_UTF8)
}

/// In UTF-16, each digit and comma is beside a zero byte, always on the same side.
fn for_zero_bytes(head: &[u8]) -> &'static str {
    let pairs = head.as_chunks::<2>().0;
    let has_text = |side: usize| {
        let units =
            pairs.iter().filter(|pair| pair[side].is_ascii_graphic() && pair[1 - side] == 0);
        units.count() * 3 > pairs.len() && !pairs.contains(&[0, 0])
    };
    if has_text(0) {
        "the text is UTF-16; add --encoding utf-16le"
    } else if has_text(1) {
        "the text is UTF-16; add --encoding utf-16be"
    } else {
        "it is not CSV text; export the data as CSV in UTF-8 or, if it is a daybit dump, use daybit restore"
    }
}
