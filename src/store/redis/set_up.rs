//! Gives a new store, or one of format 1, its headers.
//!
//! On Cluster that takes many commands, and the process may be killed between any two. So the
//! record first says that a set-up is under way, then each shard gets its header, and then the
//! record says that it is over. Whoever finds one under way finishes it. At any other time a store
//! has all of its headers or none, unless part of it has been lost.

use super::{keys::Key, link::Request, script, shard::Shard, shards::Shards};
use crate::store::{Partition, Record, Result, record::SetUp};

const PARTLY_EMPTIED: &str = "part of Redis has been emptied or replaced, and its users would be paid again; \
    bring back the lost node's files, or empty every node and restore a dump; \
    or, to accept the loss, delete the keys daybit:record and daybit:*:header:record on every node, start with the store's settings, and create the event consumers again";

impl Shards {
    /// Fails if the headers are not those that the record promises.
    pub async fn check_headers(
        &self,
        stored_record: Option<&[u8]>,
        record: Option<&Record>,
    ) -> anyhow::Result<()> {
        let Shard { link, headers, .. } = self.first();
        let found = self.each(Shard::header).await?;
        let is_whole = match record {
            Some(record) if record.set_up.is_some() => true,
            Some(record) if record.is_newest_format() => {
                headers.require(record.id);
                found.iter().all(|header| headers.accepts(header.as_deref()))
            }
            // Another daybit may have begun to set the store up since the record was read.
            _ => {
                found.iter().all(Option::is_none)
                    || link.record().await?.as_deref() != stored_record
            }
        };
        anyhow::ensure!(is_whole, PARTLY_EMPTIED);
        for (shard, header) in self.all.iter().zip(found) {
            headers.check(shard.partition, header.as_deref())?;
        }
        Ok(())
    }

    /// Replaces the record that was read with this one, after any set-up that the store needs.
    pub async fn save_record(&self, old: Option<&[u8]>, record: &mut Record) -> anyhow::Result<()> {
        let Shard { link, headers, .. } = self.first();
        let mut marked = record.clone();
        marked.set_up = match old.map(Record::decode).transpose()? {
            None => Some(SetUp::New),
            Some(old) if old.is_newest_format() => old.set_up,
            Some(_) => Some(SetUp::Upgrade),
        };
        let standing = link.swap_record(old, &marked.encode()).await?;
        let winner = Record::decode(&standing)?;
        record.adopt(&winner)?;
        headers.require(record.id);
        let Some(set_up) = winner.set_up else { return Ok(()) };
        self.each(|shard| self.give_header(shard, set_up)).await?;
        record.adopt(&Record::decode(&link.swap_record(Some(&standing), &record.encode()).await?)?)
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
