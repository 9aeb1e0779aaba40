//! The event logs of one shard's partitions.

use std::collections::BTreeMap;

use deadpool_redis::redis::{FromRedisValue, Value};

use super::{
    call::Call,
    commands::Commands,
    keys::Key,
    list::List,
    script,
    shard::{Shard, parse},
};
use crate::store::{CursorMove, LogEntries, LogRange, LogState, Partition, Result};

impl Shard {
    pub async fn log_states(&self, partitions: Vec<Partition>) -> Result<Vec<LogState>> {
        let (mut call, mut commands) = (Call::new(self), Commands::default());
        for partition in partitions {
            commands.add("LLEN", call.key(partition, Key::Events));
            commands.add("HGETALL", call.key(partition, self.cursors_key()));
        }
        let mut replies = self.query::<Value>("log", call, commands).await?.into_iter();
        let mut states = Vec::new();
        while let (Some(length), Some(cursors)) = (replies.next(), replies.next()) {
            let mut cursors: BTreeMap<String, u64> = parse(cursors)?;
            let trimmed = cursors.remove("").unwrap_or(0);
            states.push(LogState { head: trimmed + parse::<u64>(length)?, cursors });
        }
        Ok(states)
    }

    pub async fn log_entries(&self, ranges: Vec<LogRange>) -> Result<Vec<LogEntries>> {
        let mut steps = Steps::new(self);
        for LogRange { partition, after, last } in ranges {
            steps.add("entries", partition).digits(after).digits(last);
        }
        // The reading and the wait for replicas are one request, so that if it is sent again to a
        // new primary, it reads what that one has.
        let needs_replicas = self.link.waits_for_replicas() && self.headers.are_required();
        let found: Vec<(u64, Vec<Vec<u8>>)> =
            if needs_replicas { steps.run_and_confirm().await? } else { steps.read().await? };
        Ok(found.into_iter().map(|(after, events)| (after + 1..).zip(events).collect()).collect())
    }

    /// Returns how many events each partition has trimmed.
    pub async fn move_cursors(
        &self,
        consumer: &str,
        moves: Vec<(Partition, CursorMove)>,
    ) -> Result<Vec<u64>> {
        self.ensure_set_up()?;
        let mut steps = Steps::new(self);
        for (partition, movement) in moves {
            match movement {
                CursorMove::Create => steps.add("create", partition).text(consumer),
                CursorMove::Advance { position, event_start } => steps
                    .add("advance", partition)
                    .text(consumer)
                    .digits(position)
                    .text(event_start),
                CursorMove::Delete => steps.add("delete", partition).text(consumer),
            };
        }
        steps.run_and_confirm().await
    }
}

/// A call of log.lua.
struct Steps<'a> {
    shard: &'a Shard,
    call: Call<'a>,
    steps: Commands,
}

impl<'a> Steps<'a> {
    fn new(shard: &'a Shard) -> Self {
        Self { shard, call: Call::new(shard), steps: Commands::default() }
    }

    /// The operation's arguments go in the list.
    fn add(&mut self, operation: &'static str, partition: Partition) -> &mut List {
        let cursors = self.call.key(partition, self.shard.cursors_key());
        self.steps.add(operation, cursors).1.number(self.call.key(partition, Key::Events))
    }

    async fn read<T: FromRedisValue>(self) -> Result<Vec<T>> {
        let request = self.call.request(&script::READ_LOG, &[self.steps.to_list()], &[]);
        self.shard.ask("log", request).await
    }

    async fn run_and_confirm<T: FromRedisValue>(self) -> Result<Vec<T>> {
        let request = self.call.request(&script::WRITE_LOG, &[self.steps.to_list()], &["confirm"]);
        self.shard.ask("log", request.writing()).await
    }
}
