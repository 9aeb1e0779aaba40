//! Three servers are killed at random and Redis fails over, while notices fall due and an endpoint
//! fails, hangs and redirects.
//!
//! The three run on the real clock. Users are made by a fourth, for which it is still yesterday, so
//! each user's notice is overdue for the others as soon as the user is there.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst},
    },
    time::Duration,
};

use daybit::{
    domain::{Day, DayRule, Instant},
    service::{Clock, SystemClock},
};
use tokio::time::sleep;

use super::*;

const ROUNDS: usize = 6;

#[derive(Default)]
struct Users {
    made: AtomicUsize,
    should_stop: AtomicBool,
}

fn unreliable(_: &Value) -> Reply {
    match rand::random_range(0..100) {
        0..1 => Reply::never(),
        1..5 => Reply::status(500).after(Duration::from_secs(1)),
        5..10 => Reply::status(200).after(Duration::from_secs(1)),
        10..20 => Reply::status(503),
        20..25 => Reply::status(308).header("location", "/elsewhere"),
        _ => Reply::status(200),
    }
}

/// Even users last sign yesterday, and so are at risk. Odd ones sign the day before, and have ended.
async fn make_users(client: Client, yesterday: Day, users: Arc<Users>) {
    while !users.should_stop.load(SeqCst) {
        let user = users.made.load(SeqCst);
        let date = yesterday.plus(-(user as i32 % 2)).unwrap();
        for write in [
            format!(
                r#"adjustWallet(userId: {user}, change: {{ points: 1 }}, idempotencyKey: "1")"#
            ),
            format!(r#"checkIn(userId: {user}, date: "{date}")"#),
        ] {
            let mutation = format!("mutation {{ {write} {{ status }} }}");
            loop {
                let reply = client.send(&mutation).await;
                if reply.get("errors").is_none() {
                    break;
                }
                assert_eq!(code(&reply), "UNAVAILABLE");
                sleep(Duration::from_millis(50)).await;
            }
        }
        users.made.fetch_add(1, SeqCst);
        sleep(Duration::from_millis(20)).await;
    }
}

/// Kills the primary, and brings it back as a replica of the next.
async fn fail_over(group: &mut Sentinels) {
    eventually("there is one primary", async || {
        group.nodes.iter().filter(|node| node.is_primary()).count() == 1
    })
    .await;
    group.are_ready().await;
    let old = group.nodes.iter().position(Redis::is_primary).unwrap();
    group.nodes[old].kill();
    eventually("a replica is promoted", async || group.nodes.iter().any(Redis::is_primary)).await;
    group.nodes[old].revive().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn each_notice_is_stored_once_and_every_event_arrives_in_order() {
    let mut group = Sentinels::with_replicas(1_500, &["", ""]).await;
    // So that it is the middle of the day, whenever the test runs.
    let now = SystemClock.now().unix_seconds();
    let rule = DayRule { start_hour: ((now / 3_600 + 12) % 24) as u8, ..DayRule::default() };
    let early_yesterday = Instant::from(now - 32 * 3_600);
    let settings = format!(
        "store = {:?}\nday_start_hour = {}\n[programmes.default]\nnotices = {{ at_risk_hours = 16, streak_ended = true }}\n",
        group.url(),
        rule.start_hour
    );
    let maker = App::try_start(&settings, &early_yesterday.to_string()).await.unwrap();
    maker.create_consumer("audit").await;

    let receiver = Receiver::start(unreliable);
    let settings = settings + &receiver.settings();
    let daybits = [(); 3].map(|()| with_secret(Daybit::at(&group.url()), &settings));
    let mut servers = daybits.each_ref().map(|daybit| Some(daybit.serve()));
    let users = Arc::<Users>::default();
    let making =
        tokio::spawn(make_users(maker.clone(), rule.date_at(early_yesterday), users.clone()));

    for round in 0..ROUNDS {
        let before = users.made.load(SeqCst);
        eventually("users are being made", async || users.made.load(SeqCst) > before + 10).await;
        sleep(Duration::from_millis(rand::random_range(0..2_000))).await;
        let victim = rand::random_range(0..servers.len());
        servers[victim] = None;
        if round % 4 == 1 {
            fail_over(&mut group).await;
        }
        eventually("it starts again", async || {
            servers[victim] = daybits[victim].try_serve();
            servers[victim].is_some()
        })
        .await;
    }
    users.should_stop.store(true, SeqCst);
    making.await.unwrap();
    assert!(receiver.tries().iter().any(|one| !one.is_accepted));
    receiver.accept_all();

    let made = users.made.load(SeqCst);
    let accepted = receiver.accepts(3 * made).await;
    has_pending(&maker, 0).await;
    let stored = maker.drain("audit").await;
    for (user, kinds) in by_user(&stored, "kind") {
        let notice = ["STREAK_AT_RISK", "STREAK_ENDED"][user.parse::<usize>().unwrap() % 2];
        assert_eq!(kinds, ["WALLET_ADJUSTED", "CHECKED_IN", notice], "user {user}");
    }
    assert_eq!(by_user(&accepted, "id"), by_user(&stored, "id"));
    assert!(receiver.tries().iter().all(|one| one.path == "/hook"));
}
