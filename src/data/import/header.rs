//! The row of column names, and finding a column in it.

use anyhow::bail;
use csv::StringRecord;

use super::hint::{is_typable, shell_word};
use crate::{data::spreadsheet::cell, domain::quoted};

const MAX_NAMES_SHOWN: usize = 20;

/// Names in the form that [`normal`] gives. Those in a list fit equally, and an earlier list wins.
pub type Names = &'static [&'static [&'static str]];

pub struct Header(Vec<String>);

impl Header {
    pub fn new(record: &StringRecord) -> Self {
        Self(record.iter().map(|name| cell(name).to_owned()).collect())
    }

    pub fn names(&self) -> &[String] {
        &self.0
    }

    /// Files that were joined end to end repeat their header.
    pub fn is_repeated_by(&self, record: &StringRecord) -> bool {
        record.len() == self.0.len() && record.iter().map(cell).eq(&self.0)
    }

    /// The columns with the stated name or, with none stated, with the best of the usual ones.
    pub fn fitting(&self, stated: Option<&str>, usual: Names) -> Vec<usize> {
        let choices = match stated {
            Some(stated) => vec![
                self.matching(|name| name == stated),
                self.at_position(stated),
                self.matching(|name| !normal(name).is_empty() && normal(name) == normal(stated)),
            ],
            None => usual
                .iter()
                .map(|names| self.matching(|name| names.contains(&&*normal(name))))
                .collect(),
        };
        choices.into_iter().find(|columns| !columns.is_empty()).unwrap_or_default()
    }

    /// The only column that fits. `flag` is how a user names it.
    pub fn the_one(&self, stated: Option<&str>, usual: Names, flag: &str) -> anyhow::Result<usize> {
        let all = || self.listed(0..self.0.len(), ", ");
        match (&self.fitting(stated, usual)[..], stated) {
            ([only], _) => Ok(*only),
            ([], Some(stated)) => {
                bail!("{flag} names {}, and the header has only {}", quoted(stated), all())
            }
            ([], None) => bail!(
                "no header row has a usual name for {flag}; the likeliest has {}. Name the column with {flag}, or add a header",
                all()
            ),
            (several, _) => bail!(
                "the columns {} fit equally; in {flag}, call the first {} or the second {}",
                self.listed(several.iter().copied(), " and "),
                shell_word(&self.handle(several[0])),
                shell_word(&self.handle(several[1]))
            ),
        }
    }

    /// What a flag can call the column: its name if that is plain and its own, or else `#3`.
    pub fn handle(&self, column: usize) -> String {
        let name = &self.0[column];
        let is_plain = name.starts_with(|first: char| first.is_alphanumeric() || first == '_')
            && !name.contains(['=', '!', '<', '>', '~', '^', '$', '*'])
            && is_typable(name);
        if is_plain && self.fitting(Some(name), &[]) == [column] {
            return name.clone();
        }
        format!("#{}", column + 1)
    }

    pub fn quoted(&self, column: usize) -> String {
        quoted(&self.0[column])
    }

    fn listed(&self, columns: impl Iterator<Item = usize>, joint: &str) -> String {
        let names = columns.take(MAX_NAMES_SHOWN).map(|column| self.quoted(column));
        names.collect::<Vec<_>>().join(joint)
    }

    fn matching(&self, fits: impl Fn(&str) -> bool) -> Vec<usize> {
        (0..self.0.len()).filter(|&column| fits(&self.0[column])).collect()
    }

    fn at_position(&self, handle: &str) -> Vec<usize> {
        match handle.strip_prefix('#').and_then(|number| number.parse::<usize>().ok()) {
            Some(number) if (1..=self.0.len()).contains(&number) => vec![number - 1],
            _ => Vec::new(),
        }
    }
}

/// A name without its case, spaces and punctuation.
pub fn normal(name: &str) -> String {
    name.chars()
        .filter(|character| character.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}
