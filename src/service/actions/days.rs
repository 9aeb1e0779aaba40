//! Signing, mending and pausing days.

use super::{Target, check_reason};
use crate::{
    domain::{
        Day, Instant, Invalid, Programme, Span, UserAction,
        writes::{self, CheckIn, CheckInRequest, MakeUp, MakeUpRequest, PauseStatus, When},
    },
    service::{Call, Code, Result, Scope, Written, retry::Retry},
};

pub struct CheckInCall {
    pub target: Target,
    pub date: Option<Day>,
    pub at: Option<Instant>,
    pub amount: i32,
    pub idempotency_key: Option<String>,
}

pub struct MakeUpCall {
    pub target: Target,
    pub request: MakeUpRequest,
    pub reason: Option<String>,
    pub idempotency_key: Option<String>,
}

pub struct PauseCall {
    pub target: Target,
    /// With none, the user resumes.
    pub span: Option<Span>,
    pub reason: Option<String>,
}

impl Call {
    pub async fn check_in(&self, call: CheckInCall) -> Result<Written<CheckIn>> {
        let CheckInCall { target, date, at, amount, idempotency_key } = call;
        let user = self.user_to_write(target.user_id.as_deref(), Scope::Service, "checkIn")?;
        if amount < 1 {
            return Err(Invalid(format!("amount must be 1 or more, not {amount}")).into());
        }
        let (when, likely_date) = match (date, at) {
            (None, None) => (When::Today, self.now.today.date),
            (Some(date), None) => (When::On(date), date),
            (None, Some(at)) => {
                self.require(Scope::Service, "a check-in with at")?;
                (When::At(at), self.now.rule.date_at(at))
            }
            (Some(_), Some(_)) => {
                return Err(Invalid("at replaces date; give only one of them".into()).into());
            }
        };
        let request = CheckInRequest {
            when,
            amount,
            may_be_late: self.has(Scope::Service),
            amount_days: self.service.options.keep_days.into(),
        };

        let has_key = idempotency_key.is_some();
        let further =
            Some((target.other_programme(), at, amount)).filter(|&all| all != (None, None, 1));
        let retry = Retry::of(self, b'c', idempotency_key, &date, further)?;
        let write = self.write_in(user, &target.programme, likely_date.month(), None);
        self.write(write.with_retry(retry), |facts| {
            let programme = facts.catalogue.named(&target.programme)?;
            self.check_user_may(programme, UserAction::CheckIn)?;
            self.check_goal(programme, has_key)?;
            Ok(writes::check_in(facts.in_programme(programme)?, request)?)
        })
        .await
    }

    pub async fn make_up(&self, call: MakeUpCall) -> Result<Written<MakeUp>> {
        let MakeUpCall { target, request, reason, idempotency_key } = call;
        let MakeUpRequest { date, free, max_points } = request;
        let id = target.user_id.as_deref();
        let user = if free {
            self.require(Scope::Support, "a free make-up")?;
            self.user_to_write(id, Scope::Support, "a free make-up")?
        } else {
            self.user_to_write(id, Scope::Service, "a make-up that is not free")?
        };
        check_reason(reason.as_deref())?;
        if max_points.is_some_and(|points| points < 0) {
            return Err(Invalid("maxPoints must not be negative".into()).into());
        }

        let further =
            Some((target.other_programme(), max_points)).filter(|&all| all != (None, None));
        let retry = Retry::of(self, b'm', idempotency_key, &(date, free, &reason), further)?;
        let write = self.write_in(user, &target.programme, date.month(), reason);
        self.write(write.with_retry(retry), |facts| {
            let programme = facts.catalogue.writable(&target.programme)?;
            self.check_user_may(programme, UserAction::MakeUp)?;
            Ok(writes::make_up(facts.in_programme(programme)?, request)?)
        })
        .await
    }

    pub async fn pause(&self, call: PauseCall) -> Result<Written<PauseStatus>> {
        let PauseCall { target, span, reason } = call;
        let user = self.user_to_write(target.user_id.as_deref(), Scope::Support, "a pause")?;
        if let Some(Span { from, to }) = span {
            Span::up_to_a_year(from, to)?;
        }
        check_reason(reason.as_deref())?;
        let is_own = self.acts_for_itself();
        let reason = reason.filter(|_| !is_own);
        self.write(self.write_in(user, &target.programme, self.now.month(), reason), |facts| {
            let programme = facts.catalogue.writable(&target.programme)?;
            self.check_user_may(programme, UserAction::Pause)?;
            let user = facts.in_programme(programme)?;
            Ok(match span {
                Some(span) => writes::pause(user, span, is_own)?,
                None => writes::resume(user)?,
            })
        })
        .await
    }

    /// Amounts add up, so a repeat without a key would count twice.
    fn check_goal(&self, programme: &Programme, has_key: bool) -> Result<()> {
        if programme.definition.goal == 1 {
            return Ok(());
        }
        self.require(Scope::Service, "a check-in towards a goal")?;
        if !has_key {
            let key = &programme.key;
            return Err(Code::BadUserInput.because(format!(
                "programme {key} has a goal, so a check-in needs an idempotencyKey"
            )));
        }
        Ok(())
    }
}
