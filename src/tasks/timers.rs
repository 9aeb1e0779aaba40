//! Makes the writes that fall due by the clock: notices, and taking ended streaks off their boards.

use std::{sync::Arc, time::Duration};

use tokio::time::{Instant, sleep};

use super::{ClockWatch, Shift, TaskMeter};
use crate::service::{Code, Lease, Result, Service};

const LOOK_EVERY: Duration = Duration::from_millis(250);
/// Short, since a notice is due within two seconds even if its server has just died.
const LEASE_PATIENCE: Duration = Duration::from_secs(1);
/// Timers that are later than this may only seem so, by a wrong clock.
const LONG_OVERDUE: Duration = Duration::from_hours(60 * 24);

pub async fn run(service: Arc<Service>, meter: TaskMeter, mut shift: Shift) {
    let mut lease = Lease::new("timers", LEASE_PATIENCE);
    let mut clock = ClockWatch::default();
    while !shift.is_over() {
        let (catalogue, mut lag) = (service.catalogue(), None);
        // A round for each programme in turn, so that one's midnight does not hold up another's.
        for programme in catalogue.programmes.iter().filter(|one| one.timers_since.is_some()) {
            let now = service.now();
            let trusts_clock = clock.trusts(now.instant, Instant::now().into_std());
            let round = async {
                let due = service.due_timers(programme, &now).await?;
                let long_ago = now.instant.minus(LONG_OVERDUE).unix_seconds();
                if !trusts_clock && due.iter().any(|&(_, at)| at < long_ago) {
                    return Err(Code::Unavailable.because(format!(
                        "by this server's clock, which reads {}, they are months overdue; they wait for an hour, in case it is wrong",
                        now.instant
                    )));
                }
                if due.is_empty() || !lease.hold(&service).await? {
                    return Result::Ok(None);
                }
                service.fire_timers(programme, due, &now).await.map(Some)
            };
            if let Some(Some(fired)) = shift.note(round.await) {
                meter.timers_fired.inc_by(fired.count as u64);
                lag = lag.max(Some(
                    service.now().instant.unix_seconds() - fired.earliest.unix_seconds(),
                ));
            }
        }
        meter.timer_lag_seconds.set(lag.unwrap_or(0));
        if lag.is_none() {
            shift.note(lease.release(&service).await);
            shift.wait_for(sleep(LOOK_EVERY)).await;
        }
    }
    shift.note(lease.release(&service).await);
}
