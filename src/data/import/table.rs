//! The records under the header: which are kept, and whether the file as a whole can be believed.

use anyhow::{anyhow, bail};
use csv::StringRecord;

use super::{
    CsvOptions,
    columns::Columns,
    header::Header,
    rows::Row,
    survey::{OtherDates, Survey, Tally},
};
use crate::{
    data::{
        counted,
        spreadsheet::{cell, cell_at},
    },
    domain::quoted,
};

pub struct Table {
    columns: Columns,
    survey: Survey,
    other_dates: OtherDates,
    /// The values in each filtered column, counted only while `--where` has kept no row.
    filtered_values: Vec<Tally>,
    kept: u64,
    left_out: u64,
}

impl Table {
    pub fn new(header: Header, options: &CsvOptions) -> anyhow::Result<Self> {
        let columns = Columns::find(header, options)?;
        let is_date_a_guess = options.date_column.is_none() && columns.date_is_when_written();
        Ok(Self {
            survey: if options.all_rows { Survey::default() } else { Survey::of(&columns) },
            other_dates: if is_date_a_guess {
                OtherDates::among(&columns)
            } else {
                OtherDates::default()
            },
            filtered_values: columns.conditions.iter().map(|_| Tally::default()).collect(),
            kept: 0,
            left_out: 0,
            columns,
        })
    }

    /// Nothing, for a record that is empty, repeats the header or is filtered out.
    pub fn read(&mut self, record: &StringRecord, line: u64) -> anyhow::Result<Option<Row>> {
        if record.iter().all(|text| cell(text).is_empty())
            || self.columns.header.is_repeated_by(record)
        {
            return Ok(None);
        }
        if !self.columns.keeps(record)? {
            self.leave_out(record, line);
            return Ok(None);
        }
        self.other_dates.refuse_any(record, &self.columns)?;
        let (user, when, status) = self.columns.read(record)?;
        self.survey.see(record, line);
        self.kept += 1;
        Ok(Some(Row { line, user, when, status }))
    }

    /// Says which columns were used and how many rows were left out, or why not to go on.
    pub fn finish(self, options: &CsvOptions) -> anyhow::Result<String> {
        if self.kept == 0 && self.left_out > 0 {
            return Err(self.nothing_kept());
        }
        let Columns { header, user, date, status, .. } = &self.columns;
        let doubts = self.survey.doubts(header);
        if !doubts.is_empty() {
            bail!(
                "{}\nif the rows are check-ins all the same, add --all-rows; it can go with --where",
                doubts.join("\n")
            );
        }
        let mut used = Vec::new();
        if let Some(stated) = &options.user {
            used.push(format!("the user {} from --user", quoted(stated.as_str())));
        } else if let Some(column) = user {
            used.push(format!("users from {}", header.quoted(*column)));
        }
        used.push(format!("dates from {}", header.quoted(*date)));
        if let Some(column) = status {
            used.push(format!("statuses from {}", header.quoted(*column)));
        }
        Ok(format!("Took {}; left out {}.", used.join(", "), counted(self.left_out, "row")))
    }

    fn leave_out(&mut self, record: &StringRecord, line: u64) {
        self.left_out += 1;
        if self.kept == 0 {
            for (condition, values) in self.columns.conditions.iter().zip(&mut self.filtered_values)
            {
                values.add(cell_at(record, condition.column), line);
            }
        }
    }

    fn nothing_kept(&self) -> anyhow::Error {
        let mut message = format!("--where keeps no row of {}", self.left_out);
        for (condition, values) in self.columns.conditions.iter().zip(&self.filtered_values) {
            let name = self.columns.header.quoted(condition.column);
            message += &format!("; the column {name} has {values}");
        }
        anyhow!(message)
    }
}
