//! Compares what the server shows with what the model holds.

mod boards;
mod ledger;
mod notices;

use std::time::{Duration, Instant};

use super::{
    Simulation, USERS,
    model::{Notice, text},
};
use crate::support::*;

pub const CONSUMER: &str = "simulation";
const USER: &str = "today nextDayStartsAt timeZone tier boardName blocked listed wallet { points freezes makeUpCards }";
const STANDING: &str = "streak { length startDate endDate endsAt } bestStreak lastBreak { date length }
    freezes progress daysThisWeek nextReward { points streak rung } signMonth { count longestStreak }";
/// How long the server may take over its timers and passes, on a busy machine.
const PATIENCE: Duration = Duration::from_secs(30);

/// What the server has told of one user, since they were last erased.
#[derive(Clone, Default)]
pub struct Seen {
    /// Stored entries, oldest first.
    ledger: Vec<Value>,
    /// Without the notices.
    events: Vec<Value>,
    /// The STREAK_AT_RISK notices.
    warnings: Vec<Notice>,
    /// The clock jumps, so a timer may miss a warning that was due for a while.
    possible_warnings: Vec<Notice>,
    /// STREAK_ENDED notices that were due when their programme stopped sending any.
    possible_endings: Vec<Notice>,
}

impl Simulation {
    pub async fn check_user(&mut self, id: usize) {
        let user = &self.users[id];
        let days = user.today - 36..=user.today + 5;
        let mut selection = USER.to_owned();
        let mut expected = user.view();
        for programme in self.recent_programmes() {
            let alias = programme.key.replace('-', "_");
            selection += &format!(
                r#" {alias}: standing(programme: "{}") {{ {STANDING}
                    signRange(from: "{}", to: "{}") {{ days {{ date status excuse canMakeUp }} }} }}"#,
                programme.key,
                text(*days.start()),
                text(*days.end())
            );
            expected[alias] = user.view_standing(&programme, days.clone());
        }
        assert_agrees(&self.app.read(&id.to_string(), &selection).await, &expected);
        self.check_ledger(id).await;
    }

    pub async fn check_everything(&mut self) {
        self.finish_pass().await;
        let start = Instant::now();
        loop {
            let mut faults = self.board_faults().await;
            faults.extend(self.missing_notices().await);
            if faults.is_empty() {
                break;
            }
            assert!(start.elapsed() < PATIENCE, "{}", faults.join("\n"));
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
        for id in 0..USERS {
            println!("checking user {id}");
            self.check_user(id).await;
        }
    }
}

#[track_caller]
pub fn assert_agrees(server: &Value, model: &Value) {
    let faults = differences("", server, model);
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// Fields that the model leaves out are not compared.
fn differences(path: &str, server: &Value, model: &Value) -> Vec<String> {
    match (server, model) {
        (Value::Object(_), Value::Object(fields)) => fields
            .iter()
            .flat_map(|(name, field)| {
                let shown = match name.as_str() {
                    "milestones" | "milestoneKeys" => &sorted(&server[name]),
                    _ => &server[name],
                };
                differences(&format!("{path}.{name}"), shown, field)
            })
            .collect(),
        (Value::Array(shown), Value::Array(items)) if shown.len() == items.len() => shown
            .iter()
            .zip(items)
            .flat_map(|(shown, item)| {
                differences(
                    &format!("{path}[{}]", item["date"].as_str().unwrap_or("")),
                    shown,
                    item,
                )
            })
            .collect(),
        _ if server == model => Vec::new(),
        _ => vec![format!("{path}: the server has {server}, and the model {model}")],
    }
}

fn sorted(list: &Value) -> Value {
    let mut items = list.as_array().cloned().unwrap_or_default();
    items.sort_by_key(Value::to_string);
    items.into()
}
