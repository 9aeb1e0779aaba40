//! One user in one programme, for the rules' tests. The year is 2026, and 06-01 is a Monday.

use std::{collections::BTreeMap, slice};

use super::{
    writes::{CheckIn, CheckInRequest, Decision, Payment, Revocation, When},
    *,
};

pub fn date(day: &str) -> Day {
    format!("2026-{day}").parse().unwrap()
}

pub fn span(from: &str, to: &str) -> Span {
    Span { from: date(from), to: date(to) }
}

pub fn midnight(day: &str) -> Instant {
    format!("2026-{day}T00:00:00Z").parse().unwrap()
}

pub fn noon(day: &str) -> Now {
    Now::new(format!("2026-{day}T12:00:00Z").parse().unwrap(), &DayRule::default())
}

pub fn definition(toml: &str) -> Definition {
    toml::from_str(toml).unwrap()
}

pub struct Example {
    pub programme: Programme,
    pub events: Vec<Event>,
    history: History,
    now: Now,
}

impl Example {
    pub fn new(settings: &str) -> Self {
        let now = noon("01-01");
        let mut history = History::new(Profile::default(), Standing::default(), &now);
        history.default.months.set_whole();
        let programme = Programme::unsaved(ProgrammeId::DEFAULT, "default", Month::FIRST);
        let mut example = Self { programme, events: Vec::new(), history, now };
        example.amend(settings);
        example
    }

    /// Sets the clock to a day's noon, or to an instant.
    pub fn at(&mut self, time: &str) -> &mut Self {
        self.now = match time.parse() {
            Ok(instant) => Now::new(instant, &self.now.rule),
            Err(_) => noon(time),
        };
        self
    }

    pub fn amend(&mut self, settings: &str) {
        self.programme = self.programme.amended(definition(settings), &self.now).unwrap();
    }

    pub fn excuse(&mut self, from: &str, to: &str) {
        self.programme.excuses.excuse(span(from, to), "outage", &self.now).unwrap();
    }

    pub fn cancel_excuse(&mut self, from: &str, to: &str) {
        self.programme.excuses.cancel(span(from, to), &self.now);
    }

    /// Asks about the user as a store would load them now.
    pub fn read<T>(&self, question: impl FnOnce(Participant<'_>) -> Result<T, Need>) -> T {
        let History { profile, default, .. } = self.history.clone();
        let mut history = History::new(profile, default.standing, &self.now);
        let stored = default.months.loaded().iter().filter(|(_, signed)| !signed.is_empty());
        history.default.months = Months::whole(stored.copied());
        question(history.in_programme(&self.programme, &self.now).unwrap()).unwrap()
    }

    pub fn write<T>(
        &mut self,
        decide: impl FnOnce(Participant<'_>) -> Result<Decision<T>, Need>,
    ) -> T {
        let Decision { outcome, change } = self.read(decide);
        if let Some(change) = change {
            self.history = change.after;
            self.events.extend(change.events);
        }
        outcome
    }

    pub fn add(&mut self, when: When, amount: i32) -> CheckIn {
        let request = CheckInRequest { when, amount, may_be_late: true, amount_days: 7 };
        self.write(|user| writes::check_in(user, request))
    }

    pub fn check_in(&mut self) -> CheckIn {
        self.add(When::Today, 1)
    }

    pub fn deliver(&mut self, day: &str) -> CheckIn {
        self.add(When::On(date(day)), 1)
    }

    /// Checks in at noon on each day, and returns what each paid.
    pub fn sign(&mut self, from: &str, to: &str) -> Vec<i32> {
        let days = span(from, to).dates();
        days.map(|day| self.at(&format!("{day}T12:00:00Z")).check_in().reward.points()).collect()
    }

    pub fn give_freezes(&mut self, freezes: i32) {
        self.write(|user| writes::adjust_wallet(user, WalletChange::freezes(freezes)));
    }

    pub fn set_zone(&mut self, name: &str) {
        let zone = name.parse().unwrap();
        self.write(|user| {
            writes::set_zone(user.history, slice::from_ref(user.programme()), &zone, user.scene.now)
        });
    }

    pub fn prune(&mut self, horizon: Month) {
        self.write(|user| {
            writes::prune(user.history, slice::from_ref(user.programme()), horizon, user.scene.now)
        });
    }

    pub fn revoke(&mut self, from: &str, to: &str) -> Revocation {
        let mut payments = BTreeMap::new();
        for event in self.events.iter().filter(|event| event.kind == EventKind::CheckedIn) {
            let payment = Payment { reward: event.reward, milestone_keys: Vec::new() };
            payments.insert(event.date.unwrap(), payment);
        }
        self.write(|user| writes::revoke(user, span(from, to), &payments))
    }

    pub fn streaks<T>(&self, question: impl FnOnce(Streaks<'_>) -> Result<T, Need>) -> T {
        self.read(|user| question(user.calendar()?.streaks()))
    }

    pub fn streak(&self) -> u32 {
        self.streaks(|streaks| streaks.live()).length
    }

    pub fn freezes(&self) -> i32 {
        self.read(|user| user.wallet()).freezes
    }

    pub fn timer(&self) -> Option<Instant> {
        self.read(|user| Placings::of(user.calendar()?)).timer
    }

    /// A letter for each day.
    pub fn calendar(&self, from: &str, to: &str) -> String {
        let letter = |_, status| match status {
            DayStatus::Signed => 'S',
            DayStatus::MadeUp => 'M',
            DayStatus::Frozen => 'F',
            DayStatus::Excused => 'E',
            DayStatus::Revoked => 'R',
            DayStatus::Pruned => 'P',
            DayStatus::Missed => '.',
            DayStatus::Open => 'o',
            DayStatus::Future => ' ',
            DayStatus::Closed => '-',
        };
        self.read(|user| user.calendar()?.days(span(from, to), letter)).into_iter().collect()
    }
}
