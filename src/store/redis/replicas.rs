//! Which replicas of one primary must have a write before it is answered: every one that could be
//! promoted, and at least one where there are any.
//!
//! The primary's own list is not enough. A replica that has left it may be dead, or may have just
//! been promoted, while the old primary still takes writes and its other replicas confirm them. So a
//! replica that leaves is waited for until [`GRACE`] has passed and the Sentinels or the Cluster no
//! longer count it.

use std::time::{Duration, Instant};

use super::{
    address::Host,
    info::{Info, ListedReplica},
};

/// Time enough for a promotion to become known. Sentinel, too, passes over a replica that has been
/// silent for this long.
pub const GRACE: Duration = Duration::from_secs(5);

/// What those who promote replicas say of one primary's.
#[derive(Default)]
pub struct Roster {
    pub has_any: bool,
    pub promotable: u32,
    /// Those with priority 0, or `cluster-replica-no-failover`.
    pub barred: Vec<Host>,
    /// It comes from a Sentinel that is cut off from most others, who may know better.
    pub is_in_doubt: bool,
}

#[derive(Default)]
pub struct Replicas {
    roster: Roster,
    has_had_any: bool,
    /// Those that kept up with the primary when it was last asked.
    following: Vec<Host>,
    /// How many have stopped following and are still waited for, and when the last one did.
    departed: u32,
    last_departure: Option<Instant>,
}

impl Replicas {
    /// The number for WAIT.
    pub fn to_wait_for(&self) -> u32 {
        self.needed().max(self.has_had_any.into())
    }

    /// How many that could be promoted were following when the primary was last asked.
    pub fn following(&self) -> u32 {
        self.following.iter().filter(|host| !self.is_barred(host)).count() as u32
    }

    /// Takes in the primary's `INFO replication`.
    pub fn observe(&mut self, info: &Info, now: Instant) {
        let stream_is_empty = info.get("master_repl_offset") == "0";
        let follows = |replica: &ListedReplica| {
            // A tool that only copies the stream, such as `redis-cli --rdb`, has no port.
            replica.host.port != 0
                && (replica.offset > 0 || stream_is_empty)
                && replica.silent_seconds <= GRACE.as_secs()
        };
        let before = self.following();
        let listed = info.online_replicas().into_iter();
        self.following = listed.filter(follows).map(|replica| replica.host).collect();
        self.has_had_any |= !self.following.is_empty() || info.hides_replicas();
        let after = self.following();
        self.departed = (self.departed + before).saturating_sub(after);
        if after < before {
            self.last_departure = Some(now);
        }
    }

    /// Takes in a roster that has just been given, by someone who holds this to be the primary.
    pub fn adopt(&mut self, roster: Roster, now: Instant) {
        if !roster.is_in_doubt && self.last_departure.is_some_and(|left| now >= left + GRACE) {
            self.departed = 0;
        }
        self.has_had_any |= roster.has_any;
        self.roster = roster;
    }

    /// Whether a write is safe, given WAIT's answer and the `INFO replication` that came with it.
    pub fn have_write(&self, confirmed: u32, info: &Info) -> bool {
        // WAIT does not say who confirmed, but they are those furthest along.
        let mut listed = info.online_replicas();
        listed.sort_by_key(|replica| (u64::MAX - replica.offset, !self.is_barred(&replica.host)));
        let confirmers = listed.iter().take(confirmed as usize);
        let barred = confirmers.filter(|replica| self.is_barred(&replica.host)).count() as u32;
        confirmed >= self.to_wait_for() && confirmed - barred >= self.needed()
    }

    fn needed(&self) -> u32 {
        self.roster.promotable.max(self.following() + self.departed)
    }

    fn is_barred(&self, host: &Host) -> bool {
        host.port == 0 || self.roster.barred.contains(host)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each replica's port, offset and seconds of silence.
    fn info(replicas: &[(u16, u64, u64)]) -> Info {
        let mut text = format!("role:master\r\nconnected_slaves:{}\r\n", replicas.len());
        for (index, (port, offset, lag)) in replicas.iter().enumerate() {
            text += &format!(
                "slave{index}:ip=::1,port={port},state=online,offset={offset},lag={lag}\r\n"
            );
        }
        Info(text + "master_repl_offset:90\r\n")
    }

    #[test]
    fn a_replica_that_leaves_is_waited_for_until_nobody_could_have_promoted_it() {
        let (mut replicas, start) = (Replicas::default(), Instant::now());
        replicas.observe(&info(&[(1, 90, 0), (2, 90, 0), (3, 90, 0)]), start);
        replicas.observe(&info(&[(1, 90, 0), (2, 90, 0)]), start);
        for (roster, after, count) in [
            (Roster::default(), GRACE / 2, 3),
            (Roster { is_in_doubt: true, ..Roster::default() }, GRACE, 3),
            (Roster { promotable: 3, ..Roster::default() }, GRACE, 3),
            (Roster { promotable: 2, ..Roster::default() }, GRACE, 2),
        ] {
            replicas.adopt(roster, start + after);
            assert_eq!(replicas.to_wait_for(), count);
        }
        replicas.observe(&info(&[]), start + GRACE);
        replicas.adopt(Roster::default(), start + GRACE * 2);
        assert_eq!(replicas.to_wait_for(), 1);
    }

    #[test]
    fn a_tool_a_loading_replica_and_a_silent_one_are_not_waited_for() {
        let mut replicas = Replicas::default();
        replicas.observe(&info(&[(0, 90, 0), (1, 0, 0), (2, 80, 6)]), Instant::now());
        assert_eq!(replicas.to_wait_for(), 0);
    }

    #[test]
    fn a_barred_replica_neither_holds_a_write_up_nor_stands_in_for_another() {
        let mut replicas = Replicas::default();
        replicas.observe(&info(&[(1, 80, 0), (2, 80, 0)]), Instant::now());
        let barred = vec![Host { name: "::1".into(), port: 2 }];
        replicas.adopt(Roster { promotable: 1, barred, ..Roster::default() }, Instant::now());
        assert!(replicas.have_write(1, &info(&[(1, 90, 0), (2, 80, 0)])));
        assert!(!replicas.have_write(1, &info(&[(1, 80, 0), (2, 90, 0)])));
        assert!(replicas.have_write(2, &info(&[(1, 90, 0), (2, 90, 0)])));
    }
}
