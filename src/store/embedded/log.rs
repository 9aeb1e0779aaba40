//! The event log.

use super::{
    fault::DiskResult,
    key::{Key, Space},
    view::View,
};
use crate::store::{CursorMove, LogEntries, LogRange, LogState, Partition};

fn state_key(partition: Partition) -> Key {
    Space::Logs.key().with_partition(partition)
}

fn event_key(partition: Partition, position: u64) -> Key {
    Space::Events.key().with_partition(partition).with(position.to_be_bytes())
}

pub fn state(view: &View, partition: Partition) -> DiskResult<LogState> {
    Ok(view.decoded(&state_key(partition))?.unwrap_or_default())
}

pub fn has_ever_had_consumers(view: &View) -> DiskResult<bool> {
    Ok(view.range(Space::Logs.key().and_below())?.next().transpose()?.is_some())
}

pub fn entries(view: &View, range: &LogRange) -> DiskResult<LogEntries> {
    let &LogRange { partition, after, last } = range;
    let keys = event_key(partition, after.saturating_add(1))..event_key(partition, last).next();
    let mut entries = Vec::new();
    for entry in view.range(keys)? {
        let (key, event) = entry?;
        entries.push((u64::from_be_bytes(key.ending()?), event.into()));
    }
    Ok(entries)
}

pub fn append(view: &mut View, partition: Partition, events: &[Vec<u8>]) -> DiskResult<()> {
    if events.is_empty() {
        return Ok(());
    }
    let mut state = state(view, partition)?;
    if state.cursors.is_empty() {
        return Ok(());
    }
    for event in events {
        state.head += 1;
        view.draft.set(event_key(partition, state.head), Some(event[..].into()));
    }
    view.draft.put(state_key(partition), &state);
    Ok(())
}

pub fn move_cursor(
    view: &mut View,
    consumer: &str,
    partition: Partition,
    movement: &CursorMove,
) -> DiskResult<()> {
    let before = state(view, partition)?;
    let mut state = before.clone();
    match movement {
        CursorMove::Create => {
            state.cursors.entry(consumer.to_owned()).or_insert(state.head);
        }
        CursorMove::Advance { position, event_start } => {
            let event = view.get(&event_key(partition, *position))?;
            if let Some(cursor) = state.cursors.get_mut(consumer)
                && event.is_some_and(|event| event.starts_with(event_start))
            {
                *cursor = (*cursor).max(*position);
            }
        }
        CursorMove::Delete => drop(state.cursors.remove(consumer)),
    }
    if state.tail() > before.tail() {
        view.draft.clear(event_key(partition, 0)..event_key(partition, state.tail()).next());
    }
    if state != before {
        view.draft.put(state_key(partition), &state);
    }
    Ok(())
}
