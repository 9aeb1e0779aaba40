//! The writes that a request can make: who may make each, and which rule decides it.

use super::{Call, Result, Written, write::Write};
use crate::domain::{AdjustStatus, CheckIn, Day, MakeUp, UserId, WalletChange, Zone};

pub struct CheckInRequest {
    pub user_id: Option<String>,
    pub date: Option<Day>,
    pub idempotency_key: Option<String>,
}

pub struct MakeUpRequest {
    pub user_id: Option<String>,
    pub date: Day,
    pub free: bool,
    pub reason: Option<String>,
    pub idempotency_key: Option<String>,
}

pub struct AdjustWallet {
    pub user_id: String,
    pub change: WalletChange,
    pub reason: Option<String>,
    pub idempotency_key: String,
}

impl Call {
    pub async fn check_in(&self, request: CheckInRequest) -> Result<Written<CheckIn>> {
        let CheckInRequest { user_id, date, idempotency_key } = request;
        let user = self.user_to_write(user_id.as_deref())?;
        let write =
            Write { retry: self.retry(b'c', idempotency_key, &date)?, ..self.write_on(user, date) };
        self.write(write, |history| history.check_in(&self.service.policy, date, self.is_service()))
            .await
    }

    pub async fn make_up(&self, request: MakeUpRequest) -> Result<Written<MakeUp>> {
        let MakeUpRequest { user_id, date, free, reason, idempotency_key } = request;
        let user = self.user_to_write(user_id.as_deref())?;
        if free {
            self.require_service("a free make-up")?;
        }
        let retry = self.retry(b'm', idempotency_key, &(date, free, &reason))?;
        let write = Write { retry, reason, ..self.write_on(user, Some(date)) };
        self.write(write, |history| history.make_up(&self.service.policy, date, free)).await
    }

    pub async fn adjust_wallet(&self, request: AdjustWallet) -> Result<Written<AdjustStatus>> {
        let AdjustWallet { user_id, change, reason, idempotency_key } = request;
        self.require_service("adjustWallet")?;
        let user = self.user_to_write(Some(&user_id))?;
        let retry = self.retry(b'a', Some(idempotency_key), &(change, &reason))?;
        let write = Write { retry, reason, ..self.write_on(user, None) };
        self.write(write, |history| history.adjust_wallet(&self.service.policy, change)).await
    }

    pub async fn set_time_zone(&self, user_id: Option<&str>, name: &str) -> Result<Written<()>> {
        let user = self.user_to_write(user_id)?;
        let zone: Zone = name.parse()?;
        let month = self.now.today.date.month();
        let write = Write { likely: (month.plus(-1), month.plus(1)), ..self.write_on(user, None) };
        self.write(write, |history| history.set_zone(&zone, &self.now)).await
    }

    pub async fn erase_user(&self, user_id: &str) -> Result<Written<()>> {
        self.require_service("eraseUser")?;
        let user = self.user_to_write(Some(user_id))?;
        self.write(self.write_on(user, None), |history| history.erase(&self.now)).await
    }

    fn write_on(&self, user: UserId, date: Option<Day>) -> Write {
        let month = date.unwrap_or(self.now.today.date).month();
        Write {
            user,
            likely: self.service.policy.rewards.months_for(month),
            retry: None,
            reason: None,
        }
    }
}
