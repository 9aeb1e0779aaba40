//! Lists the records on shelves.

use super::{call::Call, commands::Commands, keys::Key, shard::Shard};
use crate::store::{Partition, Result, ShelfPage, ShelfPlace};

const RECORDS_PER_PAGE: usize = 200;
/// So that full shelves keep Redis from others for only a few milliseconds.
const PLACES_PER_CALL: usize = 64;

/// HSCAN's next cursor, and the names and values.
type Scanned = (Vec<u8>, Vec<(Vec<u8>, Vec<u8>)>);

impl Shard {
    pub async fn shelves(&self, places: Vec<ShelfPlace>) -> Result<Vec<ShelfPage>> {
        let mut pages = Vec::with_capacity(places.len());
        for places in places.chunks(PLACES_PER_CALL) {
            let (mut call, mut commands) = (Call::new(self), Commands::default());
            for ShelfPlace { user, shelf, cursor } in places {
                let key = call.key(Partition::of(user), Key::Shelf(*shelf, user));
                let cursor = if cursor.is_empty() { b"0" } else { &cursor[..] };
                commands.add("HSCAN", key).1.text(cursor).text("COUNT").digits(RECORDS_PER_PAGE);
            }
            let scanned: Vec<Scanned> = self.query("shelves", call, commands).await?;
            for (place, (cursor, records)) in places.iter().zip(scanned) {
                pages.push(ShelfPage {
                    records: records
                        .into_iter()
                        .map(|(name, value)| (name.into(), value))
                        .collect(),
                    next: (cursor != b"0").then(|| ShelfPlace { cursor, ..place.clone() }),
                });
            }
        }
        Ok(pages)
    }
}
