//! Gives a new store, or one of format 1, its headers.
//!
//! On Cluster that takes many commands, and the process may be killed between any two. So the
//! record first says that a set-up is under way, then each shard gets its header, and then the
//! record says that it is over. Whoever finds one under way finishes it. At any other time a store
//! has all of its headers or none, unless part of it has been lost.

use super::{
    keys::Key,
    link::Request,
    script,
    shard::Shard,
    shards::Shards,
};
use crate::store::{Partition, Record, Result, record::SetUp};

const PARTLY_EMPTIED: &str = "part of Redis has been emptied or replaced, and its users would be paid again; \
    bring back the lost node's files, or empty every node and restore a dump; \
    or, to accept the loss, delete the keys daybit:record and daybit:*:header:record on every node, start with the store's settings, and create the event consumers again";

impl Shards {
    /// What stops a start, if the headers are not those that the record promises.
    pub async fn check_headers(
        &self,
        stored_record: Option<&[u8]>,
        record: Option<&Record>,
    ) -> Result<Option<&'static str>> {
        let Shard { link, headers, .. } = self.first();
        let found = self.each(Shard::header).await?;
        let is_whole = match record {
            Some(record) if record.set_up.is_some() => true,
            Some(record) if record.is_newest_format() => {
                headers.require(record.id);
                found.iter().all(|header| headers.accepts(header.as_deref()))
            }
            // Another daybit may have begun to set the store up since the record was read.
            _ => found.iter().all(Option::is_none) || link.record().await?.as_deref() != stored_record,
        };
        if !is_whole {
            return Ok(Some(PARTLY_EMPTIED));
        }
        for (shard, header) in self.all.iter().zip(found) {
            headers.check(shard.partition, header.as_deref())?;
        }
        Ok(None)
    }

    /// Takes the record that stands, and finishes the set-up if it says that one is under way.
    /// Returns the record that stands then.
    pub async fn finish_set_up(&self, stored_record: Vec<u8>) -> anyhow::Result<Vec<u8>> {
        let mut record = Record::decode(&stored_record)?;
        self.first().headers.require(record.id);
        let Some(set_up) = record.set_up.take() else { return Ok(stored_record) };
        self.each(|shard| self.give_header(shard, set_up)).await?;
        Ok(self.first().link.swap_record(Some(&stored_record), &record.encode()).await?)
    }

    async fn give_header(&self, shard: &Shard, set_up: SetUp) -> Result<()> {
        let mut keys = vec![shard.header_key()];
        if set_up == SetUp::Upgrade {
            for partition in Partition::all() {
                if self.of(partition).partition == shard.partition {
                    keys.push(shard.keys.name(partition, Key::CursorsOfFormat1));
                    keys.push(shard.keys.name(partition, Key::Cursors));
                }
            }
        }
        let mut command = script::SET_UP.command(keys.len());
        command.arg(keys).arg(shard.headers.with_version(0));
        let request = Request::new(shard.slot(), command).running(&script::SET_UP).writing();
        let standing: Vec<u8> = shard.link.ask(request).await?;
        shard.headers.check(shard.partition, Some(&standing)).map(drop)
    }
}
