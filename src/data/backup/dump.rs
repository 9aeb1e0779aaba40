//! Each user is read at one moment, together with the log's position at that moment. The dump then
//! takes just those of their events that had happened by then, so bits, wallet and events agree.

use std::{io::Write, pin::pin};

use foldhash::HashMap;
use futures_util::TryStreamExt;

use super::{
    Totals,
    file::{Entry, User, Writer},
};
use crate::{
    data::progress,
    domain::{EventKind, UserId},
    service::{LoggedEvent, Service, Snapshot, codec},
    store::{Cell, Listed, LogRange, Partition, Shelf, ShelfPlace},
};

const EVENTS_PER_CALL: u64 = 1_000;

/// The position of the last event that is part of each user's state in the dump.
type Heads = HashMap<UserId, u64>;

/// `is_unused` says that daybit has never written to the store, which may be another program's.
pub async fn dump(service: &Service, is_unused: bool, out: impl Write) -> anyhow::Result<Totals> {
    let (now, mut file) = (service.now(), Writer::new(out)?);
    let consumers: Vec<String> =
        service.consumers().await?.into_iter().map(|consumer| consumer.name).collect();
    let (time_zone, day_start_hour) = (now.rule.zone.clone(), now.rule.start_hour);
    file.write(&Entry::Header {
        time_zone,
        day_start_hour,
        horizon: service.horizon().await?,
        consumers: consumers.clone(),
    })?;

    let extra: &[Cell] = if consumers.is_empty() { &[] } else { &[Cell::LogHead] };
    let load = async |users: Vec<Listed>| Ok(service.load_whole(&users, extra, &now).await?);
    let (bar, mut heads) = (progress::bar("Dumping", "users", None), Heads::default());
    let mut groups = pin!(service.for_all_users(&load));
    while let Some(snapshots) = groups.try_next().await? {
        let head = |snapshot: &Snapshot| {
            Some((
                snapshot.user.clone(),
                u64::from_be_bytes(snapshot.stored(&Cell::LogHead)?.try_into().ok()?),
            ))
        };
        heads.extend(snapshots.iter().filter_map(head));
        let mut users = snapshots.iter().map(user).collect::<anyhow::Result<Vec<_>>>()?;
        let mut places: Vec<(usize, ShelfPlace)> = users
            .iter()
            .map(|user| ShelfPlace {
                user: user.id.clone(),
                shelf: Shelf::Receipts,
                cursor: Vec::new(),
            })
            .enumerate()
            .collect();
        while !places.is_empty() {
            let (indexes, asked): (Vec<_>, Vec<_>) = places.drain(..).unzip();
            for (index, page) in indexes.into_iter().zip(service.store.shelves(asked).await?) {
                users[index].receipts.extend(page.records.into_iter().flat_map(|(_, value)| value));
                places.extend(page.next.map(|next| (index, next)));
            }
        }
        users.retain(|user| {
            user.account.is_some() || !user.months.is_empty() || !user.receipts.is_empty()
        });
        file.write(&Entry::Users(users))?;
        bar.inc(snapshots.len() as u64);
    }
    // Such as a volume that is not mounted, whose empty dump would replace a good one.
    anyhow::ensure!(
        !is_unused || bar.position() > 0,
        "there is no store at --store: daybit has never used it, and no key fits --key-template"
    );
    for partition in Partition::all().filter(|_| !consumers.is_empty()) {
        dump_log(service, partition, &consumers, &heads, &mut file).await?;
    }
    file.finish()
}

fn user(snapshot: &Snapshot) -> anyhow::Result<User> {
    let months = snapshot.loaded()?.loaded_months().iter().filter(|(_, days)| !days.is_empty());
    Ok(User {
        id: snapshot.user.clone(),
        account: snapshot.stored(&Cell::Account).map(<[u8]>::to_vec),
        months: months.map(|&(month, days)| (month, days.to_bytes())).collect(),
        receipts: Vec::new(),
    })
}

async fn dump_log(
    service: &Service,
    partition: Partition,
    consumers: &[String],
    heads: &Heads,
    file: &mut Writer<impl Write>,
) -> anyhow::Result<()> {
    let state = service.store.log_states(vec![partition]).await.remove(0)?;
    let starts = || (state.tail()..state.head).step_by(EVENTS_PER_CALL as usize);
    let page = async |after: u64| {
        let range = LogRange { partition, after, last: state.head.min(after + EVENTS_PER_CALL) };
        let entries = service.store.log_entries(vec![range]).await.remove(0)?.into_iter();
        let decoded = |(position, bytes): (u64, Vec<u8>)| {
            Ok((position, codec::decode::<LoggedEvent>(&bytes)?, bytes))
        };
        entries.map(decoded).collect::<anyhow::Result<Vec<_>>>()
    };

    // A user whom the scan did not find is in the dump as of their last erasure.
    let mut erasures = Heads::default();
    for after in starts() {
        let erased = page(after)
            .await?
            .into_iter()
            .filter(|(_, logged, _)| logged.event.kind == EventKind::UserErased);
        erasures.extend(erased.map(|(position, logged, _)| (logged.user, position)));
    }
    let mut acknowledged: Vec<(String, u64)> =
        consumers.iter().map(|name| (name.clone(), 0)).collect();
    for after in starts() {
        let mut events = page(after).await?;
        events.retain(|(position, logged, _)| {
            heads
                .get(&logged.user)
                .or(erasures.get(&logged.user))
                .is_some_and(|head| position <= head)
        });
        for (name, count) in &mut acknowledged {
            let cursor = state.cursors.get(name).unwrap_or(&state.head);
            *count += events.iter().filter(|(position, ..)| position <= cursor).count() as u64;
        }
        file.write(&Entry::Events(
            partition,
            events.into_iter().map(|(.., bytes)| bytes).collect(),
        ))?;
    }
    file.write(&Entry::Cursors(partition, acknowledged))
}
