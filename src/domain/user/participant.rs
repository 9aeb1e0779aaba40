use super::{History, Months, Need, Profile, Track};
use crate::domain::{
    Calendar, Day, Event, Instant, Month, Now, Programme, Today, Wallet,
    writes::{self, Settled},
};

/// What a rule may look at and does not change.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub programme: &'a Programme,
    pub profile: &'a Profile,
    pub today: Today,
    pub now: &'a Now,
}

impl Scene<'_> {
    /// When today or a later date ends for the user.
    pub fn end_of(&self, date: Day) -> Instant {
        if date == self.today.date {
            return self.today.ends_at;
        }
        self.profile.day_rule(self.now).end_of(date).max(self.today.ends_at)
    }

    /// Whether the day is within history, not pruned, and not after today.
    pub fn is_writable(&self, date: Day) -> bool {
        self.programme.horizon <= date.month() && date <= self.today.date
    }
}

/// A user in one programme. It reads as if a job had spent and returned freezes as each fell due.
#[derive(Clone, Copy)]
pub struct Participant<'a> {
    pub history: &'a History,
    pub track: &'a Track,
    pub(in crate::domain) scene: Scene<'a>,
}

impl<'a> Participant<'a> {
    pub fn programme(&self) -> &'a Programme {
        self.scene.programme
    }

    pub fn today(&self) -> Day {
        self.scene.today.date
    }

    pub fn months(&self) -> &'a Months {
        &self.track.months
    }

    pub fn calendar(&self) -> Result<Calendar<'a>, Need> {
        self.calendar_through(Month::LAST)
    }

    /// Good only up to the end of this month, which may spare loading the latest ones.
    pub fn calendar_through(&self, month: Month) -> Result<Calendar<'a>, Need> {
        let settled = self.settled_through(month)?;
        let standing = settled.map_or(&self.track.standing, |settled| &settled.standing);
        Ok(Calendar::new(self.scene, standing, &self.track.months))
    }

    /// Without the freezes that have fallen due or been freed since the last write.
    pub fn stored_calendar(&self) -> Calendar<'a> {
        Calendar::new(self.scene, &self.track.standing, &self.track.months)
    }

    pub fn wallet(&self) -> Result<Wallet, Need> {
        let Profile { points, make_up_cards, .. } = self.history.profile;
        Ok(Wallet { points, freezes: self.calendar()?.standing().freezes, make_up_cards })
    }

    /// What has happened to freezes since the last write, for the next one to store.
    pub fn due_events(&self) -> Result<&'a [Event], Need> {
        Ok(self.settled_through(Month::LAST)?.map_or(&[], |settled| &settled.events))
    }

    /// Today's amount so far; the goal once today is signed.
    pub fn progress(&self) -> Result<i32, Need> {
        if self.months().is_signed(self.today())? {
            return Ok(self.programme().definition.goal);
        }
        Ok(self.track.standing.amount_on(self.today()))
    }

    /// Nothing, if what is stored is right up to the end of this month.
    fn settled_through(&self, month: Month) -> Result<Option<&'a Settled>, Need> {
        if let Some(settled) = self.track.settled.get() {
            return Ok(Some(settled));
        }
        if !self.may_be_unsettled(month) {
            return Ok(None);
        }
        let settled = Box::new(writes::settled_for_reading(*self)?);
        Ok(Some(self.track.settled.get_or_init(|| settled)))
    }

    fn may_be_unsettled(&self, through: Month) -> bool {
        let standing = &self.track.standing;
        let has_days_to_end =
            |open: Today| open.date < self.today() && open.date.month() <= through;
        if standing.freezes > 0 && standing.open_day.is_some_and(has_days_to_end) {
            return true;
        }
        if !standing.marks.is_empty() && standing.was_written_ahead(self.today()) {
            return true;
        }
        if self.programme().excuses.is_empty() {
            return false;
        }
        let stored = self.stored_calendar();
        let mut marked = standing.marks.range(..=through);
        marked.any(|(&month, _)| !stored.frozen_though_excused(month).is_empty())
    }
}
