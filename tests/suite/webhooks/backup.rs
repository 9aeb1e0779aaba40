//! Held events go into a dump, and come out of it as they were.

use super::*;

/// Restores it into another kind of store, and serves that with an endpoint that accepts everything.
async fn restored(daybit: &Daybit, kind: Kind) -> (Store, App, Receiver) {
    let store = Store::new(kind).await;
    Daybit::on(&store).run(&format!("restore {}", daybit.path("store.dump").display()));
    let receiver = Receiver::accepting();
    let app = App::with(&store, DAYS[2], &receiver.settings()).await;
    has_pending(&app, 0).await;
    (store, app, receiver)
}

#[tokio::test(flavor = "multi_thread")]
async fn held_events_survive_a_dump_and_restore() {
    let receiver = Receiver::start(|_| Reply::status(500));
    let (store, app) = App::embedded(&receiver.settings()).await;
    app.deliver("1", "2024-07-01", DAYS[2]).await;
    app.check_in("2").await;
    app.mutate(r#"eraseUser(userId: "2") { __typename }"#).await;
    eventually("both have failed", async || {
        receiver.tries().iter().any(|one| one.event["userId"] == "2")
    })
    .await;
    app.stop().await;
    // These stay in the log.
    App::on(&store, DAYS[2]).await.check_in("2").await;
    let daybit = Daybit::on(&store);
    daybit.run("dump store.dump");

    let (_store, _app, receiver) = restored(&daybit, Kind::Packed).await;
    let (mut first, second): (Vec<_>, Vec<_>) =
        receiver.tries().into_iter().map(|one| one.event).partition(|one| one["userId"] == "1");
    let signed: Vec<Value> = first.iter_mut().map(|event| event["date"].take()).collect();
    assert_eq!(signed, dates("2024-07-01", DAYS[2]));
    assert_eq!(by_user(&second, "kind")["2"], ["CHECKED_IN", "USER_ERASED", "CHECKED_IN"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_dump_under_load_has_just_the_events_of_its_users_states() {
    let (store, receiver) =
        (Store::new(Kind::Redis).await, Receiver::start(|_| Reply::status(500)));
    let app = App::with(&store, DAYS[2], &receiver.settings()).await;
    let users: Vec<String> = (0..12).map(|user| user.to_string()).collect();
    let write = async |client: Client, user: String| loop {
        client.give(&user, "points: 1").await;
    };
    let writers: Vec<_> =
        users.iter().map(|user| tokio::spawn(write(app.clone(), user.clone()))).collect();
    eventually("all have failed", async || receiver.count_tries() >= users.len()).await;
    let daybit = Daybit::on(&store);
    daybit.run("dump store.dump");
    writers.iter().for_each(|writer| writer.abort());
    app.stop().await;

    let (_store, app, receiver) = restored(&daybit, Kind::Embedded).await;
    let events = by_user(&receiver.accepted(), "id");
    for user in users {
        assert_eq!(events[&user].len() as i64, app.wallet(&user).await[0], "user {user}");
    }
}
