//! Requests past each limit. The tests check their refusals, and a benchmark times them.

use super::{Client, Value, json};

pub struct Oversized {
    pub name: &'static str,
    /// The limit that the refusal must give.
    pub limit: &'static str,
    query: String,
    variables: Value,
    needs_service: bool,
}

impl Oversized {
    /// Sends it as a user who has sent nothing else, unless it needs a service.
    pub async fn send(&self, service: &Client) -> Value {
        let client = if self.needs_service { service.clone() } else { service.user(self.name) };
        client.send_with(&self.query, self.variables.clone()).await
    }
}

/// The pattern so many times, with each `#` as the count so far.
pub fn numbered(count: usize, pattern: &str) -> String {
    (0..count).map(|index| pattern.replace('#', &index.to_string()) + " ").collect()
}

pub fn oversized() -> Vec<Oversized> {
    let plain = |name, limit, query: String| Oversized {
        name,
        limit,
        query,
        variables: Value::Null,
        needs_service: false,
    };
    let scoped =
        |name, limit, query| Oversized { needs_service: true, ..plain(name, limit, query) };
    let with_id = |name, limit, query, id: Value| Oversized {
        variables: json!({ "id": id }),
        ..plain(name, limit, query)
    };
    let me = |selection: &str| format!("{{ me {{ {selection} }} }}");
    let users = |count, selection: &str| {
        format!("{{ users(ids: [{}]) {{ {selection} }} }}", numbered(count, "#"))
    };
    let fragments = |levels: usize, spreads: usize| {
        let level = |index: usize| {
            format!(
                "fragment f{index} on User {{ {} }}",
                format!("...f{} ", index + 1).repeat(spreads)
            )
        };
        format!(
            "{}{} fragment f{levels} on User {{ id }}",
            me("...f0"),
            (0..levels).map(level).collect::<String>()
        )
    };
    let nested = |depth| (0..depth).fold(json!(1), |inner, _| json!([inner]));
    let list = || "query($id: [ID!]!) { users(ids: $id) { id } }".to_owned();
    let (long_alias, long_reason) = ("a".repeat(50_000), "r".repeat(1_025));
    let circles = format!("{} name {}", "fields { type { ".repeat(10), "} } ".repeat(10));
    let years: String =
        (2010..3011).map(|year| format!(r#"a{year}:signed(date:"{year}-01-01")"#)).collect();
    vec![
        plain("body", "262144", me("id") + &" ".repeat(5_000_000)),
        plain("nesting, just over", "32", format!("{}id{}", "{ a ".repeat(33), " }".repeat(33))),
        plain("nesting of selections", "32", "{ a ".repeat(50_000)),
        plain("nesting of literals", "32", format!("{{ users(ids: {}", "[".repeat(100_000))),
        plain("nesting of types", "32", format!("query($a: {}", "[".repeat(100_000))),
        with_id("nesting of variables", "32", list(), nested(33)),
        with_id("nesting of JSON", "128", list(), nested(200)),
        plain("fragments that double", "20000", fragments(30, 2)),
        plain("a chain of fragments", "32", fragments(900, 1)),
        plain(
            "operations that share a fragment",
            "20000",
            format!(
                "{} fragment f on Query {{ {} }}",
                numbered(1_400, "query q#{...f}"),
                "__typename ".repeat(4_000)
            ),
        ),
        plain("aliases", "20000", me(&numbered(20_000, "a#:id"))),
        plain(
            "aliased calendars",
            "100000",
            me(&numbered(1_100, "a#:signMonth{days{date signed}}")),
        ),
        plain(
            "a long alias",
            "100000",
            me(&format!("signRange(lastDays: 9000) {{ days {{ {long_alias}: date }} }}")),
        ),
        with_id(
            "a repeated variable",
            "4194304",
            format!("query($id: ID!) {{ {} }}", numbered(999, "a#:user(id:$id){id}")),
            "x".repeat(200_000).into(),
        ),
        plain(
            "introspection in circles",
            "100000",
            format!("{{ __schema {{ types {{ {circles} }} }} }}"),
        ),
        plain(
            "a range's days",
            "100000",
            me(r#"signRange(from: "0001-01-01", to: "9999-12-31") { days { date } }"#),
        ),
        plain(
            "a range's months",
            "1000",
            me(r#"signRange(from: "2010-01-01", to: "2100-01-01") { count }"#),
        ),
        plain("single months", "1000", me(&years)),
        plain("rungs", "1000", "{ rewardPolicy { ladder(first: 1001) } }".into()),
        plain(
            "mutation fields",
            "100",
            format!("mutation {{ {} }}", numbered(101, "a#: checkIn { status }")),
        ),
        plain(
            "a reason",
            "1024",
            format!(
                r#"mutation {{ makeUp(date: "2025-03-09", reason: "{long_reason}") {{ status }} }}"#
            ),
        ),
        scoped("users", "1000", users(1_001, "id")),
        scoped(
            "users' days",
            "2000000",
            users(1_000, "signRange(lastDays: 1000) { days { date signed } }"),
        ),
        scoped("users' months", "50000", users(1_000, "signRange { count }")),
        scoped("events", "1000", r#"{ events(consumer: "c", first: 1001) { cursor } }"#.into()),
    ]
}
