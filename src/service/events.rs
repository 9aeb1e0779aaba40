//! Consumers, and the pages of events that they read and acknowledge.

use std::{collections::BTreeMap, sync::Arc};

use super::{Call, Code, Error, LoggedEvent, Result, Service, codec, cursor::Cursor};
use crate::{
    domain::quoted,
    store::{CursorMove, LogRange, Partition},
};

const MAX_NAME_BYTES: usize = 128;

#[derive(Clone, Debug)]
pub struct Consumer {
    pub name: String,
    pub pending: u64,
}

impl Consumer {
    pub const MOST: usize = 100;
}

/// One of `count` workers that share a consumer's events.
#[derive(Clone, Copy)]
pub struct Worker {
    pub index: i32,
    pub count: i32,
}

#[derive(Clone)]
pub struct EventPage {
    pub events: Vec<Arc<LoggedEvent>>,
    pub cursor: String,
    pub has_more: bool,
}

impl Service {
    pub async fn consumers(&self) -> Result<Vec<Consumer>> {
        let mut backlogs: BTreeMap<String, u64> = BTreeMap::new();
        for state in self
            .store
            .log_states(Partition::all().collect())
            .await
            .into_iter()
            .collect::<crate::store::Result<Vec<_>>>()?
        {
            for (name, cursor) in state.cursors {
                *backlogs.entry(name).or_default() += state.head.saturating_sub(cursor);
            }
        }
        Ok(backlogs.into_iter().map(|(name, pending)| Consumer { name, pending }).collect())
    }

    /// Makes the same move in every partition.
    pub async fn move_consumer(&self, name: &str, movement: CursorMove) -> Result<()> {
        let moves = Partition::all().map(|partition| (partition, movement.clone())).collect();
        Ok(self.store.move_cursors(name, moves).await?)
    }

    async fn consumer(&self, name: &str) -> Result<Consumer> {
        let found = self.consumers().await?.into_iter().find(|consumer| consumer.name == name);
        found.ok_or_else(|| unknown(name))
    }
}

impl Call {
    pub async fn consumers(&self) -> Result<Vec<Consumer>> {
        self.require_service("eventConsumers")?;
        self.service.consumers().await
    }

    pub async fn create_consumer(&self, name: &str) -> Result<Consumer> {
        self.check_consumer("createEventConsumer", name)?;
        let others = self.service.consumers().await?.into_iter().filter(|other| other.name != name);
        if others.count() >= Consumer::MOST {
            return Err(Code::LimitExceeded
                .because(format!("there are already {} consumers", Consumer::MOST)));
        }
        self.service.move_consumer(name, CursorMove::Create).await?;
        self.service.consumer(name).await
    }

    pub async fn delete_consumer(&self, name: &str) -> Result<()> {
        self.check_consumer("deleteEventConsumer", name)?;
        self.service.move_consumer(name, CursorMove::Delete).await
    }

    pub async fn acknowledge(&self, name: &str, cursor: &str) -> Result<Consumer> {
        self.check_consumer("acknowledgeEvents", name)?;
        let Cursor(positions) = Cursor::decode(cursor, self.service.record.id, name)?;
        let moves = positions.into_iter().map(|(partition, last)| {
            (partition, CursorMove::Advance { position: last, event_start: Vec::new() })
        });
        self.service.store.move_cursors(name, moves.collect()).await?;
        self.service.consumer(name).await
    }

    pub async fn events(
        &self,
        name: &str,
        first: i32,
        worker: Option<Worker>,
    ) -> Result<EventPage> {
        self.check_consumer("events", name)?;
        if first < 1 {
            return Err(Code::BadUserInput.because("first must be 1 or more"));
        }
        let (store, partitions) = (&self.service.store, partitions_of(worker)?);
        let (mut ranges, mut room, mut has_more) = (Vec::new(), first as u64, false);
        let states = store
            .log_states(partitions.clone())
            .await
            .into_iter()
            .collect::<crate::store::Result<Vec<_>>>()?;
        let cursors = states
            .iter()
            .map(|state| state.cursors.get(name).copied().ok_or_else(|| unknown(name)));
        let cursors: Vec<u64> = cursors.collect::<Result<_>>()?;
        // Each acknowledgement moves the start, so that busy partitions cannot starve the others.
        let start =
            crc32fast::hash(&cursors.iter().sum::<u64>().to_be_bytes()) as usize % partitions.len();
        for index in (start..partitions.len()).chain(0..start) {
            let (partition, state, after) = (partitions[index], &states[index], cursors[index]);
            let last = state.head.clamp(after, after + room);
            room -= last - after;
            has_more |= last < state.head;
            ranges.extend((last > after).then_some(LogRange { partition, after, last }));
        }
        ranges.sort_by_key(|range| range.partition);
        let entries = store
            .log_entries(ranges.clone())
            .await
            .into_iter()
            .collect::<crate::store::Result<Vec<_>>>()?;
        let last_read = ranges
            .iter()
            .zip(&entries)
            .filter_map(|(range, entries)| Some((range.partition, entries.last()?.0)));
        let cursor = Cursor(last_read.collect());
        let entries = entries.into_iter().flatten();
        let events = entries
            .map(|(_, bytes)| Ok(Arc::new(codec::decode(&bytes)?)))
            .collect::<Result<_>>()?;
        Ok(EventPage { events, cursor: cursor.encode(self.service.record.id, name), has_more })
    }

    fn check_consumer(&self, action: &str, name: &str) -> Result<()> {
        self.require_service(action)?;
        if name.is_empty() || name.len() > MAX_NAME_BYTES || name.contains(char::is_control) {
            return Err(Code::BadUserInput.because(format!(
                "a consumer's name is 1 to {MAX_NAME_BYTES} bytes with no control character, and {} is not",
                quoted(name)
            )));
        }
        Ok(())
    }
}

fn partitions_of(worker: Option<Worker>) -> Result<Vec<Partition>> {
    let Worker { index, count } = worker.unwrap_or(Worker { index: 0, count: 1 });
    if !(1..=Partition::COUNT as i32).contains(&count) || !(0..count).contains(&index) {
        return Err(Code::BadUserInput.because(format!(
            "a worker's count is 1 to {} and its index is from 0 to count - 1, not index {index} of {count}",
            Partition::COUNT
        )));
    }
    Ok(Partition::all().skip(index as usize).step_by(count as usize).collect())
}

fn unknown(name: &str) -> Error {
    Code::BadUserInput
        .because(format!("there is no consumer {}; createEventConsumer makes one", quoted(name)))
}
