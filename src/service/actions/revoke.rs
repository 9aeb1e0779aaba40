//! Revoking days, for which the ledger is searched for what each one paid.

use std::{
    collections::BTreeMap,
    sync::atomic::{AtomicBool, Ordering},
};

use super::{Target, check_required_reason};
use crate::{
    domain::{
        Day, EventKind, ProgrammeId, Span, UserId,
        writes::{self, Payment, Revocation},
    },
    service::{
        Call, Result, Scope, Written,
        ledger::{LedgerReader, Position},
        retry::Retry,
        write::{MAX_ATTEMPTS, contended},
    },
};

/// No day is signed earlier than this many days before its date in UTC.
const DAYS_OF_LEEWAY: i32 = 3;

pub struct RevokeCall {
    pub target: Target,
    pub span: Span,
    pub reason: String,
    pub idempotency_key: Option<String>,
}

/// What the ledger says of some days, up to a place in it.
#[derive(Default)]
struct Findings {
    payments: BTreeMap<Day, Payment>,
    /// Of the account that was searched.
    revision: Option<u32>,
    end: Position,
}

impl Call {
    pub async fn revoke_check_ins(&self, call: RevokeCall) -> Result<Written<Revocation>> {
        let RevokeCall { target, span, reason, idempotency_key } = call;
        self.require(Scope::Admin, "revokeCheckIns")?;
        let user = self.user_to_write(target.user_id.as_deref(), Scope::Admin, "revokeCheckIns")?;
        Span::up_to_a_year(span.from, span.to)?;
        check_required_reason(&reason)?;
        let mut catalogue = self.service.catalogue();
        if catalogue.find(&target.programme).is_none() {
            catalogue = self.service.keeper.fresh().await?;
        }
        let id = catalogue.named(&target.programme)?.id;

        // A long ledger is searched outside the write, which then checks that it has not grown.
        let mut findings = Findings::default();
        for _ in 0..MAX_ATTEMPTS {
            self.search_ledger(&user, id, span, &mut findings).await?;
            let arguments = (&target.programme, span.from, span.to, &reason);
            let retry = Retry::of(self, b'r', idempotency_key.clone(), &arguments, None::<()>)?;
            let write = self.write_in(
                user.clone(),
                &target.programme,
                span.to.month(),
                Some(reason.clone()),
            );
            let has_grown = AtomicBool::new(false);
            let written = self
                .write(write.with_retry(retry), |facts| {
                    let programme = facts.catalogue.writable(&target.programme)?;
                    if findings.revision != Some(facts.books.revision) {
                        has_grown.store(true, Ordering::Relaxed);
                        return Err(contended().into());
                    }
                    Ok(writes::revoke(facts.in_programme(programme)?, span, &findings.payments)?)
                })
                .await;
            if !has_grown.into_inner() {
                return written;
            }
        }
        Err(contended())
    }

    /// Goes through the entries that are newer than the findings. A day's newest entry decides.
    async fn search_ledger(
        &self,
        user: &UserId,
        id: ProgrammeId,
        span: Span,
        findings: &mut Findings,
    ) -> Result<()> {
        let mut reader = LedgerReader::open(&self.service, user, &self.now).await?;
        if findings.revision.is_some_and(|earlier| reader.revision < earlier) {
            // The user has been erased in the meantime.
            *findings = Findings::default();
        }
        let (earliest, end) = (span.from.shifted(-DAYS_OF_LEEWAY), reader.end());
        let mut newest: BTreeMap<Day, Option<Payment>> = BTreeMap::new();
        while let Some((position, entry)) = reader.next().await? {
            let is_done =
                newest.len() == span.length() as usize || entry.at.date_in_utc() < earliest;
            if is_done || position < findings.end {
                break;
            }
            let event = entry.event;
            let Some(date) = event.date.filter(|&date| span.contains(date)) else { continue };
            let payment = match event.kind {
                _ if event.programme != Some(id) => continue,
                EventKind::CheckedIn | EventKind::MadeUp => {
                    Some(Payment { reward: event.reward, milestone_keys: event.milestone_keys })
                }
                EventKind::CheckInRevoked => None,
                _ => continue,
            };
            newest.entry(date).or_insert(payment);
        }
        for (date, payment) in newest {
            match payment {
                Some(payment) => findings.payments.insert(date, payment),
                None => findings.payments.remove(&date),
            };
        }
        findings.revision = Some(reader.revision);
        findings.end = end;
        Ok(())
    }
}
