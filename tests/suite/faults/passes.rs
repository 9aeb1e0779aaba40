//! A pass outlives the server that makes it, and costs no write anything.

use std::{fmt::Write, sync::Arc};

use daybit::{
    config::Config,
    domain::{DayRule, Now},
    service::{Call, Caller, Clock, Scope, Service, SystemClock},
    store::{self, Purpose},
    tasks,
};

use crate::support::*;

const USERS: u64 = 6_000;
const PROGRAMMES: &str = "
[programmes.default]
boards = ['streak']
[programmes.spring]
rewards.ladder = [5]";

/// A service with no tasks of its own, as a command has.
async fn open(settings: &str) -> Service {
    let config = Config::parse(settings).unwrap();
    let opened = store::open(&config.store_options().unwrap(), Purpose::UseExisting).await.unwrap();
    Service::open(&opened, config.service_options(), Arc::new(SystemClock)).await.unwrap()
}

async fn board(server: &Client) -> Value {
    server.programme("default", "leaderboard(by: STREAK) { size complete }").await["leaderboard"]
        .take()
}

async fn is_killed_and_finished_under_writes(kind: Kind) {
    let (store, yesterday, today) = (Store::new(kind).await, days_ago(1), days_ago(0));
    let mut csv = String::from("uid,date\n");
    (0..USERS).for_each(|user| writeln!(csv, "{user},{yesterday}").unwrap());
    Daybit::on(&store).import(csv, "");
    open(&store.settings()).await.start_recount().await.unwrap();

    let daybit = Daybit::on(&store).configured(PROGRAMMES);
    let first = daybit.serve();
    eventually("the pass is under way", async || board(&first).await["size"] != 0).await;
    drop(first);
    let second = daybit.serve();
    assert_eq!(board(&second).await["complete"], false);

    // Users whom the pass has met, and users whom it has not, sign and leave; others arrive.
    let mut rounds = 0;
    eventually("the pass is over", async || {
        let (stays, leaves, arrives) = (2 * rounds, 2 * rounds + 1, USERS + rounds);
        second.check_in(&stays.to_string()).await;
        second.mutate(&format!("eraseUser(userId: {leaves}) {{ userId }}")).await;
        second.check_in_with(&format!(r#"userId: {arrives}, programme: "spring""#)).await;
        second.check_in(&arrives.to_string()).await;
        assert_eq!(second.wallet(&arrives.to_string()).await[0], 5 + 1);
        rounds += 1;
        board(&second).await["complete"] == true
    })
    .await;

    let counts = format!(r#"signedCounts(from: "{yesterday}", to: "{today}") {{ users }}"#);
    for (key, users) in [("default", [USERS - rounds, 2 * rounds]), ("spring", [0, rounds])] {
        let expected = json!({ "signedCounts": users.map(|users| json!({ "users": users })) });
        second
            .assert_soon(&format!("{{ programme(key: {key:?}) {{ {counts} }} }}"), expected)
            .await;
    }
    assert_eq!(board(&second).await["size"], USERS);
}

#[tokio::test]
async fn a_user_who_is_erased_while_the_pass_looks_at_them_stays_erased() {
    let (redis, yesterday) = (Redis::start("").await, days_ago(1));
    let proxy = Proxy::to(redis.port).await;
    let settings = format!("store = {:?}", redis.url());
    Daybit::at(&redis.url()).import(format!("uid,date\n1,{yesterday}\n"), "");
    let eraser = Call {
        service: Arc::new(open(&settings).await),
        caller: Caller { user: None, scope: Scope::Service, actor: None },
        now: Now::new(SystemClock.now(), &DayRule::default()),
    };
    eraser.service.start_recount().await.unwrap();

    let walker = open(&format!("{}\n[limits]\nstore_timeout_ms = 60000", proxy.settings())).await;
    proxy.hold_commits(true);
    let erase = async {
        eventually("the pass has read the user", async || proxy.is_holding_bytes()).await;
        eraser.erase_user("1").await.unwrap();
        proxy.hold_commits(false);
    };
    tokio::join!(tasks::finish_pass(&walker, |_| {}), erase).0.unwrap();
    assert!(!redis.keys().iter().any(|key| key.ends_with(":account")));
}

#[tokio::test]
async fn on_the_embedded_store() {
    is_killed_and_finished_under_writes(Kind::Embedded).await;
}

#[tokio::test]
async fn on_redis() {
    is_killed_and_finished_under_writes(Kind::Redis).await;
}

#[tokio::test]
async fn on_a_packed_cluster() {
    is_killed_and_finished_under_writes(Kind::PackedCluster).await;
}
