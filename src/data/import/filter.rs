//! `--where COLUMN=VALUE` and `--where COLUMN!=VALUE`.

use std::{fmt, str::FromStr};

use super::{header::Header, hint::shell_word};
use crate::data::spreadsheet::cell;

#[derive(Clone, Copy, PartialEq)]
pub enum Operator {
    Equal,
    NotEqual,
}

#[derive(Clone, PartialEq)]
pub struct Filter {
    pub column: String,
    pub operator: Operator,
    pub value: String,
}

impl FromStr for Filter {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const USAGE: &str = "write it as COLUMN=VALUE or COLUMN!=VALUE; there is no other operator";
        let (left, value) = text.split_once('=').ok_or(USAGE)?;
        let (column, operator) = match left.strip_suffix('!') {
            Some(column) => (column.trim(), Operator::NotEqual),
            None => (left.trim(), Operator::Equal),
        };
        // Names are matched without their punctuation, so `count>=1` would be read as `count=1`.
        if column.starts_with(['!', '~', '-'])
            || column.ends_with(['<', '>', '~', '^', '$', '*', '!'])
            || value.starts_with(['=', '<', '>', '~', '!'])
        {
            return Err(USAGE);
        }
        Ok(Self { column: column.to_owned(), operator, value: cell(value).to_owned() })
    }
}

impl Filter {
    /// Whether the flag, as it is displayed, would be read as this filter.
    pub fn reads_back(&self) -> bool {
        self.argument().parse().as_ref() == Ok(self)
    }

    fn argument(&self) -> String {
        let operator = match self.operator {
            Operator::Equal => "=",
            Operator::NotEqual => "!=",
        };
        [&self.column, operator, &self.value].concat()
    }
}

impl fmt::Display for Filter {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "--where {}", shell_word(&self.argument()))
    }
}

/// All the filters on one column.
pub struct Condition {
    pub column: usize,
    /// If there are any, a cell must be one of them.
    wanted: Vec<String>,
    unwanted: Vec<String>,
}

impl Condition {
    pub fn all(filters: &[Filter], header: &Header) -> anyhow::Result<Vec<Self>> {
        let mut conditions: Vec<Self> = Vec::new();
        for filter in filters {
            let column = header.the_one(Some(&filter.column), &[], "--where")?;
            let known = conditions.iter().position(|condition| condition.column == column);
            let place = known.unwrap_or_else(|| {
                conditions.push(Self { column, wanted: Vec::new(), unwanted: Vec::new() });
                conditions.len() - 1
            });
            match filter.operator {
                Operator::Equal => conditions[place].wanted.push(filter.value.clone()),
                Operator::NotEqual => conditions[place].unwanted.push(filter.value.clone()),
            }
        }
        Ok(conditions)
    }

    pub fn keeps(&self, text: &str) -> bool {
        let is_in = |values: &[String]| values.iter().any(|value| value.eq_ignore_ascii_case(text));
        (self.wanted.is_empty() || is_in(&self.wanted)) && !is_in(&self.unwanted)
    }

    /// Whether the user has named every value that is kept.
    pub fn names_kept_values(&self) -> bool {
        !self.wanted.is_empty()
    }
}
