//! What a Sentinel knows: the primary, and which of its replicas a failover could choose.

use std::{collections::HashMap, time::Duration};

use deadpool_redis::redis::{ErrorKind, RedisError, RedisResult, pipe};

use super::{
    address::Host,
    node::Node,
    replicas::{GRACE, Roster},
};

/// Sentinels ping one another every second.
const IN_TOUCH_MS: i64 = 3_000;
/// A Sentinel reads each replica's offset every ten seconds.
const OFFSETS_KNOWN_MS: i64 = 11_000;

/// A replica or another Sentinel, as a Sentinel describes it.
struct Peer(HashMap<String, String>);

pub async fn ask(sentinel: &Node, name: &str, patience: Duration) -> RedisResult<(Host, Roster)> {
    let mut questions = pipe();
    // The address comes last, so that a list from after a failover never goes with the old primary.
    for question in ["SENTINELS", "REPLICAS", "GET-MASTER-ADDR-BY-NAME"] {
        questions.cmd("SENTINEL").arg(question).arg(name);
    }
    let explain = |error: RedisError| {
        if !error.to_string().contains("No such master") {
            return error;
        }
        let kind = ErrorKind::MasterNameNotFoundBySentinel;
        (kind, "Sentinel knows no such primary", format!("{name:?} at {}", sentinel.host)).into()
    };
    let (others, replicas, (name, port)): (Vec<_>, Vec<_>, _) =
        sentinel.ask(&questions, patience).await.map_err(explain)?;
    let primary = Host { name, port };
    let others: Vec<Peer> = others.into_iter().map(Peer).collect();
    // During a failover, the one that has been promoted is still in the list.
    let replicas = replicas.into_iter().map(Peer).filter(|peer| peer.host() != primary).collect();
    Ok((primary, roster(replicas, &others)))
}

fn roster(replicas: Vec<Peer>, other_sentinels: &[Peer]) -> Roster {
    // On the small side of a split network, a replica that seems dead may be the new primary.
    let in_touch = other_sentinels.iter().filter(|other| other.silent_ms() < IN_TOUCH_MS).count();
    let is_in_doubt = 2 * (in_touch + 1) <= other_sentinels.len() + 1;
    let has_any = !replicas.is_empty();
    let (barred, candidates): (Vec<_>, Vec<_>) =
        replicas.into_iter().partition(|replica| replica.priority() == 0);
    let could_be_chosen = |replica: &&Peer| {
        if replica.is_silent() {
            is_in_doubt
        } else {
            !replica.is_former_primary() && !replica.is_outranked(&candidates)
        }
    };
    Roster {
        has_any,
        promotable: candidates.iter().filter(could_be_chosen).count() as u32,
        barred: barred.iter().map(Peer::host).collect(),
        is_in_doubt,
    }
}

impl Peer {
    fn text(&self, name: &str) -> &str {
        self.0.get(name).map_or("", String::as_str)
    }

    fn number(&self, name: &str) -> i64 {
        self.text(name).parse().unwrap_or_default()
    }

    fn host(&self) -> Host {
        Host { name: self.text("ip").to_owned(), port: self.number("port") as u16 }
    }

    /// The lowest is chosen first, and 0 never.
    fn priority(&self) -> i64 {
        self.number("slave-priority")
    }

    fn silent_ms(&self) -> i64 {
        self.number("last-ok-ping-reply")
    }

    fn is_silent(&self) -> bool {
        self.silent_ms() > GRACE.as_millis() as i64
    }

    /// Unlike a replica that has just been promoted, it has not yet named a primary of its own.
    fn is_former_primary(&self) -> bool {
        self.text("master-host") == "?"
    }

    /// Whether every Sentinel has seen it fall behind another that has as good a priority.
    fn is_outranked(&self, others: &[Self]) -> bool {
        // Negative if it has not reached the primary since it started.
        let cut_off_ms = self.number("master-link-down-time");
        let is_ahead = |other: &Self| {
            other.text("master-link-status") == "ok"
                && !other.is_silent()
                && other.priority() <= self.priority()
        };
        self.text("role-reported") == "slave"
            && !(0..OFFSETS_KNOWN_MS).contains(&cut_off_ms)
            && others.iter().any(is_ahead)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A replica in good health, but for these fields.
    fn peer(changes: &str) -> Peer {
        let fields = format!(
            "slave-priority=100 role-reported=slave master-host=p master-link-status=ok {changes}"
        );
        let pairs = fields.split(' ').filter_map(|field| field.split_once('='));
        Peer(pairs.map(|(name, value)| (name.into(), value.into())).collect())
    }

    #[test]
    fn a_second_replica_counts_while_a_failover_could_choose_it() {
        for (second, promotable) in [
            ("", 2),
            ("role-reported=master", 2),
            ("role-reported=master master-host=?", 1),
            ("slave-priority=0", 1),
            ("last-ok-ping-reply=4000", 2),
            ("last-ok-ping-reply=6000", 1),
            ("master-link-status=err master-link-down-time=9000", 2),
            ("master-link-status=err master-link-down-time=12000", 1),
            ("master-link-status=err master-link-down-time=-1000", 1),
            ("master-link-status=err master-link-down-time=12000 slave-priority=1", 2),
        ] {
            assert_eq!(
                roster(vec![peer(""), peer(second)], &[]).promotable,
                promotable,
                "{second}"
            );
        }
    }

    #[test]
    fn a_sentinel_that_is_cut_off_cannot_call_a_replica_dead() {
        let silent = || peer("last-ok-ping-reply=6000");
        assert_eq!(roster(vec![peer(""), silent()], &[peer(""), silent()]).promotable, 1);
        assert_eq!(roster(vec![peer(""), silent()], &[silent(), silent()]).promotable, 2);
    }
}
