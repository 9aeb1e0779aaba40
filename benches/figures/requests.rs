//! Each kind of request, on each store. A quarter of the users have a zone of their own, freezes
//! and a made-up day, and one in twenty has a streak that is over a year long.

use rand::{RngExt, SeedableRng, rngs::StdRng};

use crate::{
    bench::{self, Bench},
    load::{self, Until},
    support::{Kind, Value, days_ago, json, token},
};

const USERS: u64 = 20_000;
const DISTINCT_REQUESTS: u64 = 5_000;
const SECONDS: u64 = 2;
/// How many users a workload of writes has, besides the others.
pub const RETURNING_USERS: u64 = 100_000;
/// A prime, with which requests stride over all the users.
pub const STRIDE: u64 = 7_368_787;

pub const CALENDAR: &str = "query($m: YearMonth) { me { signMonth(month: $m) { count streak firstSignDate days { date signed } } } }";
pub const CHECK_IN: &str =
    "mutation($id: ID) { checkIn(userId: $id) { status date pointsAwarded } }";
const OTHER: &str = r#"programme: "other""#;
const YEAR: &str = "signRange(lastDays: 365) { count days { date signed } }";
const APOLLO: &str = "query Home($m: YearMonth, $full: Boolean! = true) {
  viewer: me { __typename id today streak { __typename id length } wallet { __typename id points freezes } nextReward { __typename points }
    shown: signMonth(month: $m) { ...Month } }
}
fragment Month on SignMonth { __typename id count makeUpsLeft days @include(if: $full) { __typename id date day weekday signed status canMakeUp } }";

#[derive(Clone, Copy, PartialEq)]
enum Sender {
    User,
    Service,
    /// A service, for a user that no request has named before.
    ServiceForNewUser,
    /// A service, for a user who checked in yesterday and has not been named since.
    ServiceForReturningUser,
}

