//! The fast path and async-graphql give the same bytes, for selections generated from the schema.

use apollo_compiler::Schema;
use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IndexedRandom};

use crate::support::*;

const POLICY: &str = "[make_up]\nprice = 1\n[[rewards.milestones]]\nkey = 'a \"quoted\" one'\nkind = 'streak'\ndays = 2\nrepeat = true\nfreezes = 1";

struct Generator {
    rng: StdRng,
    schema: Schema,
    fragments: Vec<String>,
    aliases: u32,
}

impl Generator {
    fn argument(&mut self, name: &str, ty: &str) -> String {
        let choices: &[&str] = match (name, ty) {
            ("ids", _) => &["[1, \"2\", $user]", "\"é\\\"\"", "[]", "[3, 3]"],
            (_, "ID") => &["1", "\"2\"", "$user", "\"é\\\"\""],
            ("asOf" | "to" | "date", _) => &["\"2025-03-02\"", "$date", "\"2025/3/1\""],
            (_, "Date") => &["\"2025-01-30\"", "\"20241231\""],
            (_, "YearMonth") => &["\"2025-02\"", "\"2025-3\"", "$month", "\"2009-12\""],
            (_, "Int") => &["1", "9", "40"],
            (_, "Boolean") => &["true", "false"],
            (_, "WalletChangeInput") => &["{ points: 5 }", "{ freezes: 1, makeUpCards: 1 }"],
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
        let is_stable = |name: &&apollo_compiler::Name| !name.contains("vent");
        let mut names: Vec<String> = self
            .schema
            .get_object(ty)
            .unwrap()
            .fields
            .keys()
            .filter(is_stable)
            .map(|name| name.to_string())
            .collect();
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

    fn document(&mut self) -> String {
        let (operation, body) = if self.rng.random_ratio(1, 4) {
            let fields = (0..self.rng.random_range(1..4)).map(|_| {
                let names = ["checkIn", "makeUp", "adjustWallet", "setTimeZone"];
                let name = names.choose(&mut self.rng).unwrap();
                self.field("Mutation", name)
            });
            ("mutation", format!("{{ {} }}", fields.collect::<Vec<_>>().join(" ")))
        } else {
            ("query", self.selections("Query"))
        };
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

#[tokio::test]
async fn generated_selections_get_the_same_reply_on_both_paths() {
    let stores = [Store::embedded().await, Store::embedded().await];
    let mut apps = Vec::new();
    for (store, fast_path) in stores.iter().zip([true, false]) {
        let app = App::with(
            store,
            "2025-02-27",
            &format!("[graphql]\nfast_path = {fast_path}\n{POLICY}"),
        )
        .await;
        app.deliver("1", "2024-12-25", "2025-02-27").await;
        app.deliver("2", "2025-02-10", "2025-02-12").await;
        app.at("2025-03-02T20:00Z");
        apps.push(app);
    }
    let schema = Schema::parse(include_str!("../../schema.graphql"), "schema.graphql").unwrap();
    let mut generator =
        Generator { rng: StdRng::seed_from_u64(7), schema, fragments: Vec::new(), aliases: 0 };
    let (bearer, mut without_errors) = (token(json!({ "sub": "1", "scope": "daybit:service" })), 0);
    for case in 0..400 {
        let variables = json!({ "user": case % 4, "date": "2025-03-01", "yes": case % 3 == 0 });
        let body = json!({ "query": generator.document(), "variables": variables });
        let mut replies = Vec::new();
        for app in &apps {
            replies.push(
                app.with_token(&bearer)
                    .post()
                    .json(&body)
                    .send()
                    .await
                    .unwrap()
                    .text()
                    .await
                    .unwrap(),
            );
        }
        if replies[1].starts_with(r#"{"data""#) {
            without_errors += 1;
            assert_eq!(replies[0], replies[1], "{body}");
        } else {
            // Where several fields under one parent fail, either may be the one that is reported.
            let [fast, plain] =
                [0, 1].map(|index| serde_json::from_str::<Value>(&replies[index]).unwrap());
            assert_eq!((&fast["data"], code(&fast)), (&plain["data"], "BAD_USER_INPUT"), "{body}");
        }
    }
    assert!(without_errors > 250, "only {without_errors} documents were free of errors");
}
