//! The fast path and async-graphql give the same bytes, for selections generated from the schema.

use apollo_compiler::Schema;
use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IndexedRandom};

use crate::support::*;

const POLICY: &str = "[make_up]\nprice = 1\n[[rewards.milestones]]\nkey = 'a \"quoted\" one'\nkind = 'streak'\ndays = 2\nrepeat = true\nfreezes = 1";

const GYM: &str = "[programmes.gym]\nboards = ['streak', 'month_days']\nstreak.days_a_week = 1";

struct Generator {
    rng: StdRng,
    schema: Schema,
    fragments: Vec<String>,
    aliases: u32,
}

impl Generator {
    fn new() -> Self {
        let schema = Schema::parse(include_str!("../../schema.graphql"), "schema.graphql").unwrap();
        Self { rng: StdRng::seed_from_u64(7), schema, fragments: Vec::new(), aliases: 0 }
    }

    fn argument(&mut self, name: &str, ty: &str) -> String {
        let choices: &[&str] = match (name, ty) {
            ("consumer", _) => &["\"c\"", "\"c\"", "\"c\"", "\"nobody\""],
            ("worker", _) => &["{ index: 1, count: 2 }", "{ index: 0, count: 1 }"],
            ("ids", _) => &["[1, \"2\", $user]", "\"é\\\"\"", "[]", "[3, 3]", "[1, \"\", 2]"],
            (_, "ID") => &["1", "\"2\"", "$user", "\"é\\\"\""],
            ("asOf" | "to" | "date", _) => &["\"2025-03-02\"", "$date", "\"2025/3/1\""],
            (_, "Date") => &["\"2025-01-30\"", "\"20241231\""],
            (_, "YearMonth") => &["\"2025-02\"", "\"2025-3\"", "$month", "\"2009-12\""],
            (_, "Int") => &["1", "9", "40", "9", "40", "-1"],
            (_, "Boolean") => &["true", "false"],
            (_, "WalletChangeInput") => &["{ points: 5 }", "{ freezes: 1, makeUpCards: 1 }"],
            ("programme" | "key", _) => &["\"default\"", "\"gym\"", "\"gym\"", "\"none\""],
            (_, "Board") => &["STREAK", "MONTH_DAYS", "MONTH_POINTS"],
            (_, "SignEventKind") => &["CHECKED_IN", "[MADE_UP, SETTINGS_CHANGED]"],
            (_, "DateTime") => &["\"2025-03-01T08:00:00Z\""],
            (_, "JSON") => &["{ rewards: { ladder: [3, 4] } }", "{ goal: 0 }"],
            ("timeZone", _) => &["\"Asia/Tokyo\"", "\"America/Lima\""],
            _ => return format!("{name}: \"{}\"", self.rng.random::<u32>()),
        };
        format!("{name}: {}", choices.choose(&mut self.rng).unwrap())
    }

    fn field(&mut self, parent: &str, name: &str) -> String {
        let definition = self.schema.type_field(parent, name).unwrap().clone();
        let mut arguments = Vec::new();
        for argument in &definition.arguments {
            if argument.is_required() || argument.name == "userId" || self.rng.random_ratio(2, 5) {
                arguments.push(self.argument(&argument.name, argument.ty.inner_named_type()));
            }
        }
        self.aliases += 1;
        let head = match (arguments.is_empty(), self.rng.random_ratio(1, 4)) {
            (true, false) => name.to_owned(),
            (true, true) => format!("x{}: {name}", self.aliases),
            (false, _) => format!("x{}: {name}({})", self.aliases, arguments.join(", ")),
        };
        let ty = definition.ty.inner_named_type();
        let children = self.schema.get_object(ty).is_some().then(|| self.selections(ty));
        format!("{head} {} {}", self.directive(), children.unwrap_or_default())
    }

