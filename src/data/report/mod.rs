//! How the programme did in a month. docs/data.md defines each figure.

mod charts;
mod html;
mod text;

use std::pin::pin;

use anyhow::ensure;
use futures_util::TryStreamExt;
use serde::{Serialize, Serializer};

use super::progress;
use crate::{
    domain::{Day, History, Month, Need},
    service::Service,
    store::Listed,
};

const TREND_MONTHS: i32 = 12;
const STREAK_BAND_STARTS: [u32; 8] = [1, 2, 3, 7, 14, 30, 100, 365];

/// Its JSON is a public format.
#[derive(Serialize)]
pub struct Report {
    #[serde(serialize_with = "as_text")]
    month: Month,
    time_zone: String,
    /// The month's last day, or today if that is earlier.
    #[serde(serialize_with = "as_text")]
    as_of: Day,
    #[serde(skip)]
    has_ended: bool,
    monthly_active_users: u64,
    new_users: u64,
    check_ins: u64,
    daily_active_users: Vec<DayCount>,
    /// The twelve months that end with this one, less any that were pruned.
    monthly_trend: Vec<MonthCount>,
    streaks: Vec<StreakBand>,
    retention: Retentions,
}

#[derive(Serialize)]
struct DayCount {
    #[serde(serialize_with = "as_text")]
    date: Day,
    users: u64,
}

#[derive(Serialize)]
struct MonthCount {
    #[serde(serialize_with = "as_text")]
    month: Month,
    users: u64,
}

#[derive(Serialize)]
struct StreakBand {
    min_days: u32,
    max_days: Option<u32>,
    users: u64,
}

#[derive(Default, Serialize)]
struct Retentions {
    day_1: Retention,
    day_7: Retention,
    month_to_month: Retention,
}

#[derive(Default, Serialize)]
struct Retention {
    cohort: u64,
    returned: u64,
    /// Nothing, for an empty cohort.
    rate: Option<f64>,
}

impl Retention {
    fn count(&mut self, returned: bool) {
        self.cohort += 1;
        self.returned += u64::from(returned);
        self.rate = Some(self.returned as f64 / self.cohort as f64);
    }
}

fn as_text<S: Serializer>(
    value: &impl std::fmt::Display,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_str(value)
}

impl Report {
    pub async fn gather(service: &Service, month: Option<Month>) -> anyhow::Result<Self> {
        let now = service.now();
        let month = month.unwrap_or(now.today.date.month());
        ensure!(month <= now.today.date.month(), "--month {month} has not begun");
        let horizon = service.horizon().await?;
        ensure!(
            month >= horizon,
            "--month {month} is not all there: the store is whole from {horizon} on"
        );
        let mut report = Self::empty(month, now.today.date, now.rule.zone.name());
        // Of a pruned month, only the users with long streaks are left.
        report.monthly_trend.retain(|trend| trend.month >= horizon);
        let load = async |users: Vec<Listed>| Ok(service.load_whole(&users, &[], &now).await?);
        let (bar, mut groups) =
            (progress::bar("Counting", "users", None), pin!(service.for_all_users(&load)));
        while let Some(snapshots) = groups.try_next().await? {
            for snapshot in &snapshots {
                report.count(snapshot.loaded()?, horizon)?;
            }
            bar.inc(snapshots.len() as u64);
        }
        // Users further east may be a day ahead; days that nobody has reached are left off.
        while report
            .daily_active_users
            .pop_if(|day| day.date > report.as_of && day.users == 0)
            .is_some()
        {}
        Ok(report)
    }

    fn empty(month: Month, today: Day, time_zone: &str) -> Self {
        let band = |(index, &min_days): (usize, &u32)| StreakBand {
            min_days,
            max_days: STREAK_BAND_STARTS.get(index + 1).map(|next| next - 1),
            users: 0,
        };
        Self {
            month,
            time_zone: time_zone.to_owned(),
            as_of: month.last_day().min(today),
            has_ended: month.last_day() < today,
            monthly_active_users: 0,
            new_users: 0,
            check_ins: 0,
            daily_active_users: (1..=month.length())
                .map(|number| DayCount { date: month.day(number), users: 0 })
                .collect(),
            monthly_trend: month
                .plus(1 - TREND_MONTHS)
                .through(month)
                .map(|month| MonthCount { month, users: 0 })
                .collect(),
            streaks: STREAK_BAND_STARTS.iter().enumerate().map(band).collect(),
            retention: Retentions::default(),
        }
    }

    fn count(&mut self, history: &History, horizon: Month) -> Result<(), Need> {
        let (signed, today) = (history.signed(self.month)?, history.today().date);
        self.monthly_active_users += u64::from(!signed.is_empty());
        self.check_ins += u64::from(signed.count());
        for number in signed.numbers() {
            self.daily_active_users[number as usize - 1].users += 1;
        }
        for trend in &mut self.monthly_trend {
            trend.users += u64::from(!history.signed(trend.month)?.is_empty());
        }

        let last_day = self.month.last_day();
        let streak = if last_day < today { history.run_to(last_day)? } else { history.streak()? };
        if let Some(band) = self.streaks.iter_mut().rfind(|band| band.min_days <= streak.length) {
            band.users += 1;
        }

        if self.month > horizon && !history.signed(self.month.plus(-1))?.is_empty() {
            self.retention.month_to_month.count(!signed.is_empty());
        }
        let mut earlier = history.loaded_months().iter().filter(|&&(month, _)| month < self.month);
        let is_new = history.account().pruned.is_none() && earlier.all(|(_, days)| days.is_empty());
        if let Some(first) = signed.first().filter(|_| is_new).map(|number| self.month.day(number))
        {
            self.new_users += 1;
            for (days, retention) in
                [(1, &mut self.retention.day_1), (7, &mut self.retention.day_7)]
            {
                // A day that has not ended can show a return but not yet its absence.
                if let Some(later) = first.plus(days).filter(|&later| later < today) {
                    retention.count(history.is_signed(later)?);
                }
            }
        }
        Ok(())
    }
}
