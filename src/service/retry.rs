//! Idempotency keys, and the receipts that answer a repeat with the first result.

use serde::Serialize;
use sha2::{Digest, Sha256};

use super::{
    Call, Code, Result, Snapshot,
    stored::{self, outcome::Outcome, receipt::Receipt, version_1},
};
use crate::{
    domain::{Instant, quoted},
    store::{self, Action, Cell, Edit, KEPT_FOR_EVER, Shelf},
};

const MAX_KEY_BYTES: usize = 128;
const SECONDS_PER_DAY: i64 = 86_400;

/// An idempotency key, with what must match for a call to count as a repeat.
pub(super) struct Retry<T> {
    pub key: String,
    /// A user's own are not, so that no user can fill the store.
    pub keeps_refusals: bool,
    receipt_name: Box<[u8]>,
    arguments_digest: [u8; 16],
    expires_at: i64,
    encode: fn(&T) -> Vec<u8>,
    decode: fn(&[u8]) -> store::Result<T>,
    is_kept_for_ever: fn(&T) -> bool,
}

impl<T> Retry<T> {
    /// `mutation` is a letter that keeps each mutation's keys apart. `further` are the arguments
    /// that it has gained since format version 1, unless all are at their defaults, so that a call
    /// without them still matches the receipts of that version.
    pub fn of(
        call: &Call,
        mutation: u8,
        key: Option<String>,
        arguments: &impl Serialize,
        further: Option<impl Serialize>,
    ) -> Result<Option<Box<Self>>>
    where
        T: Outcome,
    {
        let Some(key) = key else { return Ok(None) };
        if key.is_empty() || key.len() > MAX_KEY_BYTES {
            let length = key.len();
            return Err(Code::BadUserInput.because(format!(
                "idempotencyKey is 1 to {MAX_KEY_BYTES} bytes long, not {length}"
            )));
        }
        let mut bytes = stored::encode(version_1::VERSION, arguments);
        if let Some(further) = further {
            bytes = stored::append(bytes, &further);
        }
        let digest = Sha256::digest(bytes);
        let token_kind = if call.acts_for_itself() { b'u' } else { b's' };
        let lifetime = i64::from(call.service.options.keep_days) * SECONDS_PER_DAY;
        Ok(Some(Box::new(Self {
            keeps_refusals: !call.acts_for_itself(),
            receipt_name: [&[mutation, token_kind, b':'], key.as_bytes()].concat().into(),
            arguments_digest: std::array::from_fn(|index| digest[index]),
            expires_at: call.now.instant.unix_seconds() + lifetime,
            encode: T::encode,
            decode: T::decode,
            is_kept_for_ever: T::is_kept_for_ever,
            key,
        })))
    }

    pub fn cell(&self) -> Cell {
        Cell::Record(Shelf::Receipts, self.receipt_name.clone())
    }

    /// The outcome of an earlier call with this key, from a snapshot that has its cell.
    pub fn replay(&self, snapshot: &Snapshot, now: Instant) -> Result<Option<T>> {
        let Some(stored) = snapshot.stored(&self.cell()) else { return Ok(None) };
        let (receipt, expires_at) = Receipt::decode(stored)?;
        if expires_at <= now.unix_seconds() {
            return Ok(None);
        }
        if receipt.arguments_digest != self.arguments_digest {
            let key = quoted(&self.key);
            return Err(Code::IdempotencyConflict
                .because(format!("idempotencyKey {key} was first used with other arguments")));
        }
        Ok(Some((self.decode)(receipt.outcome)?))
    }

    /// It needs no guard, since the account that it is stored with has one.
    pub fn receipt(&self, outcome: &T, revision: u32) -> Edit {
        let expires_at =
            if (self.is_kept_for_ever)(outcome) { KEPT_FOR_EVER } else { self.expires_at };
        let outcome = &(self.encode)(outcome);
        let receipt = Receipt { revision, arguments_digest: self.arguments_digest, outcome };
        Edit::unguarded(self.cell(), Action::Put(receipt.encode(expires_at)))
    }
}
