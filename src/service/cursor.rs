//! A page's cursor: the last position that it reached in each partition. Its checksum also covers
//! the store and the consumer, so that a cursor from elsewhere cannot acknowledge unseen events.

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};

use super::{Code, Result, codec};
use crate::{domain::quoted, store::Partition};

pub struct Cursor(pub Vec<(Partition, u64)>);

impl Cursor {
    pub fn encode(&self, store_id: u32, consumer: &str) -> String {
        let mut bytes = codec::encode(&self.0);
        bytes.extend(checksum(&bytes, store_id, consumer));
        BASE64_URL_SAFE_NO_PAD.encode(bytes)
    }

    pub fn decode(text: &str, store_id: u32, consumer: &str) -> Result<Self> {
        let positions = BASE64_URL_SAFE_NO_PAD.decode(text).ok().and_then(|bytes| {
            let (positions, sum) = bytes.split_last_chunk()?;
            codec::decode(positions)
                .ok()
                .filter(|_| *sum == checksum(positions, store_id, consumer))
        });
        positions.map(Self).ok_or_else(|| {
            let (text, consumer) = (quoted(text), quoted(consumer));
            Code::BadUserInput.because(format!(
                "{text} is not a cursor that this store gave to consumer {consumer}"
            ))
        })
    }
}

fn checksum(positions: &[u8], store_id: u32, consumer: &str) -> [u8; 4] {
    crc32fast::hash(&[positions, &store_id.to_be_bytes(), consumer.as_bytes()].concat())
        .to_be_bytes()
}
