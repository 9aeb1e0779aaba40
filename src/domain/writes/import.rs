use super::{Decision, draft::Draft};
use crate::domain::{Month, MonthBits, Need, Participant};

/// A month's days from elsewhere. Only `made_up` overlaps another set, `signed`.
#[derive(Clone, Copy, Debug)]
pub struct ImportedMonth {
    pub month: Month,
    pub signed: MonthBits,
    pub made_up: MonthBits,
    pub frozen: MonthBits,
    pub revoked: MonthBits,
}

impl ImportedMonth {
    pub fn days(&self) -> MonthBits {
        self.signed | self.frozen | self.revoked
    }
}

/// Adds days, never changing a signed or revoked one. The outcome is how many days changed.
pub fn import(
    user: Participant<'_>,
    months: impl Iterator<Item = ImportedMonth>,
) -> Result<Decision<u32>, Need> {
    let mut draft = Draft::settled(user)?;
    let (mut changed, mut thawed) = (0, Vec::new());
    for imported in months {
        let month = imported.month;
        let before = draft.calendar().month(month)?;
        let signed = imported.signed - before.signed - before.revoked;
        let frozen = imported.frozen - before.covered() - before.revoked;
        let revoked = imported.revoked - before.signed - before.revoked;
        thawed.extend(draft.sign(month, signed, imported.made_up)?.dates(month));
        draft.standing.edit_marks(month, |marks| {
            marks.frozen = (marks.frozen | frozen) - revoked;
            marks.revoked |= revoked;
        });
        changed += (signed | frozen | revoked).count();
    }
    if changed == 0 {
        return Ok(Decision::unchanged(0));
    }
    for date in thawed {
        draft.free_freeze(date, user.today())?;
    }

    // For a user who has never written, there is no day to hold open, and months alone cost less.
    let is_unopened = user.track.standing.open_day.is_none() && !user.programme().has_indexes();
    if is_unopened {
        draft.standing.open_day = None;
        draft.standing.excuses_known = 0;
    }
    let mut change = draft.into_change();
    if is_unopened {
        change.after.profile.open_day = user.history.profile.open_day;
    }
    Ok(change.decide(changed))
}
