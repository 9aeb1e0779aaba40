use smallvec::SmallVec;

use super::draft::Draft;
use crate::domain::{
    Event, History, Need, Now, Participant, Placings, Profile, Programme, ProgrammeId, Track,
};

/// The answer to a write, and what to store.
#[derive(Debug)]
pub struct Decision<T> {
    pub outcome: T,
    pub change: Option<Change>,
}

impl<T> Decision<T> {
    pub fn unchanged(outcome: T) -> Self {
        Self { outcome, change: None }
    }
}

/// A user's next state, with the events that lead to it.
#[derive(Debug)]
pub struct Change {
    pub after: History,
    pub events: SmallVec<[Event; 1]>,
    /// The programmes that it is a write in.
    pub programmes: SmallVec<[ProgrammeId; 2]>,
    pub extent: Extent,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    Usual,
    /// Only an amount towards a goal, which settles nothing and moves no score or timer.
    Progress,
    /// It drops old months, which still count where they were counted.
    Pruning,
    /// It removes all that the user has.
    Erasure,
}

impl Change {
    /// One that leaves the user as they are.
    pub fn none(before: &History) -> Self {
        let (events, programmes) = (SmallVec::new(), SmallVec::new());
        Self { after: before.clone(), events, programmes, extent: Extent::Usual }
    }

    /// Starts a change, which makes today the open day.
    pub(super) fn open(before: &History) -> Self {
        let mut change = Self::none(before);
        change.after.profile.open_day = Some(before.today);
        change
    }

    /// Makes it a write in this programme too, which stores what has fallen due there.
    pub fn settle(&mut self, user: Participant<'_>) -> Result<(), Need> {
        if !self.programmes.contains(&user.programme().id) {
            // The draft starts from the wallet as it was, and the change may have paid into it.
            let Profile { points, make_up_cards, .. } = self.after.profile;
            let mut draft = Draft::settled(user)?;
            draft.points = points;
            draft.make_up_cards = make_up_cards;
            self.add(draft);
        }
        Ok(())
    }

    /// Works out the user's scores and timer in a programme that it is a write in.
    pub fn place(&mut self, programme: &Programme, now: &Now) -> Result<Placings, Need> {
        let placings = Placings::of(self.after.in_programme(programme, now)?.calendar()?)?;
        if let Some(standing) = self.after.standing_mut(programme.id) {
            standing.streak_score = placings.streak_score;
        }
        Ok(placings)
    }

    pub(super) fn add(&mut self, draft: Draft<'_>) {
        let id = draft.scene.programme.id;
        self.after.profile.points = draft.points;
        self.after.profile.make_up_cards = draft.make_up_cards;
        self.after.set_track(id, Track::new(draft.standing, draft.months));
        self.events.extend(draft.events);
        self.programmes.push(id);
    }

    pub fn decide<T>(self, outcome: T) -> Decision<T> {
        Decision { outcome, change: Some(self) }
    }
}
