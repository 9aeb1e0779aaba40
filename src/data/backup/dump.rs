//! Each user is read at one moment, together with the log's position at that moment. The dump then
//! takes just those of their events that had happened by then, so bits, wallet and events agree.

use std::{io::Write, pin::pin};

use foldhash::HashMap;
use futures_util::TryStreamExt;

use super::{
    Totals,
    file::{Entry, Writer},
    heads::Heads,
    held::dump_held,
};
use crate::{
    data::progress,
    domain::{EventKind, UserId},
    service::{Service, stored},
    store::{Listed, LogRange, LogState, Partition},
};

const EVENTS_PER_CALL: u64 = 1_000;

/// `is_unused` says that daybit has never written to the store, which may be another program's.
pub async fn dump(service: &Service, is_unused: bool, out: impl Write) -> anyhow::Result<Totals> {
    let (now, mut file) = (service.now(), Writer::new(out)?);
    let consumers: Vec<String> =
        service.consumers().await?.into_iter().map(|consumer| consumer.name).collect();
    file.write(&Entry::Header {
        time_zone: now.rule.zone.clone(),
        day_start_hour: now.rule.start_hour,
        horizon: service.catalogue().horizon(),
        consumers: consumers.clone(),
    })?;

    let mut heads = Heads::new(&service.log_states().await?);
    let load = async |users: Vec<Listed>| {
        let count = users.len() as u64;
        let mut group = service.save_users(users, !consumers.is_empty(), &now).await?;
        Ok((count, service.save_records(&mut group).await?, group))
    };
    let bar = progress::bar("Dumping", "users", None);
    let mut groups = pin!(service.for_all_users(&load));
    while let Some((count, mut records, mut group)) = groups.try_next().await? {
        heads.add(&group.log_heads)?;
        file.write(&Entry::Users(std::mem::take(&mut group.users)))?;
        while let Some(page) = records {
            if !page.is_empty() {
                file.write(&Entry::Records(page))?;
            }
            records = service.save_records(&mut group).await?;
        }
        bar.inc(count);
    }
    // Such as a volume that is not mounted, whose empty dump would replace a good one.
    anyhow::ensure!(
        !is_unused || bar.position() > 0,
        "there is no store at --store: daybit has never used it, and no key fits --key-template"
    );
    if !consumers.is_empty() {
        for (partition, state) in Partition::all().zip(service.log_states().await?) {
            let log = Log { service, partition, state };
            log.dump(&consumers, &mut heads, &mut file).await?;
        }
    }
    for webhook in service.catalogue().webhooks() {
        dump_held(service, webhook, &mut heads, &mut file).await?;
    }
    file.write(&Entry::Catalogue(service.save_catalogue().await?))?;
    file.finish()
}

/// One partition's events, as they were once every user had been read.
struct Log<'a> {
    service: &'a Service,
    partition: Partition,
    state: LogState,
}

impl Log<'_> {
    async fn dump(
        &self,
        consumers: &[String],
        heads: &mut Heads,
        file: &mut Writer<impl Write>,
    ) -> anyhow::Result<()> {
        let start = heads.at_start(self.partition);
        let last_included = self.last_included(start, heads).await?;
        let mut acknowledged: Vec<(String, u64)> =
            consumers.iter().map(|name| (name.clone(), 0)).collect();
        for range in self.ranges_after(0) {
            let mut events = Vec::new();
            for (position, bytes) in self.service.log_entries(range).await? {
                let user = stored::event::decode(&bytes)?.user;
                if position > last_included.get(&user).copied().unwrap_or(0).max(start) {
                    continue;
                }
                for (name, count) in &mut acknowledged {
                    *count += u64::from(
                        self.state.cursors.get(name).is_none_or(|&cursor| position <= cursor),
                    );
                }
                events.push(bytes);
            }
            file.write(&Entry::Events(self.partition, events))?;
        }
        file.write(&Entry::Cursors(self.partition, acknowledged))
    }

    /// For each user with an event since the dump's start, the last position that their state in the
    /// dump includes. One whom the scan did not find is there as of their last erasure.
    async fn last_included(
        &self,
        start: u64,
        heads: &mut Heads,
    ) -> anyhow::Result<HashMap<UserId, u64>> {
        let mut last_included = HashMap::default();
        for range in self.ranges_after(start) {
            for (position, bytes) in self.service.log_entries(range).await? {
                let event = stored::event::decode(&bytes)?;
                let last = last_included.entry(event.user).or_insert(start);
                if event.kind == EventKind::UserErased {
                    *last = position;
                }
            }
        }
        heads.fill_in(self.partition, &mut last_included)?;
        Ok(last_included)
    }

    fn ranges_after(&self, position: u64) -> impl Iterator<Item = LogRange> + use<> {
        let (partition, head) = (self.partition, self.state.head);
        let starts = (self.state.tail().max(position)..head).step_by(EVENTS_PER_CALL as usize);
        starts.map(move |after| LogRange {
            partition,
            after,
            last: head.min(after + EVENTS_PER_CALL),
        })
    }
}
