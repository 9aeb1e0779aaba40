//! The bitmap arithmetic, against a naive list of dates.

use std::collections::BTreeSet;

use daybit::domain::{
    Day, DayRule, History, Marks, Month, MonthBits, Months, Now, Profile, Programme, ProgrammeId,
    Span, Standing,
};
use proptest::prelude::*;

use crate::support::property_config;

const FIRST: Day = Day::new(2023, 12, 1).unwrap();

struct Naive {
    signed: BTreeSet<Day>,
    frozen: BTreeSet<Day>,
}

impl Naive {
    /// The signed days of the run that ends on `last`, going back no further than `floor`.
    fn run(&self, last: Day, floor: Day) -> Vec<Day> {
        let back = std::iter::successors(Some(last), |day| Some(day.previous()));
        let run = back.take_while(|day| {
            *day >= floor && (self.signed.contains(day) || self.frozen.contains(day))
        });
        run.filter(|day| self.signed.contains(day)).collect()
    }

    fn live(&self, today: Day, floor: Day) -> Vec<Day> {
        let is_covered = self.signed.contains(&today) || self.frozen.contains(&today);
        self.run(if is_covered { today } else { today.previous() }, floor)
    }
}

fn bits(days: &BTreeSet<Day>, month: Month) -> MonthBits {
    let mut bytes = [0_u8; 4];
    for offset in
        days.iter().filter(|day| day.month() == month).map(|day| day.number() as usize - 1)
    {
        bytes[offset / 8] |= 0x80 >> (offset % 8);
    }
    MonthBits::from_stored(&bytes, month)
}

proptest! {
    #![proptest_config(property_config(400))]

    #[test]
    fn figures_agree_with_a_list_of_dates(
        stretches in prop::collection::vec((0..4_u8, prop_oneof![1..3_i32, 1..70_i32]), 1..12),
        [today, from, length] in [0..200_i32, 0..150, 0..120],
    ) {
        let day = |offset: i32| FIRST.plus(offset).unwrap();
        let kinds: Vec<u8> = stretches.iter().flat_map(|&(kind, length)| (0..length).map(move |_| kind)).collect();
        let days_of = |wanted: &[u8]| (0..).zip(&kinds).filter(|(_, kind)| wanted.contains(kind)).map(|(offset, _)| day(offset)).collect();
        let naive = Naive { signed: days_of(&[0, 1]), frozen: days_of(&[2]) };
        let (today, months) = (day(today), FIRST.month().through(day(900).month()));

        let marks = months.clone().map(|month| (month, Marks { frozen: bits(&naive.frozen, month), ..Marks::default() })).collect();
        let now = Now::new(format!("{today}T12:00Z").parse().unwrap(), &DayRule::default());
        let mut history = History::new(Profile::default(), Standing { marks, ..Standing::default() }, &now);
        history.default.months = Months::whole(months.clone().map(|month| (month, bits(&naive.signed, month))));
        let programme = Programme::unsaved(ProgrammeId::DEFAULT, "default", Month::FIRST);
        let calendar = history.in_programme(&programme, &now).unwrap().calendar().unwrap();

        let (streak, expected) = (calendar.streaks().live().unwrap(), naive.live(today, FIRST));
        prop_assert_eq!(
            (streak.length as usize, streak.first_signed, streak.last_signed),
            (expected.len(), expected.last().copied(), expected.first().copied())
        );
        for month in months.take(8) {
            let expected = match month.cmp(&today.month()) {
                std::cmp::Ordering::Less => naive.run(month.last_day(), month.first_day()).len(),
                std::cmp::Ordering::Equal => naive.live(today, month.first_day()).len(),
                std::cmp::Ordering::Greater => 0,
            };
            prop_assert_eq!(calendar.month(month).unwrap().streak(today) as usize, expected);
        }
        let span = Span { from: day(from), to: day(from + length) };
        let (tally, inside) = (calendar.tally(span).unwrap(), naive.signed.range(span.from..=span.to));
        let longest = inside.clone().map(|&last| naive.run(last, span.from).len()).max().unwrap_or(0);
        prop_assert_eq!(
            (tally.count as usize, tally.longest_run as usize, tally.first_signed, tally.last_signed),
            (inside.clone().count(), longest, inside.clone().min().copied(), inside.max().copied())
        );
    }
}
