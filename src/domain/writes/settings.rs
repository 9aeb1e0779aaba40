//! What an operator sets on a user by hand.

use super::{Change, Decision, draft::Draft};
use crate::domain::{
    AdjustStatus, Event, EventKind, History, Invalid, Need, Now, Participant, Profile, Programme,
    WalletChange, check_name,
};

/// A setting that is `None` stays as it is.
#[derive(Clone, Default)]
pub struct SettingsUpdate {
    pub tier: Option<Option<String>>,
    pub board_name: Option<Option<String>>,
    pub blocked: Option<bool>,
    pub listed: Option<bool>,
}

impl SettingsUpdate {
    pub fn check(&self) -> Result<(), Invalid> {
        for (name, text) in [("tier", &self.tier), ("boardName", &self.board_name)] {
            if let Some(Some(text)) = text {
                check_name(name, text, Profile::MAX_TEXT_BYTES)?;
            }
        }
        Ok(())
    }
}

pub fn update_settings(
    history: &History,
    programmes: &[Programme],
    update: &SettingsUpdate,
    now: &Now,
) -> Result<Decision<()>, Need> {
    let before = &history.profile;
    let mut change = Change::open(history);
    let is_blocked = update.blocked.unwrap_or(before.is_blocked);
    let is_unlisted = update.listed.map_or(before.is_unlisted, |listed| !listed);
    // Boards and notices follow these two.
    if (is_blocked, is_unlisted) != (before.is_blocked, before.is_unlisted) {
        for user in history.in_joined(programmes, now)? {
            if user.programme().has_indexes() {
                change.settle(user)?;
            }
        }
    }

    let after = &mut change.after.profile;
    after.tier = update.tier.clone().unwrap_or_else(|| before.tier.clone());
    after.board_name = update.board_name.clone().unwrap_or_else(|| before.board_name.clone());
    after.is_blocked = is_blocked;
    after.is_unlisted = is_unlisted;
    let mut is_changed = false;
    for ((name, old), (_, new)) in settings_of(before).into_iter().zip(settings_of(after)) {
        if old != new {
            change.events.push(Event::setting(None, name, new));
            is_changed = true;
        }
    }
    Ok(if is_changed { change.decide(()) } else { Decision::unchanged(()) })
}

fn settings_of(profile: &Profile) -> [(&'static str, Option<String>); 4] {
    [
        ("tier", profile.tier.clone()),
        ("boardName", profile.board_name.clone()),
        ("blocked", Some(profile.is_blocked.to_string())),
        ("listed", Some((!profile.is_unlisted).to_string())),
    ]
}

pub fn adjust_wallet(
    user: Participant<'_>,
    by: WalletChange,
) -> Result<Decision<AdjustStatus>, Need> {
    let mut draft = Draft::settled(user)?;
    let status = draft.wallet().judge(by, user.programme().max_freezes());
    if status != AdjustStatus::Adjusted {
        return Ok(Decision::unchanged(status));
    }
    draft.pay(by);
    draft.events.push(Event::new(EventKind::WalletAdjusted, Some(user.programme().id), by));
    Ok(draft.decide(status))
}
