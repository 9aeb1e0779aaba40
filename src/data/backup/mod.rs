//! Everything in a store, to and from one file. The file knows no layout or key template, so it is
//! also the way from one store to another.

mod dump;
mod file;
mod heads;
mod held;
mod restore;

use std::fmt;

use self::file::Entry;
pub use self::{dump::dump, restore::CheckedDump};
use super::counted;
use crate::service::SavedUser;

#[derive(Clone, Copy, Default)]
pub struct Totals {
    users: u64,
    months: u64,
    consumers: u64,
    events: u64,
}

impl Totals {
    fn count(&mut self, entry: &Entry) {
        match entry {
            Entry::Header { consumers, .. } => self.consumers = consumers.len() as u64,
            Entry::Users(users) => {
                self.users += users.len() as u64;
                self.months += users.iter().map(SavedUser::month_count).sum::<u64>();
            }
            Entry::Events(_, events) => self.events += events.len() as u64,
            _ => {}
        }
    }
}

impl fmt::Display for Totals {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (users, months) = (counted(self.users, "user"), counted(self.months, "month"));
        write!(
            out,
            "{users}, {months}, {} and {}",
            counted(self.consumers, "consumer"),
            counted(self.events, "pending event")
        )
    }
}
