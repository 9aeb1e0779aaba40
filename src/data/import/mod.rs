//! Importing check-ins. The whole file is folded into month bitmaps before the first write, so a
//! bad row costs nothing and memory grows with user-months, not with rows.

mod columns;
mod dates;
mod lines;
mod rows;

use std::io::Read;

use anyhow::{anyhow, bail};
use encoding_rs::Encoding;
use foldhash::{HashMap, HashSet};
use futures_util::{StreamExt, TryStreamExt, stream};
use tokio::sync::mpsc;

use self::{
    columns::Filter,
    dates::{DateFormat, When},
    rows::{Row, Status},
};
use super::progress;
use crate::{
    domain::{Day, DayRule, History, Month, MonthBits, MonthView, Now, UserId},
    service::{Service, Snapshot},
    store::Cell,
};

const CHUNKS_AHEAD: usize = 4;

/// How to read the file.
#[derive(Clone, Default, clap::Args)]
pub struct CsvOptions {
    /// The column of user ids [default: found by its usual names]
    #[arg(long, value_name = "NAME")]
    user_column: Option<String>,
    /// The column of dates or instants [default: found by its usual names]
    #[arg(long, value_name = "NAME")]
    date_column: Option<String>,
    /// Keep only rows with this value, such as deleted=0; repeat it for more columns or values
    #[arg(long = "where", value_name = "COLUMN=VALUE")]
    filters: Vec<Filter>,
    /// How dates that do not start with the year are written, such as %d/%m/%Y
    #[arg(long, value_name = "FORMAT")]
    date_format: Option<DateFormat>,
    /// The file's encoding, such as gbk or utf-16le [default: utf-8]
    #[arg(long, value_parser = encoding_named)]
    encoding: Option<&'static Encoding>,
}

fn encoding_named(name: &str) -> Result<&'static Encoding, &'static str> {
    Encoding::for_label_no_replacement(name.as_bytes()).ok_or("it is not the name of an encoding")
}

/// A month's days, by the status that rows gave them.
#[derive(Clone, Copy, Default)]
struct Days([MonthBits; 3]);

impl Days {
    /// Where rows disagree on a day, signed beats made up, which beats frozen.
    fn view(self, month: Month) -> MonthView {
        let [signed, made_up, frozen] =
            [Status::Signed, Status::MadeUp, Status::Frozen].map(|status| self.0[status as usize]);
        MonthView {
            month,
            signed: signed | made_up,
            made_up: made_up - signed,
            frozen: frozen - signed - made_up,
        }
    }
}

type UserMonth = ((UserId, Month), Days);

/// A file in which every row is good.
pub struct CheckedFile {
    pub rows: u64,
    /// Sorted.
    months: Vec<UserMonth>,
}

pub async fn read_csv(
    service: &Service,
    source: impl Read + Send + 'static,
    bytes: Option<u64>,
    options: CsvOptions,
) -> anyhow::Result<CheckedFile> {
    let now = service.now();
    let (horizon, latest) = (service.horizon().await?.first_day(), now.instant.latest_date());
    let bar = progress::bar("Checking", "bytes", bytes);
    let (source, (sender, mut chunks)) = (bar.wrap_read(source), mpsc::channel(CHUNKS_AHEAD));
    let parser = tokio::task::spawn_blocking(move || {
        rows::parse(source, &options, |chunk| sender.blocking_send(chunk).is_ok())
    });

    let (mut months, mut rules, mut rows) = (HashMap::<_, Days>::default(), HashMap::default(), 0);
    while let Some(chunk) = chunks.recv().await {
        look_up_zones(service, &chunk, &now, &mut rules).await?;
        rows += chunk.len() as u64;
        let mut unwritable = Vec::new();
        for Row { line, user, when, status } in chunk {
            service.record.admit(&user).map_err(|invalid| anyhow!("line {line}: {invalid}"))?;
            let date = match when {
                When::Date(date) => date,
                When::Instant(instant) => rules[&user].date_at(instant),
            };
            if date < Day::FIRST {
                bail!("line {line}: {date} is before history starts, on {}", Day::FIRST);
            } else if date < horizon || date > latest {
                unwritable.push((line, user.clone(), date));
            }
            months.entry((user, date.month())).or_default().0[status as usize] |=
                MonthBits::day(date.number());
        }
        match first_new(service, &unwritable, &now).await? {
            Some((line, date)) if date > latest => {
                bail!("line {line}: {date} has not begun in any time zone")
            }
            Some((line, date)) => {
                bail!("line {line}: {date} has been pruned; the store takes days from {horizon} on")
            }
            None => {}
        }
    }
    parser.await??;
    let mut months: Vec<UserMonth> = months.into_iter().collect();
    months.sort_unstable_by(|one, other| one.0.cmp(&other.0));
    Ok(CheckedFile { rows, months })
}

