//! A cursor as text. Its checksum also covers the store and what it is a cursor of, so that one from
//! elsewhere cannot be taken for a place here.

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use serde::{Serialize, de::DeserializeOwned};

use super::stored;

const VERSION: u8 = 2;

pub fn write(place: &impl Serialize, store_id: u32, subject: &str) -> String {
    let mut bytes = stored::encode(VERSION, place);
    bytes.extend(checksum(&bytes, store_id, subject));
    BASE64_URL_SAFE_NO_PAD.encode(bytes)
}

pub fn read<T: DeserializeOwned>(text: &str, store_id: u32, subject: &str) -> Option<T> {
    let bytes = BASE64_URL_SAFE_NO_PAD.decode(text).ok()?;
    let (place, sum) = bytes.split_last_chunk()?;
    if *sum != checksum(place, store_id, subject) {
        return None;
    }
    stored::decode(VERSION, place).ok()
}

fn checksum(place: &[u8], store_id: u32, subject: &str) -> [u8; 4] {
    crc32fast::hash(&[place, &store_id.to_be_bytes(), subject.as_bytes()].concat()).to_be_bytes()
}
