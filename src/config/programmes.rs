//! What a configuration file says of programmes.
//!
//! The top-level `[rewards]`, `[freezes]` and `[make_up]` are the default programme's, whose other
//! settings go under `[programmes.default]`.

use super::Config;
use crate::{domain::Programme, service::Proposal};

const POLICY_TABLES: [&str; 3] = ["rewards", "freezes", "make_up"];

/// Which of the three tables a file has something in. `daybit config` prints them all, empty.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct StatedTables {
    top_level: [bool; 3],
    under_default: [bool; 3],
}

impl StatedTables {
    pub fn of(file: &toml::Table) -> Self {
        let has_something = |table: Option<&toml::Value>| {
            table.and_then(toml::Value::as_table).is_some_and(|table| !table.is_empty())
        };
        let default = file.get("programmes").and_then(|all| all.get(Programme::DEFAULT_KEY));
        Self {
            top_level: POLICY_TABLES.map(|name| has_something(file.get(name))),
            under_default: POLICY_TABLES
                .map(|name| has_something(default.and_then(|default| default.get(name)))),
        }
    }
}

impl Config {
    /// By key. A programme that the file leaves out is not among them.
    pub fn proposals(&self) -> Vec<(String, Proposal)> {
        let [has_rewards, has_freezes, has_make_up] = self.stated.top_level;
        let mut programmes = self.programmes.clone();
        let mut proposals = Vec::new();
        if let Some(default) = programmes.get_mut(Programme::DEFAULT_KEY) {
            if has_rewards {
                default.rewards = self.rewards.clone();
            }
            if has_freezes {
                default.freezes = self.freezes.clone();
            }
            if has_make_up {
                default.make_up = self.make_up.clone();
            }
        } else if has_rewards || has_freezes || has_make_up {
            let policy =
                Proposal::Policy(self.rewards.clone(), self.freezes.clone(), self.make_up.clone());
            proposals.push((Programme::DEFAULT_KEY.to_owned(), policy));
        }
        for (key, definition) in programmes {
            proposals.push((key, Proposal::Whole(Box::new(definition))));
        }
        proposals
    }

    pub(super) fn programme_faults(&self) -> Vec<String> {
        let mut faults = Vec::new();
        for (index, name) in POLICY_TABLES.into_iter().enumerate() {
            if self.stated.top_level[index] && self.stated.under_default[index] {
                faults.push(format!(
                    "[{name}] and [programmes.default.{name}] are the same table; keep one"
                ));
            }
        }
        for (key, proposal) in self.proposals() {
            if let Err(invalid) = Programme::check_key(&key) {
                faults.push(format!("programmes: {invalid}"));
                continue;
            }
            let own = proposal.over(None).faults(&key);
            match proposal {
                Proposal::Whole(_) => {
                    faults
                        .extend(own.into_iter().map(|fault| format!("programmes.{key}: {fault}")));
                }
                // The store may have the `from` that these tables lack; saving them will tell.
                Proposal::Policy(..) => {
                    faults.extend(own.into_iter().filter(|fault| !fault.ends_with(" from")));
                }
            }
        }
        faults
    }
}
