//! Signing a day and paying for it, which check-ins, make-ups and `nextReward` share.

use super::draft::Draft;
use crate::domain::{
    Day, Event, EventKind, Milestone, MonthBits, Need, Participant, Span, WalletChange,
};

/// What signing a day earns.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reward {
    /// The day's place on the ladder, from 1, before repeating or holding.
    pub place: u32,
    pub rung: u32,
    /// Paid by the ladder, with its boosts; 0 for a make-up.
    pub daily_points: i32,
    pub boosts: Vec<String>,
    pub milestones: Vec<Milestone>,
}

impl Reward {
    pub fn points(&self) -> i32 {
        let prizes = self.milestones.iter().map(|milestone| milestone.points);
        prizes.fold(self.daily_points, i32::saturating_add)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Signing {
    CheckIn,
    MakeUp,
    /// A free make-up of a revoked day, which earns nothing.
    Reinstatement,
}

/// What the next check-in pays: today's, or that of the first later day that can be signed.
pub fn next_reward(user: Participant<'_>) -> Result<Reward, Need> {
    let mut draft = Draft::settled(user)?;
    let mut date = user.today();
    while draft.calendar().with_revoked_as_signed().month(date.month())?.signed.has(date.number()) {
        date = date.next();
    }
    // As it will be on that day, when the week before it may have ended.
    draft.scene.today.date = date;
    let (reward, _) = sign_and_pay(&mut draft, date, Signing::CheckIn, WalletChange::NONE)?;
    if !user.programme().is_open_on(date) {
        return Ok(Reward { place: reward.place, rung: reward.rung, ..Reward::default() });
    }
    Ok(reward)
}

/// Signs an unsigned day, for a price in negative amounts. Also returns what the wallet really
/// gained, net of the price.
pub(super) fn sign_and_pay(
    draft: &mut Draft<'_>,
    date: Day,
    signing: Signing,
    price: WalletChange,
) -> Result<(Reward, WalletChange), Need> {
    let rewards = &draft.scene.programme.definition.rewards;
    let place = draft.calendar().place_of(date)?;
    let mut reward = Reward { place, rung: rewards.rung_for(place), ..Reward::default() };
    if signing == Signing::CheckIn {
        let tier = draft.scene.profile.tier.as_deref();
        (reward.daily_points, reward.boosts) = rewards.boosted(place, date, tier);
    }

    let (first_event, wallet_before) = (draft.events.len(), draft.wallet());
    let sign = |draft: &mut Draft<'_>| {
        let day = MonthBits::of(date);
        let made_up = if signing == Signing::CheckIn { MonthBits::NONE } else { day };
        // Only an import can show today as frozen, and no freeze was spent on it.
        let is_past = date < draft.scene.today.date;
        let was_frozen = !draft.sign(date.month(), day, made_up)?.is_empty() && is_past;
        if was_frozen && !draft.pass_freeze_on(date, draft.scene.today.date)? {
            draft.pay(WalletChange::freezes(1));
        }
        Ok(())
    };
    if signing == Signing::Reinstatement {
        sign(draft)?;
    } else {
        draft.owe_milestones_of(Span::day(date), sign)?;
        reward.milestones = take_owed(draft);
    }

    draft.pay(price);
    let mut earned = draft.pay(WalletChange::points(reward.daily_points));
    for milestone in &reward.milestones {
        earned = earned.plus(draft.pay(milestone.prize()));
    }
    draft.score_points(date, earned.points);

    let gained = draft.wallet().since(wallet_before);
    let kind = if signing == Signing::CheckIn { EventKind::CheckedIn } else { EventKind::MadeUp };
    let event = Event {
        reward: earned,
        place: Some(reward.place),
        rung: Some(reward.rung),
        milestone_keys: reward.milestones.iter().map(|reached| reached.key.clone()).collect(),
        ..draft.event(kind, date, gained)
    };
    // Before those of a freeze that it has passed on.
    draft.events.insert(first_event, event);
    Ok((reward, gained))
}

/// The owed milestones that the programme still has, in its order.
fn take_owed(draft: &mut Draft<'_>) -> Vec<Milestone> {
    let owed = std::mem::take(&mut draft.standing.owed);
    let mut milestones = Vec::new();
    for milestone in &draft.scene.programme.definition.rewards.milestones {
        for key in owed.iter().filter(|&key| *key == milestone.key) {
            if milestone.pays_once_ever() {
                if draft.standing.paid_once.contains(key) {
                    continue;
                }
                draft.standing.paid_once.push(key.clone());
            }
            milestones.push(milestone.clone());
        }
    }
    milestones
}

#[cfg(test)]
mod tests {
    use crate::domain::example::Example;

    #[test]
    fn a_total_ladder_loses_nothing_to_gaps() {
        let mut user = Example::new(
            "from = 2026-05-06\nrewards = { ladder = [10, 20, 88], count = 'total', reset = 'never' }",
        );
        let paid = ["05-06", "05-08", "06-12"].map(|day| user.at(day).check_in().reward.points());
        assert_eq!(paid, [10, 20, 88]);
    }

    #[test]
    fn a_milestone_that_pays_once_is_remembered_by_its_key() {
        let settings = |days| {
            format!(
                "rewards.ladder = [0]\nrewards.milestones = [{{ key = 'm', kind = 'streak', days = {days}, points = 1 }}]"
            )
        };
        let mut user = Example::new(&settings(2));
        assert_eq!(user.sign("06-01", "06-02"), [0, 1]);
        user.amend(&settings(3));
        assert_eq!(user.sign("06-03", "06-04"), [0, 0]);
    }
}
