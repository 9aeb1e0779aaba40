use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Consumer, LoggedEvent};
use crate::{
    domain::{Invalid, quoted},
    service::{
        Call, ConsumerSettings, Result, Scope, Service,
        stored::{self, event::TELLING_BYTES},
        ticket,
    },
    store::{CursorMove, LogRange, Partition},
};

/// How many events a page for only some kinds looks through, and how often it does that while it
/// finds none of them.
const SIFTED_AT_ONCE: u64 = 1_000;
const MOST_SIFTINGS: usize = 20;

/// One of `count` workers that share a consumer's events.
#[derive(Clone, Copy, Debug)]
pub struct Worker {
    pub index: i32,
    pub count: i32,
}

#[derive(Clone, Default)]
pub struct EventPage {
    pub events: Vec<Arc<LoggedEvent>>,
    /// Of each event, in its partition's log.
    pub positions: Vec<u64>,
    pub cursor: String,
    pub has_more: bool,
}

/// Clients poll consumers, and servers drain webhooks.
#[derive(Clone, Copy)]
enum Reader {
    Client,
    Server,
}

/// The last event that a page reached in one partition. Its first bytes are kept too, since after a
/// failover its position may belong to an event that the page never had.
#[derive(Serialize, Deserialize)]
struct Reached {
    partition: Partition,
    position: u64,
    event_start: Vec<u8>,
}

impl Worker {
    fn partitions(self) -> std::result::Result<Vec<Partition>, Invalid> {
        let Self { index, count } = self;
        if !(1..=Partition::COUNT as i32).contains(&count) || !(0..count).contains(&index) {
            return Err(Invalid(format!(
                "a worker's count is 1 to {} and its index is from 0 to count - 1, not index {index} of {count}",
                Partition::COUNT
            )));
        }
        Ok(Partition::all().skip(index as usize).step_by(count as usize).collect())
    }
}

impl Service {
    pub async fn webhook_page(&self, name: &str, first: usize) -> Result<EventPage> {
        self.page(name, Reader::Server, first, &Vec::from_iter(Partition::all())).await
    }

    pub async fn acknowledge_page(&self, name: &str, cursor: &str) -> Result<()> {
        let Some(reached) = ticket::read(cursor, self.record.id, name) else {
            let (cursor, name) = (quoted(cursor), quoted(name));
            let cause = format!("{cursor} is not a cursor that this store gave to consumer {name}");
            return Err(Invalid(cause).into());
        };
        self.advance(name, reached).await
    }

    /// A partition that does not answer is left for a later page.
    async fn page(
        &self,
        name: &str,
        reader: Reader,
        first: usize,
        partitions: &[Partition],
    ) -> Result<EventPage> {
        let mut page = EventPage::default();
        let mut reached = Vec::new();
        for _ in 0..MOST_SIFTINGS {
            let backlog = self.backlog(name, partitions).await?;
            let settings = self.settings_for(reader, name).await?;
            let room = if settings.kinds.is_some() { SIFTED_AT_ONCE } else { first as u64 };
            let (ranges, has_more) = share_out(backlog, room);
            page.has_more = has_more;
            reached = self.fill(&mut page, ranges, &settings, first).await?;
            if !page.events.is_empty() || reached.is_empty() {
                break;
            }
            // None of these is the consumer's, and a worker may not acknowledge an empty page.
            self.advance(name, std::mem::take(&mut reached)).await?;
            if !has_more {
                break;
            }
        }
        page.cursor = ticket::write(&reached, self.record.id, name);
        Ok(page)
    }

    /// What the consumer has not acknowledged in each partition that answers.
    async fn backlog(&self, name: &str, partitions: &[Partition]) -> Result<Vec<LogRange>> {
        let (mut backlog, mut failure) = (Vec::new(), None);
        for (&partition, state) in
            partitions.iter().zip(self.store.log_states(partitions.to_vec()).await)
        {
            match state {
                Ok(state) => {
                    let after = *state.cursors.get(name).ok_or_else(|| Consumer::unknown(name))?;
                    backlog.push(LogRange { partition, after, last: state.head.max(after) });
                }
                Err(error) => failure = Some(error),
            }
        }
        match failure {
            Some(failure) if backlog.is_empty() => Err(failure.into()),
            _ => Ok(backlog),
        }
    }

