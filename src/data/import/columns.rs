//! Which columns hold what, and how a record's cells are read.

use std::str::FromStr;

use anyhow::bail;
use csv::StringRecord;

use super::{
    CsvOptions,
    dates::{self, DateFormat, When},
    rows::Status,
};
use crate::{
    data::spreadsheet::{is_padding, read_id},
    domain::{Invalid, UserId, quoted},
};

/// Names in the form that [`normal`] gives. Those in a list fit equally, and an earlier list wins.
type Names = &'static [&'static [&'static str]];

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
    &["createtime", "createdat", "createdtime", "createdate", "gmtcreate", "timestamp", "创建时间"],
];
const DELETED_NAMES: &[&str] = &[
    "deleted",
    "isdeleted",
    "isdelete",
    "isdel",
    "deletedat",
    "delflag",
    "deleteflag",
    "是否删除",
    "已删除",
];

/// A cell without its padding, or the quotes that padding hid from the CSV reader.
pub fn cell(raw: &str) -> &str {
    if let [b'!'..=b'~', .., b'!'..=b'~'] = raw.as_bytes() {
        return raw;
    }
    let trimmed = raw.trim_matches(is_padding);
    let unquoted = trimmed.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    unquoted.filter(|_| !raw.starts_with('"')).map_or(trimmed, |text| text.trim_matches(is_padding))
}

fn normal(name: &str) -> String {
    name.chars()
        .filter(|character| character.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

/// `--where COLUMN=VALUE`.
#[derive(Clone)]
pub struct Filter {
    column: String,
    value: String,
}

impl FromStr for Filter {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (column, value) = text.split_once('=').ok_or("write it as COLUMN=VALUE")?;
        Ok(Self { column: column.to_owned(), value: cell(value).to_owned() })
    }
}

pub struct Columns {
    count: usize,
    user: usize,
    date: usize,
    status: Option<usize>,
    /// A row is kept if each of these columns has one of its values.
    filters: Vec<(usize, Vec<String>)>,
    date_format: Option<DateFormat>,
}

impl Columns {
    /// How many of the two columns that are needed a row seems to name.
    pub fn recognised(row: &StringRecord, options: &CsvOptions) -> usize {
        let wanted = [(&options.user_column, USER_NAMES), (&options.date_column, DATE_NAMES)];
        wanted
            .iter()
            .filter(|(stated, usual)| !fitting(row, stated.as_deref(), usual).is_empty())
            .count()
    }

    pub fn find(header: &StringRecord, options: &CsvOptions) -> anyhow::Result<Self> {
        let user = the_one(header, options.user_column.as_deref(), USER_NAMES, "--user-column")?;
        let date = the_one(header, options.date_column.as_deref(), DATE_NAMES, "--date-column")?;
        anyhow::ensure!(user != date, "--user-column and --date-column name the same column");
        let mut filters: Vec<(usize, Vec<String>)> = Vec::new();
        for Filter { column, value } in &options.filters {
            let index = the_one(header, Some(column), &[], "--where")?;
            match filters.iter_mut().find(|(filtered, _)| *filtered == index) {
                Some((_, values)) => values.push(value.clone()),
                None => filters.push((index, vec![value.clone()])),
            }
        }
        let status = fitting(header, None, &[&["status"]]).first().copied();
        let columns = Self {
            count: header.len(),
            user,
            date,
            status,
            filters,
            date_format: options.date_format.clone(),
        };
        if let Some(&index) = fitting(header, None, &[DELETED_NAMES])
            .iter()
            .find(|&&index| !columns.is_filtered(index))
        {
            let name = cell(&header[index]);
            bail!(
                "the column {} may mark deleted rows; say which rows to keep, as in --where {}=0",
                quoted(name),
                name.escape_debug()
            );
        }
        Ok(columns)
    }

    /// Nothing, for a row that is empty or filtered out.
    pub fn read(&self, record: &StringRecord) -> Result<Option<(UserId, When, Status)>, Invalid> {
        let at = |index: usize| record.get(index).map_or("", cell);
        let (user, date) = (at(self.user), at(self.date));
        if user.is_empty() && record.iter().all(|text| cell(text).is_empty()) {
            return Ok(None);
        }
        let lacks_filtered = self.filters.iter().any(|&(index, _)| index >= record.len());
        if lacks_filtered || (self.count..record.len()).any(|index| !at(index).is_empty()) {
            return Err(Invalid(format!(
                "the row has {} cells and the header has {}",
                record.len(),
                self.count
            )));
        }
        if !self.filters.iter().all(|(index, values)| {
            values.iter().any(|value| value.eq_ignore_ascii_case(at(*index)))
        }) {
            return Ok(None);
        }
        if user.is_empty() || date.is_empty() {
            let lacking = if user.is_empty() { "user id" } else { "date" };
            let row = quoted(&record.iter().collect::<Vec<_>>().join(","));
            return Err(Invalid(format!("the row {row} has no {lacking}")));
        }
        let status =
            self.status.map_or(Ok(Status::Signed), |index| self.status(index, at(index)))?;
        Ok(Some((read_id(user)?, dates::read(date, self.date_format.as_ref())?, status)))
    }

    /// Another program's `status` may mean failed or cancelled, so only `--where` lets it pass.
    fn status(&self, index: usize, text: &str) -> Result<Status, Invalid> {
        let known = [
            ("SIGNED", Status::Signed),
            ("", Status::Signed),
            ("MADE_UP", Status::MadeUp),
            ("MADE UP", Status::MadeUp),
            ("FROZEN", Status::Frozen),
        ];
        let found = known
            .iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(text))
            .map(|&(_, status)| status);
        found.or_else(|| self.is_filtered(index).then_some(Status::Signed)).ok_or_else(|| {
            Invalid(format!(
                "the status {} is not SIGNED, MADE_UP or FROZEN; if the column is another program's, say which rows are check-ins, as in --where status=1",
                quoted(text)
            ))
        })
    }

    fn is_filtered(&self, index: usize) -> bool {
        self.filters.iter().any(|&(filtered, _)| filtered == index)
    }
}

