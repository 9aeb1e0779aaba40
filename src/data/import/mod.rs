//! Importing check-ins. The whole file is folded into month bitmaps before the first write, so a
//! bad row costs nothing and memory grows with user-months, not with rows.

mod checked;
mod columns;
mod dates;
mod filter;
mod header;
mod hint;
mod lines;
mod not_csv;
mod options;
mod rows;
mod survey;
mod table;
mod times;

use std::io::Read;

use anyhow::{anyhow, bail};
use foldhash::{HashMap, HashSet};

use tokio::sync::mpsc;

pub use self::options::CsvOptions;
use self::{
    checked::{CheckedFile, Days},
    dates::When,
    rows::Row,
};
use super::progress;
use crate::{
    domain::{Day, DayRule, Now, UserId},
    service::{Service, Snapshot},
    store::Cell,
};

const CHUNKS_AHEAD: usize = 4;

/// The file, and a sentence that says how it was read.
pub async fn read_csv(
    service: &Service,
    source: impl Read + Send + 'static,
    bytes: Option<u64>,
    options: CsvOptions,
) -> anyhow::Result<(CheckedFile, String)> {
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
            months.entry((user, date.month())).or_default().add(date, status);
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
    let reading = parser.await??;
    Ok((CheckedFile::new(rows, months), reading))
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
