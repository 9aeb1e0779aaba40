//! Cells, and the user ids in them, which spreadsheets run as formulas or rewrite as numbers.
//!
//! An apostrophe marks a cell as text, as it does in a spreadsheet. A second one closes an id
//! whose end would otherwise be trimmed away.

use csv::StringRecord;

use crate::domain::{Invalid, UserId, quoted};

const MARK: char = '\'';
const MISSING_VALUES: [&str; 9] =
    ["NULL", "\\N", "None", "undefined", "NaN", "inf", "Infinity", "N/A", "#N/A"];
/// How MongoDB's tools write a value together with its type.
const WRAPPERS: [&str; 7] =
    ["ObjectId(", "NumberLong(", "NumberInt(", "Long(", "UUID(", "BinData(", "{\"$"];

/// A cell without its padding, or the quotes that padding hid from the CSV reader.
pub fn cell(raw: &str) -> &str {
    if let [] | [b'!'..=b'~'] | [b'!'..=b'~', .., b'!'..=b'~'] = raw.as_bytes() {
        return raw;
    }
    let trimmed = raw.trim_matches(is_padding);
    let unquoted = trimmed.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    unquoted.filter(|_| !raw.starts_with('"')).map_or(trimmed, |text| text.trim_matches(is_padding))
}

/// Empty, if the row ends before the column.
pub fn cell_at(record: &StringRecord, column: usize) -> &str {
    record.get(column).map_or("", cell)
}

/// The id as a CSV field that no spreadsheet runs, and that [`read_id`] reads back.
pub fn id_field(user: &UserId) -> String {
    let id = user.as_str();
    let opens =
        !id.starts_with(char::is_alphanumeric) || id.ends_with(is_padding) || damage(id).is_some();
    let closes = opens && id.ends_with(|last| is_padding(last) || last == MARK);
    let mark = |is_marked: bool| if is_marked { "'" } else { "" };
    let cell = [mark(opens), id, mark(closes)].concat();
    // Where the list separator is a semicolon, one would start a new cell.
    if cell.contains([',', ';', '"']) { format!("\"{}\"", cell.replace('"', "\"\"")) } else { cell }
}

/// `cell` is already trimmed.
pub fn read_id(cell: &str) -> Result<UserId, Invalid> {
    if let Some(marked) = cell.strip_prefix(MARK) {
        return marked.strip_suffix(MARK).unwrap_or(marked).parse();
    }
    if let Some(text) = cell.strip_prefix("=\"").and_then(|formula| formula.strip_suffix('"')) {
        return text.parse();
    }
    match damage(cell) {
        Some(cause) => Err(Invalid(format!(
            "the user id {} {cause}; if it is really the id, put ' before it",
            quoted(cell)
        ))),
        None => cell.parse(),
    }
}

fn is_padding(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{feff}' | '\u{200b}')
}

/// How the text shows that it is no longer the id that it was.
fn damage(text: &str) -> Option<&'static str> {
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    if is_digits(text) {
        return None;
    }
    let (whole, fraction) = text.split_once(['.', ',']).unwrap_or_default();
    let is_scientific = text.split_once(['E', 'e']).is_some_and(|(mantissa, exponent)| {
        let is_decimal =
            whole.len() == 1 && is_digits(whole) && mantissa.get(2..).is_some_and(is_digits);
        is_digits(exponent.trim_start_matches('+'))
            && (is_decimal || (is_digits(mantissa) && exponent.starts_with('+')))
    });
    let is_grouped = (1..=3).contains(&whole.len())
        && text.split(',').all(is_digits)
        && fraction.split(',').all(|group| group.len() == 3);
    if is_scientific {
        Some("has been rounded by a spreadsheet; export it again with the column as text")
    } else if is_grouped
        || (is_digits(whole) && is_digits(fraction) && fraction.bytes().all(|digit| digit == b'0'))
    {
        Some("has been formatted as a number; export it again with the column as text")
    } else if MISSING_VALUES.iter().any(|missing| missing.eq_ignore_ascii_case(text))
        || (text.starts_with('#') && text.ends_with(['!', '?']))
    {
        Some("stands for a missing value")
    } else if !text.is_empty() && text.chars().all(|digit| matches!(digit, '0'..='9' | '０'..='９'))
    {
        Some("has full-width digits, which make it another id than the plain number")
    } else if text.ends_with([')', '}']) && WRAPPERS.iter().any(|start| text.starts_with(start)) {
        Some(
            "is in a wrapper such as ObjectId(…), which is no part of the id; remove the wrappers, or export the ids as strings",
        )
    } else if text.contains(char::REPLACEMENT_CHARACTER) {
        Some("has bytes that could not be decoded; check --encoding")
    } else {
        None
    }
}
