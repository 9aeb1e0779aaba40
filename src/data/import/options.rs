use encoding_rs::Encoding;
use jiff::tz::TimeZone;

use super::{dates::DateFormat, filter::Filter};
use crate::domain::{UserId, Zone};

/// How to read the file.
#[derive(Clone, Default, clap::Args)]
pub struct CsvOptions {
    /// The column of user ids [default: found by its usual names]
    #[arg(long, value_name = "NAME")]
    pub(super) user_column: Option<String>,
    /// The user of every row, for one person's file
    #[arg(long, value_name = "ID", allow_hyphen_values = true, conflicts_with = "user_column")]
    pub(super) user: Option<UserId>,
    /// The column of dates or instants [default: found by its usual names]
    #[arg(long, value_name = "NAME")]
    pub(super) date_column: Option<String>,
    /// Keep only rows with a value, as in deleted=0, or without it, as in 'count!=0'; repeat it for more
    #[arg(long = "where", value_name = "COLUMN=VALUE")]
    pub(super) filters: Vec<Filter>,
    /// Take every row that --where keeps, even if a column seems to say that it is no check-in
    #[arg(long)]
    pub(super) all_rows: bool,
    /// How dates that do not start with the year are written, such as %d/%m/%Y
    #[arg(long, value_name = "FORMAT")]
    pub(super) date_format: Option<DateFormat>,
    /// The IANA zone of times that have no offset [default: each user's own]
    #[arg(long, value_name = "ZONE", value_parser = zone_named)]
    pub(super) file_time_zone: Option<TimeZone>,
    /// The file's encoding, such as gbk or utf-16le [default: utf-8]
    #[arg(long, value_parser = encoding_named)]
    pub(super) encoding: Option<&'static Encoding>,
}

fn zone_named(name: &str) -> anyhow::Result<TimeZone> {
    Ok(TimeZone::get(name.parse::<Zone>()?.name())?)
}

fn encoding_named(name: &str) -> Result<&'static Encoding, &'static str> {
    Encoding::for_label_no_replacement(name.as_bytes()).ok_or("it is not the name of an encoding")
}
