//! Starting, settings and tokens, through the real binary.

use std::os::unix::fs::PermissionsExt;

use daybit::config::Config;

use crate::support::*;

#[tokio::test]
async fn with_no_settings_it_serves_a_demo_user_and_keeps_their_days() {
    let daybit = Daybit::unconfigured();
    let server = daybit.serve();
    let demo = demo_token(&server).to_owned();
    assert_eq!(server.with_token(&demo).mutate("checkIn { status }").await["status"], "CHECKED_IN");
    let secret = std::fs::metadata(daybit.path("daybit-data/jwt-secret")).unwrap();
    assert_eq!(secret.permissions().mode() & 0o777, 0o600);

    drop(server);
    let server = daybit.serve();
    assert_eq!(server.with_token(&demo).wallet("demo").await, [1, 0, 0]);
    let with = |flags: &str| server.with_token(daybit.run(&format!("token {flags}")).trim_end());
    assert_eq!(with("--user 7 --expires-in 2d").ask("{ me { id } }").await["id"], "7");
    assert_eq!(with("--read").wallet("demo").await, [1, 0, 0]);
    assert_eq!(with("--service").give("demo", "points: 1").await, "ADJUSTED");
}

#[tokio::test]
async fn the_demo_user_is_one_that_the_packed_layout_holds() {
    let store = Store::new(Kind::Packed).await;
    let daybit = Daybit::unconfigured().configured(&store.settings());
    let server = daybit.serve();
    let demo = server.with_token(demo_token(&server));
    assert_eq!(demo.mutate("checkIn { status }").await["status"], "CHECKED_IN");
}

#[tokio::test]
async fn the_console_link_has_an_admin_token_only_with_a_generated_secret() {
    let daybit = Daybit::unconfigured();
    let server = daybit.serve();
    let token = server.banner.split("/console#token=").nth(1).unwrap().lines().next().unwrap();
    assert_eq!(server.with_token(token).give("demo", "points: 1").await, "ADJUSTED");

    let with_own_secret = Daybit::unconfigured().env("DAYBIT_JWT_SECRET", SECRET);
    assert_mentions(&with_own_secret.serve().banner, &["/console\n"]);
}

fn demo_token(server: &Process) -> &str {
    server.banner.split("#token=").nth(1).unwrap().lines().next().unwrap()
}

#[test]
fn one_message_lists_what_stops_a_start() {
    let daybit = Daybit::unconfigured().configured("day_start_hour = 24\n[freezes]\nmax = -1");
    assert_mentions(
        &daybit.fail("--listen 0.0.0.0:0"),
        &["day_start_hour", "freezes.max", "DAYBIT_JWT_SECRET"],
    );
    assert!(!daybit.path("daybit-data").exists());
}

#[test]
fn a_bad_setting_is_named() {
    let milestone = |rest: &str| format!("[[rewards.milestones]]\nkey = 'k'\n{rest}");
    for (settings, parts) in [
        ("\n\ntimezone = 'UTC'".into(), ["line 3", "timezone"]),
        ("time_zone = 'Beijing'".into(), ["time_zone", "IANA"]),
        ("[limits]\nvalues = 0".into(), ["line 2", "limits.values"]),
        ("[rewards]\nreset = 'weekly'".into(), ["rewards.reset", "monthly"]),
        ("[rewards]\nladder = []".into(), ["rewards.ladder", "rung"]),
        ("[rewards]\nladder = [1, -2]".into(), ["rewards.ladder", "negative"]),
        ("[rewards]\nafter_ladder = 'repeat'".into(), ["after_ladder", "needs"]),
        ("[make_up]\nprice = -1".into(), ["make_up.price", "negative"]),
        ("[retries]\nkeep_days = 0".into(), ["retries.keep_days", "nonzero"]),
        (milestone("kind = 'month_count'\ndays = 32"), ["milestones \"k\"", "never be reached"]),
        (milestone("kind = 'full_month'\ndays = 30"), ["days", "full_month"]),
        (milestone("kind = 'streak'"), ["days", "missing"]),
        (
            milestone("kind = 'month_streak'\ndays = 3\nrepeat = true"),
            ["repeat", "streak milestones"],
        ),
        (milestone("kind = 'full_month'\n").repeat(2), ["key", "twice"]),
        ("[auth]\njwks_url = 'https://localhost/'".into(), ["auth.issuer", "auth.audience"]),
        ("[auth]\njwks_url = 'http://id.test/'".into(), ["auth.jwks_url", "https"]),
        ("[http]\ncors_origins = ['*']".into(), ["http.cors_origins", "origin"]),
        ("store = 'localhost:6379'".into(), ["--store", "redis://"]),
        ("store = 'postgres://me:hunter2@localhost'".into(), ["--store", "redis://"]),
        ("store = redis://:hunter2@localhost".into(), ["daybit.toml", "line 1"]),
        ("layout = 'packed'".into(), ["packed", "Redis"]),
        ("playground_assets = 'nowhere'".into(), ["--playground-assets", "npm install"]),
    ] {
        let message = Daybit::unconfigured().configured(&settings).fail("--listen 127.0.0.1:0");
        assert_mentions(&message, &parts);
        assert!(!message.contains("hunter2"), "{message}");
    }
    assert_mentions(
        &Daybit::unconfigured().env("DAYBIT_JWT_SECRET", "short").fail("token --service"),
        &["32 bytes"],
    );
    assert_mentions(
        &Daybit::unconfigured().fail("token --user 1 --expires-in soon"),
        &["--expires-in"],
    );
    assert_mentions(
        &Daybit::unconfigured().fail("dump out --store mistyped"),
        &["no store in mistyped"],
    );
    for command in ["export", "report", "reindex", "prune --keep-months 1"] {
        let in_a_folder_without_one = format!("{command} --store .");
        assert_mentions(&Daybit::unconfigured().fail(&in_a_folder_without_one), &["no store in ."]);
    }
}

