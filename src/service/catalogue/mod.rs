//! What all servers of a store agree on: its programmes, its consumers, and the work that is due.

mod keeper;
mod saving;

use std::collections::BTreeMap;

pub(super) use self::keeper::{Keeper, read_cells, read_shared};
pub use self::saving::{Origin, Proposal, SaveStatus, Version};
use super::{Code, Result, counts::Counts};
use crate::domain::{Definition, EventKind, Month, Now, Programme, ProgrammeId, quoted};

#[derive(Clone, Debug, PartialEq)]
pub struct Catalogue {
    /// Every change raises it. It is 0 until the catalogue is first stored.
    pub(super) version: u64,
    /// By id. None is ever removed.
    pub programmes: Vec<Programme>,
    pub consumers: BTreeMap<String, ConsumerSettings>,
    pub(super) files: BTreeMap<String, FileMemory>,
    pub(super) counts: Counts,
    pub(super) last_pass: u32,
    pub(super) pass: Option<Pass>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ConsumerSettings {
    /// In order. With none, it is given every kind.
    pub kinds: Option<Vec<EventKind>>,
    pub is_webhook: bool,
}

/// Digests of what configuration files last said of a programme.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct FileMemory {
    pub started: Option<String>,
    pub applied: Option<String>,
}

/// A visit to every user, which brings their counts, scores and timers up to date.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Pass {
    pub number: u32,
    /// Those whose boards and timers it rebuilds.
    pub programmes: Vec<ProgrammeId>,
}

impl ConsumerSettings {
    pub fn wants(&self, kind: EventKind) -> bool {
        self.kinds.as_ref().is_none_or(|kinds| kinds.contains(&kind))
    }
}

impl Catalogue {
    /// Not counting archived ones.
    pub const MOST_PROGRAMMES: usize = 100;
    const MOST_PROGRAMMES_EVER: usize = 1_000;

    fn unsaved(horizon: Month, consumers: impl Iterator<Item = String>) -> Self {
        Self {
            version: 0,
            programmes: vec![Programme::unsaved(
                ProgrammeId::DEFAULT,
                Programme::DEFAULT_KEY,
                horizon,
            )],
            consumers: consumers.map(|name| (name, ConsumerSettings::default())).collect(),
            files: BTreeMap::new(),
            counts: Counts::complete(0, horizon),
            last_pass: 0,
            pass: None,
        }
    }

    pub fn get(&self, id: ProgrammeId) -> &Programme {
        &self.programmes[usize::from(id.0)]
    }

    pub fn find(&self, key: &str) -> Option<&Programme> {
        self.programmes.iter().find(|programme| programme.key == key)
    }

    pub fn named(&self, key: &str) -> Result<&Programme> {
        self.find(key).ok_or_else(|| {
            Code::BadUserInput.because(format!("there is no programme {}", quoted(key)))
        })
    }

    pub fn writable(&self, key: &str) -> Result<&Programme> {
        let programme = self.named(key)?;
        if programme.definition.archived {
            return Err(Code::BadUserInput.because(format!("programme {key} is archived")));
        }
        Ok(programme)
    }

    /// By key.
    pub fn sorted(&self, keep: impl Fn(&Programme) -> bool) -> Vec<ProgrammeId> {
        let mut kept: Vec<&Programme> = self.programmes.iter().filter(|one| keep(one)).collect();
        kept.sort_by_key(|programme| &programme.key);
        kept.into_iter().map(|programme| programme.id).collect()
    }

    /// The names of the consumers that servers drain.
    pub fn webhooks(&self) -> impl Iterator<Item = &str> {
        self.consumers.iter().filter(|(_, one)| one.is_webhook).map(|(name, _)| name.as_str())
    }

    /// The first month that pruning has left writable.
    pub fn horizon(&self) -> Month {
        self.get(ProgrammeId::DEFAULT).horizon
    }

    /// The number of the pass that is under way, if one is.
    pub fn pass_number(&self) -> Option<u32> {
        self.pass.as_ref().map(|pass| pass.number)
    }

    /// Whether its boards are being filled or rebuilt.
    pub fn is_rebuilding(&self, id: ProgrammeId) -> bool {
        self.pass.as_ref().is_some_and(|pass| pass.programmes.contains(&id))
    }

    /// The programme as a save of this definition would leave it.
    pub fn amended(&self, key: &str, definition: Definition, now: &Now) -> Result<Programme> {
        Programme::check_key(key)?;
        let limit = |message: String| Err(Code::LimitExceeded.because(message));
        if definition.clone().completed(key).to_json().to_string().len() > Definition::MAX_BYTES {
            return limit(format!(
                "a definition is at most {} bytes of JSON",
                Definition::MAX_BYTES
            ));
        }
        let next_id = ProgrammeId(self.programmes.len() as u16);
        let unsaved = Programme::unsaved(next_id, key, self.horizon());
        let amended = self.find(key).unwrap_or(&unsaved).amended(definition, now)?;

        let others = self.programmes.iter().filter(|other| other.key != key);
        if others.clone().count() >= Self::MOST_PROGRAMMES_EVER {
            let most = Self::MOST_PROGRAMMES_EVER;
            return limit(format!("a store has at most {most} programmes, archived ones included"));
        }
        let live = others.filter(|other| !other.definition.archived).count();
        if live >= Self::MOST_PROGRAMMES && !amended.definition.archived {
            let most = Self::MOST_PROGRAMMES;
            return limit(format!("a store has at most {most} programmes that are not archived"));
        }
        Ok(amended)
    }

    /// Adds or replaces a programme, and starts a pass if that outdates its boards or timers.
    pub(super) fn put(&mut self, new: Programme) {
        let Some(old) = self.programmes.get_mut(usize::from(new.id.0)) else {
            return self.programmes.push(new);
        };
        let has_new_index = new.boards.iter().any(|board| !old.boards.contains(board));
        let judges_otherwise = new.excuses != old.excuses
            || new.weekly_targets != old.weekly_targets
            || new.definition.open_dates() != old.definition.open_dates()
            || new.definition.notices != old.definition.notices;
        let is_outdated = has_new_index || (new.timers_since.is_some() && judges_otherwise);
        let id = new.id;
        *old = new;
        if is_outdated {
            self.start_pass([id]);
        }
    }

    /// It takes over the work of one that is under way.
    pub(super) fn start_pass(&mut self, programmes: impl IntoIterator<Item = ProgrammeId>) {
        let mut all = self.pass.take().map_or_else(Vec::new, |pass| pass.programmes);
        all.extend(programmes);
        all.sort_unstable();
        all.dedup();
        self.last_pass += 1;
        self.pass = Some(Pass { number: self.last_pass, programmes: all });
    }

    /// Starts a pass that counts every user afresh, and rebuilds every board and timer.
    pub(super) fn start_recount(&mut self, now: &Now) {
        self.start_pass(self.with_indexes());
        self.counts = self.counts.reopened(self.last_pass, self.horizon(), now);
    }

    pub(super) fn with_indexes(&self) -> Vec<ProgrammeId> {
        self.sorted(Programme::has_indexes)
    }
}
