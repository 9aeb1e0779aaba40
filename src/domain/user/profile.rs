use crate::domain::{Day, DayRule, Instant, Now, ProgrammeId, Spans, Today, Zone};

/// What a user has across all programmes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Profile {
    pub points: i32,
    pub make_up_cards: i32,
    /// The today of the last write.
    pub open_day: Option<Today>,
    pub zone: Option<Zone>,
    pub travel: Travel,
    pub tier: Option<String>,
    pub board_name: Option<String>,
    pub is_blocked: bool,
    pub is_unlisted: bool,
    /// The programmes, other than the default one, in which the user has a standing. In order.
    pub joined: Vec<ProgrammeId>,
}

/// What changes of zone have left behind.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Travel {
    pub excused: Spans,
    /// When the last change that excused a date was made, and the first date that it excused.
    pub last_excuse: Option<(Instant, Day)>,
    /// The date of the last change, and when it began in the zone that the user had then.
    pub day_of_change: Option<(Day, Instant)>,
}

impl Profile {
    /// Of a tier or a board name.
    pub const MAX_TEXT_BYTES: usize = 64;

    pub fn day_rule(&self, now: &Now) -> DayRule {
        now.rule.in_zone(self.zone.as_ref().unwrap_or(&now.rule.zone))
    }

    /// The user's date. It never goes back from the open day, and the open day never ends early.
    pub fn today(&self, now: &Now) -> Today {
        let by_clock = match self.zone {
            Some(_) => self.day_rule(now).today(now.instant),
            None => now.today,
        };
        let Some(open) = self.open_day else { return by_clock };
        let has_ended = open.ends_at <= now.instant && open.date <= by_clock.date;
        if open == by_clock || has_ended || open.is_far_ahead_of(by_clock.date) {
            return by_clock;
        }
        Today { date: open.date, ends_at: open.ends_at.max(self.day_rule(now).end_of(open.date)) }
    }

    pub fn is_on_boards(&self) -> bool {
        !self.is_blocked && !self.is_unlisted
    }
}

#[cfg(test)]
mod tests {
    use crate::domain::example::{Example, date};

    #[test]
    fn a_write_under_a_clock_that_is_far_ahead_locks_nobody_out() {
        let mut user = Example::new("");
        user.sign("06-01", "06-03");
        user.give_freezes(2);
        user.at("12-01").check_in();
        assert_eq!(user.at("06-04").calendar("06-03", "06-05"), "So ");
        assert_eq!(user.check_in().date, date("06-04"));
        assert_eq!((user.streak(), user.freezes()), (4, 2));
    }
}
