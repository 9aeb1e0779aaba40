//! What the gate and both executors can do, on a schema made for it.

use std::{sync::Arc, time::Duration};

use async_graphql::{EmptySubscription, Enum, InputObject, MaybeUndefined, Schema, Union};
use serde_json::{Value, json};
use tokio::time::Instant;

use super::{
    Refusal, Request, Work,
    engine::{Engine, Input, Output, Writer, enum_input, enum_output, object},
    gate::{Field, Gate, Rules, Size},
    schema::scalars::{CHECKS, DateTime, Json},
};
use crate::{
    config::Config,
    service::{Call, Caller, Scope, Service, SystemClock},
    store::{self, Purpose},
};

#[derive(Clone, Copy, PartialEq, Eq, Enum)]
enum Colour {
    Red,
    DarkBlue,
}

enum_input!(Colour);
enum_output!(Colour);

#[derive(Clone, InputObject)]
struct Change {
    tier: MaybeUndefined<String>,
}

impl Input for Change {}

struct Cat;
struct Dog;

object!(
    impl Cat {
        fn lives(&self) -> i32 {
            9
        }
    }
);

object!(
    impl Dog {
        fn barks(&self) -> bool {
            true
        }
    }
);

#[derive(Union)]
enum Pet {
    Cat(Cat),
    Dog(Dog),
}

impl Output for Pet {
    fn write(&self, field: &Field, writer: &mut Writer<'_>) {
        match self {
            Self::Cat(cat) => cat.write(field, writer),
            Self::Dog(dog) => dog.write(field, writer),
        }
    }
}

struct Query;
struct Mutation;

object!(
    impl Query {
        fn colours(&self, #[graphql(desc = "")] given: Vec<Colour>) -> Vec<Colour> {
            given
        }

        fn at(&self, #[graphql(desc = "")] given: DateTime) -> DateTime {
            given
        }

        fn json(&self, #[graphql(desc = "")] given: Json) -> Json {
            given
        }

        fn pets(&self) -> Vec<Pet> {
            vec![Pet::Cat(Cat), Pet::Dog(Dog)]
        }
    }
);

object!(
    impl Mutation {
        fn set(&self, #[graphql(desc = "")] tier: MaybeUndefined<String>) -> String {
            format!("{tier:?}")
        }

        fn change(&self, #[graphql(desc = "")] given: Change) -> String {
            format!("{:?}", given.tier)
        }
    }
);

/// The data, which both executors must agree on, or the gate's refusal.
async fn run(query: &str, variables: Value) -> Result<Value, String> {
    let folder = tempfile::tempdir().unwrap();
    let config = Config { store: Some(folder.path().display().to_string()), ..Config::default() };
    let opened = store::open(&config.store_options().unwrap(), Purpose::Serve).await.unwrap();
    let service = Arc::new(Service::new(&opened, config.service_options(), Arc::new(SystemClock)));
    let call = Call {
        now: service.now(),
        service,
        caller: Caller { user: None, actor: None, scope: Scope::Read },
    };

    let schema = Schema::build(Query, Mutation, EmptySubscription)
        .validation_mode(async_graphql::ValidationMode::Fast)
        .finish();
    let types = apollo_compiler::Schema::parse_and_validate(schema.sdl(), "schema.graphql");
    let sizes = [("Query.colours", Size::AsAsked("given")), ("Query.pets", Size::AtMost(2))];
    let gate =
        Gate::new(Rules::new(types.unwrap(), &sizes, CHECKS).unwrap(), config.limits.graphql());
    let body = json!({ "query": query, "variables": variables }).to_string();
    let request = Request::from_json(body.as_bytes()).unwrap();
    let admitted = match gate.admit(request, &call, &mut Work::default()) {
        Ok(admitted) => admitted,
        Err(Refusal::Invalid(errors)) => return Err(errors[0].cause.to_string()),
        Err(other) => panic!("{other:?}"),
    };

    let deadline = Instant::now() + Duration::from_secs(60);
    let mut replies = Vec::new();
    for has_fast_path in [true, false] {
        let engine = Engine::new(schema.clone(), Query, Mutation, has_fast_path);
        let reply = engine.run(&admitted, call.clone(), deadline).await;
        assert!(reply.errors.is_empty(), "{:?}", reply.errors);
        replies.push(String::from_utf8(reply.json).unwrap());
    }
    assert_eq!(replies[0], replies[1]);
    Ok(serde_json::from_str::<Value>(&replies[0]).unwrap()["data"].take())
}

#[tokio::test]
async fn enums_come_as_literals_and_variables() {
    let query = "query($one: Colour!, $list: [Colour!]!) {
        a: colours(given: RED) b: colours(given: [DARK_BLUE, $one]) c: colours(given: $list)
    }";
    assert_eq!(
        run(query, json!({ "one": "RED", "list": "DARK_BLUE" })).await.unwrap(),
        json!({ "a": ["RED"], "b": ["DARK_BLUE", "RED"], "c": ["DARK_BLUE"] })
    );
    assert_eq!(
        run(query, json!({ "one": "RED", "list": ["red"] })).await.unwrap_err(),
        r#"variable $list: "red" is not one of RED, DARK_BLUE"#
    );
    assert!(run(query, json!({ "one": 0, "list": [] })).await.is_err());
    assert!(run(r#"{ colours(given: "RED") }"#, json!({})).await.is_err());
}

#[tokio::test]
async fn an_instant_needs_its_offset() {
    let query = "query($at: DateTime!) { at(given: $at) }";
    let data = run(query, json!({ "at": "2025-03-10T08:00:00+08:00" })).await.unwrap();
    assert_eq!(data["at"], "2025-03-10T00:00:00Z");
    let refusal = run(r#"{ at(given: "2025-03-10T08:00:00") }"#, json!({})).await.unwrap_err();
    assert!(refusal.contains("RFC 3339"), "{refusal}");
}

#[tokio::test]
async fn json_takes_any_value() {
    let value = json!({ "a b": [1, 2.5, null, "x", { "c": true }] });
    let query = "query($v: JSON!) { a: json(given: $v) b: json(given: { kind: streak, days: [7] }) c: json(given: 1.5) }";
    assert_eq!(
        run(query, json!({ "v": value })).await.unwrap(),
        json!({ "a": value, "b": { "kind": "streak", "days": [7] }, "c": 1.5 })
    );
    let nested = run("query($n: Int) { json(given: { days: $n }) }", json!({ "n": 7 })).await;
    assert_eq!(nested.unwrap()["json"], json!({ "days": 7 }));
}

#[tokio::test]
async fn an_argument_that_is_left_out_is_not_null() {
    let query = "mutation($tier: String) {
        a: set b: set(tier: null) c: set(tier: $tier) d: change(given: { tier: $tier })
    }";
    for (variables, given) in [
        (json!({}), "Undefined"),
        (json!({ "tier": null }), "Null"),
        (json!({ "tier": "gold" }), r#"Value("gold")"#),
    ] {
        assert_eq!(
            run(query, variables).await.unwrap(),
            json!({ "a": "Undefined", "b": "Null", "c": given, "d": given })
        );
    }
}

#[tokio::test]
async fn a_fragment_applies_only_to_its_type() {
    let query = "{ pets { __typename ... on Cat { lives ...pet } ...dog } }
        fragment dog on Dog { barks } fragment pet on Pet { ... on Dog { never: barks } }";
    assert_eq!(
        run(query, json!({})).await.unwrap()["pets"],
        json!([{ "__typename": "Cat", "lives": 9 }, { "__typename": "Dog", "barks": true }])
    );
}
