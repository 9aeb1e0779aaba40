use std::sync::{LazyLock, OnceLock};

use super::{Months, Need, Participant, Profile, Scene, Standing};
use crate::domain::{Now, Programme, ProgrammeId, Today, writes::Settled};

/// One user at one instant: their profile, and as much of each programme as has been loaded.
#[derive(Clone, Debug)]
pub struct History {
    pub profile: Profile,
    pub today: Today,
    pub default: Track,
    others: Vec<(ProgrammeId, Track)>,
}

/// A user in one programme, as stored.
#[derive(Clone, Debug, Default)]
pub struct Track {
    pub standing: Standing,
    pub months: Months,
    /// Worked out by the first read that needs it.
    pub(super) settled: OnceLock<Box<Settled>>,
}

impl Track {
    pub fn new(standing: Standing, months: Months) -> Self {
        Self { standing, months, settled: OnceLock::new() }
    }
}

impl History {
    pub fn new(profile: Profile, default: Standing, now: &Now) -> Self {
        let today = profile.today(now);
        Self { profile, today, default: Track::new(default, Months::default()), others: Vec::new() }
    }

    pub fn in_programme<'a>(
        &'a self,
        programme: &'a Programme,
        now: &'a Now,
    ) -> Result<Participant<'a>, Need> {
        let scene = Scene { programme, profile: &self.profile, today: self.today, now };
        Ok(Participant { history: self, track: self.track(programme.id)?, scene })
    }

    /// The default programme and each other one in which the user has a standing.
    pub fn in_joined<'a>(
        &'a self,
        programmes: &'a [Programme],
        now: &'a Now,
    ) -> Result<Vec<Participant<'a>>, Need> {
        let joined = programmes.iter().filter(|programme| self.has_joined(programme.id));
        joined.map(|programme| self.in_programme(programme, now).or(Err(Need::Standings))).collect()
    }

    pub fn has_joined(&self, id: ProgrammeId) -> bool {
        id == ProgrammeId::DEFAULT || self.profile.joined.contains(&id)
    }

    pub fn track(&self, id: ProgrammeId) -> Result<&Track, Need> {
        // It has nothing to settle, so its cache stays empty.
        static NOT_JOINED: LazyLock<Track> =
            LazyLock::new(|| Track::new(Standing::default(), Months::whole([])));
        if id == ProgrammeId::DEFAULT {
            return Ok(&self.default);
        }
        if !self.has_joined(id) {
            return Ok(&NOT_JOINED);
        }
        let loaded = self.others.iter().find(|(other, _)| *other == id);
        loaded.map(|(_, track)| track).ok_or(Need::Standing(id))
    }

    /// Joins the programme, if the user has not yet.
    pub fn set_track(&mut self, id: ProgrammeId, track: Track) {
        if id == ProgrammeId::DEFAULT {
            self.default = track;
            return;
        }
        if let Err(index) = self.profile.joined.binary_search(&id) {
            self.profile.joined.insert(index, id);
        }
        self.others.retain(|(other, _)| *other != id);
        self.others.push((id, track));
    }

    /// Nothing, unless it has been loaded or set.
    pub(in crate::domain) fn standing_mut(&mut self, id: ProgrammeId) -> Option<&mut Standing> {
        if id == ProgrammeId::DEFAULT {
            return Some(&mut self.default.standing);
        }
        let loaded = self.others.iter_mut().find(|(other, _)| *other == id);
        loaded.map(|(_, track)| &mut track.standing)
    }
}
