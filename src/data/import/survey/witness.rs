//! One column's evidence against the rows, and the `--where` that would answer it.

use super::{
    meaning::Meaning,
    role::Role,
    tally::{Seen, Tally},
};
use crate::{
    data::import::{
        filter::{Filter, Operator},
        header::Header,
        hint::is_typable,
        rows::Status,
    },
    domain::quoted,
};

/// Fewer rows than this count up by chance, as a yes after a no does.
const LEAST_RUNNING_ROWS: u64 = 3;

pub struct Witness {
    pub column: usize,
    role: Role,
    /// A `--where` with `!=` is on it, so the user has looked, and only a plain no is in doubt.
    is_filtered: bool,
    tally: Tally,
    /// How many rows there have been, while they have counted 0, 1, 2 and so on.
    running: Option<u64>,
}

impl Witness {
    pub fn new(column: usize, role: Role, is_filtered: bool) -> Self {
        Self { column, role, is_filtered, tally: Tally::default(), running: Some(0) }
    }

    pub fn see(&mut self, text: &str, line: u64) {
        if !self.is_free_text() {
            self.running =
                self.running.filter(|&rows| text.parse() == Ok(rows)).map(|rows| rows + 1);
            self.tally.add(text, line);
        }
    }

    pub fn doubt(&self, header: &Header) -> Option<String> {
        let is_running = self.running.is_some_and(|rows| rows >= LEAST_RUNNING_ROWS);
        if self.is_free_text() || (is_running && self.role == Role::Unknown) {
            return None;
        }
        let (text, seen) = self.tally.values().find(|(text, seen)| self.is_against(text, seen))?;
        let advice = match self.hint(&header.handle(self.column)) {
            Some(flags) => format!("if it does, say which rows to keep, as in {flags}"),
            None => "choose rows by their values with --where".to_owned(),
        };
        Some(format!(
            "line {}: {} in the column {} may mean that the row is no check-in. The column has {}; {advice}",
            seen.first_line,
            quoted(text),
            header.quoted(self.column),
            self.tally
        ))
    }

    fn is_free_text(&self) -> bool {
        match self.role {
            Role::Notes => self.tally.has(Meaning::Prose) || self.tally.is_full_of(Meaning::Word),
            Role::Unknown | Role::Figure => self.tally.is_full_of(Meaning::Word) || self.is_prose(),
            _ => false,
        }
    }

    /// One long error message among `ok` and `failed` does not make a column free text.
    fn is_prose(&self) -> bool {
        self.tally.is_full_of(Meaning::Prose) && !self.tally.has(Meaning::Yes)
    }

    fn is_against(&self, text: &str, seen: &Seen) -> bool {
        use Meaning::*;
        let (meaning, varies) = (seen.meaning, !self.tally.is_constant());
        match self.role {
            Role::Removal => !matches!(meaning, Blank | Zero | No | Denial),
            _ if self.is_cross_beside_circle(text) => true,
            Role::Status if Status::named(text).is_some() => false,
            _ if self.is_filtered && !meaning.is_no() => false,
            Role::Status => true,
            Role::Outcome => meaning.is_no() || (varies && !matches!(meaning, Yes | One | Moment)),
            Role::DoneAt if meaning == Zero && text.contains(':') => false,
            Role::Amount | Role::DoneAt => {
                meaning.is_no() || (varies && meaning == Blank) || self.is_not_yes(seen)
            }
            Role::Notes => meaning == NotDone && !text.contains(' '),
            Role::Figure if meaning == Zero => false,
            _ if meaning == Denial => varies && self.has_few_values(),
            _ if self.tally.has(Prose) && text.contains(' ') => false,
            _ => meaning == NotDone || (varies && meaning.is_no()) || self.is_not_yes(seen),
        }
    }

    /// An X ticks a box, except where a circle does, as in Korea and Japan.
    fn is_cross_beside_circle(&self, text: &str) -> bool {
        text.eq_ignore_ascii_case("x")
            && self.tally.values().any(|(other, _)| matches!(other, "o" | "O" | "○" | "〇" | "⭕"))
    }

    /// As a column of verdicts has, and one of people's own words does not.
    fn has_few_values(&self) -> bool {
        self.tally.values().count() <= 3
    }

    /// Where some rows say yes, those that say something else may mean no, in any language.
    fn is_not_yes(&self, seen: &Seen) -> bool {
        let is_ticked_with_ones = self.role == Role::Unknown
            && self.tally.has(Meaning::One)
            && self.tally.values().count() == 2;
        match seen.meaning {
            Meaning::Blank => self.tally.has(Meaning::Yes) || is_ticked_with_ones,
            Meaning::Word => self.tally.has(Meaning::Yes) && self.has_few_values(),
            _ => false,
        }
    }

    /// Flags that keep some rows, and after which this column is in no doubt.
    fn hint(&self, handle: &str) -> Option<String> {
        let (against, fine): (Vec<_>, Vec<_>) =
            self.tally.values().partition(|(text, seen)| self.is_refused(text, seen));
        let flags = |operator: Operator, values: &[(&str, &Seen)]| {
            let mut flags = Vec::new();
            for &(text, seen) in values {
                let filter = Filter { column: handle.into(), operator, value: text.into() };
                if self.tally.is_full_of(seen.meaning) || !is_typable(text) || !filter.reads_back()
                {
                    return None;
                }
                flags.push(filter.to_string());
            }
            Some(flags.join(" "))
        };
        if fine.is_empty() {
            // Codes such as 2 and 3: only the user knows which is good, so this is just an example.
            let code = against.iter().find(|(_, seen)| !seen.meaning.is_no())?;
            return flags(Operator::Equal, &[*code]).filter(|_| self.role != Role::Removal);
        }
        // Naming what to keep is safer, but the next file will have other numbers and times.
        let is_open_ended = fine.iter().any(|(_, seen)| {
            matches!(
                seen.meaning,
                Meaning::Number | Meaning::Moment | Meaning::Word | Meaning::Prose
            )
        });
        if is_open_ended {
            return flags(Operator::NotEqual, &against).or_else(|| flags(Operator::Equal, &fine));
        }
        flags(Operator::Equal, &fine).or_else(|| flags(Operator::NotEqual, &against))
    }

    /// Another program's `status` is always asked about, but its yes is the value to keep.
    fn is_refused(&self, text: &str, seen: &Seen) -> bool {
        match (self.role, seen.meaning) {
            (Role::Status, Meaning::Yes | Meaning::One) => self.is_cross_beside_circle(text),
            (Role::Status, Meaning::Blank) => true,
            _ => self.is_against(text, seen),
        }
    }
}
