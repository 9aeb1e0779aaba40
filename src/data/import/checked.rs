//! A file's rows as month bitmaps, and storing them.

use futures_util::{StreamExt, TryStreamExt, stream};

use super::rows::Status;
use crate::{
    data::progress,
    domain::{Day, Month, MonthBits, ProgrammeId, UserId, writes::ImportedMonth},
    service::{Import, ImportedUser, Service},
};

/// A month's days, by the status that rows gave them.
#[derive(Clone, Copy, Default)]
pub struct Days([MonthBits; 4]);

impl Days {
    pub fn add(&mut self, date: Day, status: Status) {
        self.0[status as usize] |= MonthBits::day(date.number());
    }

    /// Where rows disagree on a day, revoked beats signed, which beats made up, and that frozen.
    fn of(self, month: Month) -> ImportedMonth {
        let [signed, made_up, frozen, revoked] =
            [Status::Signed, Status::MadeUp, Status::Frozen, Status::Revoked]
                .map(|status| self.0[status as usize]);
        ImportedMonth {
            month,
            signed: (signed | made_up) - revoked,
            made_up: made_up - signed - revoked,
            frozen: frozen - signed - made_up - revoked,
            revoked,
        }
    }
}

type UserMonth = ((UserId, Month), Days);

/// A file in which every row is good.
pub struct CheckedFile {
    pub rows: u64,
    programme: ProgrammeId,
    /// Sorted.
    months: Vec<UserMonth>,
}

impl CheckedFile {
    pub(super) fn new(
        rows: u64,
        programme: ProgrammeId,
        months: impl IntoIterator<Item = UserMonth>,
    ) -> Self {
        let mut months: Vec<UserMonth> = months.into_iter().collect();
        months.sort_unstable_by(|one, other| one.0.cmp(&other.0));
        Self { rows, programme, months }
    }

    fn by_user(&self) -> impl Iterator<Item = &[UserMonth]> {
        self.months.chunk_by(|((one, _), _), ((other, _), _)| one == other)
    }

    pub fn users(&self) -> u64 {
        self.by_user().count() as u64
    }

    pub fn days(&self) -> u64 {
        self.months.iter().map(|&((_, month), days)| u64::from(days.of(month).days().count())).sum()
    }

    /// Returns how many days were new. Each user is stored whole or not at all.
    pub async fn store(&self, service: &Service, dry_run: bool) -> anyhow::Result<u64> {
        let bar = progress::bar("Importing", "users", Some(self.users()));
        let store_was_empty = !service.may_have_users(Month::FIRST).await?;
        let import = Import { programme: self.programme, dry_run, store_was_empty };
        let store_group = async |users: Vec<&[UserMonth]>| {
            bar.inc(users.len() as u64);
            let imported = |months: &[UserMonth]| ImportedUser {
                user: months[0].0.0.clone(),
                months: months.iter().map(|&((_, month), days)| days.of(month)).collect(),
            };
            let users: Vec<ImportedUser> = users.into_iter().map(imported).collect();
            service.import(&users, import).await
        };
        let groups = stream::iter(Service::in_groups(self.by_user(), |months| months.len()));
        let added = groups.map(&store_group).buffer_unordered(Service::CALLS_AT_ONCE);
        Ok(added.try_fold(0, async |sum, added| Ok(sum + added)).await?)
    }
}
