//! Reads a batch of cells in one command: MGET where they are all plain strings, else read.lua.

use deadpool_redis::redis;
use tokio::time::Instant;

use super::{
    Shared,
    link::Request,
    script::{self, Call},
};
use crate::store::{Partition, Read, Result, StoreError, Value, batcher::Worker};

pub struct ReadWorker {
    pub shared: Shared,
    /// Any partition of the shard.
    pub partition: Partition,
}

impl ReadWorker {
    fn request(&self, jobs: &[Vec<Read>], cell_count: usize) -> Request {
        let (keys, reads) = (&self.shared.keys, jobs.iter().flatten());
        let all_strings =
            reads.clone().flat_map(|read| &read.cells).all(|cell| keys.is_plain(cell));
        let mut call = Call::with_room(cell_count);
        if all_strings {
            call.strings.arg("MGET");
        }
        for Read { owner, cells } in reads {
            let user = &super::user_of(owner);
            let partition = Partition::of(user);
            cells.iter().for_each(|cell| keys.locate(&mut call, user, partition, cell));
        }
        let slot = keys.slot(self.partition);
        if all_strings {
            Request::new(slot, call.strings)
        } else {
            Request::new(slot, call.into_command(&script::READ)).running(&script::READ)
        }
    }
}

impl Worker for ReadWorker {
    type Job = Vec<Read>;
    type Reply = Vec<Value>;

    const FULL_WEIGHT: usize = 400;
    const MAX_OVERLAP: usize = 16;

    fn weight(reads: &Vec<Read>) -> usize {
        reads.iter().map(|read| read.cells.len()).sum()
    }

    async fn run(&self, jobs: Vec<Vec<Read>>, deadline: Instant) -> Result<Vec<Vec<Value>>> {
        let cell_count = jobs.iter().map(Self::weight).sum();
        let request = self.request(&jobs, cell_count);
        let reply =
            self.shared.meter.time("read", self.shared.link.send(&request, deadline)).await?;
        let mut values = match reply {
            redis::Value::Array(values) if values.len() == cell_count => values.into_iter(),
            _ => return Err(StoreError::damaged("a read's reply has the wrong shape")),
        };
        let bytes = |value| match value {
            redis::Value::BulkString(bytes) => Some(bytes),
            _ => None,
        };
        Ok(jobs
            .iter()
            .map(|job| values.by_ref().take(Self::weight(job)).map(bytes).collect())
            .collect())
    }
}
