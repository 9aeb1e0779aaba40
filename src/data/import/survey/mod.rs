//! Many files have a row for days that were missed or deleted too. The survey reads the columns
//! that the import has no use for, and doubts the file if one of them says no in some rows.
//!
//! A cell has a [`Meaning`](meaning::Meaning) and a column's name gives it a [`Role`]. Together they
//! decide: 0 is no under `count`, fine under `deleted`, and only a number under `points`.

mod meaning;
mod other_dates;
mod role;
mod tally;
mod witness;
mod words;

use csv::StringRecord;

pub use self::{other_dates::OtherDates, tally::Tally};
use self::{role::Role, witness::Witness};
use super::{columns::Columns, header::Header};
use crate::data::spreadsheet::cell_at;

#[derive(Default)]
pub struct Survey(Vec<Witness>);

impl Survey {
    pub fn of(columns: &Columns) -> Self {
        let mut witnesses = Vec::new();
        for (column, name) in columns.header.names().iter().enumerate() {
            let role = if columns.status == Some(column) { Role::Status } else { Role::of(name) };
            let condition = columns.condition_on(column);
            let is_settled = column == columns.date
                || columns.user == Some(column)
                || condition.is_some_and(|condition| condition.names_kept_values());
            if !is_settled && role != Role::Label {
                witnesses.push(Witness::new(column, role, condition.is_some()));
            }
        }
        Self(witnesses)
    }

    pub fn see(&mut self, record: &StringRecord, line: u64) {
        for witness in &mut self.0 {
            witness.see(cell_at(record, witness.column), line);
        }
    }

    /// A line for each column that speaks against some rows.
    pub fn doubts(&self, header: &Header) -> Vec<String> {
        self.0.iter().filter_map(|witness| witness.doubt(header)).collect()
    }
}
