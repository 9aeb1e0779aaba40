//! Which columns hold what, and how a record's cells are read.

use anyhow::{anyhow, ensure};
use csv::StringRecord;

use super::{
    CsvOptions,
    dates::{Dates, When},
    filter::Condition,
    header::{Header, Names, normal},
    rows::Status,
};
use crate::{
    data::spreadsheet::{cell, cell_at, read_id},
    domain::{Invalid, UserId, quoted},
};

const USER_NAMES: Names = &[
    &["userid", "uid", "用户id", "用户编号", "用戶id"],
    &["user", "memberid", "accountid", "customerid", "playerid", "用户", "会员id"],
];
const DATE_NAMES: Names = &[
    &[
        "date",
        "signdate",
        "signindate",
        "checkindate",
        "createday",
        "签到日期",
        "打卡日期",
        "簽到日期",
        "日期",
    ],
    &["signtime", "signintime", "checkintime", "signedat", "checkedinat", "签到时间", "打卡时间"],
    CREATED_NAMES,
];
/// These say when a row was written, which may be later than the day that it is about.
const CREATED_NAMES: &[&str] =
    &["createtime", "createdat", "createdtime", "createdate", "gmtcreate", "timestamp", "创建时间"];

pub struct Columns {
    pub header: Header,
    /// With `--user` there need be none.
    pub user: Option<usize>,
    pub date: usize,
    pub status: Option<usize>,
    pub conditions: Vec<Condition>,
    pub dates: Dates,
    stated_user: Option<UserId>,
}

impl Columns {
    /// How many of the two things that are needed, a user and a date, this header would give.
    pub fn recognised(header: &Header, options: &CsvOptions) -> usize {
        let has_user = options.user.is_some()
            || !header.fitting(options.user_column.as_deref(), USER_NAMES).is_empty();
        let has_date = !header.fitting(options.date_column.as_deref(), DATE_NAMES).is_empty();
        usize::from(has_user) + usize::from(has_date)
    }

    pub fn find(header: Header, options: &CsvOptions) -> anyhow::Result<Self> {
        let user = find_user(&header, options)?;
        let date = header.the_one(options.date_column.as_deref(), DATE_NAMES, "--date-column")?;
        ensure!(user != Some(date), "--user-column and --date-column name the same column");
        Ok(Self {
            user,
            date,
            status: header.fitting(None, &[&["status"]]).first().copied(),
            conditions: Condition::all(&options.filters, &header)?,
            dates: Dates::new(options),
            stated_user: options.user.clone(),
            header,
        })
    }

    pub fn date_is_when_written(&self) -> bool {
        CREATED_NAMES.contains(&&*normal(&self.header.names()[self.date]))
    }

    pub fn condition_on(&self, column: usize) -> Option<&Condition> {
        self.conditions.iter().find(|condition| condition.column == column)
    }

    /// Whether `--where` keeps the row.
    pub fn keeps(&self, record: &StringRecord) -> Result<bool, Invalid> {
        let (cells, names) = (record.len(), self.header.names().len());
        let lacks_filtered = self.conditions.iter().any(|condition| condition.column >= cells);
        if lacks_filtered || (names..cells).any(|column| !cell(&record[column]).is_empty()) {
            return Err(Invalid(format!("the row has {cells} cells and the header has {names}")));
        }
        Ok(self.conditions.iter().all(|condition| condition.keeps(cell(&record[condition.column]))))
    }

    pub fn read(&self, record: &StringRecord) -> Result<(UserId, When, Status), Invalid> {
        let user = self.user_of(record)?;
        let when = self.dates.read(filled(record, self.date, "date")?)?;
        // Another program's statuses are for the survey to judge.
        let status = self.status.and_then(|column| Status::named(cell_at(record, column)));
        Ok((user, when, status.unwrap_or(Status::Signed)))
    }

    fn user_of(&self, record: &StringRecord) -> Result<UserId, Invalid> {
        let in_row = |column: usize| read_id(filled(record, column, "user id")?);
        let Some(stated) = &self.stated_user else {
            return in_row(self.user.expect("without --user, a user column was found"));
        };
        // Several people's days must not all become one person's, unless --where has picked them.
        if let Some(column) = self.user
            && !self.condition_on(column).is_some_and(Condition::names_kept_values)
            && in_row(column)? != *stated
        {
            return Err(Invalid(format!(
                "the column {} names another user, {}; --user is for one person's file, so leave it out",
                self.header.quoted(column),
                quoted(cell_at(record, column))
            )));
        }
        Ok(stated.clone())
    }
}

fn find_user(header: &Header, options: &CsvOptions) -> anyhow::Result<Option<usize>> {
    let stated = options.user_column.as_deref();
    let fitting = header.fitting(stated, USER_NAMES);
    if options.user.is_some() {
        return Ok(fitting.first().copied());
    }
    match header.the_one(stated, USER_NAMES, "--user-column") {
        Err(error) if stated.is_none() && fitting.is_empty() => {
            Err(anyhow!("{error}. If the file is one person's, give their id with --user"))
        }
        found => found.map(Some),
    }
}

fn filled<'a>(record: &'a StringRecord, column: usize, what: &str) -> Result<&'a str, Invalid> {
    let text = cell_at(record, column);
    if text.is_empty() {
        let row = quoted(&record.iter().collect::<Vec<_>>().join(","));
        return Err(Invalid(format!("the row {row} has no {what}")));
    }
    Ok(text)
}