/// `$USER` in a query becomes a literal id.
fn workloads() -> Vec<(&'static str, Sender, String)> {
    use Sender::{Service, ServiceForNewUser, ServiceForReturningUser as Returning, User};
    let team = |selection: &str| {
        format!("query($ids: [ID!]!) {{ users(ids: $ids) {{ id {selection} }} }}")
    };
    vec![
        ("summary", User, "query($m: YearMonth) { me { signMonth(month: $m) { count streak firstSignDate } } }".into()),
        ("calendar", User, CALENDAR.into()),
        ("home", User, "{ me { today streak { length } wallet { points } signMonth { month count streak days { day signed } } } }".into()),
        ("year", User, format!("{{ me {{ {YEAR} }} }}")),
        ("apollo", User, APOLLO.into()),
        ("literals", Service, "{ user(id: $USER) { signMonth { count streak days { date signed } } } }".into()),
        ("all history", User, "{ me { signRange { from count longestStreak } } }".into()),
        ("team", Service, team("signMonth { count streak }")),
        ("team's years", Service, team(YEAR)),
        ("calendar, other programme", User, r#"query($m: YearMonth) { me { standing(programme: "other") { signMonth(month: $m) { count streak firstSignDate days { date signed } } } } }"#.into()),
        ("team, other programme", Service, team(r#"standing(programme: "other") { signMonth { count streak } }"#)),
        ("standings", User, "{ me { standings { programme { key } signed streak { length endsAt } } } }".into()),
        ("best streak", User, "{ me { standing { bestStreak lastBreak { __typename } } } }".into()),
        ("ledger", User, "{ me { ledger { cursor nodes { kind at } } } }".into()),
        ("signed counts", Service, format!(r#"{{ programme {{ signedCounts(from: "{}", to: "{}") {{ date users }} }} }}"#, days_ago(29), days_ago(0))),
        ("check-in", Returning, CHECK_IN.into()),
        ("check-in, other programme", Returning, CHECK_IN.replace("$id)", &format!("$id, {OTHER})"))),
        ("first check-in", ServiceForNewUser, CHECK_IN.into()),
        ("repeated check-in", Service, CHECK_IN.into()),
        ("keyed check-in", Returning, r#"mutation($id: ID) { checkIn(userId: $id, idempotencyKey: "k") { status } }"#.into()),
        ("check-in and calendar", Returning, "mutation($id: ID) { checkIn(userId: $id) { status signMonth { days { id status } } user { streak { length } } } }".into()),
        ("two mutations", Returning, r#"mutation($id: ID) { setTimeZone(userId: $id, timeZone: "Asia/Tokyo") { user { id } } checkIn(userId: $id) { status signMonth { days { date status } } } }"#.into()),
        ("adjustWallet", Returning, r#"mutation($id: ID!) { adjustWallet(userId: $id, change: { points: 1 }, idempotencyKey: "k") { status } }"#.into()),
        ("makeUp", Returning, format!(r#"mutation($id: ID) {{ makeUp(userId: $id, date: "{}", free: true) {{ status }} }}"#, days_ago(9))),
        ("setTimeZone", Returning, r#"mutation($id: ID) { setTimeZone(userId: $id, timeZone: "Asia/Tokyo") { user { today } } }"#.into()),
        ("pause", Returning, format!(r#"mutation($id: ID) {{ pause(userId: $id, from: "{0}", to: "{0}") {{ status }} }}"#, days_ago(-1))),
        ("revokeCheckIns", Returning, format!(r#"mutation($id: ID!) {{ revokeCheckIns(userId: $id, from: "{0}", to: "{0}", reason: "fraud") {{ __typename }} }}"#, days_ago(1))),
        ("eraseUser", Returning, "mutation($id: ID!) { eraseUser(userId: $id) { userId } }".into()),
    ]
}

pub fn service_token() -> String {
    token(json!({ "scope": "daybit:service daybit:admin" }))
}

/// The request for each number, made cheaply by writing the number into a finished one.
pub fn for_users_from(query: &str, first_id: u64) -> impl Fn(u64) -> Vec<u8> + use<> {
    let template = load::request(&service_token(), query, &json!({ "id": "1000000000" }));
    let digits = template.len() - r#"1000000000"}}"#.len();
    move |index| {
        let mut request = template.clone();
        request[digits..digits + 10].copy_from_slice(
            itoa::Buffer::new().format(1_000_000_000 + first_id + index).as_bytes(),
        );
        request
    }
}

/// Checks users in for yesterday, and gives the query's request for each, in a scattered order.
pub async fn for_returning_users(
    bench: &Bench,
    query: &str,
    first_id: u64,
) -> impl Fn(u64) -> Vec<u8> + use<> {
    let programme = if query.contains(OTHER) { OTHER } else { "" };
    let yesterday =
        CHECK_IN.replace("$id)", &format!(r#"$id, date: "{}" {programme})"#, days_ago(1)));
    load::run(bench, Until::Requests(RETURNING_USERS), for_users_from(&yesterday, first_id)).await;
    let nth = for_users_from(query, first_id);
    move |index| nth(index * STRIDE % RETURNING_USERS)
}

async fn filled(kind: Kind) -> Bench {
    let (mut rng, days) = (StdRng::seed_from_u64(1), (1..=400).map(days_ago).collect::<Vec<_>>());
    let all = (0..USERS).flat_map(|user| days.iter().map(move |&date| (user, date)));
    let is_signed = |&(user, _): &(u64, _)| user.is_multiple_of(20) || rng.random_ratio(3, 4);
    let rows: Vec<_> = all.filter(is_signed).collect();
    let bench = Bench::start(kind, "[programmes.other]\nname = 'Other'", |daybit| {
        daybit.run("apply daybit.toml");
        for programme in ["default", "other"] {
            bench::import_into(daybit, programme, rows.iter().copied());
        }
    })
    .await;
    for field in [
        r#"setTimeZone(userId: $id, timeZone: "America/Chicago") { user { id } }"#,
        r#"adjustWallet(userId: $id, change: { freezes: 2 }, idempotencyKey: "set-up") { status }"#,
        r#"makeUp(userId: $id, date: "2020-01-01", free: true) { status }"#,
    ] {
        let (token, query) = (service_token(), format!("mutation($id: ID!) {{ {field} }}"));
        load::run(&bench, Until::Requests(USERS / 4), |index| {
            load::request(&token, &query, &json!({ "id": index * 4 }))
        })
        .await;
    }
    bench
}

pub async fn run(only: &str) {
    for kind in [Kind::Redis, Kind::Packed, Kind::Embedded] {
        let (bench, mut rng) = (filled(kind).await, StdRng::seed_from_u64(2));
        for (number, (name, sender, query)) in
            (0..).zip(workloads()).filter(|(_, (name, ..))| name.contains(only))
        {
            // The packed layout keeps no ledger by default.
            if name == "ledger" && matches!(kind, Kind::Packed) {
                continue;
            }
            let mut prepare = |_| {
                let (user, month) =
                    (rng.random_range(0..USERS), days_ago(rng.random_range(0..365)).month());
                let mut variables = json!({ "id": user, "m": month.to_string() });
                if query.contains("$ids") {
                    variables["ids"] =
                        (0..100).map(|_| rng.random_range(0..USERS).to_string()).collect::<Value>();
                }
                let token = if sender == Sender::User {
                    token(json!({ "sub": user }))
                } else {
                    service_token()
                };
                load::request(&token, &query.replace("$USER", &user.to_string()), &variables)
            };
            let first_id = number * 10_000_000;
            let figures = match sender {
                Sender::User | Sender::Service => {
                    let prepared: Vec<_> = (0..DISTINCT_REQUESTS).map(&mut prepare).collect();
                    let nth = |index: u64| prepared[(index % DISTINCT_REQUESTS) as usize].clone();
                    load::run(&bench, Until::Seconds(SECONDS), nth).await
                }
                Sender::ServiceForNewUser => {
                    load::run(&bench, Until::Seconds(SECONDS), for_users_from(&query, first_id))
                        .await
                }
                Sender::ServiceForReturningUser => {
                    let until = Until::Sooner { seconds: 2 * SECONDS, requests: RETURNING_USERS };
                    load::run(&bench, until, for_returning_users(&bench, &query, first_id).await)
                        .await
                }
            };
            println!("{:<10}{name:<28}{figures}", format!("{kind:?}"));
        }
    }
}
