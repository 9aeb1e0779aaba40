//! The ways in which definitions and excuses reach the catalogue: the API, `apply`, and a start.

use serde::Serialize;
use sha2::{Digest, Sha256};

use super::{Catalogue, read_shared};
use crate::{
    domain::{
        Definition, Excuses, Freezes, Instant, MakeUps, Now, Programme, ProgrammeId, Rewards, Span,
    },
    service::{Call, Code, Result, Scope, Service, actions::check_required_reason, names, stored},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SaveStatus {
    Saved,
    Unchanged,
    VersionConflict,
}

/// A definition as it was saved.
#[derive(Clone, Debug)]
pub struct Version {
    pub version: u32,
    pub at: Instant,
    pub actor: Option<String>,
    pub definition: serde_json::Value,
}

/// What a configuration file says of one programme.
#[derive(Clone, Debug, Serialize)]
pub enum Proposal {
    Whole(Box<Definition>),
    /// The top-level tables, which replace these three parts of the default programme.
    Policy(Rewards, Freezes, MakeUps),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Start,
    Apply,
}

impl Proposal {
    /// The definition that it makes of the present one, if there is one.
    pub fn over(&self, present: Option<&Programme>) -> Definition {
        match self.clone() {
            Self::Whole(definition) => *definition,
            Self::Policy(rewards, freezes, make_up) => {
                let present = present.map(|programme| programme.definition.clone());
                Definition { rewards, freezes, make_up, ..present.unwrap_or_default() }
            }
        }
    }

    fn digest(&self, key: &str) -> String {
        let is_whole = matches!(self, Self::Whole(_));
        let meaning = (is_whole, self.over(None).completed(key));
        hex::encode(Sha256::digest(serde_json::to_vec(&meaning).expect("it is plain data")))
    }
}

impl Catalogue {
    /// Takes in a file's programmes. A start saves one only if it is news: a restart with the latest
    /// file must never undo an edit that was made since.
    pub fn propose(
        &mut self,
        file: &[(String, Proposal)],
        origin: Origin,
        now: &Now,
    ) -> Result<()> {
        for (key, proposal) in file {
            let digest = Some(proposal.digest(key));
            let mut memory = self.files.get(key).cloned().unwrap_or_default();
            let is_news = memory.started != digest && memory.applied != digest;
            if origin == Origin::Apply || is_news {
                let amended = self.amended(key, proposal.over(self.find(key)), now);
                self.put(amended.map_err(|error| {
                    error.code().because(format!("programme {key}: {}", error.message()))
                })?);
                memory.applied = None;
            }
            match origin {
                Origin::Start => memory.started = digest,
                Origin::Apply => memory.applied = digest,
            }
            self.files.insert(key.clone(), memory);
        }
        Ok(())
    }
}

impl Service {
    /// Saves all of a file's programmes, or none.
    pub async fn propose(&self, file: &[(String, Proposal)], origin: Origin) -> Result<()> {
        if file.is_empty() {
            return Ok(());
        }
        let now = self.now();
        self.keeper.edit(now.instant, None, |catalogue| catalogue.propose(file, origin, &now)).await
    }

    /// Newest first.
    pub async fn versions(&self, programme: &Programme, most: usize) -> Result<Vec<Version>> {
        let numbers = (1..=programme.version).rev().take(most);
        let names: Vec<_> = numbers.map(|number| names::version(programme.id, number)).collect();
        let mut versions = Vec::new();
        for names in names.chunks(20) {
            for bytes in read_shared(&*self.store, names.to_vec()).await?.into_iter().flatten() {
                versions.push(stored::catalogue::decode_version(&bytes)?);
            }
        }
        Ok(versions)
    }
}

impl Call {
    pub async fn save_programme(
        &self,
        key: &str,
        definition: &serde_json::Value,
        expected_version: i32,
    ) -> Result<SaveStatus> {
        self.require(Scope::Admin, "saveProgramme")?;
        let definition = Definition::from_json(definition)?;
        self.edit_catalogue(|catalogue| {
            let present = catalogue.find(key);
            if present.is_some_and(|old| old.definition == definition.clone().completed(key)) {
                return Ok(SaveStatus::Unchanged);
            }
            // One that makes no sense in itself is refused, whatever it was made from.
            let is_expected =
                i64::from(expected_version) == present.map_or(0, |old| old.version.into());
            if !is_expected
                && Programme::check_key(key).is_ok()
                && definition.faults(key).is_empty()
            {
                return Ok(SaveStatus::VersionConflict);
            }
            catalogue.put(catalogue.amended(key, definition.clone(), &self.now)?);
            Ok(SaveStatus::Saved)
        })
        .await
    }

    /// The programme as that save would leave it.
    pub fn preview_programme(
        &self,
        key: &str,
        definition: &serde_json::Value,
    ) -> Result<Programme> {
        self.require(Scope::Admin, "previewProgramme")?;
        self.service.catalogue().amended(key, Definition::from_json(definition)?, &self.now)
    }

    pub async fn excuse_everyone(
        &self,
        programme: Option<&str>,
        span: Span,
        reason: &str,
    ) -> Result<Vec<ProgrammeId>> {
        self.require(Scope::Admin, "excuseEveryone")?;
        check_required_reason(reason)?;
        self.edit_excuses(programme, span, |excuses| Ok(excuses.excuse(span, reason, &self.now)?))
            .await
    }

    pub async fn cancel_excuse(
        &self,
        programme: Option<&str>,
        span: Span,
    ) -> Result<Vec<ProgrammeId>> {
        self.require(Scope::Admin, "cancelExcuse")?;
        self.edit_excuses(programme, span, |excuses| {
            excuses.cancel(span, &self.now);
            Ok(())
        })
        .await
    }

    /// With no programme named, in every one that is not archived. Returns them by key.
    async fn edit_excuses(
        &self,
        key: Option<&str>,
        span: Span,
        edit: impl Fn(&mut Excuses) -> Result<()>,
    ) -> Result<Vec<ProgrammeId>> {
        Span::up_to_a_year(span.from, span.to)?;
        self.edit_catalogue(|catalogue| {
            let ids = match key {
                Some(key) => vec![catalogue.writable(key)?.id],
                None => catalogue.sorted(|programme| !programme.definition.archived),
            };
            for &id in &ids {
                let mut programme = catalogue.get(id).clone();
                edit(&mut programme.excuses)?;
                if programme.excuses.everyone.len() > Excuses::MOST {
                    let (key, most) = (&programme.key, Excuses::MOST);
                    return Err(Code::LimitExceeded
                        .because(format!("programme {key} can have at most {most} excuses")));
                }
                catalogue.put(programme);
            }
            Ok(ids)
        })
        .await
    }

    async fn edit_catalogue<T>(&self, change: impl Fn(&mut Catalogue) -> Result<T>) -> Result<T> {
        self.service.keeper.edit(self.now.instant, self.caller.actor.as_deref(), change).await
    }
}
