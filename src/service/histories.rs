//! A request's cache of the users that it reads. However many fields ask for a month, it is
//! fetched once, and together with all the others that are wanted by then.

use foldhash::HashMap;

use super::{Call, Code, Error, Scope, Snapshot};
use crate::domain::{History, Need, UserId};

/// A user within one request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Handle(u32);

pub enum Unanswered {
    /// Ask again after [`Histories::load`].
    NotLoaded,
    Failed(Error),
}

pub struct Histories {
    snapshots: Vec<Snapshot>,
    /// Of every user but the first, since most requests have no other.
    handles: HashMap<UserId, Handle>,
    last: Handle,
    months_wanted: usize,
    max_months: usize,
}

impl Histories {
    pub fn new(max_months: usize) -> Self {
        Self {
            snapshots: Vec::new(),
            handles: HashMap::default(),
            last: Handle(0),
            months_wanted: 0,
            max_months,
        }
    }

    pub fn reserve(&mut self, users: usize) {
        let further = users.saturating_sub(self.snapshots.len());
        self.snapshots.reserve(further);
        self.handles.reserve(further);
    }

    pub fn handle(&mut self, user: UserId) -> Handle {
        // Each pass names the same users in the same order, so the map is seldom needed.
        let next = self.last.0 as usize + 1;
        let is_user = |&place: &usize| self.snapshots.get(place).is_some_and(|at| at.user == user);
        self.last = match [next, 0].into_iter().find(is_user) {
            Some(place) => Handle(place as u32),
            None => self.find_or_add(user),
        };
        self.last
    }

    fn find_or_add(&mut self, user: UserId) -> Handle {
        if self.snapshots.is_empty() {
            self.snapshots.reserve_exact(1);
            self.snapshots.push(Snapshot::new(user));
            return Handle(0);
        }
        *self.handles.entry(user).or_insert_with_key(|user| {
            self.snapshots.push(Snapshot::new(user.clone()));
            Handle(self.snapshots.len() as u32 - 1)
        })
    }

    /// A user whose id the caller may see, and nothing else of.
    pub fn forbidden(&mut self, user: UserId) -> Handle {
        let refusal = Call::not_own_user(&user, Scope::Read);
        let handle = self.handle(user);
        self.snapshots[handle.0 as usize].fail(refusal);
        handle
    }

    pub fn user(&self, handle: Handle) -> &UserId {
        &self.snapshots[handle.0 as usize].user
    }

    /// Answers a question about a user, or notes what must be loaded first. What is `likely`
    /// to be needed is loaded with the account, which saves a round trip if the guess is right.
    pub fn ask<T>(
        &mut self,
        handle: Handle,
        likely: impl FnOnce() -> Option<Need>,
        question: impl FnOnce(&History) -> Result<T, Need>,
    ) -> Result<T, Unanswered> {
        match self.snapshots[handle.0 as usize].history().map(question) {
            Some(Ok(answer)) => Ok(answer),
            Some(Err(need)) => Err(self.note(handle, Some(need))),
            None => Err(self.note(handle, likely())),
        }
    }

    fn note(&mut self, handle: Handle, need: Option<Need>) -> Unanswered {
        let snapshot = &mut self.snapshots[handle.0 as usize];
        if snapshot.failure().is_none() && self.months_wanted <= self.max_months {
            snapshot.want_account();
            self.months_wanted += need.map_or(0, |need| snapshot.meet(need));
        }
        if self.months_wanted > self.max_months {
            snapshot.fail(Self::too_many_months(self.max_months));
        }
        snapshot.failure().cloned().map_or(Unanswered::NotLoaded, Unanswered::Failed)
    }

    /// Counts other work against the request's limit, as so many months.
    pub fn spend(&mut self, months: usize) -> Result<(), Error> {
        self.months_wanted += months;
        if self.months_wanted > self.max_months {
            return Err(Self::too_many_months(self.max_months));
        }
        Ok(())
    }

    pub fn too_many_months(limit: usize) -> Error {
        Code::LimitExceeded.because(format!("the request would read more than {limit} months"))
    }

    pub async fn load(&mut self, call: &Call) {
        Snapshot::load_all(&mut self.snapshots, &*call.service.store, &call.now).await;
    }

    /// Drops everything that was read before a write. Handles stay valid.
    pub fn forget(&mut self) {
        for snapshot in &mut self.snapshots {
            if snapshot.failure().is_none_or(|failure| failure.code() != Code::Forbidden) {
                *snapshot = Snapshot::new(snapshot.user.clone());
            }
        }
    }

    /// Takes over what a write knows of its user, so that its payload needs no further read.
    pub fn adopt(&mut self, snapshot: Snapshot) -> Handle {
        let handle = self.handle(snapshot.user.clone());
        self.snapshots[handle.0 as usize] = snapshot;
        handle
    }
}
