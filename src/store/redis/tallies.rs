//! Counters and indexes. Each shard keeps its own users' part, and a question adds the parts up.

use std::collections::{BTreeMap, BTreeSet};

use deadpool_redis::redis::{Value, cmd};
use futures_util::future::join_all;

use super::{
    call::Call,
    commands::Commands,
    keys::Key,
    script,
    shard::Shard,
    shards::{Shards, some_answered},
};
use crate::{
    domain::UserId,
    store::{Name, Result, StoreError},
};

/// No score is higher, and a bound that is higher may not be exact as a double.
const HIGHEST_SCORE: i64 = 1 << 53;
/// Each of a Cluster's shards is asked for a few times its even share of the due members.
const DUE_SHARE: usize = 16;

type Members = Vec<(UserId, i64)>;

impl Shards {
    pub async fn counters(&self, names: &[Name]) -> Result<Vec<Vec<(u32, i64)>>> {
        let of_shard = |shard| {
            let (mut call, mut commands) = (Call::new(shard), Commands::default());
            for name in names {
                commands.add("HGETALL", call.shard_key(Key::Counters(name)));
            }
            shard.query::<BTreeMap<u32, i64>>("counters", call, commands)
        };
        let mut totals = vec![BTreeMap::<u32, i64>::new(); names.len()];
        for sets in self.each(of_shard).await? {
            for (total, set) in totals.iter_mut().zip(sets) {
                for (field, sum) in set {
                    let total = total.entry(field).or_default();
                    *total = total.saturating_add(sum);
                }
            }
        }
        Ok(totals.into_iter().map(Vec::from_iter).collect())
    }

    pub async fn first_members(&self, index: &str, most: usize) -> Result<Members> {
        let parts = self.each(|shard| shard.members(index, HIGHEST_SCORE, most)).await?;
        Ok(lowest(parts.concat(), most))
    }

    pub async fn due_members(&self, index: &str, up_to: i64, most: usize) -> Result<Members> {
        let share = match self.all.len() {
            1 => most,
            _ => most.min(most / DUE_SHARE + DUE_SHARE),
        };
        let calls: Vec<_> =
            self.all.iter().map(|shard| shard.members(index, up_to, share)).collect();
        let parts = some_answered(join_all(calls).await)?;
        Ok(lowest(parts.into_iter().flatten().flatten().collect(), most))
    }

    pub async fn count_below(&self, questions: &[(Name, i64)]) -> Result<Vec<u64>> {
        let of_shard = |shard| {
            let (mut call, mut commands) = (Call::new(shard), Commands::default());
            for (index, score) in questions {
                let (_, words) = commands.add("ZCOUNT", call.shard_key(Key::Index(index)));
                let bound =
                    if *score > HIGHEST_SCORE { "+inf".into() } else { format!("({score}") };
                words.text("-inf").text(bound);
            }
            shard.query::<u64>("index", call, commands)
        };
        let mut totals = vec![0; questions.len()];
        for counts in self.each(of_shard).await? {
            totals.iter_mut().zip(counts).for_each(|(total, count)| *total += count);
        }
        Ok(totals)
    }

    pub async fn names(&self) -> Result<Vec<Name>> {
        let of_shard = |shard| {
            let (mut call, mut commands) = (Call::new(shard), Commands::default());
            commands.add("SMEMBERS", call.shard_key(Key::Names));
            shard.query::<Vec<String>>("index", call, commands)
        };
        let names: BTreeSet<String> =
            self.each(of_shard).await?.into_iter().flatten().flatten().collect();
        Ok(names.into_iter().map(Name::from).collect())
    }

    pub async fn discard(&self, name: &str) -> Result<()> {
        self.first().ensure_set_up()?;
        let of_shard = |shard| {
            let (mut call, mut commands) = (Call::new(shard), Commands::default());
            commands.join_key("UNLINK", call.shard_key(Key::Counters(name)));
            commands.join_key("UNLINK", call.shard_key(Key::Index(name)));
            commands.add("SREM", call.shard_key(Key::Names)).1.text(name);
            shard.ask::<Value>("index", call.request(&script::DELETE, &[commands.to_list()], &[]))
        };
        self.each(of_shard).await.map(drop)
    }
}

impl Shard {
    async fn members(&self, index: &str, up_to: i64, most: usize) -> Result<Members> {
        let mut range = cmd("ZRANGE");
        range.arg(self.keys.name(self.partition, Key::Index(index))).arg("-inf").arg(up_to);
        range.arg("BYSCORE").arg("LIMIT").arg(0).arg(most.min(i32::MAX as usize)).arg("WITHSCORES");
        let members: Vec<(String, f64)> = self.query_plainly(range).await?;
        let member = |(user, score): (String, f64)| {
            Ok((user.parse().map_err(StoreError::damaged)?, score as i64))
        };
        members.into_iter().map(member).collect()
    }
}

fn lowest(mut members: Members, most: usize) -> Members {
    members.sort_by(|(one, its), (other, others)| (its, one).cmp(&(others, other)));
    members.truncate(most);
    members
}
