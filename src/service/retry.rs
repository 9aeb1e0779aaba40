//! Idempotency keys, and the receipts that answer a repeat with the first result.

use serde::{Serialize, de::DeserializeOwned};
use sha2::{Digest, Sha256};

use super::{
    Call, Code, Result, Snapshot,
    codec::{self, Receipt},
};
use crate::{
    domain::{Instant, quoted},
    store::{Action, Cell, Commit, Shelf},
};

const MAX_KEY_BYTES: usize = 128;

/// An idempotency key, with what must match for a call to count as a repeat.
pub(super) struct Retry {
    pub key: String,
    receipt_name: Box<[u8]>,
    arguments_digest: [u8; 16],
}

impl Call {
    /// `mutation` is a letter that keeps each mutation's keys apart.
    pub(super) fn retry(
        &self,
        mutation: u8,
        key: Option<String>,
        arguments: &impl Serialize,
    ) -> Result<Option<Retry>> {
        let Some(key) = key else { return Ok(None) };
        if key.is_empty() || key.len() > MAX_KEY_BYTES {
            let length = key.len();
            return Err(Code::BadUserInput.because(format!(
                "idempotencyKey is 1 to {MAX_KEY_BYTES} bytes long, not {length}"
            )));
        }
        let token_kind = if self.is_service() { b's' } else { b'u' };
        let receipt_name = [&[mutation, token_kind, b':'], key.as_bytes()].concat().into();
        let digest = Sha256::digest(codec::encode(arguments));
        let arguments_digest = std::array::from_fn(|index| digest[index]);
        Ok(Some(Retry { key, receipt_name, arguments_digest }))
    }
}

impl Retry {
    pub fn cell(&self) -> Cell {
        Cell::Record(Shelf::Receipts, self.receipt_name.clone())
    }

    /// The outcome of an earlier call with this key, from a snapshot that has its cell.
    pub fn replay<T: DeserializeOwned>(
        &self,
        snapshot: &Snapshot,
        now: Instant,
    ) -> Result<Option<T>> {
        let stored = snapshot.stored(&self.cell()).unwrap_or_default();
        match Receipt::decode_all(stored, now)?.pop() {
            None => Ok(None),
            Some((receipt, _)) if receipt.arguments_digest == self.arguments_digest => {
                Ok(Some(codec::decode(&receipt.outcome)?))
            }
            Some(_) => {
                let key = quoted(&self.key);
                Err(Code::IdempotencyConflict
                    .because(format!("idempotencyKey {key} was first used with other arguments")))
            }
        }
    }

    pub fn add_receipt(&self, commit: &mut Commit, outcome: &impl Serialize, expires_at: Instant) {
        let (name, arguments_digest) = (self.receipt_name.clone(), self.arguments_digest);
        let receipt = Receipt { name, arguments_digest, outcome: codec::encode(outcome) };
        if let Some(edit) =
            commit.edits.iter_mut().find(|edit| matches!(edit.cell, Cell::Record(..)))
        {
            edit.action = Action::Put(receipt.encode(expires_at));
        }
    }
}
