use serde::{Deserialize, Serialize};

use super::{Day, Month, MonthBits, Span};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Weekday {
    #[default]
    Mon,
    Tue,
    Wed,
    Thu,
    Fri,
    Sat,
    Sun,
}

impl Weekday {
    /// The days of a month that fall on this weekday.
    pub fn days_of(self, month: Month) -> MonthBits {
        let first = (7 - self.days_before(month.first_day())) % 7 + 1;
        MonthBits::weekly_from(first) & MonthBits::all(month)
    }

    /// The week that starts on this weekday and has the date in it.
    pub fn week_of(self, date: Day) -> Span {
        let from = date.shifted(-(self.days_before(date) as i32));
        Span { from, to: from.shifted(6) }
    }

    /// The first date from this one on that falls on this weekday.
    pub fn on_or_after(self, date: Day) -> Day {
        self.week_of(date.shifted(6)).from
    }

    /// How many days before the date this weekday last came; 0 if it is the date's own.
    fn days_before(self, date: Day) -> u32 {
        (date.weekday() + 6 - self as u32) % 7
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::domain::example::{date, span};

    #[test]
    fn weeks_start_on_the_given_weekday() {
        assert_eq!(Weekday::Mon.week_of(date("06-07")), span("06-01", "06-07"));
        assert_eq!(Weekday::Sun.week_of(date("06-07")), span("06-07", "06-13"));
        assert_eq!(Weekday::Mon.on_or_after(date("06-01")), date("06-01"));
        assert_eq!(Weekday::Mon.on_or_after(date("06-02")), date("06-08"));
        let tuesdays = Weekday::Tue.days_of(date("06-01").month());
        assert_eq!(tuesdays.numbers().collect::<Vec<_>>(), [2, 9, 16, 23, 30]);
    }
}
