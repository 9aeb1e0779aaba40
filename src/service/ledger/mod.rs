//! What happened to a user and why, a page at a time.

mod reader;

use compact_str::CompactString;

pub(super) use self::reader::{LedgerReader, Position};
use super::{Call, Code, Result, Scope, Snapshot, ticket};
use crate::{
    domain::{Event, EventKind, Instant, Invalid, Month, Need, Now, UserId, quoted},
    store::Record,
};

/// A page with a filter stops after this many entries, so that it costs the same in any ledger.
const MOST_SEARCHED: usize = 2_000;

#[derive(Clone, Debug)]
pub struct LedgerEntry {
    pub at: Instant,
    pub event: Event,
    pub actor: Option<CompactString>,
    pub reason: Option<String>,
    /// The wallet's, after it.
    pub points: i32,
}

#[derive(Clone, Debug)]
pub struct LedgerQuery {
    pub user: UserId,
    pub first: i32,
    pub after: Option<String>,
    pub kinds: Option<Vec<EventKind>>,
    pub programme: Option<String>,
}

pub struct LedgerLine {
    /// Nothing, for a freeze that is due and not stored yet.
    pub id: Option<String>,
    pub entry: LedgerEntry,
}

pub struct LedgerPage {
    pub lines: Vec<LedgerLine>,
    pub cursor: Option<String>,
    pub has_more: bool,
}

/// When the entries of this month stop being kept.
pub(super) fn expiry(record: &Record, now: &Now) -> Instant {
    start_of(now.month().plus(1 + i32::from(record.ledger_keep_months)), now)
}

/// The instant before which entries are no longer kept.
fn cutoff(record: &Record, now: &Now) -> Instant {
    start_of(now.month().plus(-i32::from(record.ledger_keep_months)), now)
}

fn start_of(month: Month, now: &Now) -> Instant {
    now.rule.end_of(month.first_day().previous())
}

impl Call {
    pub async fn ledger(&self, query: LedgerQuery) -> Result<LedgerPage> {
        let LedgerQuery { user, first, after, kinds, programme } = query;
        let (service, catalogue) = (&self.service, self.service.catalogue());
        self.user_to_read(user.as_str())?;
        if !service.record.ledger_enabled {
            return Err(
                Code::BadUserInput.because("this store keeps no ledger: ledger.enabled is false")
            );
        }
        if first < 1 {
            return Err(Invalid("first must be 1 or more".into()).into());
        }
        let programme =
            programme.map(|key| catalogue.named(&key).map(|found| found.id)).transpose()?;
        let subject = format!("ledger of {user}");
        let after = after.map(|text| {
            ticket::read::<Position>(&text, service.record.id, &subject).ok_or_else(|| {
                Invalid(format!("after: {} is not a cursor of this user's ledger", quoted(&text)))
            })
        });

        let mut snapshot =
            [Snapshot::wanting(user.clone(), [Need::Months(self.now.month(), self.now.month())])];
        let due = service.read_all(&mut snapshot, &self.now, |_, history| {
            let mut due = Vec::new();
            for user in history.in_joined(&catalogue.programmes, &self.now)? {
                due.extend_from_slice(user.due_events()?);
            }
            Ok(due)
        });
        let due = due.await?.remove(0);
        let mut reader = LedgerReader::of(service, &snapshot[0], &self.now)?;
        let stored_end = reader.end();
        reader.head_with(due, self.now.instant);
        reader.expect(first as usize + 1);
        let mut last = after.transpose()?;
        if let Some(position) = last {
            reader.skip_to(position);
        }

        let mut page = LedgerPage { lines: Vec::new(), cursor: None, has_more: false };
        let mut searched = 0;
        while let Some((position, mut entry)) = reader.next().await? {
            let is_wanted = kinds.as_ref().is_none_or(|kinds| kinds.contains(&entry.event.kind))
                && programme.is_none_or(|id| entry.event.programme == Some(id));
            if searched == MOST_SEARCHED || (is_wanted && page.lines.len() == first as usize) {
                page.has_more = true;
                break;
            }
            searched += 1;
            last = Some(position);
            if !is_wanted {
                continue;
            }
            if !self.has(Scope::Read) {
                (entry.actor, entry.reason) = (None, None);
            }
            let Position { chunk, index } = position;
            let id = format!("entry:{}.{chunk}.{index}:{user}", entry.at.unix_seconds());
            page.lines.push(LedgerLine { id: Some(id).filter(|_| position < stored_end), entry });
        }
        page.cursor = last.map(|position| ticket::write(&position, service.record.id, &subject));
        Ok(page)
    }
}
