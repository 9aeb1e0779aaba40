//! What a store remembers of the settings that give its bytes their meaning.

use serde::{Deserialize, Serialize};

use super::{KeyTemplate, StoreOptions};
use crate::domain::{DayRule, Invalid, UserId, Zone, quoted};

/// Version 2 gave the embedded store a journal. Version 3 gave every store its headers, standings,
/// shelves, counters and indexes.
const NEWEST_VERSION: u32 = 3;
const DEFAULT_LEDGER_KEEP_MONTHS: u16 = 3;
const DEFAULT_MAX_USER_ID: u64 = u32::MAX as u64;

/// How months and accounts are laid out in Redis.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Layout {
    /// A plain bitmap key for each user and month
    #[default]
    Keyed,
    /// Thousands of users to a key; ids must be dense whole numbers
    Packed,
}

impl Layout {
    /// A ledger would take several times the memory of all else that a packed user has.
    fn has_ledger_by_default(self) -> bool {
        self == Self::Keyed
    }
}

impl std::fmt::Display for Layout {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.pad(if *self == Self::Keyed { "keyed" } else { "packed" })
    }
}

/// Work that gives each part of a store its header.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum SetUp {
    New,
    Upgrade,
}

/// Stored as JSON, so that an operator can read it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    format_version: u32,
    /// Random. It keeps one store's event cursors from being used on another.
    pub id: u32,
    pub layout: Layout,
    pub key_template: KeyTemplate,
    pub max_user_id: u64,
    pub time_zone: Zone,
    pub day_start_hour: u8,
    /// Records before version 3 lack these two, and [`Record::decode`] fills them in.
    #[serde(default)]
    pub ledger_enabled: bool,
    #[serde(default)]
    pub ledger_keep_months: u16,
    /// Only in Redis, and only while it is under way.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) set_up: Option<SetUp>,
}

impl Record {
    pub(super) fn new(options: &StoreOptions, default_template: KeyTemplate) -> Self {
        let layout = options.layout.unwrap_or_default();
        let defaults = Self {
            format_version: NEWEST_VERSION,
            id: rand::random(),
            layout,
            key_template: default_template,
            max_user_id: DEFAULT_MAX_USER_ID,
            time_zone: Zone::default(),
            day_start_hour: 0,
            ledger_enabled: layout.has_ledger_by_default(),
            ledger_keep_months: DEFAULT_LEDGER_KEEP_MONTHS,
            set_up: None,
        };
        defaults.with(options)
    }

    /// The record as a write will leave it: in the newest format, and with each replaceable
    /// setting that the options state.
    pub(super) fn with(&self, options: &StoreOptions) -> Self {
        let own = self.clone();
        Self {
            format_version: NEWEST_VERSION,
            key_template: options.key_template.clone().unwrap_or(own.key_template),
            max_user_id: options.max_user_id.unwrap_or(own.max_user_id),
            time_zone: options.time_zone.clone().unwrap_or(own.time_zone),
            day_start_hour: options.day_start_hour.unwrap_or(own.day_start_hour),
            ledger_enabled: options.ledger_enabled.unwrap_or(own.ledger_enabled),
            ledger_keep_months: options.ledger_keep_months.unwrap_or(own.ledger_keep_months),
            set_up: None,
            ..own
        }
    }

    /// Each way in which the options ask for something other than what is recorded.
    pub(super) fn conflicts(&self, options: &StoreOptions) -> Vec<String> {
        let mut conflicts = Vec::new();
        if let Some(layout) = options.layout.filter(|&layout| layout != self.layout) {
            conflicts.push(format!(
                "the store has the {} layout, not {layout}; to change --layout, dump it and restore into a new store",
                self.layout
            ));
        }
        let asked = self.with(options);
        if asked.max_user_id < self.max_user_id && self.layout == Layout::Packed {
            let (recorded, asked) = (self.max_user_id, asked.max_user_id);
            conflicts.push(format!(
                "the store's --max-user-id is {recorded} and cannot be lowered to {asked}"
            ));
        }
        let replaceable = |record: &Self| {
            let mut settings = vec![
                ("--key-template", record.key_template.to_string()),
                ("--time-zone", record.time_zone.to_string()),
                ("day_start_hour", record.day_start_hour.to_string()),
            ];
            // An older store has recorded no choice that these could conflict with.
            if self.is_newest_format() {
                settings.push(("ledger.enabled", record.ledger_enabled.to_string()));
                settings.push(("ledger.keep_months", record.ledger_keep_months.to_string()));
            }
            settings
        };
        for ((name, recorded), (_, asked)) in replaceable(self).into_iter().zip(replaceable(&asked))
        {
            if recorded != asked && !options.reconfigure {
                conflicts.push(format!(
                    "the store was set up with {name} {recorded}, not {asked}; leave the setting out, or pass --reconfigure to replace it (no data moves)"
                ));
            }
        }
        conflicts
    }

    pub(super) fn is_newest_format(&self) -> bool {
        self.format_version == NEWEST_VERSION
    }

    /// Takes the id of the record that a swap has left standing. Servers that first start together
    /// race to write theirs, and differ only in that random id.
    pub(super) fn adopt(&mut self, winner: &Self) -> anyhow::Result<()> {
        self.id = winner.id;
        anyhow::ensure!(
            *self == Self { set_up: None, ..winner.clone() },
            "another daybit has just set the store up with other settings"
        );
        Ok(())
    }

    pub fn day_rule(&self) -> DayRule {
        DayRule { zone: self.time_zone.clone(), start_hour: self.day_start_hour }
    }

    /// Refuses an id that the layout has no place for.
    pub fn admit(&self, user: &UserId) -> Result<(), Invalid> {
        if self.layout == Layout::Keyed || user.as_number().is_some_and(|id| id <= self.max_user_id)
        {
            return Ok(());
        }
        Err(Invalid(format!(
            "the packed layout cannot hold the user id {}: it takes whole numbers from 0 to {}, with no leading zero",
            quoted(user.as_str()),
            self.max_user_id
        )))
    }

    pub(super) fn encode(&self) -> Vec<u8> {
        serde_json::to_vec(self).expect("a record is plain data")
    }

    pub(super) fn decode(bytes: &[u8]) -> anyhow::Result<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            format_version: u32,
        }
        let Versioned { format_version } = serde_json::from_slice(bytes)?;
        anyhow::ensure!(
            format_version <= NEWEST_VERSION,
            "it has format version {format_version}, and this daybit reads up to version {NEWEST_VERSION}; use a newer daybit"
        );
        let mut record: Self = serde_json::from_slice(bytes)?;
        if !record.is_newest_format() {
            record.ledger_enabled = record.layout.has_ledger_by_default();
            record.ledger_keep_months = DEFAULT_LEDGER_KEEP_MONTHS;
        }
        Ok(record)
    }
}