/// The columns with the stated name or, with none stated, with the best of the usual ones.
fn fitting(header: &StringRecord, stated: Option<&str>, usual: &[&[&str]]) -> Vec<usize> {
    let matching = |fits: &dyn Fn(&str) -> bool| {
        (0..header.len()).filter(|&index| fits(cell(&header[index]))).collect::<Vec<_>>()
    };
    let first_found = |lists: Vec<Vec<usize>>| {
        lists.into_iter().find(|list| !list.is_empty()).unwrap_or_default()
    };
    first_found(match stated {
        Some(stated) => {
            vec![matching(&|name| name == stated), matching(&|name| normal(name) == normal(stated))]
        }
        None => {
            usual.iter().map(|names| matching(&|name| names.contains(&&*normal(name)))).collect()
        }
    })
}

fn the_one(
    header: &StringRecord,
    stated: Option<&str>,
    usual: Names,
    flag: &str,
) -> anyhow::Result<usize> {
    let names = |indexes: &mut dyn Iterator<Item = usize>, joint: &str| {
        indexes.take(20).map(|index| quoted(cell(&header[index]))).collect::<Vec<_>>().join(joint)
    };
    let all = names(&mut (0..header.len()), ", ");
    match (&fitting(header, stated, usual)[..], stated) {
        ([only], _) => Ok(*only),
        ([], Some(stated)) => {
            bail!("{flag} names {}, and the header has only {all}", quoted(stated))
        }
        ([], None) => bail!(
            "no header row has a usual name for {flag}; the likeliest has {all}. Name the column with {flag}, or add a header"
        ),
        (several, _) => bail!(
            "the columns {} fit equally; choose one with {flag}",
            names(&mut several.iter().copied(), " and ")
        ),
    }
}
