use super::{
    Decision, Reward,
    draft::Draft,
    reward::{Signing, sign_and_pay},
};
use crate::domain::{Calendar, Day, DayStatus, Need, Participant, Wallet, WalletChange};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MakeUpStatus {
    MadeUp,
    AlreadyCheckedIn,
    DateNotAllowed,
    MonthlyLimitReached,
    CannotPay,
    Blocked,
}

#[derive(Clone, Copy)]
pub struct MakeUpRequest {
    pub date: Day,
    /// With no price, window or limit.
    pub free: bool,
    /// The highest price in points that the caller accepts.
    pub max_points: Option<i32>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct MakeUp {
    pub status: MakeUpStatus,
    pub date: Day,
    /// What it cost, in negative amounts.
    pub price: WalletChange,
    pub reward: Reward,
    pub change: WalletChange,
}

pub fn make_up(user: Participant<'_>, request: MakeUpRequest) -> Result<Decision<MakeUp>, Need> {
    let date = request.date;
    let refuse = |status| {
        let (reward, none) = (Reward::default(), WalletChange::NONE);
        Ok(Decision::unchanged(MakeUp { status, date, price: none, reward, change: none }))
    };
    let mut draft = Draft::settled(user)?;
    if let Some(status) = refusal(draft.calendar(), date, request.free)? {
        return refuse(status);
    }
    let Some(price) = price(user, draft.wallet(), request) else {
        return refuse(MakeUpStatus::CannotPay);
    };
    let signing = match draft.calendar().status(date)? {
        DayStatus::Revoked => Signing::Reinstatement,
        _ => Signing::MakeUp,
    };
    let (reward, change) = sign_and_pay(&mut draft, date, signing, price)?;
    Ok(draft.decide(MakeUp { status: MakeUpStatus::MadeUp, date, price, reward, change }))
}

/// Whether the day and the monthly limit allow a make-up, whatever the wallet holds.
pub fn can_make_up(calendar: Calendar<'_>, date: Day) -> Result<bool, Need> {
    Ok(refusal(calendar, date, false)?.is_none())
}

fn refusal(calendar: Calendar<'_>, date: Day, free: bool) -> Result<Option<MakeUpStatus>, Need> {
    let scene = calendar.scene;
    if scene.profile.is_blocked {
        return Ok(Some(MakeUpStatus::Blocked));
    }
    let rules = &scene.programme.definition.make_up;
    let view = calendar.month(date.month())?;
    let can_be_mended = match view.status(date, calendar.today()) {
        DayStatus::Signed | DayStatus::MadeUp => return Ok(Some(MakeUpStatus::AlreadyCheckedIn)),
        DayStatus::Missed => free || calendar.today().days_since(date) <= rules.window_days,
        DayStatus::Revoked => free,
        _ => false,
    };
    if !can_be_mended || !scene.is_writable(date) || !scene.programme.is_open_on(date) {
        return Ok(Some(MakeUpStatus::DateNotAllowed));
    }
    if !free && view.make_ups_left(rules) == 0 {
        return Ok(Some(MakeUpStatus::MonthlyLimitReached));
    }
    Ok(None)
}

/// Nothing, if the user cannot pay or will not pay that much.
fn price(user: Participant<'_>, wallet: Wallet, request: MakeUpRequest) -> Option<WalletChange> {
    if request.free {
        return Some(WalletChange::NONE);
    }
    if wallet.make_up_cards > 0 {
        return Some(WalletChange::make_up_cards(-1));
    }
    let points = user.programme().definition.make_up.price?;
    let most = wallet.points.max(0).min(request.max_points.unwrap_or(i32::MAX));
    (points <= most).then(|| WalletChange::points(-points))
}
