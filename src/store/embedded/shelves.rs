//! Users' records. Each shelf has a table, apart from the rows, so that those stay many to a page.

use super::{
    fault::DiskResult,
    key::{Key, Space, parse_user},
    view::View,
};
use crate::{
    domain::UserId,
    store::{Shelf, ShelfPage, ShelfPlace},
};

pub const SPACES: [Space; 3] = [Space::Receipts, Space::Ledger, Space::Held];

const PAGE_RECORDS: usize = 256;

/// What the keys of a user's records start with.
pub fn key(user: &UserId, shelf: Shelf) -> Key {
    let space = match shelf {
        Shelf::Receipts => Space::Receipts,
        Shelf::Ledger => Space::Ledger,
        Shelf::Held => Space::Held,
    };
    space.key().with_user(user).with([0])
}

/// A cursor is the name of the next page's first record.
pub fn page(view: &View, place: &ShelfPlace) -> DiskResult<ShelfPage> {
    let all = key(&place.user, place.shelf).and_below();
    let prefix = all.start.bytes().len();
    let mut page = ShelfPage { records: Vec::new(), next: None };
    for entry in view.range(all.start.with(&place.cursor)..all.end)? {
        let (key, value) = entry?;
        let name = &key.bytes()[prefix..];
        if page.records.len() == PAGE_RECORDS {
            page.next = Some(ShelfPlace { cursor: name.to_vec(), ..place.clone() });
            break;
        }
        page.records.push((name.into(), value.into()));
    }
    Ok(page)
}

pub fn delete(view: &mut View, user: &UserId, shelf: Shelf) -> DiskResult<()> {
    let records = view.range(key(user, shelf).and_below())?;
    let keys = records.map(|entry| Ok(entry?.0)).collect::<DiskResult<Vec<_>>>()?;
    keys.into_iter().for_each(|key| view.draft.set(key, None));
    Ok(())
}

/// The users with a record in this space, from the id `start` and before `end`. If there are too
/// many, also the id of the first one left out.
pub fn holders(
    view: &View,
    space: Space,
    start: &[u8],
    end: &Option<Vec<u8>>,
    most: usize,
) -> DiskResult<(Vec<UserId>, Option<Vec<u8>>)> {
    let end = end.as_ref().map_or(space.key().and_below().end, |end| space.key().with(end));
    let mut next = space.key().with(start);
    let mut holders = Vec::new();
    while let Some(entry) = view.range(next..end.clone())?.next() {
        let (key, _) = entry?;
        let id = key.within_space().split(|&byte| byte == 0).next().unwrap_or_default();
        if holders.len() == most {
            return Ok((holders, Some(id.to_vec())));
        }
        holders.push(parse_user(id)?);
        next = space.key().with(id).with([1]);
    }
    Ok((holders, None))
}
