//! The tables that hold the event log.

use redb::{ReadTransaction, ReadableTable, Table, TableDefinition, WriteTransaction};

use super::{Bytes, database::DiskResult};
use crate::store::{CursorMove, LogEntries, LogRange, LogState, Partition};

/// Each partition's [`LogState`], in postcard's encoding.
pub const LOGS: TableDefinition<u8, Bytes> = TableDefinition::new("logs");
/// By partition, in the top byte, and position.
const EVENTS: TableDefinition<u64, Bytes> = TableDefinition::new("events");

fn event_key(partition: Partition, position: u64) -> u64 {
    (partition.index() as u64) << 56 | position
}

pub fn state(logs: &impl ReadableTable<u8, Bytes>, partition: Partition) -> DiskResult<LogState> {
    let Some(stored) = logs.get(partition.index() as u8)? else {
        return Ok(LogState::default());
    };
    postcard::from_bytes(stored.value()).map_err(|error| redb::Error::Corrupted(error.to_string()))
}

pub fn states(
    transaction: &ReadTransaction,
    partitions: &[Partition],
) -> DiskResult<Vec<LogState>> {
    let logs = transaction.open_table(LOGS)?;
    partitions.iter().map(|&partition| state(&logs, partition)).collect()
}

pub fn entries(transaction: &ReadTransaction, ranges: &[LogRange]) -> DiskResult<Vec<LogEntries>> {
    let events = transaction.open_table(EVENTS)?;
    let read = |&LogRange { partition, after, last }: &LogRange| {
        let entries = events.range(event_key(partition, after + 1)..=event_key(partition, last))?;
        let origin = event_key(partition, 0);
        let entry = |(key, event): (redb::AccessGuard<'_, u64>, redb::AccessGuard<'_, Bytes>)| {
            (key.value() - origin, event.value().to_vec())
        };
        entries.map(|found| Ok(entry(found?))).collect()
    };
    ranges.iter().map(read).collect()
}

pub fn move_cursors(
    transaction: &WriteTransaction,
    consumer: &str,
    moves: &[(Partition, CursorMove)],
) -> DiskResult<()> {
    let mut log = Appender::open(transaction)?;
    for (partition, movement) in moves.iter().cloned() {
        let mut state = state(&log.logs, partition)?;
        match movement {
            CursorMove::Create => {
                state.cursors.entry(consumer.to_owned()).or_insert(state.head);
            }
            CursorMove::Advance { position, .. } => {
                if let Some(cursor) = state.cursors.get_mut(consumer) {
                    *cursor = position.min(state.head).max(*cursor);
                }
            }
            CursorMove::Delete => drop(state.cursors.remove(consumer)),
        }
        let done = event_key(partition, 0)..=event_key(partition, state.tail());
        log.events.retain_in(done, |_, _| false)?;
        log.save(partition, &state)?;
    }
    Ok(())
}

pub struct Appender<'t> {
    pub logs: Table<'t, u8, Bytes>,
    events: Table<'t, u64, Bytes>,
}

impl<'t> Appender<'t> {
    pub fn open(transaction: &'t WriteTransaction) -> DiskResult<Self> {
        Ok(Self { logs: transaction.open_table(LOGS)?, events: transaction.open_table(EVENTS)? })
    }

    pub fn append(&mut self, partition: Partition, events: &[Vec<u8>]) -> DiskResult<()> {
        if events.is_empty() {
            return Ok(());
        }
        let mut state = state(&self.logs, partition)?;
        if state.cursors.is_empty() {
            return Ok(());
        }
        for event in events {
            state.head += 1;
            self.events.insert(event_key(partition, state.head), &event[..])?;
        }
        self.save(partition, &state)
    }

    fn save(&mut self, partition: Partition, state: &LogState) -> DiskResult<()> {
        let bytes = postcard::to_stdvec(state).expect("a log's state is plain data");
        self.logs.insert(partition.index() as u8, &bytes[..])?;
        Ok(())
    }
}
