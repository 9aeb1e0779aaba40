use std::{fs::File, io::Seek};

use anyhow::{Context, bail, ensure};
use futures_util::{StreamExt, TryStreamExt, stream::FuturesUnordered};

use super::{
    Totals,
    file::{Entry, Reader, User},
};
use crate::{
    data::progress,
    domain::{DayRule, Instant, Month, UserId},
    service::{
        LoggedEvent, Service,
        codec::{self, Receipt},
    },
    store::{Action, Cell, Commit, CursorMove, Edit, Guard, Owner, Partition, Shelf},
};

/// A dump that has been read to its end and found whole.
pub struct CheckedDump {
    pub rule: DayRule,
    file: File,
    totals: Totals,
    /// The id that a layout is least likely to hold: one that is no number, or else the highest.
    hardest_id: Option<UserId>,
}

impl CheckedDump {
    pub fn check(file: File) -> anyhow::Result<Self> {
        let bar = progress::bar("Checking", "bytes", Some(file.metadata()?.len()));
        let mut reader = Reader::new(bar.wrap_read(&file))?;
        let (mut rule, mut totals, mut hardest_id) = (None, Totals::default(), None);
        while let Some(entry) = reader.next_entry()? {
            totals.count(&entry);
            match entry {
                Entry::Header { time_zone, day_start_hour: hour @ 0..24, .. } if rule.is_none() => {
                    rule = Some(DayRule { zone: time_zone, start_hour: hour });
                }
                _ if rule.is_none() => {
                    bail!("the dump is damaged: it does not start with its header")
                }
                Entry::Header { .. } => bail!("the dump is damaged: it has two headers"),
                Entry::Users(users) => {
                    for user in &users {
                        codec::decode_account(user.account.as_deref())?;
                        Receipt::decode_all(&user.receipts, 0.into())?;
                    }
                    let ids = users.into_iter().map(|user| user.id).chain(hardest_id);
                    hardest_id = ids.max_by_key(|id| (id.as_number().is_none(), id.as_number()));
                }
                Entry::Events(_, events) => events
                    .iter()
                    .try_for_each(|event| codec::decode::<LoggedEvent>(event).map(drop))?,
                Entry::Cursors(..) | Entry::End => {}
            }
        }
        Ok(Self {
            rule: rule.context("the dump is damaged: it has no header")?,
            file,
            totals,
            hardest_id,
        })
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
        let (mut reader, now) = (Reader::new(bar.wrap_read(&self.file))?, service.now());
        let (mut first_states, mut under_way) = (Vec::new(), FuturesUnordered::new());
        while let Some(entry) = reader.next_entry()? {
            match entry {
                Entry::Header { horizon, consumers, .. } => {
                    if horizon.max(service.horizon().await?) > Month::FIRST {
                        service.set_horizon(horizon, &now).await?;
                    }
                    for name in consumers {
                        service.move_consumer(&name, CursorMove::Create).await?;
                    }
                    first_states = service
                        .store
                        .log_states(Partition::all().collect())
                        .await
                        .into_iter()
                        .collect::<crate::store::Result<Vec<_>>>()?;
                }
                Entry::Users(users) => {
                    let commits = users
                        .into_iter()
                        .map(|user| commit(user, now.instant))
                        .collect::<anyhow::Result<Vec<_>>>()?;
                    under_way.extend(
                        Service::in_groups(commits, |commit| commit.edits.len())
                            .map(|group| service.store_all(group)),
                    );
                    while under_way.len() >= Service::CALLS_AT_ONCE {
                        under_way.try_next().await?;
                    }
                }
                Entry::Events(partition, events) => {
                    let commit =
                        Commit { events, ..Commit::new(Owner::Partition(partition), now.instant) };
                    service.store_all(vec![commit]).await?;
                }
                Entry::Cursors(partition, cursors) => {
                    for (name, count) in cursors.into_iter().filter(|&(_, count)| count > 0) {
                        let position = first_states[partition.index()].head.saturating_add(count);
                        service
                            .store
                            .move_cursors(
                                &name,
                                vec![(
                                    partition,
                                    CursorMove::Advance { position, event_start: Vec::new() },
                                )],
                            )
                            .await?;
                    }
                }
                Entry::End => {}
            }
        }
        under_way.collect::<Vec<_>>().await.into_iter().collect::<Result<(), _>>()?;
        Ok(self.totals)
    }
}

/// Guarded, so that it never replaces what a server has written in the meantime.
fn commit(user: User, now: Instant) -> anyhow::Result<Commit> {
    let account = user.account.map(|account| (Cell::Account, account));
    let months =
        user.months.into_iter().map(|(month, bitmap)| (Cell::Month(month), bitmap.to_vec()));
    let receipts = Receipt::decode_all(&user.receipts, now)?.into_iter();
    let receipts = receipts.map(|(receipt, expiry)| {
        (Cell::Record(Shelf::Receipts, receipt.name.clone()), receipt.encode(expiry))
    });
    let edit = |(cell, value)| Edit { cell, guard: Guard::Is(None), action: Action::Put(value) };
    let edits = account.into_iter().chain(months).chain(receipts).map(edit).collect();
    Ok(Commit { edits, ..Commit::new(Owner::User(user.id), now) })
}
