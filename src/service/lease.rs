//! Lets one server at a time do a job, and the next carry on where it stopped.
//!
//! A lease is a shared cell that its holder keeps changing. Whoever has seen it unchanged for long
//! enough may take it, so no two clocks need agree. It only saves work: whatever is done under one
//! is harmless to do twice.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use tokio::time::Instant;

use super::{Result, Service, catalogue::read_shared, stored, write::is_stored};
use crate::store::{Action, Cell, Commit, Edit, Guard, Name, Owner, Partition, Value};

const VERSION: u8 = 1;

#[derive(Default, Serialize, Deserialize)]
struct StoredLease {
    /// Nothing, once it has been released.
    holder: Option<u64>,
    renewals: u64,
    note: Vec<u8>,
}

impl StoredLease {
    fn decode(stored: &Value) -> Result<Self> {
        Ok(match stored {
            Some(bytes) => stored::decode(VERSION, bytes)?,
            None => Self::default(),
        })
    }
}

fn cell_name(job: &str) -> Name {
    Name::from(format!("lease:{job}"))
}

pub struct Lease {
    name: Name,
    /// For how long another's lease must have stood still.
    patience: Duration,
    own_id: u64,
    seen: Value,
    seen_since: Instant,
    /// When this process last stored it, if it holds it.
    renewed_at: Option<Instant>,
    current: StoredLease,
}

impl Lease {
    pub fn new(job: &str, patience: Duration) -> Self {
        Self {
            name: cell_name(job),
            patience,
            own_id: rand::random(),
            seen: None,
            seen_since: Instant::now(),
            renewed_at: None,
            current: StoredLease::default(),
        }
    }

    /// What its holders have left there, as of the last call.
    pub fn note(&self) -> &[u8] {
        &self.current.note
    }

    /// What the holders of a job's lease have left there, for those who do not want the job.
    pub(super) async fn note_on(job: &str, service: &Service) -> Result<Vec<u8>> {
        let stored = read_shared(&*service.store, [cell_name(job)]).await?.remove(0);
        Ok(StoredLease::decode(&stored)?.note)
    }

    /// Takes or keeps the lease, and tells whether this process has it. It is cheap to call often.
    pub async fn hold(&mut self, service: &Service) -> Result<bool> {
        if self.renewed_at.is_some_and(|at| at.elapsed() < self.patience / 3) {
            return Ok(true);
        }
        self.renewed_at = None;
        let stored = read_shared(&*service.store, [self.name.clone()]).await?.remove(0);
        if stored != self.seen {
            self.current = StoredLease::decode(&stored)?;
            self.seen = stored;
            self.seen_since = Instant::now();
        }
        let is_anothers = self.current.holder.is_some_and(|holder| holder != self.own_id);
        if is_anothers && self.seen_since.elapsed() < self.patience {
            return Ok(false);
        }
        self.store(service, Some(self.own_id), self.current.note.clone()).await
    }

    /// Renews a lease that is held, with a new note. Tells whether it still was.
    pub async fn leave_note(&mut self, service: &Service, note: Vec<u8>) -> Result<bool> {
        if self.renewed_at.is_none() {
            return Ok(false);
        }
        self.store(service, Some(self.own_id), note).await
    }

    /// Lets another take it at once.
    pub async fn release(&mut self, service: &Service) -> Result<()> {
        if self.renewed_at.is_some() {
            self.store(service, None, self.current.note.clone()).await?;
            self.renewed_at = None;
        }
        Ok(())
    }

    async fn store(
        &mut self,
        service: &Service,
        holder: Option<u64>,
        note: Vec<u8>,
    ) -> Result<bool> {
        self.renewed_at = None;
        let began = Instant::now();
        let lease = StoredLease { holder, renewals: self.current.renewals + 1, note };
        let bytes = stored::encode(VERSION, &lease);
        let mut commit = Commit::new(Owner::Partition(Partition::FIRST), service.now().instant);
        commit.runs_when_full = true;
        commit.edits.push(Edit {
            cell: Cell::Shared(self.name.clone()),
            guard: Guard::Is(self.seen.clone()),
            action: Action::Put(bytes.clone()),
        });
        if !is_stored(service.store.commit(vec![commit]).await?.remove(0))? {
            return Ok(false);
        }
        self.current = lease;
        self.seen = Some(bytes);
        self.renewed_at = Some(began);
        Ok(true)
    }
}
