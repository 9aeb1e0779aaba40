//! Calls to log.lua. The partitions of one call are all on one shard.

use std::collections::BTreeMap;

use deadpool_redis::redis::{FromRedisValue, ToRedisArgs, Value};

use super::{
    Shared,
    link::Request,
    script::{self, Script},
};
use crate::store::{CursorMove, LogEntries, LogRange, LogState, Partition, Result, StoreError};

pub async fn states(shared: &Shared, partitions: Vec<Partition>) -> Result<Vec<LogState>> {
    let request = request(shared, &script::READ_LOG, "state", &partitions, |&partition| {
        (partition, None::<u8>)
    });
    let states: Vec<(u64, BTreeMap<String, u64>)> = run(shared, request).await?;
    let state = |(length, mut cursors): (u64, BTreeMap<String, u64>)| LogState {
        head: cursors.remove("").unwrap_or(0) + length,
        cursors,
    };
    Ok(states.into_iter().map(state).collect())
}

pub async fn entries(shared: &Shared, ranges: Vec<LogRange>) -> Result<Vec<LogEntries>> {
    let split = |range: &LogRange| (range.partition, (range.after, range.last));
    let found: Vec<(u64, Vec<Vec<u8>>)> =
        run(shared, request(shared, &script::READ_LOG, "entries", &ranges, split)).await?;
    Ok(found.into_iter().map(|(after, events)| (after + 1..).zip(events).collect()).collect())
}

pub async fn move_cursors(
    shared: &Shared,
    consumer: &str,
    moves: Vec<(Partition, CursorMove)>,
) -> Result<Vec<()>> {
    let split = |&(partition, movement): &(Partition, CursorMove)| {
        let target = match movement {
            CursorMove::Create => "create".to_owned(),
            CursorMove::Advance(position) => position.to_string(),
            CursorMove::Delete => "delete".to_owned(),
        };
        (partition, (consumer, target))
    };
    let request = request(shared, &script::MOVE_CURSORS, "move", &moves, split);
    run(shared, request.writing()).await
}

fn request<T, A: ToRedisArgs>(
    shared: &Shared,
    script: &'static Script,
    operation: &str,
    items: &[T],
    split: impl Fn(&T) -> (Partition, A),
) -> Request {
    let (partitions, arguments): (Vec<_>, Vec<_>) = items.iter().map(split).unzip();
    let mut command = script.command(2 * items.len());
    for &partition in &partitions {
        command.arg(shared.keys.consumers(partition)).arg(shared.keys.events(partition));
    }
    command.arg(operation).arg(arguments);
    Request::new(shared.keys.slot(partitions[0]), command).running(script)
}

async fn run<T: FromRedisValue>(shared: &Shared, request: Request) -> Result<Vec<T>> {
    // Taken apart first, since the library would flatten a list of pairs.
    let replies: Vec<Value> = shared.meter.time("log", shared.link.ask(request)).await?;
    replies
        .into_iter()
        .map(|reply| T::from_redis_value(reply).map_err(StoreError::damaged))
        .collect()
}
