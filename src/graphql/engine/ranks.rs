//! Joins a request's questions about ranks, so that a list of users costs the store one call.

use std::{collections::HashMap, sync::Arc, time::Duration};

use async_graphql::{
    dataloader::{DataLoader, Loader},
    runtime::{Timer, TokioSpawner},
};
use futures_util::future::BoxFuture;

use crate::service::{BoardName, Error, Result, Service};

#[derive(Clone)]
pub struct Ranks(Arc<DataLoader<RankLoader>>);

impl Ranks {
    pub fn new(service: Arc<Service>) -> Self {
        Self(Arc::new(DataLoader::new(RankLoader(service), TokioSpawner::current(), NextTurn)))
    }

    pub async fn of(self, board: BoardName, score: u32) -> Result<u64> {
        let rank = self.0.load_one((board, score)).await?;
        Ok(rank.expect("the loader answers every question"))
    }
}

struct RankLoader(Arc<Service>);

impl Loader<(BoardName, u32)> for RankLoader {
    type Value = u64;
    type Error = Error;

    async fn load(&self, scores: &[(BoardName, u32)]) -> Result<HashMap<(BoardName, u32), u64>> {
        let ranks = self.0.ranks(scores).await?;
        Ok(scores.iter().cloned().zip(ranks).collect())
    }
}

/// A batch waits for the questions that are ready now, and not for a clock.
struct NextTurn;

impl Timer for NextTurn {
    fn delay(&self, _: Duration) -> BoxFuture<'static, ()> {
        Box::pin(tokio::task::yield_now())
    }
}
