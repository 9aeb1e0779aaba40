//! Check-ins and make-ups, and what they pay.

use super::{
    Day, Mark, Programme, User, amounts, definition::MAKE_UP_PRICE, milestones, month_of,
    runs::unbroken_length, standing::Payment, text, user::sum,
};
use crate::support::{Value, json};

/// For how many days amounts are kept, today among them.
const KEEP_DAYS: Day = 7;

impl User {
    pub fn check_in(
        &mut self,
        programme: &Programme,
        day: Day,
        amount: i64,
        is_own: bool,
    ) -> Value {
        let calendar = self.calendar(programme);
        let goal = programme.rules.goal;
        let is_allowed = day <= self.today
            && (day == self.today || !is_own)
            && day >= programme.horizon
            && calendar.mark(day) != Some(Mark::Revoked)
            && (amount >= goal || day > self.today - KEEP_DAYS);
        if self.is_blocked() {
            return unpaid("BLOCKED", day);
        } else if !programme.is_open(day) {
            return unpaid("NOT_OPEN", day);
        } else if !is_allowed {
            return unpaid("DATE_NOT_ALLOWED", day);
        } else if calendar.is_signed(day) {
            return unpaid("ALREADY_CHECKED_IN", day);
        }
        let progress = &mut self.standing(programme).progress;
        let so_far = progress.remove(&day).unwrap_or(0) + amount;
        if so_far < goal {
            progress.insert(day, so_far);
            return unpaid("IN_PROGRESS", day);
        }
        self.sign(programme, day, Mark::Signed, [0; 3])
    }

    pub fn make_up(&mut self, programme: &Programme, day: Day, free: bool) -> Value {
        let price = match self.calendar(programme).make_up_refusal(day, free) {
            _ if self.is_blocked() => return unpaid("BLOCKED", day),
            Some(status) => return unpaid(status, day),
            None if free => [0; 3],
            None if self.cards > 0 => [0, 0, -1],
            None if self.points >= MAKE_UP_PRICE => [-MAKE_UP_PRICE, 0, 0],
            None => return unpaid("CANNOT_PAY", day),
        };
        self.sign(programme, day, Mark::MadeUp, price)
    }

    pub(super) fn sign(
        &mut self,
        programme: &Programme,
        day: Day,
        mark: Mark,
        price: [i64; 3],
    ) -> Value {
        let before = self.clone();
        let replaced = self.standing(programme).days.insert(day, mark);
        let mut change = self.pay(programme, price);
        if replaced == Some(Mark::Frozen) && !self.move_freeze_on(programme, day) {
            change = sum(change, self.pay(programme, [0, 1, 0]));
        }

        let mut reward =
            [if mark == Mark::Signed { self.daily_points(programme, day) } else { 0 }, 0, 0];
        let mut keys = Vec::new();
        if replaced != Some(Mark::Revoked) {
            let mut reached =
                milestones::reached(before.calendar(programme), self.calendar(programme), day);
            reached.append(&mut self.standing(programme).owed);
            for (key, month) in reached {
                let milestone =
                    programme.rules.milestones.iter().find(|other| other.key == key).unwrap();
                if milestone.repeat || self.standing(programme).paid_milestones.insert((key, month))
                {
                    reward = sum(reward, milestone.prize);
                    keys.push(key);
                }
            }
        }
        keys.sort();

        let gain = self.pay(programme, reward);
        let change = sum(change, gain);
        let kind = if mark == Mark::Signed { "CHECKED_IN" } else { "MADE_UP" };
        self.book(kind, programme, Some(day), change, &keys);
        let payment = Payment { gain, milestones: keys.clone(), at: self.now };
        self.standing(programme).payments.insert(day, payment);
        json!({
            "status": kind,
            "date": text(day),
            "pointsAwarded": reward[0],
            "milestones": keys.iter().map(|key| json!({ "key": key })).collect::<Value>(),
            "change": amounts(change),
        })
    }

    /// A signed day's place on the ladder, before repeating or holding.
    pub(super) fn place(&self, programme: &Programme, day: Day) -> usize {
        let calendar = self.calendar(programme);
        let first = *calendar.history().start();
        let counted = if programme.rules.resets_monthly {
            month_of(day)
        } else {
            first..=self.today.max(day)
        };
        if programme.rules.counts_total {
            calendar.with_revoked_as_signed().count(counted)
        } else if programme.is_weekly() {
            1 + unbroken_length(&calendar.week_runs(first..=programme.week_of(day).start() - 1))
        } else {
            unbroken_length(&calendar.day_runs(*counted.start()..=day))
        }
    }

    pub(super) fn rung(&self, programme: &Programme, day: Day) -> usize {
        let place = self.place(programme, day);
        let rungs = programme.rules.ladder.len();
        if programme.rules.ladder_repeats { (place - 1) % rungs + 1 } else { place.min(rungs) }
    }

    fn daily_points(&self, programme: &Programme, day: Day) -> i64 {
        let mut points = programme.rules.ladder[self.rung(programme, day) - 1];
        let mut divisor = 1;
        for boost in &programme.rules.boosts {
            if boost.dates.is_none_or(|(from, to)| (from..=to).contains(&day))
                && boost.tier.is_none_or(|tier| self.settings["tier"] == tier)
            {
                points *= boost.percent;
                divisor *= 100;
            }
        }
        points / divisor
    }
}

fn unpaid(status: &str, day: Day) -> Value {
    json!({ "status": status, "date": text(day), "pointsAwarded": 0, "milestones": [], "change": amounts([0; 3]) })
}
