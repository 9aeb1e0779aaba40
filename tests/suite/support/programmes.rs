//! A client's shorthands for programmes, excuses and the ledger.

use std::time::{Duration, Instant};

use super::{Client, Value, assert_mentions, code, json, token};

impl Client {
    /// With `daybit:SCOPE`, and named `SCOPE-desk`.
    pub fn scoped(&self, scope: &str) -> Self {
        self.with_token(&token(
            json!({ "sub": format!("{scope}-desk"), "scope": format!("daybit:{scope}") }),
        ))
    }

    /// The whole reply.
    pub async fn try_save(&self, key: &str, definition: Value, version: u32) -> Value {
        let mutation = "mutation($key: String!, $definition: JSON!, $version: Int!) {
            saveProgramme(key: $key, definition: $definition, expectedVersion: $version) { status programme { version } } }";
        self.send_with(
            mutation,
            json!({ "key": key, "definition": definition, "version": version }),
        )
        .await
    }

    /// Saves a definition, written as TOML, over whatever version there is.
    pub async fn save(&self, key: &str, definition: &str) {
        let version = self.programme(key, "version").await["version"].as_u64().unwrap_or(0);
        let reply = self.try_save(key, toml::from_str(definition).unwrap(), version as u32).await;
        assert_eq!(reply["data"]["saveProgramme"]["status"], "SAVED", "{reply}");
    }

    pub async fn programme(&self, key: &str, selection: &str) -> Value {
        self.ask(&format!("{{ programme(key: {key:?}) {{ {selection} }} }}")).await
    }

    pub async fn standing(&self, user: &str, programme: &str, selection: &str) -> Value {
        let selection = format!("standing(programme: {programme:?}) {{ {selection} }}");
        self.read(user, &selection).await["standing"].take()
    }

    /// A letter a day: Signed, made Up, Frozen, Excused, Revoked, Closed or Pruned, and `.` for
    /// missed, `o` for open and `-` for future.
    pub async fn calendar(&self, user: &str, programme: &str, from: &str, to: &str) -> String {
        let range = format!(r#"signRange(from: "{from}", to: "{to}") {{ days {{ status }} }}"#);
        let standing = self.standing(user, programme, &range).await;
        let letter = |status: &str| match status {
            "MADE_UP" => 'U',
            "MISSED" => '.',
            "OPEN" => 'o',
            "FUTURE" => '-',
            _ => status.chars().next().unwrap(),
        };
        column(&standing["signRange"]["days"], "status")
            .iter()
            .map(|status| letter(status))
            .collect()
    }

    /// The status and the points, as in `CHECKED_IN 10`.
    pub async fn check_in_with(&self, arguments: &str) -> String {
        let payload =
            self.mutate(&format!("checkIn({arguments}) {{ status pointsAwarded }}")).await;
        format!("{} {}", payload["status"].as_str().unwrap(), payload["pointsAwarded"])
    }

    /// The status of a mutation, which is given without a selection.
    pub async fn status(&self, field: &str) -> Value {
        self.mutate(&format!("{field} {{ status }}")).await["status"].take()
    }

    pub async fn excuse_everyone(&self, from: &str, to: &str) {
        self.mutate(&format!(
            r#"excuseEveryone(from: "{from}", to: "{to}", reason: "outage") {{ programmes {{ key }} }}"#
        ))
        .await;
    }

    pub async fn revoke(&self, user: &str, from: &str, to: &str) -> Value {
        self.mutate(&format!(
            r#"revokeCheckIns(userId: {user:?}, from: "{from}", to: "{to}", reason: "fraud") {{ dates unpaidDates change {{ points }} }}"#
        ))
        .await
    }

    pub async fn update_user(&self, user: &str, settings: &str) {
        self.mutate(&format!("updateUser(userId: {user:?}, {settings}) {{ user {{ id }} }}")).await;
    }

    /// Every entry, newest first.
    pub async fn ledger(&self, user: &str, selection: &str) -> Value {
        let selection = format!("ledger(first: 1000) {{ nodes {{ {selection} }} }}");
        self.read(user, &selection).await["ledger"]["nodes"].take()
    }

    /// Acknowledges every event, and returns these fields of each.
    pub async fn drain_fields(&self, consumer: &str, selection: &str) -> Vec<Value> {
        let query = format!(
            "{{ events(consumer: {consumer:?}, first: 1000) {{ nodes {{ {selection} }} cursor hasMore }} }}"
        );
        let mut events = Vec::new();
        loop {
            let page = self.ask(&query).await;
            events.extend_from_slice(page["nodes"].as_array().unwrap());
            self.acknowledge(consumer, &page).await;
            if page["hasMore"] == false {
                return events;
            }
        }
    }

    /// For what may be a second old, or waits for a timer or a pass.
    pub async fn assert_soon(&self, query: &str, expected: Value) {
        let start = Instant::now();
        while self.ask(query).await != expected && start.elapsed() < Duration::from_secs(30) {
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
        assert_eq!(self.ask(query).await, expected, "{query}");
    }
}

/// One text field of each item in a list.
pub fn column<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
    list.as_array().unwrap().iter().map(|item| item[field].as_str().unwrap()).collect()
}

/// The reply's first error is BAD_USER_INPUT, and names the cause.
#[track_caller]
pub fn assert_bad_input(reply: &Value, cause: &str) {
    assert_refused(reply, "BAD_USER_INPUT", cause);
}

/// The reply's first error has this code, and names the cause.
#[track_caller]
pub fn assert_refused(reply: &Value, expected_code: &str, cause: &str) {
    assert_eq!(code(reply), expected_code, "{reply}");
    assert_mentions(reply["errors"][0]["message"].as_str().unwrap(), &[cause]);
}
