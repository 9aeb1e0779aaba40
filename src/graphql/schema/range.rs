use crate::domain::{Day, Invalid, Span};

/// The arguments of signRange, whose defaults serve both the field and the estimate of its cost.
#[derive(Clone, Copy)]
pub struct RangeArguments {
    pub from: Option<Day>,
    pub to: Option<Day>,
    pub last_days: Option<i32>,
}

impl RangeArguments {
    pub fn end(self, today: Day) -> Day {
        self.to.unwrap_or(today)
    }

    /// Nothing, if the range starts on the first signed day.
    pub fn stated(self, today: Day) -> Result<Option<Span>, Invalid> {
        match (self.from, self.last_days) {
            (Some(_), Some(_)) => {
                Err(Invalid("lastDays replaces from; give only one of them".into()))
            }
            (Some(from), None) => Span::between(from, self.end(today)).map(Some),
            (None, Some(days)) => Span::ending(self.end(today), days).map(Some),
            (None, None) => Ok(None),
        }
    }
}
