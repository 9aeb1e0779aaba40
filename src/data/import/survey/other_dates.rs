//! `created_at` is the day only if no other column could be: rows are often written days later.

use anyhow::bail;
use csv::StringRecord;

use super::{
    meaning::Meaning,
    role::Role,
    words::{self, Words},
};
use crate::{
    data::{
        import::{columns::Columns, hint::shell_word},
        spreadsheet::cell_at,
    },
    domain::quoted,
};

/// A column with no date in this many filled cells holds something else.
const CELLS_TO_TRY: u32 = 100;

static ABOUT_OTHER_THINGS: Words = Words::new(
    "update updated updatedat updatetime modified modify edited synced expire expires expiry birth
     birthday dob registered joined 更新 修改 过期 生日 注册",
);
static ABOUT_DAYS: Words = Words::new("date day datum fecha 日期 日付 날짜");

struct Candidate {
    column: usize,
    is_named_for_days: bool,
    tries_left: u32,
}

#[derive(Default)]
pub struct OtherDates {
    candidates: Vec<Candidate>,
    scratch: String,
}

impl OtherDates {
    pub fn among(columns: &Columns) -> Self {
        let mut dates = Self::default();
        for (column, name) in columns.header.names().iter().enumerate() {
            words::lower_spaced(name, &mut dates.scratch);
            let has = |list: &Words| words::split(&dates.scratch).any(|word| list.is_in(word));
            let is_named_for_days = has(&ABOUT_DAYS);
            let is_ruled_out = match Role::of(name) {
                Role::Removal => true,
                Role::Label | Role::Notes => !is_named_for_days,
                _ => has(&ABOUT_OTHER_THINGS),
            };
            if !is_ruled_out && column != columns.date && columns.user != Some(column) {
                let candidate = Candidate { column, is_named_for_days, tries_left: CELLS_TO_TRY };
                dates.candidates.push(candidate);
            }
        }
        dates
    }

    pub fn refuse_any(&mut self, record: &StringRecord, columns: &Columns) -> anyhow::Result<()> {
        for candidate in self.candidates.iter_mut().filter(|candidate| candidate.tries_left > 0) {
            let text = cell_at(record, candidate.column);
            if matches!(Meaning::of(text, &mut self.scratch), Meaning::Blank | Meaning::Zero) {
                continue;
            }
            candidate.tries_left -= 1;
            if columns.dates.could_be_recent(text)
                || has_three_numbers(text)
                || (candidate.is_named_for_days && is_short_date(text))
            {
                let header = &columns.header;
                bail!(
                    "the column {} has dates too, such as {}, and {} may only say when a row was written; choose with --date-column {} or --date-column {}",
                    header.quoted(candidate.column),
                    quoted(text),
                    header.quoted(columns.date),
                    shell_word(&header.handle(candidate.column)),
                    shell_word(&header.handle(columns.date))
                );
            }
        }
        Ok(())
    }
}

/// As 05/01/2025 and 5/1/25 do, which need a format to be read. 1.2.10 is a version.
fn has_three_numbers(text: &str) -> bool {
    let date = text.split(' ').next().unwrap_or(text);
    let lengths = |separator: char| {
        let parts = date.split(separator);
        parts.map(|part| part.parse::<u16>().map_or(0, |_| part.len())).collect::<Vec<_>>()
    };
    matches!(lengths('.')[..], [1 | 2, 1 | 2, 4])
        || ['/', '-'].into_iter().any(|mark| matches!(lengths(mark)[..], [1 | 2, 1 | 2, 2 | 4]))
}

/// As a spreadsheet's day number, 250105, 01-05 and Jan 5 are. The 7 of "day 7" is not.
fn is_short_date(text: &str) -> bool {
    text.len() >= 5 && text.contains(|character: char| character.is_ascii_digit())
}
