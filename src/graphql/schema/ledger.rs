use std::sync::Arc;

use super::{
    events::SignEventKind,
    scalars::{Date, DateTime},
    wallet::WalletChange,
};
use crate::{
    domain::Event,
    graphql::engine::{Execution, Id, Step, object},
    service::{self, LedgerLine, LedgerQuery},
};

/// Against a request's limit on months, a page weighs this much and one more for each few entries.
const LEAST_MONTHS: usize = 10;
const ENTRIES_PER_MONTH: usize = 4;

pub struct LedgerPage(Arc<service::LedgerPage>);

impl LedgerPage {
    pub fn of(execution: &mut Execution, query: LedgerQuery) -> Step<Self> {
        // A filter may make it search far for few entries.
        let is_filtered = query.kinds.is_some() || query.programme.is_some();
        let least = if is_filtered { 4 * LEAST_MONTHS } else { LEAST_MONTHS };
        let months = least + query.first.max(0) as usize / ENTRIES_PER_MONTH;
        let question = query.clone();
        execution
            .look_up(&question, months, |call, _| async move { call.ledger(query).await })
            .map(Self)
    }
}

object!(
    /// Some of a user's ledger.
    impl LedgerPage {
        /// The entries, newest first. With a filter, a page may be short or empty and still have more.
        fn nodes(&self) -> Vec<LedgerEntry> {
            (0..self.0.lines.len())
                .map(|index| LedgerEntry { page: self.0.clone(), index })
                .collect()
        }

        /// Pass it as after, for the next page. Null if the ledger is empty.
        fn cursor(&self) -> Option<String> {
            self.0.cursor.clone()
        }

        /// Whether there are older entries.
        fn has_more(&self) -> bool {
            self.0.has_more
        }
    }
);

pub struct LedgerEntry {
    page: Arc<service::LedgerPage>,
    index: usize,
}

impl LedgerEntry {
    fn line(&self) -> &LedgerLine {
        &self.page.lines[self.index]
    }

    fn event(&self) -> &Event {
        &self.line().entry.event
    }
}

object!(
    /// One thing that happened to a user.
    impl LedgerEntry {
        /// Null for a freeze that is due and not stored yet.
        fn id(&self) -> Option<Id> {
            self.line().id.clone().map(Id::from)
        }

        /// What happened.
        fn kind(&self) -> SignEventKind {
            self.event().kind.into()
        }

        /// When it was stored.
        fn at(&self) -> DateTime {
            DateTime(self.line().entry.at)
        }

        /// The key of its programme; null where none is concerned.
        fn programme(&self, execution: &mut Execution) -> Option<String> {
            let id = self.event().programme?;
            Some(execution.catalogue.programmes.get(usize::from(id.0))?.key.clone())
        }

        /// The day that was signed, made up, frozen, freed or revoked.
        fn date(&self) -> Option<Date> {
            self.event().date.map(Date)
        }

        /// What the wallet really gained or lost.
        fn change(&self) -> WalletChange {
            WalletChange(self.event().change)
        }

        /// The wallet's points after it.
        fn points(&self) -> i32 {
            self.line().entry.points
        }

        /// The keys of the milestones that it reached, or that a revoked day had.
        fn milestone_keys(&self) -> Vec<String> {
            self.event().milestone_keys.clone()
        }

        /// What a SETTINGS_CHANGED changed: timeZone, tier, boardName, blocked, listed or pause.
        fn setting(&self) -> Option<String> {
            Some(self.event().setting.as_ref()?.name.clone())
        }

        /// What it was changed to; null if it was removed. A pause reads 2026-06-08/2026-06-12.
        fn value(&self) -> Option<String> {
            self.event().setting.as_ref()?.value.clone()
        }

        /// For scoped tokens; null for the user's own. The `sub` of a scoped token that wrote it.
        fn actor(&self) -> Option<String> {
            self.line().entry.actor.as_deref().map(str::to_owned)
        }

        /// For scoped tokens; null for the user's own. The reason that the mutation gave.
        fn reason(&self) -> Option<String> {
            self.line().entry.reason.clone()
        }
    }
);
