//! The partitions that one command can reach: all of them or, on Cluster, one.

use std::{sync::Arc, vec};

use deadpool_redis::redis::{Cmd, FromRedisValue, Value, cmd};
use tokio::time::Instant;

use super::{
    call::Call,
    commands::Commands,
    headers::Headers,
    keys::{Key, Keys},
    link::{Link, Request},
    script,
};
use crate::store::{Meter, Partition, Result, StoreError};

#[derive(Clone)]
pub struct Shard {
    pub link: Arc<Link>,
    pub keys: Arc<Keys>,
    pub headers: Arc<Headers>,
    pub meter: Meter,
    /// Its first partition, whose tag the shard's own keys have.
    pub partition: Partition,
}

impl Shard {
    pub fn slot(&self) -> u16 {
        self.keys.slot(self.partition)
    }

    pub fn header_key(&self) -> Vec<u8> {
        self.keys.name(self.partition, Key::Header)
    }

    pub fn cursors_key(&self) -> Key<'static> {
        if self.headers.is_yet_to_be_set_up(self.partition) {
            Key::CursorsOfFormat1
        } else {
            Key::Cursors
        }
    }

    /// Sends a request whose reply starts with the header, checks that, and returns the rest.
    pub async fn send(
        &self,
        operation: &'static str,
        request: &Request,
        deadline: Instant,
    ) -> Result<vec::IntoIter<Value>> {
        let checked = async {
            let Value::Array(replies) = self.link.send(request, deadline).await? else {
                return Err(wrong_shape());
            };
            let mut replies = replies.into_iter();
            let header = replies.next().and_then(into_bytes);
            self.headers.check(self.partition, header.as_deref())?;
            Ok(replies)
        };
        self.meter.time(operation, checked).await
    }

    /// Like [`Self::send`], where the rest of the reply is all of one type.
    pub async fn ask<T: FromRedisValue>(
        &self,
        operation: &'static str,
        request: Request,
    ) -> Result<Vec<T>> {
        self.send(operation, &request, self.link.deadline()).await?.map(parse).collect()
    }

    /// The replies of commands that only read, as of one moment.
    pub async fn query<T: FromRedisValue>(
        &self,
        operation: &'static str,
        call: Call<'_>,
        commands: Commands,
    ) -> Result<Vec<T>> {
        self.ask(operation, call.request(&script::READ, &[commands.to_list()], &[])).await
    }

    /// The reply of one command that only reads. A long one costs Redis less without a script.
    pub async fn query_plainly<T: FromRedisValue>(&self, command: Cmd) -> Result<T> {
        let reply = self.link.ask(Request::new(self.slot(), command));
        // In this order, the header shows that the store was still there when it was read.
        let (reply, ()) = tokio::try_join!(biased; self.meter.time("index", reply), self.check())?;
        Ok(reply)
    }

    /// The header, whoever's it is.
    pub async fn header(&self) -> Result<Option<Vec<u8>>> {
        self.link.ask(Request::new(self.slot(), cmd("GET").arg(self.header_key()).take())).await
    }

    pub async fn check(&self) -> Result<()> {
        self.headers.check(self.partition, self.header().await?.as_deref()).map(drop)
    }

    pub async fn raise_header(&self, catalogue_version: u64) -> Result<()> {
        let mut found = self.headers.last_version(self.partition);
        loop {
            let old = self.headers.with_version(found);
            let new = self.headers.with_version(found.max(catalogue_version));
            let key = self.header_key();
            let standing =
                self.link.swap(self.slot(), &key, old.as_bytes(), new.as_bytes()).await?;
            found = self.headers.check(self.partition, standing.as_deref())?;
            if found >= catalogue_version {
                return Ok(());
            }
        }
    }

    /// A store can be read before it has headers, but not written.
    pub fn ensure_set_up(&self) -> Result<()> {
        if self.headers.are_required() {
            return Ok(());
        }
        Err(StoreError::new("the store was opened only to be read", ""))
    }
}

pub fn parse<T: FromRedisValue>(reply: Value) -> Result<T> {
    T::from_redis_value(reply).map_err(StoreError::damaged)
}

pub fn into_bytes(reply: Value) -> Option<Vec<u8>> {
    match reply {
        Value::BulkString(bytes) => Some(bytes),
        _ => None,
    }
}

pub fn wrong_shape() -> StoreError {
    StoreError::damaged("a reply has the wrong shape")
}
