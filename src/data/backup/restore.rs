use std::{fs::File, io::Seek};

use anyhow::{Context, bail, ensure};
use futures_util::{FutureExt, TryStreamExt, stream::FuturesUnordered};

use super::{
    Totals,
    file::{Entry, Reader},
};
use crate::{
    data::progress,
    domain::{DayRule, UserId},
    service::{SavedCatalogue, SavedUser, Service, stored},
};

/// A dump that has been read to its end and found whole.
pub struct CheckedDump {
    pub rule: DayRule,
    /// A dump of version 1 has none.
    pub catalogue: Option<SavedCatalogue>,
    file: File,
    totals: Totals,
    /// The id that a layout is least likely to hold: one that is no number, or else the highest.
    hardest_id: Option<UserId>,
}

impl CheckedDump {
    pub fn check(file: File) -> anyhow::Result<Self> {
        let bar = progress::bar("Checking", "bytes", Some(file.metadata()?.len()));
        let mut reader = Reader::new(bar.wrap_read(&file))?;
        let header = reader.next_entry()?;
        let Some(header @ Entry::Header { time_zone, day_start_hour: hour @ 0..24, .. }) = &header
        else {
            bail!("the dump is damaged: it does not start with its header");
        };
        let rule = DayRule { zone: time_zone.clone(), start_hour: *hour };
        let (mut totals, mut catalogue, mut hardest_id) = (Totals::default(), None, None);
        totals.count(header);
        while let Some(entry) = reader.next_entry()? {
            totals.count(&entry);
            let ids: Vec<UserId> = match entry {
                Entry::Header { .. } => bail!("the dump is damaged: it has two headers"),
                Entry::Users(users) => {
                    users.iter().try_for_each(SavedUser::check)?;
                    users.into_iter().map(|user| user.id).collect()
                }
                Entry::Records(shelves) => {
                    shelves.iter().try_for_each(|shelf| shelf.check())?;
                    shelves.into_iter().map(|shelf| shelf.user).collect()
                }
                Entry::Events(_, events) => {
                    events.iter().try_for_each(|event| stored::event::decode(event).map(drop))?;
                    continue;
                }
                Entry::Catalogue(saved) => {
                    saved.check()?;
                    catalogue = Some(saved);
                    continue;
                }
                Entry::Cursors(..) | Entry::End | Entry::UsersOfVersion1(_) => continue,
            };
            let ids = ids.into_iter().chain(hardest_id);
            hardest_id = ids.max_by_key(|id| (id.as_number().is_none(), id.as_number()));
        }
        Ok(Self { rule, catalogue, file, totals, hardest_id })
    }

    pub async fn check_fits(&self, service: &Service) -> anyhow::Result<()> {
        self.hardest_id.iter().try_for_each(|id| service.record.admit(id))?;
        ensure!(!service.has_users().await?, "the store is not empty: it has users");
        ensure!(
            service.consumers().await?.is_empty(),
            "the store is not empty: it has event consumers"
        );
        Ok(())
    }

    pub async fn restore(mut self, service: &Service) -> anyhow::Result<Totals> {
        self.file.rewind()?;
        let bar = progress::bar("Restoring", "bytes", Some(self.file.metadata()?.len()));
        let mut reader = Reader::new(bar.wrap_read(&self.file))?;
        let (mut first_states, mut under_way) = (Vec::new(), FuturesUnordered::new());
        while let Some(entry) = reader.next_entry()? {
            match entry {
                Entry::Header { horizon, consumers, .. } => {
                    service.start_restore(self.catalogue.as_ref(), horizon, &consumers).await?;
                    first_states = service.log_states().await?;
                }
                Entry::Users(users) => {
                    for group in Service::in_groups(users, |user| user.months.len()) {
                        under_way.push(service.restore_users(group).boxed());
                    }
                }
                Entry::Records(shelves) => {
                    // Two commits for one user would meet, and the one with guards would fail.
                    while under_way.try_next().await?.is_some() {}
                    service.restore_records(shelves).await?;
                }
                Entry::Events(partition, events) => {
                    service.restore_events(partition, events).await?
                }
                Entry::Cursors(partition, cursors) => {
                    let first =
                        first_states.get(partition.index()).context("the dump has changed")?;
                    for (name, count) in cursors.into_iter().filter(|&(_, count)| count > 0) {
                        service
                            .restore_cursor(&name, partition, first.head.saturating_add(count))
                            .await?;
                    }
                }
                Entry::Catalogue(_) | Entry::End | Entry::UsersOfVersion1(_) => {}
            }
            while under_way.len() >= Service::CALLS_AT_ONCE {
                under_way.try_next().await?;
            }
        }
        while under_way.try_next().await?.is_some() {}
        service.finish_restore().await?;
        Ok(self.totals)
    }
}
