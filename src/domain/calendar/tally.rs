use super::MonthView;
use crate::domain::Day;

/// The figures, in days, of consecutive months taken earliest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub count: u32,
    pub longest_run: u32,
    pub first_signed: Option<Day>,
    pub last_signed: Option<Day>,
    /// The run that reaches the end of the last month taken.
    last_run: u32,
}

impl Tally {
    pub(super) fn and(mut self, view: MonthView) -> Self {
        let date = |number: u32| view.month.day(number);
        self.count += view.signed.count();
        self.first_signed = self.first_signed.or_else(|| view.signed.first().map(date));
        self.last_signed = view.signed.last().map(date).or(self.last_signed);
        let carried = std::mem::take(&mut self.last_run);
        let last_day = view.month.length();
        for stretch in view.covered().stretches() {
            let run = (stretch & view.signed).count() + if stretch.has(1) { carried } else { 0 };
            self.longest_run = self.longest_run.max(run);
            self.last_run = if stretch.has(last_day) { run } else { 0 };
        }
        self
    }
}
