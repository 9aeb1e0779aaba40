//! The rules as plainly as they can be put: a map of days, and a job that runs at every midnight.

use std::collections::BTreeMap;

use jiff::{SignedDuration, Timestamp, civil::Date, tz::TimeZone};

use crate::support::{Value, json};

const MAX_FREEZES: i64 = 2;
const PRICE: i64 = 15;
const LADDER: [i64; 4] = [1, 2, 3, 8];
pub const DAY_START_HOUR: i64 = 4;

/// Key, kind, days, and what it gives of points, freezes and cards.
const MILESTONES: [(&str, &str, usize, [i64; 3]); 5] = [
    ("first-six", "streak", 6, [40, 0, 1]),
    ("every-four", "streak", 4, [5, 1, 0]),
    ("month-run", "month_streak", 5, [7, 0, 0]),
    ("month-count", "month_count", 12, [9, 0, 1]),
    ("full", "full_month", 0, [100, 0, 0]),
];

pub fn policy(resets_monthly: bool) -> String {
    let milestones = MILESTONES.map(|(key, kind, days, [points, freezes, cards])| {
        let days = if days > 0 { format!("days = {days}") } else { String::new() };
        let repeat = key == "every-four";
        format!("[[rewards.milestones]]\nkey = {key:?}\nkind = {kind:?}\n{days}\nrepeat = {repeat}\npoints = {points}\nfreezes = {freezes}\nmake_up_cards = {cards}\n")
    });
    let reset = if resets_monthly { "monthly" } else { "never" };
    format!(
        "[make_up]\nprice = {PRICE}\n[rewards]\nladder = {LADDER:?}\nreset = {reset:?}\n{}",
        milestones.concat()
    )
}

pub fn plus(date: Date, days: i64) -> Date {
    date + jiff::Span::new().days(days)
}

pub fn amounts([points, freezes, cards]: [i64; 3]) -> Value {
    json!({ "points": points, "freezes": freezes, "makeUpCards": cards })
}

fn date_at(zone: &TimeZone, now: Timestamp) -> Date {
    (zone.to_datetime(now) - SignedDuration::from_hours(DAY_START_HOUR)).date()
}

/// Looks at the clock every quarter of an hour until it shows a later date.
fn end_of(date: Date, zone: &TimeZone) -> Timestamp {
    let early = TimeZone::UTC.to_timestamp(plus(date, -1).at(0, 0, 0, 0)).unwrap();
    early
        .series(jiff::Span::new().minutes(15))
        .find(|&instant| date_at(zone, instant) > date)
        .unwrap()
}

#[derive(Clone)]
pub struct User {
    pub days: BTreeMap<Date, &'static str>,
    pub wallet: [i64; 3],
    pub today: Date,
    /// Each event's kind, date and change.
    pub ledger: Vec<Value>,
    pub milestones: Vec<&'static str>,
    ends_at: Timestamp,
    zone: TimeZone,
    resets_monthly: bool,
}

impl User {
    pub fn new(now: Timestamp, resets_monthly: bool) -> Self {
        let today = date_at(&TimeZone::UTC, now);
        let (days, ledger, milestones) = Default::default();
        Self {
            days,
            wallet: [0; 3],
            today,
            ledger,
            milestones,
            ends_at: end_of(today, &TimeZone::UTC),
            zone: TimeZone::UTC,
            resets_monthly,
        }
    }

    pub fn run_midnight_jobs(&mut self, now: Timestamp) {
        while self.ends_at <= now {
            let next = date_at(&self.zone, self.ends_at);
            while self.today < next {
                if !self.days.contains_key(&self.today)
                    && self.days.contains_key(&plus(self.today, -1))
                    && self.wallet[1] > 0
                {
                    self.days.insert(self.today, "FROZEN");
                    self.book("FREEZE_USED", Some(self.today), &[[0, -1, 0]]);
                }
                self.today = plus(self.today, 1);
            }
            self.ends_at = end_of(self.today, &self.zone);
        }
    }

    /// Returns whether the user took the new zone's date at once.
    pub fn set_zone(&mut self, name: &str, now: Timestamp) -> bool {
        self.zone = TimeZone::get(name).unwrap();
        let is_idle = self.days.range(plus(self.today, -7)..).next().is_none();
        if is_idle {
            (self.today, self.ends_at) = (date_at(&self.zone, now), now);
        }
        self.ends_at = self.ends_at.max(end_of(self.today, &self.zone));
        is_idle
    }

    pub fn check_in(&mut self, date: Option<Date>, is_service: bool) -> Value {
        let date = date.unwrap_or(self.today);
        if date > self.today || (date < self.today && !is_service) {
            return refusal("DATE_NOT_ALLOWED", date);
        } else if self.is_signed(date) {
            return refusal("ALREADY_CHECKED_IN", date);
        }
        let refund = [0, self.days.contains_key(&date).into(), 0];
        self.sign(date, "SIGNED", "CHECKED_IN", refund)
    }

    pub fn make_up(&mut self, date: Date, free: bool) -> Value {
        let price = match self.make_up_refusal(date, free) {
            Some(status) => return refusal(status, date),
            None if free => [0; 3],
            None if self.wallet[2] > 0 => [0, 0, -1],
            None if self.wallet[0] >= PRICE => [-PRICE, 0, 0],
            None => return refusal("CANNOT_PAY", date),
        };
        self.sign(date, "MADE_UP", "MADE_UP", price)
    }