    async fn fill(
        &self,
        page: &mut EventPage,
        ranges: Vec<LogRange>,
        settings: &ConsumerSettings,
        first: usize,
    ) -> Result<Vec<Reached>> {
        let (mut reached, mut failure) = (Vec::new(), None);
        if ranges.is_empty() {
            return Ok(reached);
        }
        for (range, entries) in ranges.iter().zip(self.store.log_entries(ranges.clone()).await) {
            let entries = entries.unwrap_or_else(|error| {
                failure = Some(error);
                Vec::new()
            });
            let mut last = None;
            for (position, bytes) in &entries {
                let event = stored::event::decode(bytes)?;
                if settings.wants(event.kind) {
                    if page.events.len() == first {
                        page.has_more = true;
                        break;
                    }
                    page.events.push(Arc::new(event));
                    page.positions.push(*position);
                }
                last = Some((*position, &bytes[..TELLING_BYTES]));
            }
            if let Some((position, start)) = last {
                reached.push(Reached {
                    partition: range.partition,
                    position,
                    event_start: start.to_vec(),
                });
            }
        }
        match failure {
            Some(failure) if reached.is_empty() => Err(failure.into()),
            _ => Ok(reached),
        }
    }

    async fn advance(&self, name: &str, reached: Vec<Reached>) -> Result<()> {
        let movement = |Reached { partition, position, event_start }| {
            (partition, CursorMove::Advance { position, event_start })
        };
        Ok(self.store.move_cursors(name, reached.into_iter().map(movement).collect()).await?)
    }

    /// The settings of a consumer whose events are this reader's to take.
    async fn settings_for(&self, reader: Reader, name: &str) -> Result<ConsumerSettings> {
        let mut catalogue = self.keeper.caught_up(self.now().instant).await?;
        if !catalogue.consumers.contains_key(name) {
            catalogue = self.keeper.fresh().await?;
        }
        let settings = catalogue.consumers.get(name).ok_or_else(|| Consumer::unknown(name))?;
        let fault = match (reader, settings.is_webhook) {
            (Reader::Client, true) => "is a webhook, and cannot be polled",
            (Reader::Server, false) => "is not a webhook",
            _ => return Ok(settings.clone()),
        };
        Err(Invalid(format!("consumer {} {fault}", quoted(name))).into())
    }
}

/// Up to `room` events of a backlog, and whether there are more.
fn share_out(mut backlog: Vec<LogRange>, mut room: u64) -> (Vec<LogRange>, bool) {
    // Each acknowledgement moves the start, so that busy partitions cannot starve the others.
    let acknowledged: u64 = backlog.iter().map(|range| range.after).sum();
    let start = crc32fast::hash(&acknowledged.to_be_bytes()) as usize % backlog.len();
    backlog.rotate_left(start);
    let mut has_more = false;
    for range in &mut backlog {
        has_more |= range.last - range.after > room;
        range.last = range.last.min(range.after + room);
        room -= range.last - range.after;
    }
    backlog.retain(|range| range.last > range.after);
    backlog.sort_by_key(|range| range.partition);
    (backlog, has_more)
}

impl Call {
    pub async fn events(
        &self,
        name: &str,
        first: i32,
        worker: Option<Worker>,
    ) -> Result<EventPage> {
        self.require(Scope::Service, "events")?;
        Consumer::check_name(name)?;
        if first < 1 {
            return Err(Invalid("first must be 1 or more".into()).into());
        }
        let partitions = worker.unwrap_or(Worker { index: 0, count: 1 }).partitions()?;
        self.service.page(name, Reader::Client, first as usize, &partitions).await
    }

    pub async fn acknowledge(&self, name: &str, cursor: &str) -> Result<Consumer> {
        self.require(Scope::Service, "acknowledgeEvents")?;
        Consumer::check_name(name)?;
        self.service.settings_for(Reader::Client, name).await?;
        self.service.acknowledge_page(name, cursor).await?;
        self.service.consumer(name).await
    }
}
