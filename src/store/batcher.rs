//! Joins the store calls of concurrent requests, with no timer: a batch is whatever arrived while
//! the one before it was under way.

use std::{sync::Arc, time::Duration};

use tokio::{
    sync::{Semaphore, mpsc, oneshot},
    time::Instant,
};

use super::{Result, StoreError};

/// Past this many waiting jobs, new ones are shed.
const MAX_QUEUED: usize = 16_384;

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
    reply: oneshot::Sender<Result<W::Reply>>,
    deadline: Instant,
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
        let queued = Queued { job, reply, deadline: Instant::now() + self.timeout };
        if self.queue.try_send(queued).is_err() {
            return Err(StoreError::new("too many requests are waiting for the store", ""));
        }
        answer.await.map_err(|_| StoreError::new("the store call was dropped", ""))?
    }
}

async fn serve<W: Worker>(worker: Arc<W>, mut waiting: mpsc::Receiver<Queued<W>>) {
    let overlap = Arc::new(Semaphore::new(W::MAX_OVERLAP));
    while let Some(first) = waiting.recv().await {
        let (deadline, mut weight) = (first.deadline, W::weight(&first.job));
        if weight < W::FULL_WEIGHT {
            for _ in 0..W::TURNS_TO_FILL {
                tokio::task::yield_now().await;
            }
        }
        let (mut jobs, mut replies) = (vec![first.job], vec![first.reply]);
        while weight < W::FULL_WEIGHT
            && let Ok(next) = waiting.try_recv()
        {
            weight += W::weight(&next.job);
            jobs.push(next.job);
            replies.push(next.reply);
        }
        let worker = worker.clone();
        let batch = async move {
            // A caller that has left no longer takes its reply.
            match worker.run(jobs, deadline).await {
                Ok(answers) => replies.into_iter().zip(answers).for_each(|(reply, answer)| {
                    let _ = reply.send(Ok(answer));
                }),
                Err(error) => replies.into_iter().for_each(|reply| {
                    let _ = reply.send(Err(error.clone()));
                }),
            }
        };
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
