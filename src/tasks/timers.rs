//! Makes the writes that fall due by the clock: notices, and taking ended streaks off their boards.

use std::{sync::Arc, time::Duration};

use tokio::time::sleep;

use super::{Shift, TaskMeter};
use crate::service::{Lease, Result, Service};

const LOOK_EVERY: Duration = Duration::from_millis(250);
/// Short, since a notice is due within two seconds even if its server has just died.
const LEASE_PATIENCE: Duration = Duration::from_secs(1);

pub async fn run(service: Arc<Service>, meter: TaskMeter, mut shift: Shift) {
    let mut lease = Lease::new("timers", LEASE_PATIENCE);
    while !shift.is_over() {
        let (catalogue, mut lag) = (service.catalogue(), None);
        // A round for each programme in turn, so that one's midnight does not hold up another's.
        for programme in catalogue.programmes.iter().filter(|one| one.timers_since.is_some()) {
            let round = async {
                let due = service.due_timers(programme).await?;
                if due.is_empty() || !lease.hold(&service).await? {
                    return Result::Ok(None);
                }
                service.fire_timers(programme, due).await.map(Some)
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