/// The first of these days that the store does not have. An export can list a day that could not
/// be written now, and reading it back changes nothing.
async fn first_new(
    service: &Service,
    rows: &[(u64, UserId, Day)],
    now: &Now,
) -> anyhow::Result<Option<(u64, Day)>> {
    let (mut snapshots, mut places) = (Vec::new(), HashMap::default());
    for (_, user, date) in rows {
        let place = *places.entry(user).or_insert(snapshots.len());
        snapshots.extend((place == snapshots.len()).then(|| Snapshot::new(user.clone())));
        snapshots[place].want(Cell::Month(date.month()));
    }
    Snapshot::load_all(&mut snapshots, &*service.store, now).await;
    for &(line, ref user, date) in rows {
        let history = snapshots[places[user]].loaded()?;
        let frozen = history.account().marks_in(date.month()).frozen;
        if !history.is_signed(date)? && !frozen.has(date.number()) {
            return Ok(Some((line, date)));
        }
    }
    Ok(None)
}

/// Finds the day rule of each user who has an instant in the chunk.
async fn look_up_zones(
    service: &Service,
    chunk: &[Row],
    now: &Now,
    rules: &mut HashMap<UserId, DayRule>,
) -> anyhow::Result<()> {
    let is_new =
        |row: &&Row| matches!(row.when, When::Instant(_)) && !rules.contains_key(&row.user);
    let users: HashSet<&UserId> = chunk.iter().filter(is_new).map(|row| &row.user).collect();
    let mut snapshots: Vec<Snapshot> = users.into_iter().cloned().map(Snapshot::new).collect();
    for snapshot in &mut snapshots {
        snapshot.want(Cell::Account);
    }
    Snapshot::load_all(&mut snapshots, &*service.store, now).await;
    for snapshot in snapshots {
        let rule =
            now.rule.in_zone(snapshot.loaded()?.account().zone.as_ref().unwrap_or(&now.rule.zone));
        rules.insert(snapshot.user, rule);
    }
    Ok(())
}

impl CheckedFile {
    fn by_user(&self) -> impl Iterator<Item = &[UserMonth]> {
        self.months.chunk_by(|((one, _), _), ((other, _), _)| one == other)
    }

    pub fn users(&self) -> u64 {
        self.by_user().count() as u64
    }

    pub fn days(&self) -> u64 {
        self.months
            .iter()
            .map(|&((_, month), days)| u64::from(days.view(month).covered().count()))
            .sum()
    }

    /// Returns how many days were new. Each user is stored whole or not at all.
    pub async fn store(&self, service: &Service, dry_run: bool) -> anyhow::Result<u64> {
        let bar = progress::bar("Importing", "users", Some(self.users()));
        let store_group = async |users: Vec<&[UserMonth]>| {
            bar.inc(users.len() as u64);
            let start = |months: &&[UserMonth]| {
                let mut snapshot = Snapshot::new(months[0].0.0.clone());
                for &((_, month), _) in *months {
                    snapshot.want(Cell::Month(month));
                }
                snapshot
            };
            let load = async |users: &[&[UserMonth]]| Ok(users.iter().map(start).collect());
            let decide = |months: &&[UserMonth], history: &History| {
                history.import(months.iter().map(|&((_, month), days)| days.view(month)))
            };
            service.change_all(users, dry_run, &service.now(), load, decide).await
        };
        let groups = stream::iter(Service::in_groups(self.by_user(), |months| months.len()));
        let added = groups.map(&store_group).buffer_unordered(Service::CALLS_AT_ONCE);
        Ok(added.try_fold(0, async |sum, added| Ok(sum + added)).await?)
    }
}
