//! A streak board with notices: the pass that fills it, a midnight, and requests.

use std::time::{Duration, Instant};

use tokio::time::sleep;

use crate::{
    bench::{self, Bench, Stopped},
    load::{self, Until},
    requests::{CHECK_IN, RETURNING_USERS, STRIDE, for_returning_users, service_token},
    support::{App, Client, Kind, Value, days_ago, json},
};

const TEAM: &str = "query($ids: [ID!]!) { users(ids: $ids) { id signMonth { count streak } } }";
const TEAM_RANKS: &str =
    "query($ids: [ID!]!) { users(ids: $ids) { standing { rank(by: STREAK) { rank } } } }";
const TOP: &str =
    "{ programme { leaderboard(by: STREAK, first: 100) { entries { rank score name userId } } } }";
const RANK: &str = "query($id: ID!) { user(id: $id) { standing { rank(by: STREAK) { rank } } } }";
const BETWEEN_REQUESTS: Duration = Duration::from_millis(5);

pub async fn run(sizes: &[u64]) {
    for &users in sizes {
        for kind in [Kind::Redis, Kind::Embedded] {
            println!("\n{kind:?}, {users} users");
            // Streaks of one to three days. The even users' reach yesterday, and the odd users' do not.
            let streak = |user: u64| {
                let last = 1 + (user % 2) as i32;
                (last..=last + (user % 3) as i32).map(move |ago| (user, days_ago(ago)))
            };
            let fill = |daybit: &_| bench::import(daybit, (0..users).flat_map(streak));
            let bench = Bench::start(kind, "", fill).await;
            time_check_ins(&bench, "plain check-in", 0).await;

            let stopped = bench.stop();
            fill_board_yesterday(&stopped).await;
            let bench = stopped.serve();
            drain_midnight(&bench, users / 2 + RETURNING_USERS, users / 2).await;
            time_reads(&bench, users).await;
            time_check_ins(&bench, "check-in with the board", RETURNING_USERS).await;
        }
    }
}

/// In this process, whose clock can be set, so that the server then finds half the streaks ended.
async fn fill_board_yesterday(stopped: &Stopped) {
    bench::pin("0");
    bench::forget_own_peak();
    let app = App::on(&stopped.store, &days_ago(1).to_string()).await;
    let admin = app.with_token(&service_token());
    admin.ask(r#"mutation { createEventConsumer(name: "ends", kinds: [STREAK_ENDED]) { __typename } }"#).await;
    let version = admin.ask("{ programme { version } }").await["version"].take();
    let definition =
        json!({ "boards": ["streak"], "notices": { "at_risk_hours": 1, "streak_ended": true } });
    let save = r#"mutation($d: JSON!, $v: Int!) { saveProgramme(key: "default", definition: $d, expectedVersion: $v) { status } }"#;

    bench::watch_blocking(&stopped.store);
    let start = Instant::now();
    admin.ask_with(save, json!({ "d": definition, "v": version })).await;
    while board(&app, "complete").await == false {
        sleep(Duration::from_millis(200)).await;
    }
    println!(
        "the pass takes {:.1} s and {:.0} MiB, and blocks Redis for {:.1} ms at most",
        start.elapsed().as_secs_f64(),
        bench::peak_mib(std::process::id()).expect("this process is running"),
        bench::longest_block_millis(&stopped.store),
    );
    app.stop().await;
}

async fn drain_midnight(bench: &Bench, live: u64, ending: u64) {
    let (start, mut waits) = (Instant::now(), Vec::new());
    while board(&bench.server, "size").await.as_u64() > Some(live) {
        for _ in 0..20 {
            let (user, asked) =
                ((waits.len() as u64 * STRIDE % ending).to_string(), Instant::now());
            bench.server.read(&user, "streak { length } signMonth { days { status } }").await;
            waits.push(asked.elapsed());
            sleep(BETWEEN_REQUESTS).await;
        }
    }
    let p99 = waits.len() * 99 / 100;
    println!(
        "midnight ends {:.0} streaks a second, while calendars have a p99 of {:.1} ms",
        ending as f64 / start.elapsed().as_secs_f64(),
        waits.select_nth_unstable(p99).1.as_secs_f64() * 1e3,
    );
}

async fn time_reads(bench: &Bench, users: u64) {
    let token = service_token();
    let on_board = |index: u64| (index * STRIDE % (users / 2) * 2).to_string();
    for (name, query) in
        [("team", TEAM), ("top 100", TOP), ("one rank", RANK), ("team's ranks", TEAM_RANKS)]
    {
        let variables = |index: u64| {
            if query.contains("$ids") {
                json!({ "ids": (100 * index..100 * (index + 1)).map(on_board).collect::<Value>() })
            } else {
                json!({ "id": on_board(index) })
            }
        };
        let nth = |index| load::request(&token, query, &variables(index));
        println!("{name:<25}{}", load::run(bench, Until::Seconds(2), nth).await);
    }
}

async fn time_check_ins(bench: &Bench, name: &str, first_id: u64) {
    let nth = for_returning_users(bench, CHECK_IN, first_id).await;
    println!("{name:<25}{}", load::run(bench, Until::Requests(RETURNING_USERS), nth).await);
}

async fn board(server: &Client, field: &str) -> Value {
    let query = format!("{{ programme {{ leaderboard(by: STREAK, first: 1) {{ {field} }} }} }}");
    server.ask(&query).await["leaderboard"][field].take()
}
