//! Which Redis process holds which partitions. SCAN's cursor means nothing to another process, and
//! it misses keys that move while it runs.

use deadpool_redis::redis::cmd;
use serde::{Deserialize, Serialize};

use super::{
    info::Info,
    link::{Link, Request},
    shard::Shard,
};
use crate::store::{Partition, Result};

/// A bit for each partition.
pub type Partitions = u64;
pub const ALL_PARTITIONS: Partitions = u64::MAX;

pub fn bit_of(partition: Partition) -> Partitions {
    1 << partition.index()
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Placement {
    /// Redis draws a new one at each start.
    pub run_id: String,
    /// Those that it holds whole: their slots are its own, and are not being moved.
    pub partitions: Partitions,
}

impl Placement {
    /// Of the process that serves a slot.
    pub async fn of(Shard { link, keys, .. }: &Shard, slot: u16) -> Result<Self> {
        let run_id = Info::of(link, slot).await?.get("run_id").to_owned();
        if !link.is_cluster() {
            return Ok(Self { run_id, partitions: ALL_PARTITIONS });
        }
        let nodes: String =
            link.ask(Request::new(slot, cmd("CLUSTER").arg("NODES").take())).await?;
        let own_line = nodes.lines().find(|line| line.contains("myself")).unwrap_or_default();
        let held = Partition::all().filter(|&partition| holds(own_line, keys.slot(partition)));
        Ok(Self { run_id, partitions: held.map(bit_of).sum() })
    }
}

/// A node's line ends with its slots, such as `0-5460 6000 [77->-<the node that it moves to>]`.
fn holds(node_line: &str, slot: u16) -> bool {
    let includes_slot = |range: &str| {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        first.parse().is_ok_and(|first| slot >= first)
            && last.parse().is_ok_and(|last| slot <= last)
    };
    node_line.split(' ').skip(8).any(includes_slot) && !node_line.contains(&format!("[{slot}->-"))
}

/// The next cursor, which is 0 at the end, and some keys of the process that serves a slot.
pub async fn scan_page(
    link: &Link,
    slot: u16,
    cursor: u64,
    count: usize,
) -> Result<(u64, Vec<Vec<u8>>)> {
    link.ask(Request::new(slot, cmd("SCAN").arg(cursor).arg("COUNT").arg(count).take())).await
}

#[cfg(test)]
mod tests {
    use super::holds;

    #[test]
    fn a_slot_that_is_leaving_or_arriving_is_not_held() {
        let line =
            "id 127.0.0.1:1@2 myself,master - 0 0 7 connected 10-20 30 [15->-to] [40-<-from]";
        let held: Vec<u16> = (0..50).filter(|&slot| holds(line, slot)).collect();
        assert_eq!(held, [10, 11, 12, 13, 14, 16, 17, 18, 19, 20, 30]);
    }
}
