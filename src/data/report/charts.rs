//! The report as labelled bars, for the terminal and the page to draw alike.

use indicatif::HumanCount;

use super::{Report, Retention, StreakBand};

const WEEKDAYS: [&str; 7] = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];

pub struct Chart {
    pub title: String,
    pub bars: Vec<Bar>,
}

pub struct Bar {
    pub label: String,
    /// From 0 to 1.
    pub share: f64,
    pub value: String,
}

impl Report {
    pub(super) fn title(&self) -> String {
        format!("Check-ins in {}", self.month)
    }

    pub(super) fn subtitle(&self) -> String {
        format!("As of {}, {}", self.as_of, self.time_zone)
    }

    pub(super) fn headlines(&self) -> [(&'static str, String); 3] {
        let figures = [
            ("Monthly active users", self.monthly_active_users),
            ("New users", self.new_users),
            ("Check-ins", self.check_ins),
        ];
        figures.map(|(name, count)| (name, HumanCount(count).to_string()))
    }

    pub(super) fn charts(&self) -> [Chart; 4] {
        let days = self.daily_active_users.iter().map(|day| {
            (format!("{} {}", day.date, WEEKDAYS[day.date.weekday() as usize - 1]), day.users)
        });
        let months = self.monthly_trend.iter().map(|trend| (trend.month.to_string(), trend.users));
        let retention = &self.retention;
        let rates = [
            ("Day 1", &retention.day_1),
            ("Day 7", &retention.day_7),
            ("Month to month", &retention.month_to_month),
        ];
        [
            counts("Daily active users".into(), days.collect()),
            counts("Monthly active users".into(), months.collect()),
            counts(
                format!("Users by streak on {}", self.as_of),
                self.streaks.iter().map(|band| (band_label(band), band.users)).collect(),
            ),
            Chart { title: "Retention".into(), bars: rates.into_iter().map(rate).collect() },
        ]
    }
}

fn counts(title: String, counts: Vec<(String, u64)>) -> Chart {
    let most = counts.iter().map(|&(_, count)| count).max().unwrap_or(0).max(1);
    let bar = |(label, count): (String, u64)| Bar {
        label,
        share: count as f64 / most as f64,
        value: HumanCount(count).to_string(),
    };
    Chart { title, bars: counts.into_iter().map(bar).collect() }
}

fn rate((label, retention): (&str, &Retention)) -> Bar {
    let (returned, cohort) = (HumanCount(retention.returned), HumanCount(retention.cohort));
    let value = retention.rate.map_or_else(
        || "nobody to count".into(),
        |rate| format!("{:.1}% ({returned} of {cohort})", 100.0 * rate),
    );
    Bar { label: label.into(), share: retention.rate.unwrap_or(0.0), value }
}

fn band_label(band: &StreakBand) -> String {
    match (band.min_days, band.max_days) {
        (min, Some(max)) if min == max => crate::data::counted(min.into(), "day"),
        (min, Some(max)) => format!("{min}–{max} days"),
        (min, None) => format!("{min}+ days"),
    }
}
