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

    fn keys_left(&self) -> Vec<String> {
        self.source.run(&format!("CLUSTER GETKEYSINSLOT {} 9999", self.slot))
    }

    fn finish(self) {
        let slot = self.slot;
        for key in self.keys_left() {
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
async fn users_and_events_fail_only_for_the_slot_even_if_it_has_the_catalogue() {
    for partition in Partition::all().take(2) {
        let store = Store::new(Kind::Cluster).await;
        let app = App::on(&store, "2025-03-10").await;
        app.create_consumer("pay").await;
        let ids: Vec<u32> = (0..64).collect();
        for id in &ids {
            app.check_in(&id.to_string()).await;
        }
        let unlucky = partition.user_in_row(0).to_string();
        let moving = Move::begin(&store.nodes, &unlucky);
        for key in moving.keys_left() {
            if [":events", ":header:", ":catalogue:"].iter().any(|part| key.contains(part)) {
                moving.migrate(&key);
            }
        }

        let reply =
            app.send(&format!("{{ users(ids: {ids:?}) {{ id streak {{ length }} }} }}")).await;
        let users = reply["data"]["users"].as_array().unwrap_or_else(|| panic!("{reply}"));
        for (id, user) in ids.iter().zip(users) {
            assert_eq!(user["streak"]["length"] == 1, id.to_string() != unlucky, "{reply}");
        }
        assert_eq!((code(&reply), reply["errors"].as_array().unwrap().len()), ("UNAVAILABLE", 1));

        let page = app.page("pay", "first: 1000").await;
        assert_eq!(page["nodes"].as_array().unwrap().len(), 63);
        let cursor = &page["cursor"];
        app.mutate(&format!(
            r#"acknowledgeEvents(consumer: "pay", cursor: {cursor}) {{ consumer {{ name }} }}"#
        ))
        .await;
        let lucky = ids.iter().map(u32::to_string).find(|id| *id != unlucky).unwrap();
        assert_eq!(app.revoke(&lucky, "2025-03-10", "2025-03-10").await["change"]["points"], -1);

        // A save is not answered until every slot follows it, and it stops no other slot's writes.
        let ladder = || json!({ "rewards": { "ladder": [9] } });
        assert_eq!(code(&app.try_save("default", ladder(), 0).await), "UNAVAILABLE");
        assert_eq!(app.give(&lucky, "points: 1").await, "ADJUSTED");
        moving.finish();
        assert_eq!(app.try_save("default", ladder(), 0).await.get("errors"), None);
        assert_eq!(app.at("2025-03-11").check_in(&unlucky).await["pointsAwarded"], 9);
        let events = app.drain("pay").await;
        assert_eq!(events.iter().filter(|event| event["userId"] == unlucky).count(), 2);
        assert_eq!(events.len(), 4);
    }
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