    pub fn adjust(&mut self, change: [i64; 3]) -> Value {
        if (0..3).any(|index| self.wallet[index] + change[index] < 0) {
            return json!({ "status": "INSUFFICIENT" });
        } else if self.wallet[1] + change[1] > MAX_FREEZES {
            return json!({ "status": "OVER_LIMIT" });
        }
        self.book("WALLET_ADJUSTED", None, &[change]);
        json!({ "status": "ADJUSTED" })
    }

    pub fn view(&self) -> Value {
        let last =
            if self.days.contains_key(&self.today) { self.today } else { plus(self.today, -1) };
        let next_date = if self.is_signed(self.today) { plus(self.today, 1) } else { self.today };
        let next_points =
            self.clone().sign(next_date, "SIGNED", "CHECKED_IN", [0; 3])["pointsAwarded"].take();
        let days = (-39..=0).map(|offset| {
            let date = plus(self.today, offset);
            let status = self.days.get(&date).copied().unwrap_or(if offset == 0 {
                "OPEN"
            } else {
                "MISSED"
            });
            json!({ "status": status, "canMakeUp": self.make_up_refusal(date, false).is_none() })
        });
        json!({
            "today": self.today.to_string(),
            "nextDayStartsAt": self.ends_at.to_string(),
            "streak": { "length": self.run_to(last, Date::MIN) },
            "wallet": amounts(self.wallet),
            "nextReward": { "points": next_points },
            "signRange": { "days": days.collect::<Vec<_>>() },
        })
    }

    pub fn is_signed(&self, date: Date) -> bool {
        self.days.get(&date).is_some_and(|&status| status != "FROZEN")
    }

    fn make_up_refusal(&self, date: Date, free: bool) -> Option<&'static str> {
        let made_up = self
            .days
            .range(date.first_of_month()..=date.last_of_month())
            .filter(|(_, status)| **status == "MADE_UP");
        if self.is_signed(date) {
            Some("ALREADY_CHECKED_IN")
        } else if date >= self.today
            || self.days.contains_key(&date)
            || (!free && date < plus(self.today, -30))
        {
            Some("DATE_NOT_ALLOWED")
        } else {
            (!free && made_up.count() >= 3).then_some("MONTHLY_LIMIT_REACHED")
        }
    }

    fn run_to(&self, last: Date, floor: Date) -> usize {
        let back = (0..)
            .map(|days| plus(last, -days))
            .take_while(|date| *date >= floor && self.days.contains_key(date));
        back.filter(|&date| self.is_signed(date)).count()
    }

    fn runs(&self, first: Date, last: Date) -> Vec<usize> {
        let ends = self
            .days
            .range(first..=last)
            .filter(|&(&date, _)| date == last || !self.days.contains_key(&plus(date, 1)));
        ends.map(|(&end, _)| self.run_to(end, first)).collect()
    }

    /// How many times the days so far have earned each milestone, counting only `date`'s month.
    fn earned(&self, date: Date) -> [usize; 5] {
        let (all, month) = (
            self.runs(Date::MIN, Date::MAX),
            self.runs(date.first_of_month(), date.last_of_month()),
        );
        MILESTONES.map(|(key, kind, days, _)| match kind {
            "streak" if key == "every-four" => all.iter().map(|run| run / days).sum(),
            "streak" => all.iter().any(|&run| run >= days).into(),
            "month_streak" => month.iter().any(|&run| run >= days).into(),
            "month_count" => (month.iter().sum::<usize>() >= days).into(),
            _ => (month.iter().sum::<usize>() == date.days_in_month() as usize).into(),
        })
    }

    fn sign(&mut self, date: Date, status: &'static str, kind: &str, own: [i64; 3]) -> Value {
        let before = self.earned(date);
        self.days.insert(date, status);
        let after = self.earned(date);
        let reached: Vec<_> = (0..5)
            .flat_map(|index| vec![MILESTONES[index]; after[index] - before[index]])
            .collect();
        let streak =
            self.run_to(date, if self.resets_monthly { date.first_of_month() } else { Date::MIN });
        let daily = if status == "SIGNED" { LADDER[streak.min(LADDER.len()) - 1] } else { 0 };
        let prizes: Vec<_> =
            reached.iter().map(|milestone| milestone.3).chain([[daily, 0, 0]]).collect();
        self.milestones.extend(reached.iter().map(|milestone| milestone.0));
        json!({
            "status": kind,
            "date": date.to_string(),
            "pointsAwarded": prizes.iter().map(|prize| prize[0]).sum::<i64>(),
            "milestones": reached.iter().map(|milestone| json!({ "key": milestone.0 })).collect::<Vec<_>>(),
            "change": self.book(kind, Some(date), &[&[own], &prizes[..]].concat()),
        })
    }

    fn book(&mut self, kind: &str, date: Option<Date>, changes: &[[i64; 3]]) -> Value {
        let before = self.wallet;
        for change in changes {
            self.wallet = [
                self.wallet[0] + change[0],
                (self.wallet[1] + change[1]).min(MAX_FREEZES),
                self.wallet[2] + change[2],
            ];
        }
        let change = amounts([0, 1, 2].map(|index| self.wallet[index] - before[index]));
        self.ledger.push(json!([kind, date.map(|date| date.to_string()), change]));
        change
    }
}

fn refusal(status: &str, date: Date) -> Value {
    json!({ "status": status, "date": date.to_string(), "pointsAwarded": 0, "milestones": [], "change": amounts([0; 3]) })
}