    fn directive(&mut self) -> &'static str {
        let directives = [
            "@skip(if: $yes)",
            "@skip(if: false)",
            "@include(if: $yes)",
            "@include(if: $unset)",
            "@skip(if: $unset) @include(if: true)",
        ];
        if self.rng.random_ratio(1, 8) { directives.choose(&mut self.rng).unwrap() } else { "" }
    }

    fn selections(&mut self, ty: &str) -> String {
        // Events' ids and cursors differ from store to store, so they have a test of their own.
        let differs = |name: &str| name == "events" || (ty, name) == ("LedgerPage", "cursor");
        let fields = self.schema.get_object(ty).unwrap().fields.keys();
        let mut names: Vec<String> =
            fields.filter(|name| !differs(name)).map(|name| name.to_string()).collect();
        names.push("__typename".into());
        let selections =
            (0..self.rng.random_range(1..6)).map(|_| match self.rng.random_range(0..16) {
                0 => format!("... {} {}", self.directive(), self.selections(ty)),
                1 => {
                    let body = self.selections(ty);
                    self.fragments
                        .push(format!("fragment f{} on {ty} {body}", self.fragments.len()));
                    format!("...f{} {}", self.fragments.len() - 1, self.directive())
                }
                _ => {
                    let name = names.choose(&mut self.rng).unwrap();
                    self.field(ty, name)
                }
            });
        format!("{{ {} }}", selections.collect::<Vec<_>>().join(" "))
    }

    fn any_document(&mut self) -> String {
        let (operation, body) = if self.rng.random_ratio(1, 4) {
            let fields = (0..self.rng.random_range(1..4)).map(|_| {
                let names = [
                    "checkIn",
                    "makeUp",
                    "adjustWallet",
                    "setTimeZone",
                    "pause",
                    "revokeCheckIns",
                    "updateUser",
                ];
                let name = names.choose(&mut self.rng).unwrap();
                self.field("Mutation", name)
            });
            ("mutation", format!("{{ {} }}", fields.collect::<Vec<_>>().join(" ")))
        } else {
            ("query", self.selections("Query"))
        };
        self.document(operation, body)
    }

    fn document(&mut self, operation: &str, body: String) -> String {
        let text = body + &std::mem::take(&mut self.fragments).concat();
        let variables = [
            "$user: ID!",
            "$date: Date!",
            "$month: YearMonth",
            "$yes: Boolean!",
            "$unset: Boolean = true",
        ];
        let used: Vec<_> = variables
            .into_iter()
            .filter(|variable| text.contains(variable.split(':').next().unwrap()))
            .collect();
        format!("{operation}({}) {text}", used.join(", ")).replace("()", "")
    }
}

/// A server with the fast path, and one without.
struct Pair([App; 2]);

impl Pair {
    async fn on(stores: [&Store; 2]) -> Self {
        let start = async |store, fast_path: bool| {
            let settings = format!(
                "metrics_listen = '127.0.0.1:0'\n[graphql]\nfast_path = {fast_path}\n{POLICY}\n{GYM}"
            );
            App::with(store, "2025-02-27", &settings).await
        };
        Self([start(stores[0], true).await, start(stores[1], false).await])
    }

    /// The reply, whose bytes must be the same from both.
    async fn reply(&self, claims: Value, query: &str, case: usize) -> Value {
        let variables =
            json!({ "user": case % 4, "date": "2025-03-01", "yes": case.is_multiple_of(3) });
        let body = json!({ "query": query, "variables": variables });
        let mut replies = Vec::new();
        for app in &self.0 {
            let response = app.with_token(&token(claims.clone())).post().json(&body).send().await;
            replies.push(response.unwrap().text().await.unwrap());
        }
        assert_eq!(replies[0], replies[1], "{body}");
        assert!(!replies[0].contains("INTERNAL_SERVER_ERROR"), "{body} gave {}", replies[0]);
        serde_json::from_str(&replies[0]).unwrap()
    }

    /// How many requests each server has given to the general executor.
    async fn general_executions(&self) -> Vec<usize> {
        let mut counts = Vec::new();
        for app in &self.0 {
            let scrape = Client::new(app.metrics_origin.clone().unwrap()).bare("GET", "/metrics");
            let text = scrape.send().await.unwrap().text().await.unwrap();
            let count =
                text.lines().find_map(|line| line.strip_prefix("daybit_general_executions_total "));
            counts.push(count.unwrap().parse().unwrap());
        }
        counts
    }
}

