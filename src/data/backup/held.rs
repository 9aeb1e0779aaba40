//! The events that wait for a webhook's next try. They are read after the log, so that one which
//! moves from there to a queue during the dump is found in one or both, and never in neither.

use std::{collections::BTreeMap, io::Write};

use foldhash::HashMap;
use futures_util::future::try_join_all;

use super::{
    file::{Entry, Writer},
    heads::Heads,
};
use crate::{
    domain::{EventKind, UserId},
    service::{HeldEvent, SavedRecords, Service, WebhookId},
    store::Partition,
};

const USERS_AT_ONCE: usize = 100;
const NOT_READ: u64 = u64::MAX;

pub async fn dump_held(
    service: &Service,
    name: &str,
    heads: &mut Heads,
    file: &mut Writer<impl Write>,
) -> anyhow::Result<()> {
    let webhook = WebhookId::of(name);
    let mut by_partition: BTreeMap<Partition, Vec<UserId>> = BTreeMap::new();
    for user in service.held_users(webhook).await? {
        by_partition.entry(Partition::of(&user)).or_default().push(user);
    }
    for (partition, users) in by_partition {
        let mut read_at: HashMap<UserId, u64> =
            users.iter().map(|one| (one.clone(), NOT_READ)).collect();
        heads.fill_in(partition, &mut read_at)?;
        for users in users.chunks(USERS_AT_ONCE) {
            let queues = users.iter().map(|user| service.held_events(webhook, user));
            let mut saved = Vec::new();
            for (user, mut events) in users.iter().zip(try_join_all(queues).await?) {
                // As in the log, only those that the user's state in the dump includes.
                let last = match read_at[user] {
                    NOT_READ => last_erasure(&events).max(heads.at_start(partition)),
                    head => head,
                };
                events.retain(|held| held.position <= last);
                saved.push(SavedRecords::of_held(name, user.clone(), events));
            }
            file.write(&Entry::Records(saved))?;
        }
    }
    Ok(())
}

fn last_erasure(events: &[HeldEvent]) -> u64 {
    let erasures = events.iter().filter(|held| held.event.kind == EventKind::UserErased);
    erasures.map(|held| held.position).max().unwrap_or(0)
}
