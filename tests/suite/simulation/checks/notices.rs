//! Notices are the expected ones, once each.

use crate::{
    simulation::{
        Simulation,
        model::{Notice, Programme},
    },
    support::*,
};

impl Simulation {
    /// Call it whenever the clock or the model has changed.
    pub fn note_risks(&mut self) {
        for (user, seen) in self.users.iter().zip(&mut self.seen) {
            let due = self.programmes.iter().filter_map(|programme| user.at_risk(programme));
            seen.possible_warnings.extend(due);
        }
    }

    /// A programme has been edited. If that turned its notices off, those under way may be lost.
    pub fn excuse_unsent_notices(&mut self, old: &Programme) {
        let new = self.programmes.iter().find(|programme| programme.key == old.key).unwrap();
        if new.rules.streak_ended && !new.rules.archived {
            return;
        }
        for (user, seen) in self.users.iter_mut().zip(&mut self.seen) {
            seen.possible_endings
                .extend(user.ended.extract_if(.., |notice| notice.programme == old.key));
        }
    }

    pub(super) fn check_notice(&mut self, id: usize, event: &Value) {
        let notice = Notice {
            programme: event["programme"].as_str().unwrap().to_owned(),
            date: event["date"].as_str().unwrap().to_owned(),
            streak_length: event["streakLength"].as_u64().unwrap() as usize,
        };
        let seen = &mut self.seen[id];
        if event["kind"] == "STREAK_AT_RISK" {
            assert!(seen.possible_warnings.contains(&notice), "unexpected: {event}");
            assert!(!is_among(&notice, &seen.warnings), "sent again: {event}");
            seen.warnings.push(notice);
        } else {
            let ended = &mut self.users[id].ended;
            let was_expected = take(ended, &notice) || take(&mut seen.possible_endings, &notice);
            assert!(was_expected, "{event} is not among {ended:?}");
        }
    }

    /// What the timers should have stored by now.
    pub(super) async fn missing_notices(&mut self) -> Vec<String> {
        self.read_events().await;
        let mut missing = Vec::new();
        for (id, (user, seen)) in self.users.iter().zip(&self.seen).enumerate() {
            for notice in &user.ended {
                missing.push(format!("user {id} has had no STREAK_ENDED for {notice:?}"));
            }
            for notice in self.programmes.iter().filter_map(|programme| user.at_risk(programme)) {
                if !is_among(&notice, &seen.warnings) {
                    missing.push(format!("user {id} has had no STREAK_AT_RISK for {notice:?}"));
                }
            }
        }
        missing
    }
}

/// Whatever the streak's length was then.
fn is_among(notice: &Notice, others: &[Notice]) -> bool {
    others.iter().any(|other| other.programme == notice.programme && other.date == notice.date)
}

fn take(notices: &mut Vec<Notice>, notice: &Notice) -> bool {
    let index = notices.iter().position(|other| other == notice);
    index.map(|index| notices.remove(index)).is_some()
}
