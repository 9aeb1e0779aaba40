//! While a Cluster slot moves, only its own users fail.

use std::collections::BTreeSet;

use daybit::{
    config::Config,
    domain::{Month, UserId},
    store::{self, Action, Cell, Commit, Edit, Owner, Partition, Purpose, Read, Verdict},
};

use crate::support::*;

/// The move of one user's slot to another node, begun and with one key moved.
struct Move<'a> {
    nodes: &'a [Redis],
    source: &'a Redis,
    target: &'a Redis,
    slot: u16,
}

impl<'a> Move<'a> {
    fn begin(nodes: &'a [Redis], user: &str) -> Self {
        let pattern = format!("KEYS daybit:*:{user}:account");
        let account = |node: &Redis| node.run::<Vec<String>>(&pattern).pop();
        let source = nodes.iter().find(|node| account(node).is_some()).unwrap();
        let target = nodes.iter().find(|node| node.port != source.port).unwrap();
        let key = account(source).unwrap();
        let slot = source.run(&format!("CLUSTER KEYSLOT {key}"));
        let [source_id, target_id] =
            [source, target].map(|node| node.run::<String>("CLUSTER MYID"));
        target.run::<()>(&format!("CLUSTER SETSLOT {slot} IMPORTING {source_id}"));
        source.run::<()>(&format!("CLUSTER SETSLOT {slot} MIGRATING {target_id}"));
        let started = Self { nodes, source, target, slot };
        started.migrate(&key);
        started
    }

    fn migrate(&self, key: &str) {
        self.source.run::<()>(&format!("MIGRATE 127.0.0.1 {} {key} 0 5000", self.target.port));
    }

    fn finish(self) {
        let slot = self.slot;
        for key in self.source.run::<Vec<String>>(&format!("CLUSTER GETKEYSINSLOT {slot} 9999")) {
            self.migrate(&key);
        }
        let target_id: String = self.target.run("CLUSTER MYID");
        for node in [self.target, self.source].into_iter().chain(self.nodes) {
            node.run::<()>(&format!("CLUSTER SETSLOT {slot} NODE {target_id}"));
        }
    }
}

#[tokio::test]
async fn a_server_stays_ready_and_serves_the_other_slots() {
    let store = Store::new(Kind::Cluster).await;
    // A reply that waited for the moving slot would outlast the test.
    let app = App::with(&store, "2025-03-10", "[limits]\nstore_timeout_ms = 600000").await;
    app.check_in("0").await;
    let moving = Move::begin(&store.nodes, "0");

    let own = app.send("{ user(id: 0) { wallet { points } } }").await;
    assert_mentions(&own.to_string(), &["UNAVAILABLE", "moving a slot"]);
    assert_eq!(app.bare("GET", "/readyz").send().await.unwrap().status(), 200);
    for user in 1..64 {
        assert_eq!(app.check_in(&user.to_string()).await["status"], "CHECKED_IN");
    }
    moving.finish();
    assert_eq!(app.wallet("0").await, [1, 0, 0]);
}

#[tokio::test]
async fn a_call_for_many_users_fails_in_part_and_a_walk_misses_nobody() {
    let cluster = Store::new(Kind::Cluster).await;
    let settings = format!("{}\n[limits]\nstore_timeout_ms = 600000", cluster.settings());
    let options = Config::parse(&settings).unwrap().store_options().unwrap();
    let mut opened = store::open(&options, Purpose::Serve).await.unwrap();
    opened.save_record().await.unwrap();
    let (store, users) = (opened.store, || (0..6_400).map(UserId::from));
    let put = |user| Commit {
        edits: vec![Edit::unguarded(Cell::Account, Action::Put(vec![1]))],
        ..Commit::new(Owner::User(user), 0.into())
    };
    store.commit(users().map(put).collect()).await.unwrap();
    let mut step = store.walk(Vec::new(), Month::FIRST).await.unwrap();

    // The walk has begun on this user's node.
    let partition = Partition::of(&step.users[0]);
    let moving = Move::begin(&cluster.nodes, step.users[0].as_str());
    let is_moving = |user: &UserId| Partition::of(user) == partition;
    let read =
        |user| Read { owner: Owner::User(user), cells: [Cell::Account].into_iter().collect() };
    let loaded = store.read(users().map(read).collect()).await.unwrap();
    assert_eq!(loaded.failures.iter().map(|(failed, _)| *failed).collect::<Vec<_>>(), [partition]);
    assert!(users().zip(loaded.values).all(|(user, value)| is_moving(&user) || value.is_some()));
    let verdicts = store.commit(users().map(put).collect()).await.unwrap();
    for (user, verdict) in users().zip(verdicts) {
        assert_eq!(matches!(verdict, Verdict::Failed(_)), is_moving(&user));
    }
    let states = store.log_states(Partition::all().collect()).await;
    assert!(Partition::all().zip(states).all(|(of, state)| state.is_err() == (of == partition)));

    // The slot arrives only once all else has been walked.
    let (mut met, mut moving) = (BTreeSet::from_iter(step.users), Some(moving));
    while let Some(checkpoint) = step.checkpoint.clone() {
        match store.walk(checkpoint, Month::FIRST).await {
            Ok(next) => {
                met.extend(next.users);
                step.checkpoint = next.checkpoint;
            }
            Err(failure) => {
                assert_mentions(failure.reason, &["moving a slot"]);
                moving.take().into_iter().for_each(Move::finish);
            }
        }
    }
    assert!(moving.is_none());
    assert_eq!(met.len(), 6_400);
}

#[tokio::test]
async fn a_walk_starts_again_when_redis_restarts() {
    let mut redis = Store::new(Kind::Redis).await;
    let options = Config::parse(&redis.settings()).unwrap().store_options().unwrap();
    let mut opened = store::open(&options, Purpose::Serve).await.unwrap();
    opened.save_record().await.unwrap();
    let fill =
        "for user = 1, 5000 do redis.call('SET', 'user:sign:' .. user .. ':202503', 'x') end";
    redis.nodes[0].try_run::<()>(&["EVAL", fill, "0"]).unwrap();

    let (mut met, mut next, mut steps) = (BTreeSet::new(), Some(Vec::new()), 0);
    while let Some(checkpoint) = next {
        let step = opened.store.walk(checkpoint, Month::FIRST).await.unwrap();
        met.extend(step.users);
        next = step.checkpoint;
        steps += 1;
        if steps == 2 {
            // It comes back with its keys in another order.
            redis.nodes[0].kill();
            redis.nodes[0].revive().await;
        }
    }
    assert_eq!(met.len(), 5_000);
}
