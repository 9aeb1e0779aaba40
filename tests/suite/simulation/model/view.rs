//! What a read should show.

use super::{
    Day, Days, Mark, Programme, User, amounts, month_of,
    runs::{Run, longest},
    text,
};
use crate::support::{Value, json};

impl User {
    pub fn view(&self) -> Value {
        let mut view = self.settings.clone();
        view["today"] = text(self.today).into();
        view["nextDayStartsAt"] = self.today_ends_at.to_string().into();
        view["wallet"] = amounts([self.points, self.standings["default"].freezes, self.cards]);
        view
    }

    pub fn view_standing(&self, programme: &Programme, days: Days) -> Value {
        let calendar = self.calendar(programme);
        let runs = calendar.runs();
        let last_broken = runs.iter().rfind(|run| run.broken_on.is_some());
        let last_break =
            last_broken.map(|run| json!({ "date": run.broken_on.map(text), "length": run.length }));
        let progress = match calendar.standing.progress.get(&self.today) {
            _ if calendar.is_signed(self.today) => programme.rules.goal,
            amount => amount.copied().unwrap_or(0),
        };
        let month = month_of(self.today);
        let mut view = json!({
            "streak": self.view_streak(programme),
            "bestStreak": longest(&runs),
            "lastBreak": last_break,
            "freezes": calendar.standing.freezes,
            "progress": progress,
            "daysThisWeek": calendar.count(programme.week_of(self.today)),
            "nextReward": self.view_next_reward(programme),
            "signMonth": { "count": calendar.count(month.clone()), "longestStreak": longest(&calendar.day_runs(month)) },
            "signRange": { "days": days.map(|day| self.view_day(programme, day)).collect::<Value>() },
        });
        // Nothing is promised of a break that pruning has reached, with the week that it cuts.
        let is_pruned = |run: &Run| calendar.status(run.days.end() - 6) == "PRUNED";
        if last_broken.is_some_and(is_pruned) {
            view.as_object_mut().unwrap().remove("lastBreak");
        }
        view
    }

    /// The user's score on a board, which is 0 if they are not on it.
    pub fn score(&self, programme: &Programme, board: &str, month: Days) -> i64 {
        let calendar = self.calendar(programme);
        match board {
            _ if self.is_blocked() || self.settings["listed"] == false => 0,
            "streak" => calendar.streak_length() as i64,
            "month_days" => calendar.count(month) as i64,
            _ => {
                let payments = calendar.standing.payments.range(month).map(|(_, payment)| payment);
                let counted = payments.filter(|payment| payment.at >= programme.points_board_since);
                counted.map(|payment| payment.gain[0]).sum()
            }
        }
    }

    fn view_streak(&self, programme: &Programme) -> Value {
        let calendar = self.calendar(programme);
        let days = calendar.streak().into_iter().flat_map(|run| run.days);
        let signed: Vec<Day> = days.filter(|&day| calendar.is_signed(day)).collect();
        json!({
            "length": calendar.streak_length(),
            "startDate": signed.first().copied().map(text),
            "endDate": signed.last().copied().map(text),
            "endsAt": self.streak_ends_at(programme).map(|instant| instant.to_string()),
        })
    }

    fn view_next_reward(&self, programme: &Programme) -> Value {
        let mut user = self.clone();
        if self.calendar(programme).mark(self.today).is_some() {
            user.today += 1;
        }
        let day = user.today;
        if !programme.is_open(day) {
            return json!({ "points": 0 });
        }
        let paid = user.sign(programme, day, Mark::Signed, [0; 3]);
        json!({
            "points": paid["pointsAwarded"],
            "streak": user.place(programme, day),
            "rung": user.rung(programme, day),
        })
    }

    fn view_day(&self, programme: &Programme, day: Day) -> Value {
        let calendar = self.calendar(programme);
        let status = calendar.status(day);
        let may_have_excuse = matches!(status, "EXCUSED" | "OPEN" | "FUTURE");
        json!({
            "date": text(day),
            "status": status,
            "excuse": calendar.excuse(day).filter(|_| may_have_excuse),
            "canMakeUp": !self.is_blocked() && calendar.make_up_refusal(day, false).is_none(),
        })
    }
}
