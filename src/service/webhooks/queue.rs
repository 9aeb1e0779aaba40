//! One user's queue of held events. A record says which events are in it and guards every change,
//! so two servers that both think a webhook theirs can repeat an event, but not lose or reorder one.

use std::ops::Range;

use super::{HeldEvent, WebhookId};
use crate::{
    domain::UserId,
    service::{
        Catalogue, Result, Service,
        catalogue::read_cells,
        names,
        stored::held::{self, StoredQueue},
        write::{MAX_ATTEMPTS, back_off, contended, is_stored},
    },
    store::{Action, Addition, Cell, Commit, Edit, Guard, Owner, Score, Shelf, Value},
};

/// The fields of a webhook's counters.
pub const HELD_EVENTS: u32 = 0;
pub const FAILING_USERS: u32 = 1;

#[derive(Clone, Copy)]
pub struct Queue<'a> {
    pub service: &'a Service,
    pub webhook: WebhookId,
    pub user: &'a UserId,
}

/// A queue, and the changes that are being made to it.
pub struct Draft {
    pub queue: StoredQueue,
    /// A new time for its next try.
    pub due: Option<i64>,
    /// By number; nothing for an event that goes.
    records: Vec<(u64, Value)>,
}

impl Draft {
    pub fn len(&self) -> u64 {
        self.queue.next - self.queue.first
    }

    pub fn push(&mut self, event: &HeldEvent) {
        self.records.push((self.queue.next, Some(event.encode())));
        self.queue.next += 1;
    }

    pub fn pop(&mut self) {
        self.records.push((self.queue.first, None));
        self.queue.first += 1;
        self.queue.failures = 0;
    }

    fn counts(&self) -> [(u32, i64); 2] {
        [(HELD_EVENTS, self.len() as i64), (FAILING_USERS, (self.queue.failures > 0).into())]
    }
}

impl Queue<'_> {
    /// Nothing, while it is empty.
    pub async fn load(self) -> Result<Option<StoredQueue>> {
        let stored = self.read([self.own_cell()]).await?.remove(0);
        Ok(stored.as_deref().map(held::decode).transpose()?)
    }

    /// Those that have been delivered in the meantime are left out.
    pub async fn events(self, queue: &StoredQueue, numbers: Range<u64>) -> Result<Vec<HeldEvent>> {
        let values = self.read(numbers.map(|number| self.event_cell(queue, number))).await?;
        values.iter().flatten().map(|record| HeldEvent::decode(record)).collect()
    }

    /// Stores what `change` does, provided that the catalogue which it was shown still stands.
    pub async fn change<T>(
        self,
        change: impl Fn(&mut Draft, &Catalogue) -> Result<T>,
    ) -> Result<T> {
        let Service { store, keeper, .. } = self.service;
        for attempt in 0..MAX_ATTEMPTS {
            let stored = self.read([self.own_cell()]).await?.remove(0);
            let queue = match &stored {
                Some(record) => held::decode(record)?,
                None => StoredQueue { id: rand::random(), first: 0, next: 0, failures: 0 },
            };
            let catalogue = keeper.caught_up(self.service.now().instant).await?;
            let mut draft = Draft { queue, due: None, records: Vec::new() };
            let counts_before = draft.counts();
            let outcome = change(&mut draft, &catalogue)?;

            let mut commit = self.commit(stored, counts_before, draft);
            commit.catalogue_version = Some(catalogue.version);
            if is_stored(store.commit(vec![commit]).await?.remove(0))? {
                return Ok(outcome);
            }
            back_off(attempt).await;
        }
        Err(contended())
    }

    fn commit(self, stored: Value, counts_before: [(u32, i64); 2], draft: Draft) -> Commit {
        let mut commit = Commit::new(Owner::User(self.user.clone()), self.service.now().instant);
        // Delivering is what makes room.
        commit.runs_when_full = true;
        for ((field, before), (_, after)) in counts_before.into_iter().zip(draft.counts()) {
            if after != before {
                let counters = names::held(self.webhook);
                commit.additions.push(Addition { counters, field, amount: after - before });
            }
        }
        let index = names::retries(self.webhook);
        let action = if draft.len() == 0 {
            commit.scores.push(Score { index, score: None });
            Action::Delete
        } else {
            if draft.due.is_some() {
                commit.scores.push(Score { index, score: draft.due });
            }
            Action::Put(held::encode(&draft.queue))
        };
        commit.edits.push(Edit { cell: self.own_cell(), guard: Guard::Is(stored), action });
        for (number, record) in draft.records {
            let action = record.map_or(Action::Delete, Action::Put);
            commit.edits.push(Edit::unguarded(self.event_cell(&draft.queue, number), action));
        }
        commit
    }

    async fn read(self, cells: impl IntoIterator<Item = Cell>) -> Result<Vec<Value>> {
        read_cells(&*self.service.store, Owner::User(self.user.clone()), cells).await
    }

    fn own_cell(self) -> Cell {
        Cell::Record(Shelf::Held, self.webhook.0.to_be_bytes().into())
    }

    fn event_cell(self, queue: &StoredQueue, number: u64) -> Cell {
        Cell::Record(Shelf::Held, [queue.id, number].map(u64::to_be_bytes).concat().into())
    }
}
