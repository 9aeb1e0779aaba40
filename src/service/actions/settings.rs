//! A user's wallet, zone and settings, and erasing them.

use super::{Target, check_reason};
use crate::{
    domain::{
        AdjustStatus, Need, Programme, WalletChange, Zone,
        writes::{self, SettingsUpdate},
    },
    service::{
        Call, Code, Result, Scope, Snapshot, Written, commit::Cause, counts::Counts, retry::Retry,
        stored::StoredAmounts, write::Write,
    },
};

/// Starts the names of its receipts.
pub const ADJUST_WALLET: u8 = b'a';

pub struct AdjustWallet {
    pub target: Target,
    pub change: WalletChange,
    pub reason: Option<String>,
    pub idempotency_key: String,
}

impl Call {
    pub async fn adjust_wallet(&self, call: AdjustWallet) -> Result<Written<AdjustStatus>> {
        let AdjustWallet { target, change, reason, idempotency_key } = call;
        self.require(Scope::Admin, "adjustWallet")?;
        let user = self.user_to_write(target.user_id.as_deref(), Scope::Admin, "adjustWallet")?;
        check_reason(reason.as_deref())?;
        let arguments = (StoredAmounts::from(change), &reason);
        let retry = Retry::of(
            self,
            ADJUST_WALLET,
            Some(idempotency_key),
            &arguments,
            target.other_programme(),
        )?;
        let write = self.write_in(user, &target.programme, self.now.month(), reason);
        self.write(write.with_retry(retry), |facts| {
            let programme = facts.catalogue.writable(&target.programme)?;
            Ok(writes::adjust_wallet(facts.in_programme(programme)?, change)?)
        })
        .await
    }

    pub async fn set_time_zone(&self, user_id: Option<&str>, name: &str) -> Result<Written<()>> {
        let user = self.user_to_write(user_id, Scope::Support, "setTimeZone")?;
        if self.acts_for_itself() && !self.service.options.users_set_zone {
            return Err(Code::Forbidden
                .because("users may not set their own zone, since auth.users_set_zone is false"));
        }
        let zone: Zone = name.parse()?;
        let likely = Need::Months(self.now.month().plus(-1), self.now.month().plus(1));
        let write = Write::new(Snapshot::wanting(user, [likely]), Cause::of(self, None));
        self.write(write, |facts| {
            Ok(writes::set_zone(facts.history, &facts.catalogue.programmes, &zone, facts.now)?)
        })
        .await
    }

    pub async fn update_user(
        &self,
        user_id: Option<&str>,
        update: &SettingsUpdate,
        reason: Option<String>,
    ) -> Result<Written<()>> {
        let user = self.user_to_write(user_id, Scope::Admin, "updateUser")?;
        if update.tier.is_some() || update.board_name.is_some() || update.blocked.is_some() {
            self.require(Scope::Admin, "setting tier, boardName or blocked")?;
        }
        update.check()?;
        check_reason(reason.as_deref())?;
        let reason = reason.filter(|_| !self.acts_for_itself());
        let write = self.write_in(user, Programme::DEFAULT_KEY, self.now.month(), reason);
        self.write(write, |facts| {
            let programmes = &facts.catalogue.programmes;
            Ok(writes::update_settings(facts.history, programmes, update, facts.now)?)
        })
        .await
    }

    pub async fn erase_user(&self, user_id: &str) -> Result<Written<()>> {
        self.require(Scope::Service, "eraseUser")?;
        let user = self.user_to_write(Some(user_id), Scope::Service, "eraseUser")?;
        let (first, last) = Counts::months(&self.now);
        let snapshot = Snapshot::wanting(user, [Need::Months(first, last)]);
        self.write(Write::new(snapshot, Cause::of(self, None)), |facts| {
            Ok(writes::erase(facts.history, &facts.catalogue.programmes, facts.now)?)
        })
        .await
    }
}
