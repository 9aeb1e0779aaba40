//! Months of traffic against the real server, with every reply checked against a naive model.
//!
//! `SIMULATION_SEED` and `SIMULATION_STEPS` choose another run.

mod model;

use std::collections::BTreeSet;

use jiff::{SignedDuration, Timestamp};
use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IndexedRandom};

use self::model::{User, amounts, plus};
use crate::support::*;

on_every_store!(the_server_agrees_with_the_model);

const USERS: usize = 3;
const ZONES: [&str; 6] = [
    "Pacific/Kiritimati",
    "Pacific/Pago_Pago",
    "America/New_York",
    "Asia/Kathmandu",
    "Australia/Lord_Howe",
    "Europe/Berlin",
];
const PAID: &str =
    "status date pointsAwarded milestones { key } change { points freezes makeUpCards }";
const VIEW: &str = "today nextDayStartsAt streak { length } wallet { points freezes makeUpCards }
    nextReward { points } signRange(lastDays: 40) { days { status canMakeUp } }";

/// A keyed write whose result was kept.
struct Kept {
    client: Client,
    field: String,
    payload: Value,
    at: Timestamp,
}

async fn the_server_agrees_with_the_model(store: Store) {
    let setting = |name: &str| std::env::var(name).ok().map(|text| text.parse::<u64>().unwrap());
    let seed = setting("SIMULATION_SEED").unwrap_or(store.kind as u64);
    println!("SIMULATION_SEED={seed}");
    let (mut rng, resets_monthly) = (StdRng::seed_from_u64(seed), seed.is_multiple_of(2));
    let settings = format!(
        "day_start_hour = {}\n[limits]\nrequest_burst = 1000000\nvalues_per_second = 1000000000\n{}",
        model::DAY_START_HOUR,
        model::policy(resets_monthly)
    );
    let mut now: Timestamp = "2024-01-20T00:00Z".parse().unwrap();
    let mut app = App::with(&store, &now.to_string(), &settings).await;
    app.create_consumer("ledger").await;
    let (mut users, mut zones) = (vec![User::new(now, resets_monthly); USERS], [""; USERS]);
    let (mut kept, mut events) = (Vec::<Kept>::new(), Vec::new());

    for step in 0..setting("SIMULATION_STEPS").unwrap_or(900) {
        let pause_minutes = if rng.random_ratio(1, 150) { 14 * 24 * 60 } else { 300 };
        now += SignedDuration::from_mins(rng.random_range(0..pause_minutes));
        app.at(&now.to_string());
        let id = rng.random_range(0..USERS);
        let (user, is_service) = (&mut users[id], rng.random_bool(0.5));
        let mut floor = user.today;
        user.run_midnight_jobs(now);
        let client = if is_service { Client::clone(&app) } else { app.user(&id.to_string()) };
        let (date, who) = (
            plus(user.today, 1 - rng.random_range(0..6_i64).pow(2) - rng.random_range(0..8)),
            format!(r#"userId: {id}, idempotencyKey: "{step}""#),
        );

        let write = match rng.random_range(0..100) {
            0..52 => Some((format!("checkIn({who}) {{ {PAID}"), user.check_in(None, is_service))),
            52..62 => Some((
                format!(r#"checkIn({who}, date: "{date}") {{ {PAID}"#),
                user.check_in(Some(date), is_service),
            )),
            62..76 => {
                let free = is_service && rng.random_ratio(1, 3);
                Some((
                    format!(r#"makeUp({who}, date: "{date}", free: {free}) {{ {PAID}"#),
                    user.make_up(date, free),
                ))
            }
            76..88 if is_service => {
                let change @ [points, freezes, cards] =
                    [rng.random_range(-200..20), rng.random_range(-1..3), rng.random_range(-1..2)];
                let field = format!(
                    "adjustWallet({who}, change: {{ points: {points}, freezes: {freezes}, makeUpCards: {cards} }}) {{ status"
                );
                Some((field, user.adjust(change)))
            }
            88..92 => {
                let zone = *ZONES.choose(&mut rng).unwrap();
                client.set_zone(&id.to_string(), zone).await;
                if std::mem::replace(&mut zones[id], zone) != zone && user.set_zone(zone, now) {
                    floor = user.today;
                }
                None
            }
            92..99 => {
                kept.retain(|write| {
                    now.duration_since(write.at) < SignedDuration::from_hours(7 * 24)
                });
                if let Some(Kept { client, field, payload, .. }) = kept.choose(&mut rng) {
                    let replay = app.with_token(client.token()).mutate(field).await;
                    assert_eq!(
                        replay,
                        with_replayed(payload.clone(), true),
                        "seed {seed}, step {step}: {field}"
                    );
                }
                None
            }
            99 => {
                events.extend(app.drain("ledger").await);
                app.stop().await;
                app = App::with(&store, &now.to_string(), &settings).await;
                None
            }
            _ => None,
        };
        if let Some((field, payload)) = write {
            let field = field + " replayed }";
            assert_eq!(
                client.mutate(&field).await,
                with_replayed(payload.clone(), false),
                "seed {seed}, step {step}: {field}"
            );
            if is_service || payload["status"] == "CHECKED_IN" || payload["status"] == "MADE_UP" {
                kept.push(Kept { client, field, payload, at: now });
            }
        }
        let view = app.read(&id.to_string(), VIEW).await;
        assert_eq!(view, user.view(), "seed {seed}, step {step}");
        assert!(
            view["today"].as_str().unwrap() >= &*floor.to_string(),
            "seed {seed}, step {step}: today went back"
        );
    }

    for (id, user) in users.iter_mut().enumerate() {
        // A last change stores the freezes that are still due.
        user.run_midnight_jobs(now);
        user.adjust([0; 3]);
        app.give(&id.to_string(), "points: 0").await;
        events.extend(app.drain("ledger").await);
        let own: Vec<&Value> = events
            .iter()
            .filter(|event| event["userId"].as_str() == Some(&id.to_string()))
            .collect();
        check_ledger(&own, user, app.wallet(&id.to_string()).await, resets_monthly);
    }
}

fn with_replayed(mut payload: Value, replayed: bool) -> Value {
    payload["replayed"] = replayed.into();
    payload
}

fn check_ledger(events: &[&Value], user: &User, wallet: [i64; 3], resets_monthly: bool) {
    let lines: Vec<Value> =
        events.iter().map(|event| json!([event["kind"], event["date"], event["change"]])).collect();
    assert_eq!(lines, user.ledger);
    let sum = ["points", "freezes", "makeUpCards"]
        .map(|name| events.iter().map(|event| event["change"][name].as_i64().unwrap()).sum());
    assert_eq!(amounts(sum), amounts(wallet));
    let paid: Vec<_> = events
        .iter()
        .filter(|event| !event["streak"].is_null())
        .map(|event| event["date"].as_str())
        .collect();
    assert_eq!(paid.iter().collect::<BTreeSet<_>>().len(), paid.len(), "a day paid twice");

    let mut daily = User::new(format!("{}T12:00Z", user.today).parse().unwrap(), resets_monthly);
    for date in user
        .days
        .keys()
        .next()
        .unwrap()
        .series(jiff::Span::new().days(1))
        .take_while(|&date| date <= user.today)
    {
        daily.check_in(Some(date), true);
    }
    let earned: Vec<&Value> =
        events.iter().flat_map(|event| event["milestoneKeys"].as_array().unwrap()).collect();
    assert!(!earned.is_empty());
    for &key in &earned {
        let by_coming_daily = daily.milestones.iter().filter(|&other| key == other).count();
        assert!(
            earned.iter().filter(|&&other| other == key).count() <= by_coming_daily,
            "{key} paid more than coming daily"
        );
    }
}