#[test]
fn a_flag_beats_its_variable_which_beats_the_file() {
    let zone_after = |daybit: Daybit, flags: &str| {
        daybit.import("user_id,date\n", flags);
        serde_json::from_str::<Value>(&daybit.run(&format!("report --format json {flags}")))
            .unwrap()["time_zone"]
            .take()
    };
    let from_file = || Daybit::unconfigured().configured("\u{feff}time_zone = 'Asia/Tokyo'\r\n");
    assert_eq!(zone_after(from_file(), ""), "Asia/Tokyo");
    assert_eq!(zone_after(from_file().env("DAYBIT_TIME_ZONE", "Asia/Seoul"), ""), "Asia/Seoul");
    assert_eq!(
        zone_after(from_file().env("DAYBIT_TIME_ZONE", "Asia/Seoul"), "--time-zone Asia/Dubai"),
        "Asia/Dubai"
    );
}

#[tokio::test]
async fn a_store_keeps_the_settings_that_it_was_first_used_with() {
    for kind in [Kind::Embedded, Kind::Redis] {
        let store = Store::new(kind).await;
        let start = async |settings: &str| {
            App::try_start(
                &format!("store = {:?}\n{settings}", store.location),
                "2025-03-10T20:00Z",
            )
            .await
        };
        start("time_zone = 'Asia/Tokyo'").await.unwrap().stop().await;
        assert_eq!(start("").await.unwrap().read("1", "today").await["today"], "2025-03-11");
        let refusal =
            start("time_zone = 'UTC'\nday_start_hour = 4\nkey_template = 's:<user>:<yyyy><MM>'")
                .await
                .err()
                .unwrap();
        assert_mentions(
            &refusal,
            &["--time-zone Asia/Tokyo", "day_start_hour 0", "--key-template", "--reconfigure"],
        );

        Daybit::on(&store).import("user_id,date\n", "--time-zone UTC --reconfigure");
        assert_eq!(start("").await.unwrap().read("1", "today").await["today"], "2025-03-10");
    }
}

#[test]
fn the_printed_configuration_shows_the_real_defaults() {
    let printed = Daybit::unconfigured().run("config");
    let is_setting = |line: &&str| {
        line.starts_with('[') || line.split(' ').nth(2) == Some("=") || line.starts_with("# [")
    };
    let uncommented = |with_examples: bool| {
        let lines = printed
            .lines()
            .filter(is_setting)
            .filter(|line| with_examples || !line.contains("# example"));
        Config::parse(
            &lines.map(|line| line.trim_start_matches("# ")).collect::<Vec<_>>().join("\n"),
        )
        .unwrap()
    };
    assert_eq!(uncommented(true).faults(), [""; 0]);
    let stated = uncommented(false);
    assert_eq!(
        (stated.listen(), stated.secret_folder()),
        (Config::default().listen(), Config::default().secret_folder())
    );
    let unstated = Config {
        listen: None,
        store: None,
        time_zone: None,
        day_start_hour: None,
        layout: None,
        key_template: None,
        max_user_id: None,
        ledger: Default::default(),
        stated: Default::default(),
        ..stated
    };
    assert!(unstated == Config::default());
}

#[test]
fn it_explains_itself() {
    let daybit = Daybit::unconfigured();
    assert_eq!(daybit.run("--version"), format!("daybit {}\n", env!("CARGO_PKG_VERSION")));
    assert_mentions(&daybit.run("--help"), &["import", "--store", "Examples"]);
    for shell in ["bash", "zsh", "fish"] {
        assert_mentions(&daybit.run(&format!("completions {shell}")), &["keep-months"]);
    }
}

/// A container's first process starts out ignoring SIGTERM, as this one does.
#[test]
fn sigterm_stops_a_command_that_would_ignore_it() {
    use std::{io::Write, process};
    let daybit = Daybit::unconfigured();
    let mut child = process::Command::new("/bin/sh")
        .args(["-c", r#"trap '' TERM; exec "$0" restore -"#, env!("CARGO_BIN_EXE_daybit")])
        .env_clear()
        .current_dir(daybit.path("."))
        .stdin(process::Stdio::piped())
        .spawn()
        .unwrap();
    // More than a pipe holds, so the command is running once this is written.
    child.stdin.as_ref().unwrap().write_all(&vec![0; 1 << 20]).unwrap();
    let kill = format!("kill {}", child.id());
    assert!(process::Command::new("/bin/sh").args(["-c", &kill]).status().unwrap().success());
    assert_eq!(child.wait().unwrap().code(), Some(143));
}
