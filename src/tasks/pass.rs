//! Goes through the users when the catalogue says that a pass is due. Its checkpoint is the note on
//! its lease, so whoever takes the lease next carries on from there.

use std::{pin::pin, sync::Arc, time::Duration};

use serde::{Deserialize, Serialize};
use tokio::time::{sleep, timeout};

use super::{Shift, TaskMeter};
use crate::service::{Lease, Result, Service};

const LEASE_PATIENCE: Duration = Duration::from_secs(5);
const LOOK_EVERY: Duration = Duration::from_millis(250);

#[derive(Default, Serialize, Deserialize)]
struct Note {
    pass: u32,
    checkpoint: Vec<u8>,
    progress: f64,
}

/// What one turn at a pass came to.
struct Turn {
    /// Nothing, if another process is making the pass.
    users: Option<usize>,
    progress: f64,
}

pub(super) async fn run(service: Arc<Service>, meter: TaskMeter, mut shift: Shift) {
    let (mut lease, mut changes) =
        (Lease::new("pass", LEASE_PATIENCE), service.catalogue_changes());
    while !shift.is_over() {
        let Some(number) = service.catalogue().pass_number() else {
            meter.pass_progress.set(1.0);
            shift.note(lease.release(&service).await);
            shift.wait_for(changes.changed()).await;
            continue;
        };
        let turn = shift.note(take_turn(&service, &mut lease, number).await);
        if let Some(turn) = &turn {
            meter.pass_progress.set(turn.progress);
        }
        match turn.and_then(|turn| turn.users) {
            Some(users) => drop(meter.pass_users.inc_by(users as u64)),
            None => shift.wait_for(timeout(LOOK_EVERY, changes.changed())).await,
        }
    }
    shift.note(lease.release(&service).await);
}

/// For a command: returns once no pass is due, having made it unless a server was doing so.
pub async fn finish_pass(service: &Service, mut show_progress: impl FnMut(f64)) -> Result<()> {
    let mut lease = Lease::new("pass", LEASE_PATIENCE);
    loop {
        service.follow_catalogue().await?;
        let Some(number) = service.catalogue().pass_number() else {
            return lease.release(service).await;
        };
        let turn = take_turn(service, &mut lease, number).await?;
        show_progress(turn.progress);
        if turn.users.is_none() {
            sleep(LOOK_EVERY).await;
        }
    }
}

async fn take_turn(service: &Service, lease: &mut Lease, number: u32) -> Result<Turn> {
    let is_held = lease.hold(service).await?;
    let note = postcard::from_bytes::<Note>(lease.note()).ok();
    let note = note.filter(|note| note.pass == number).unwrap_or_default();
    if !is_held {
        return Ok(Turn { users: None, progress: note.progress });
    }
    // Two servers would take a slow step from each other for ever, so the lease is kept meanwhile.
    let mut step = pin!(service.pass_step(number, note.checkpoint));
    let step = loop {
        match timeout(LOOK_EVERY, &mut step).await {
            Ok(step) => break step?,
            Err(_) => drop(lease.hold(service).await?),
        }
    };
    if let Some(checkpoint) = step.checkpoint {
        let note = Note { pass: number, checkpoint, progress: step.progress };
        lease
            .leave_note(service, postcard::to_stdvec(&note).expect("a note is plain data"))
            .await?;
    }
    Ok(Turn { users: Some(step.users), progress: step.progress })
}
