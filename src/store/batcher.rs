//! Joins the store calls of concurrent requests, with no timer: a batch is whatever arrived while
//! the one before it was under way.

use std::{collections::VecDeque, pin::pin, sync::Arc, time::Duration};

use tokio::{
    sync::{Semaphore, mpsc, oneshot},
    time::{Instant, timeout_at},
};

use super::{Result, StoreError};

/// Past this many waiting jobs, new ones are shed.
const MAX_QUEUED: usize = 16_384;
const SAME_AGE: Duration = Duration::from_millis(20);

/// Runs batches of one kind of job.
pub trait Worker: Send + Sync + 'static {
    type Job: Send + 'static;
    type Reply: Send + 'static;

    /// A batch takes no more jobs once it weighs this much.
    const FULL_WEIGHT: usize;
    /// How many full batches may be under way beside the one that is filling.
    const MAX_OVERLAP: usize;
    /// How many turns of the runtime a batch waits, for the requests that are ready to run to join it.
    const TURNS_TO_FILL: usize = 1;

    fn weight(job: &Self::Job) -> usize;

    /// One reply for each job, in order, by the deadline.
    fn run(
        &self,
        jobs: Vec<Self::Job>,
        deadline: Instant,
    ) -> impl Future<Output = Result<Vec<Self::Reply>>> + Send;
}

struct Queued<W: Worker> {
    job: W::Job,
    caller: Caller<W>,
}

struct Caller<W: Worker> {
    reply: oneshot::Sender<Result<W::Reply>>,
    deadline: Instant,
}

impl<W: Worker> Caller<W> {
    fn answer(self, reply: Result<W::Reply>) {
        // One that has left no longer takes its reply.
        let _ = self.reply.send(reply);
    }
}

pub struct Batcher<W: Worker> {
    queue: mpsc::Sender<Queued<W>>,
    timeout: Duration,
}

impl<W: Worker> Batcher<W> {
    pub fn spawn(worker: W, timeout: Duration) -> Self {
        let (queue, waiting) = mpsc::channel(MAX_QUEUED);
        tokio::spawn(serve(Arc::new(worker), waiting));
        Self { queue, timeout }
    }

    pub async fn call(&self, job: W::Job) -> Result<W::Reply> {
        let (reply, answer) = oneshot::channel();
        let caller = Caller { reply, deadline: Instant::now() + self.timeout };
        if self.queue.try_send(Queued { job, caller }).is_err() {
            return Err(StoreError::new("too many requests are waiting for the store", ""));
        }
        answer.await.map_err(|_| StoreError::new("the store call was dropped", ""))?
    }
}

async fn serve<W: Worker>(worker: Arc<W>, mut waiting: mpsc::Receiver<Queued<W>>) {
    let overlap = Arc::new(Semaphore::new(W::MAX_OVERLAP));
    while let Some(first) = waiting.recv().await {
        let mut weight = W::weight(&first.job);
        if weight < W::FULL_WEIGHT {
            for _ in 0..W::TURNS_TO_FILL {
                tokio::task::yield_now().await;
            }
        }
        let (mut jobs, mut callers) = (vec![first.job], vec![first.caller]);
        while weight < W::FULL_WEIGHT
            && let Ok(next) = waiting.try_recv()
        {
            weight += W::weight(&next.job);
            jobs.push(next.job);
            callers.push(next.caller);
        }
        let batch = run_batch(worker.clone(), jobs, callers);
        if weight >= W::FULL_WEIGHT
            && let Ok(permit) = overlap.clone().try_acquire_owned()
        {
            tokio::spawn(async move {
                batch.await;
                drop(permit);
            });
        } else {
            batch.await;
        }
    }
}

/// A batch runs until its newest job's deadline. One timer fails each older job at its own.
async fn run_batch<W: Worker>(worker: Arc<W>, jobs: Vec<W::Job>, callers: Vec<Caller<W>>) {
    let Some(deadline) = callers.iter().map(|caller| caller.deadline).max() else { return };
    let mut work = pin!(worker.run(jobs, deadline));
    let mut callers = VecDeque::from(callers);
    let mut timed_out = 0;
    let result = loop {
        // Those of about the same age wait for the work's own failure, which names its cause.
        let oldest = callers.front().map(|caller| caller.deadline);
        let Some(oldest) = oldest.filter(|&oldest| oldest + SAME_AGE < deadline) else {
            break work.await;
        };
        if let Ok(result) = timeout_at(oldest, &mut work).await {
            break result;
        }
        if let Some(caller) = callers.pop_front() {
            caller.answer(Err(StoreError::timed_out("")));
            timed_out += 1;
        }
    };
    match result {
        Ok(replies) => {
            for (caller, reply) in callers.into_iter().zip(replies.into_iter().skip(timed_out)) {
                caller.answer(Ok(reply));
            }
        }
        Err(failure) => callers.into_iter().for_each(|caller| caller.answer(Err(failure.clone()))),
    }
}

#[cfg(test)]
mod tests {
    use tokio::time::{sleep, sleep_until};

    use super::*;

    /// Cannot answer until a given moment.
    struct Recovering(Instant);

    impl Worker for Recovering {
        type Job = u8;
        type Reply = u8;

        const FULL_WEIGHT: usize = 100;
        const MAX_OVERLAP: usize = 0;

        fn weight(_: &u8) -> usize {
            1
        }

        async fn run(&self, jobs: Vec<u8>, deadline: Instant) -> Result<Vec<u8>> {
            sleep_until(self.0.min(deadline)).await;
            if deadline < self.0 { Err(StoreError::timed_out("")) } else { Ok(jobs) }
        }
    }

    #[tokio::test]
    async fn each_job_has_its_own_deadline() {
        let at = Duration::from_millis;
        let batcher = Batcher::spawn(Recovering(Instant::now() + at(2_500)), at(2_000));
        let call_at = async |ms, job| {
            sleep(at(ms)).await;
            batcher.call(job).await.ok()
        };
        // The second and third wait behind the first, and then share a batch.
        let replies = tokio::join!(call_at(0, 1), call_at(50, 2), call_at(1_500, 3));
        assert_eq!(replies, (None, None, Some(3)));
    }
}
