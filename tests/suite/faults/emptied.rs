//! A Redis that has lost its data must not be taken for one whose users have done nothing.

use futures_util::future::join_all;

use crate::support::*;

const KEYED_CHECK_IN: &str = r#"mutation { checkIn(userId: 1, idempotencyKey: "k") { status } }"#;

async fn readiness(server: &Client) -> u16 {
    server.bare("GET", "/readyz").send().await.unwrap().status().as_u16()
}

#[tokio::test]
async fn nothing_is_read_or_written_once_redis_is_emptied() {
    for kind in [Kind::Redis, Kind::Packed] {
        let store = Store::new(kind).await;
        let redis = &store.nodes[0];
        let daybit = Daybit::on(&store).configured("[programmes.default]\nboards = ['streak']");
        let server = daybit.serve();
        server.create_consumer("pay").await;
        server.ask(KEYED_CHECK_IN).await;
        let is_refused_whole = async || {
            let (keys, today) = (redis.keys(), days_ago(0));
            for operation in [
                KEYED_CHECK_IN,
                "{ user(id: 1) { wallet { points } } }",
                "{ programme { leaderboard(by: STREAK) { size } } }",
                &format!(
                    r#"{{ programme {{ signedCounts(from: "{today}", to: "{today}") {{ users }} }} }}"#
                ),
                r#"mutation { saveProgramme(key: "new", definition: {}, expectedVersion: 0) { status } }"#,
                r#"{ events(consumer: "pay") { cursor } }"#,
                r#"mutation { deleteEventConsumer(name: "pay") { name } }"#,
            ] {
                let reply = server.send(operation).await.to_string();
                assert_mentions(&reply, &["UNAVAILABLE", "emptied or replaced"]);
            }
            assert_eq!(readiness(&server).await, 503);
            assert_eq!(redis.keys(), keys);
        };
        redis.run::<()>("FLUSHALL");
        is_refused_whole().await;

        // A server that starts now makes a new store, which is still not the first one's.
        let newcomer = Daybit::at(&store.location);
        assert_eq!(newcomer.serve().check_in("1").await["status"], "CHECKED_IN");
        is_refused_whole().await;
        eventually("the loss is logged", async || daybit.log().contains("restore a dump")).await;
        assert_eq!(daybit.log().matches("restore a dump").count(), 1);
    }
}

#[tokio::test]
async fn a_cluster_with_an_emptied_node_is_refused_until_the_loss_is_accepted() {
    for has_lost_the_record in [false, true] {
        let store = Store::new(Kind::Cluster).await;
        let starts = join_all((0..4).map(|_| App::on(&store, "2025-03-10"))).await;
        let users: Vec<String> = (0..64).map(|user| user.to_string()).collect();
        for (user, app) in users.iter().zip(starts.iter().cycle()) {
            assert_eq!(app.check_in(user).await["status"], "CHECKED_IN");
        }
        let has_record = |node: &&Redis| node.keys().iter().any(|key| key == "daybit:record");
        let emptied = store.nodes.iter().find(|node| has_record(node) == has_lost_the_record);
        emptied.unwrap().run::<()>("FLUSHALL");

        let mut refused = 0;
        for user in &users {
            let again = format!("mutation {{ checkIn(userId: {user}) {{ status }} }}");
            let reply = starts[0].send(&again).await;
            if reply["data"]["checkIn"]["status"] != "ALREADY_CHECKED_IN" {
                assert_mentions(&reply.to_string(), &["emptied or replaced"]);
                refused += 1;
            }
        }
        assert!((20..=23).contains(&refused), "{refused}");
        assert_eq!(readiness(&starts[0]).await, 503);
        let settings = format!("{}\ntime_zone = 'UTC'", store.settings());
        let refusal = App::try_start(&settings, "2025-03-10").await.err().unwrap();
        assert_mentions(&refusal, &["part of Redis", "restore a dump", "daybit:*:header:record"]);
        assert_mentions(&Daybit::on(&store).fail("dump partial.dump"), &["part of Redis"]);

        for node in &store.nodes {
            for key in node.keys() {
                if key == "daybit:record" || key.ends_with(":header:record") {
                    node.run::<()>(&format!("DEL {key}"));
                }
            }
        }
        let app = App::try_start(&settings, "2025-03-10").await.unwrap();
        let streaks = join_all(users.iter().map(|user| app.streak(user))).await;
        assert_eq!(streaks.iter().filter(|&streak| streak == 0).count(), refused);
    }
}
