//! The report as labelled bars, for the terminal and the page to draw alike.

use indicatif::HumanCount;

use super::{MonthCount, Report, Retention, StreakBand};
use crate::data::counted;

const WEEKDAYS: [&str; 7] = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];

pub struct Chart {
    pub title: String,
    pub bars: Vec<Bar>,
    /// What a reader must know to take the bars rightly.
    pub notes: Vec<String>,
}

pub struct Bar {
    pub label: String,
    /// From 0 to 1.
    pub share: f64,
    pub value: String,
}

impl Report {
    pub(super) fn title(&self) -> String {
        format!("Check-ins in {}{}", self.month, self.so_far())
    }

    /// Marks a figure that will still grow.
    fn so_far(&self) -> &'static str {
        if self.has_ended { "" } else { " so far" }
    }

    /// The lines under the title.
    pub(super) fn introduction(&self) -> Vec<String> {
        let mut lines = vec![format!("As of {}, {}", self.as_of, self.time_zone)];
        if self.check_ins == 0 {
            lines.push(match self.monthly_trend.iter().rfind(|trend| trend.users > 0) {
                Some(latest) => {
                    format!(
                        "Nobody checked in. For an earlier month, pass --month {}",
                        latest.month
                    )
                }
                None => "Nobody checked in. For another month, pass --month YYYY-MM".into(),
            });
        }
        lines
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
        let months = self.monthly_trend.iter().map(|&MonthCount { month, users }| {
            let mark = if month == self.month { self.so_far() } else { "" };
            (format!("{month}{mark}"), users)
        });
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
            Chart {
                title: "Retention".into(),
                bars: rates.into_iter().map(rate).collect(),
                notes: self.retention_notes(),
            },
        ]
    }

    fn retention_notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        for (day, retention) in [(1, &self.retention.day_1), (7, &self.retention.day_7)] {
            let left_out = self.new_users - retention.cohort;
            if left_out > 0 {
                let users = counted(left_out, "new user");
                notes.push(format!("Day {day} leaves out {users} whose day {day} has not ended."));
            }
        }
        if !self.has_ended {
            notes.push("The month is not over, so month to month can still rise.".into());
        }
        notes
    }
}

fn counts(title: String, counts: Vec<(String, u64)>) -> Chart {
    let most = counts.iter().map(|&(_, count)| count).max().unwrap_or(0).max(1);
    let bar = |(label, count): (String, u64)| Bar {
        label,
        share: count as f64 / most as f64,
        value: HumanCount(count).to_string(),
    };
    Chart { title, bars: counts.into_iter().map(bar).collect(), notes: Vec::new() }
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
        (min, Some(max)) if min == max => counted(min.into(), "day"),
        (min, Some(max)) => format!("{min}–{max} days"),
        (min, None) => format!("{min}+ days"),
    }
}
