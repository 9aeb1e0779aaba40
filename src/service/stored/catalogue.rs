//! The catalogue, as JSON, so that an operator can read it. A definition is in its public shape.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{damaged, event::StoredKind};
use crate::{
    domain::{
        Board, Day, Definition, EventKind, Excuse, Excuses, Instant, Month, Programme, ProgrammeId,
        RestPeriod, Span, Weekday,
    },
    service::{
        Catalogue, ConsumerSettings, Version,
        catalogue::{FileMemory, Pass},
        counts::Counts,
    },
    store::Result,
};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredCatalogue {
    version: u64,
    horizon: Month,
    /// A programme's place here is its id.
    programmes: Vec<StoredProgramme>,
    consumers: BTreeMap<String, StoredConsumer>,
    counts: StoredCounts,
    last_pass: u32,
    /// The programmes that the last pass is for, while it is under way.
    pass_under_way: Option<Vec<u16>>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredProgramme {
    key: String,
    version: u32,
    definition: Definition,
    last_excuse: u32,
    /// Each one's first date, weekdays, serial and instant.
    rest_periods: Vec<(Day, Vec<Weekday>, u32, Instant)>,
    /// Each one's first and last date, reason, serial and instant.
    excuses: Vec<(Day, Day, String, u32, Instant)>,
    weekly_targets: Vec<(Day, u8)>,
    boards: Vec<(Board, u32)>,
    timers_since: Option<u32>,
    ended_notices_since: Option<Instant>,
    last_started_with: Option<String>,
    last_applied: Option<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredConsumer {
    kinds: Option<Vec<Kind>>,
    is_webhook: bool,
}

#[derive(Serialize, Deserialize)]
struct Kind(#[serde(with = "StoredKind")] EventKind);

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredCounts {
    generation: u32,
    is_complete: bool,
    since: Month,
    earlier: Vec<(Month, u32)>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredVersion {
    version: u32,
    at: Instant,
    actor: Option<String>,
    definition: serde_json::Value,
}

pub fn encode(catalogue: &Catalogue) -> Vec<u8> {
    let programme = |programme: &Programme| {
        let memory = catalogue.files.get(&programme.key).cloned().unwrap_or_default();
        stored_programme(programme.clone(), memory)
    };
    let consumer = |(name, settings): (&String, &ConsumerSettings)| {
        let kinds = settings.kinds.as_ref().map(|kinds| kinds.iter().copied().map(Kind).collect());
        (name.clone(), StoredConsumer { kinds, is_webhook: settings.is_webhook })
    };
    let Counts { generation, is_complete, since, earlier } = catalogue.counts.clone();
    let stored = StoredCatalogue {
        version: catalogue.version,
        horizon: catalogue.horizon(),
        programmes: catalogue.programmes.iter().map(programme).collect(),
        consumers: catalogue.consumers.iter().map(consumer).collect(),
        counts: StoredCounts { generation, is_complete, since, earlier },
        last_pass: catalogue.last_pass,
        pass_under_way: (catalogue.pass.as_ref())
            .map(|pass| pass.programmes.iter().map(|id| id.0).collect()),
    };
    serde_json::to_vec(&stored).expect("a catalogue is plain data")
}

pub fn decode(bytes: &[u8]) -> Result<Catalogue> {
    let stored: StoredCatalogue = serde_json::from_slice(bytes).map_err(damaged::<Catalogue>)?;
    let StoredCounts { generation, is_complete, since, earlier } = stored.counts;
    let pass = |ids: Vec<u16>| Pass {
        number: stored.last_pass,
        programmes: ids.into_iter().map(ProgrammeId).collect(),
    };
    let mut catalogue = Catalogue {
        version: stored.version,
        programmes: Vec::new(),
        files: BTreeMap::new(),
        consumers: BTreeMap::new(),
        counts: Counts { generation, is_complete, since, earlier },
        last_pass: stored.last_pass,
        pass: stored.pass_under_way.map(pass),
    };
    for (id, mut stored_one) in (0..=u16::MAX).map(ProgrammeId).zip(stored.programmes) {
        if let Some(fault) = stored_one.definition.faults(&stored_one.key).first() {
            return Err(damaged::<Catalogue>(fault));
        }
        let (started, applied) =
            (stored_one.last_started_with.take(), stored_one.last_applied.take());
        if started.is_some() || applied.is_some() {
            catalogue.files.insert(stored_one.key.clone(), FileMemory { started, applied });
        }
        catalogue.programmes.push(programme(stored_one, id, stored.horizon));
    }
    if catalogue.programmes.is_empty() {
        return Err(damaged::<Catalogue>("it has no default programme"));
    }
    for (name, StoredConsumer { kinds, is_webhook }) in stored.consumers {
        let kinds = kinds.map(|kinds| kinds.into_iter().map(|kind| kind.0).collect());
        catalogue.consumers.insert(name, ConsumerSettings { kinds, is_webhook });
    }
    Ok(catalogue)
}

fn stored_programme(programme: Programme, memory: FileMemory) -> StoredProgramme {
    let Excuses { last_serial, rest_periods, everyone } = programme.excuses;
    let rest = |RestPeriod { from, weekdays, serial, at }| (from, weekdays, serial, at);
    let excuse = |Excuse { span, reason, serial, at }| (span.from, span.to, reason, serial, at);
    StoredProgramme {
        key: programme.key,
        version: programme.version,
        definition: programme.definition,
        last_excuse: last_serial,
        rest_periods: rest_periods.into_iter().map(rest).collect(),
        excuses: everyone.into_iter().map(excuse).collect(),
        weekly_targets: programme.weekly_targets,
        boards: programme.boards,
        timers_since: programme.timers_since,
        ended_notices_since: programme.ended_notices_since,
        last_started_with: memory.started,
        last_applied: memory.applied,
    }
}

fn programme(stored: StoredProgramme, id: ProgrammeId, horizon: Month) -> Programme {
    let rest = |(from, weekdays, serial, at)| RestPeriod { from, weekdays, serial, at };
    let excuse =
        |(from, to, reason, serial, at)| Excuse { span: Span { from, to }, reason, serial, at };
    let mut everyone: Vec<Excuse> = stored.excuses.into_iter().map(excuse).collect();
    everyone.sort_by_key(|excuse| excuse.span.from);
    Programme {
        id,
        definition: stored.definition.completed(&stored.key),
        key: stored.key,
        version: stored.version,
        excuses: Excuses {
            last_serial: stored.last_excuse,
            rest_periods: stored.rest_periods.into_iter().map(rest).collect(),
            everyone,
        },
        weekly_targets: stored.weekly_targets,
        boards: stored.boards,
        timers_since: stored.timers_since,
        ended_notices_since: stored.ended_notices_since,
        horizon,
    }
}

pub fn encode_version(Version { version, at, actor, definition }: Version) -> Vec<u8> {
    let stored = StoredVersion { version, at, actor, definition };
    serde_json::to_vec(&stored).expect("a version is plain data")
}

pub fn decode_version(bytes: &[u8]) -> Result<Version> {
    let StoredVersion { version, at, actor, definition } =
        serde_json::from_slice(bytes).map_err(damaged::<Version>)?;
    Ok(Version { version, at, actor, definition })
}