fn service() -> Value {
    json!({ "sub": "1", "scope": "daybit:service" })
}

async fn fill(app: &App) {
    app.create_consumer("c").await;
    app.deliver("1", "2024-12-25", "2025-02-27").await;
    app.deliver("2", "2025-02-10", "2025-02-12").await;
    app.give("2", "points: 5").await;
    app.at("2025-03-02T20:00Z");
}

#[tokio::test]
async fn generated_selections_get_the_same_reply_on_both_paths() {
    let stores = [Store::embedded().await, Store::embedded().await];
    let pair = Pair::on(stores.each_ref()).await;
    for app in &pair.0 {
        fill(app).await;
    }
    let mut generator = Generator::new();
    let (mut ran, mut with_errors) = (0, 0);
    for case in 0..400 {
        // A token that only reads is refused more.
        let claims = if case % 5 == 0 { json!({ "scope": "daybit:read" }) } else { service() };
        let reply = pair.reply(claims, &generator.any_document(), case).await;
        if reply.get("data").is_some() {
            ran += 1;
            with_errors += usize::from(reply.get("errors").is_some());
        }
    }
    assert!(with_errors > 50 && ran - with_errors > 100, "{ran} ran, {with_errors} with errors");
    let counts = pair.general_executions().await;
    assert!(counts[0] == 0 && counts[1] >= ran, "{counts:?}");
}

#[tokio::test]
async fn events_are_the_same_on_both_paths() {
    let store = Store::new(Kind::Redis).await;
    let pair = Pair::on([&store, &store]).await;
    fill(&pair.0[0]).await;
    let mut generator = Generator::new();
    let mut with_events = 0;
    for case in 0..60 {
        let body = format!("{{ {} }}", generator.field("Query", "events"));
        let reply = pair.reply(service(), &generator.document("query", body), case).await;
        with_events += usize::from(reply["data"].to_string().contains("[{\""));
    }
    assert!(with_events > 10, "only {with_events} replies had events");

    // Each of these does the same when it is sent again.
    let cursor = pair.0[0].page("c", "first: 5").await["cursor"].take();
    let mutation = format!(
        r#"mutation {{
            acknowledgeEvents(consumer: "c", cursor: {cursor}) {{ consumer {{ name pending }} }}
            createEventConsumer(name: "d") {{ consumer {{ name pending }} }}
            deleteEventConsumer(name: "d") {{ name }}
        }}"#
    );
    assert_eq!(pair.reply(service(), &mutation, 0).await.get("errors"), None);
    assert_eq!(pair.general_executions().await[0], 0);
}

#[tokio::test]
async fn errors_and_introspection_are_the_same_on_both_paths() {
    let stores = [Store::embedded().await, Store::embedded().await];
    let pair = Pair::on(stores.each_ref()).await;
    let ask = async |query: &str| pair.reply(json!({ "sub": "1" }), query, 0).await;

    // The first failure in the document counts, even if a later one is known sooner.
    let late = r#"signMonth { streak(asOf: "2020-01-01") } signRange(lastDays: 0) { count }"#;
    let reply = ask(&format!("{{ me {{ {late} }} user(id: 2) {{ id }} }}")).await;
    assert_eq!(reply["errors"][0]["path"], json!(["me", "signMonth", "streak"]));
    assert_eq!(reply["errors"][1]["path"], json!(["user"]));

    let reply = ask("{ user(id: 2) { id } rewardPolicy { ladder(first: -1) } me { id } }").await;
    assert_eq!((reply["errors"].as_array().unwrap().len(), &reply["data"]), (2, &Value::Null));

    let reply = ask(&format!("{{ users(ids: [{}]) {{ id }} }}", numbered(200, "#"))).await;
    assert_eq!(reply["errors"][100]["message"], "99 more errors are not listed");
    assert_eq!(pair.general_executions().await[0], 0);

    let reply =
        ask(r#"{ me { signed } t: __type(name: "User") { name } user(id: 2) { id } }"#).await;
    assert_eq!(
        reply["data"],
        json!({ "me": { "signed": false }, "t": { "name": "User" }, "user": null })
    );
    assert_eq!(pair.general_executions().await[0], 1);
}
