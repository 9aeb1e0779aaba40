//! Runs blocking work on the database, off the threads that serve requests and on few of its own.

use std::{sync::Arc, time::Duration};

use tokio::{
    sync::Semaphore,
    time::{Instant, sleep, timeout_at},
};

use super::{
    database::Database,
    draft::Writes,
    fault::{DiskResult, Fault},
    view::View,
};
use crate::store::{Meter, Result, StoreError};

const MOST_READERS: usize = 8;

#[derive(Clone)]
pub struct Disk {
    pub database: Arc<Database>,
    meter: Meter,
    /// Once another process has kept a write waiting for this long, a server's writes fail at once.
    patience: Duration,
    /// A thread keeps its permit when its caller gives up, so threads cannot pile up behind a lock.
    readers: Arc<Semaphore>,
    writer: Arc<Semaphore>,
}

impl Disk {
    pub fn new(database: &Arc<Database>, timeout: Duration, meter: &Meter) -> Self {
        Self {
            database: database.clone(),
            meter: meter.clone(),
            patience: timeout / 2,
            readers: Arc::new(Semaphore::new(MOST_READERS)),
            writer: Arc::new(Semaphore::new(1)),
        }
    }

    pub async fn read<T: Send + 'static>(
        &self,
        operation: &'static str,
        deadline: Instant,
        work: impl FnOnce(&View) -> DiskResult<T> + Send + 'static,
    ) -> Result<T> {
        let call = self.run(&self.readers, deadline, |database| database.read(work));
        self.meter.time(operation, call).await
    }

    pub async fn ping(&self, deadline: Instant) -> Result<()> {
        let call = self.run(&self.readers, deadline, |database| database.record().map(drop));
        self.meter.time("ping", call).await
    }

    pub async fn write<T: Send + 'static>(
        &self,
        operation: &'static str,
        deadline: Instant,
        work: impl FnOnce(&mut View) -> DiskResult<T> + Send + 'static,
    ) -> Result<T> {
        // Whoever was told that a write failed would not expect it to be stored an hour later.
        let caller = Arc::new(());
        let is_awaited = Arc::downgrade(&caller);
        let if_awaited = move |view: &mut View| match is_awaited.upgrade() {
            Some(_) => work(view),
            None => Err(Fault::Refused(StoreError::timed_out(""))),
        };
        let call = async {
            tokio::select! {
                biased;
                error = self.held_up(), if self.has_deadlines() => Err(error),
                result = self.run(&self.writer, deadline, |file| file.write(if_awaited)) => result,
            }
        };
        self.meter.time(operation, call).await
    }

    /// A command has none: it would miss them whenever it is suspended.
    pub fn has_deadlines(&self) -> bool {
        self.database.writes == Writes::Scattered
    }

    async fn held_up(&self) -> StoreError {
        while let Some(left) = self.patience.checked_sub(self.database.held_up_for()) {
            sleep(left).await;
        }
        StoreError::new(
            "another process is keeping the store locked",
            "if a daybit command has been stopped, continue it or end it",
        )
    }

    async fn run<T: Send + 'static>(
        &self,
        threads: &Arc<Semaphore>,
        deadline: Instant,
        work: impl FnOnce(&Database) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let database = self.database.clone();
        let call = async {
            let permit = threads.clone().acquire_owned().await;
            let task = tokio::task::spawn_blocking(move || {
                let _permit = permit;
                work(&database)
            });
            task.await.map_err(|panic| StoreError::new("the store failed", panic))?
        };
        if !self.has_deadlines() {
            return call.await;
        }
        timeout_at(deadline, call).await.map_err(StoreError::timed_out)?
    }
}
