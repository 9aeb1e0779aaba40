use crate::support::*;

const TOKENS: [&str; 5] = ["plain", "read", "support", "admin", "service"];
const EVERY_TOKEN: &str = "plain read support admin service";
const SCOPED: &str = "read support admin service";
const SUPPORT_UP: &str = "support admin service";
const ADMIN_UP: &str = "admin service";
const OWN_OR_SERVICE: &str = "plain read service";
const FILE: &str =
    "[programmes.default]\nboards = ['streak']\nuser_may = ['check_in', 'make_up', 'pause']
    [programmes.earned]\nuser_may = []\n[programmes.steps]\ngoal = 10";

/// The tokens that are not FORBIDDEN this request. Each of them names user 1.
async fn who_may(app: &App, request: &str) -> String {
    let mut allowed = Vec::new();
    for name in TOKENS {
        let scope = if name == "plain" { String::new() } else { format!("daybit:{name}") };
        let client = app.with_token(&token(json!({ "sub": "1", "scope": scope })));
        let reply = client.send(request).await;
        if reply.get("errors").is_none() {
            allowed.push(name);
        } else {
            assert_eq!(code(&reply), "FORBIDDEN", "{name}: {request} gave {reply}");
        }
    }
    allowed.join(" ")
}

#[tokio::test]
async fn each_token_reads_what_its_scope_allows() {
    let (_store, app) = App::embedded(FILE).await;
    app.create_consumer("push").await;
    for (selection, tokens) in [
        ("user(id: 1) { standings { bestStreak } ledger { hasMore } }", EVERY_TOKEN),
        ("programmes { key excuses { reason } }", EVERY_TOKEN),
        (
            r#"programme { signedCounts(from: "2025-03-01", to: "2025-03-10") { users } }"#,
            EVERY_TOKEN,
        ),
        ("programme { leaderboard(by: STREAK) { size } }", EVERY_TOKEN),
        ("programme { leaderboard(by: STREAK, among: [2]) { size } }", SCOPED),
        ("user(id: 2) { standing { bestStreak } }", SCOPED),
        ("user(id: 2) { ledger { hasMore } }", SCOPED),
        ("programme { definition }", SCOPED),
        ("programme { versions { version } }", SCOPED),
        (r#"previewProgramme(key: "new", definition: {}) { points }"#, ADMIN_UP),
        ("eventConsumers { pending }", ADMIN_UP),
        (r#"events(consumer: "push") { hasMore }"#, "service"),
    ] {
        assert_eq!(who_may(&app, &format!("{{ {selection} }}")).await, tokens, "{selection}");
    }
}

#[tokio::test]
async fn each_token_writes_what_its_scope_allows() {
    let (_store, app) = App::embedded(FILE).await;
    let days = r#"from: "2025-03-20", to: "2025-03-21""#;
    for (field, tokens) in [
        ("checkIn(userId: 1)", OWN_OR_SERVICE),
        ("checkIn(userId: 2)", "service"),
        (r#"checkIn(userId: 1, programme: "earned")"#, "service"),
        (r#"checkIn(userId: 1, programme: "steps", idempotencyKey: "k")"#, "service"),
        (r#"checkIn(userId: 1, at: "2025-03-10T11:00:00Z")"#, "service"),
        (r#"makeUp(userId: 1, date: "2025-03-09")"#, OWN_OR_SERVICE),
        (r#"makeUp(userId: 2, date: "2025-03-09")"#, "service"),
        (r#"makeUp(userId: 1, programme: "earned", date: "2025-03-09")"#, "service"),
        (r#"makeUp(userId: 1, date: "2025-03-09", free: true)"#, SUPPORT_UP),
        (r#"makeUp(userId: 2, programme: "earned", date: "2025-03-09", free: true)"#, SUPPORT_UP),
        ("pause(userId: 1, DAYS)", EVERY_TOKEN),
        ("pause(userId: 2, DAYS)", SUPPORT_UP),
        (r#"pause(userId: 1, programme: "earned", DAYS)"#, SUPPORT_UP),
        ("resume(userId: 1)", EVERY_TOKEN),
        ("resume(userId: 2)", SUPPORT_UP),
        (r#"setTimeZone(userId: 1, timeZone: "Europe/Paris")"#, EVERY_TOKEN),
        (r#"setTimeZone(userId: 2, timeZone: "Europe/Paris")"#, SUPPORT_UP),
        ("updateUser(userId: 1, listed: false)", "plain read admin service"),
        ("updateUser(userId: 2, listed: false)", ADMIN_UP),
        (r#"updateUser(userId: 1, tier: "vip")"#, ADMIN_UP),
        ("updateUser(userId: 1, tier: null)", ADMIN_UP),
        (r#"updateUser(userId: 1, listed: true, boardName: "Ann")"#, ADMIN_UP),
        ("updateUser(userId: 1, blocked: false)", ADMIN_UP),
        (r#"adjustWallet(userId: 1, change: { points: 1 }, idempotencyKey: "k")"#, ADMIN_UP),
        (r#"revokeCheckIns(userId: 1, DAYS, reason: "fraud")"#, ADMIN_UP),
        (r#"saveProgramme(key: "new", definition: {}, expectedVersion: 0)"#, ADMIN_UP),
        (r#"excuseEveryone(DAYS, reason: "holiday")"#, ADMIN_UP),
        ("cancelExcuse(DAYS)", ADMIN_UP),
        (r#"createEventConsumer(name: "push")"#, "service"),
        (r#"deleteEventConsumer(name: "push")"#, "service"),
        ("eraseUser(userId: 1)", "service"),
    ] {
        let mutation = format!("mutation {{ {} {{ __typename }} }}", field.replace("DAYS", days));
        assert_eq!(who_may(&app, &mutation).await, tokens, "{field}");
    }
}

#[tokio::test]
async fn users_can_be_stopped_from_setting_their_zone() {
    let (_store, app) = App::embedded("[auth]\nusers_set_zone = false").await;
    let mutation =
        r#"mutation { setTimeZone(userId: 1, timeZone: "Europe/Paris") { __typename } }"#;
    assert_eq!(who_may(&app, mutation).await, SUPPORT_UP);
}

#[tokio::test]
async fn staff_must_name_the_user_and_share_their_keys() {
    let (_store, app) = App::embedded("").await;
    let mend =
        r#"makeUp(userId: 1, date: "2025-03-09", free: true, idempotencyKey: "k") { replayed }"#;
    for (scope, replayed) in [("support", false), ("admin", true), ("service", true)] {
        let client = app.scoped(scope);
        assert_bad_input(&client.send("mutation { resume { status } }").await, "userId");
        assert_eq!(client.mutate(mend).await["replayed"], replayed);
    }
}

#[tokio::test]
async fn only_scoped_tokens_see_programmes_that_are_archived_or_to_come() {
    let file = "[programmes.past]\nto = 2025-01-31\narchived = true\n[programmes.soon]\nfrom = 2025-04-01\n[programmes.gym]";
    let (_store, app) = App::embedded(file).await;
    let list = "{ programmes { key } }";
    assert_eq!(column(&app.user("1").ask(list).await, "key"), ["default", "gym"]);
    assert_eq!(
        column(&app.scoped("read").ask(list).await, "key"),
        ["default", "gym", "past", "soon"]
    );
}
