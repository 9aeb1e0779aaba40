//! Goes through the users, in the order of their ids.

use std::collections::BTreeMap;

use super::{
    fault::{DiskResult, decode, encode},
    key::{Space, parse_user},
    shelves,
    user_row::UserRow,
    view::View,
};
use crate::store::{Listed, Sightings};

const PAGE_USERS: usize = 1_000;

pub struct Page {
    pub users: Vec<Listed>,
    /// The id at which the next page starts, if there is one.
    pub next: Option<Vec<u8>>,
}

/// The users with a row, from the id `start` on.
fn rows(view: &View, start: &[u8]) -> DiskResult<Page> {
    let all = Space::Users.key().and_below();
    let mut users = Vec::new();
    for (count, entry) in view.range(all.start.with(start)..all.end)?.enumerate() {
        let (key, row) = entry?;
        if count == PAGE_USERS {
            return Ok(Page { users, next: Some(key.within_space().to_vec()) });
        }
        let row = UserRow::parse(Some(&row))?;
        if row.has_cells()? {
            let user = parse_user(key.within_space())?;
            users.push(Listed { user, months: row.months().collect() });
        }
    }
    Ok(Page { users, next: None })
}

/// Also those who have nothing but records.
pub fn page(view: &View, start: &[u8]) -> DiskResult<Page> {
    let Page { users, mut next } = rows(view, start)?;
    let mut found: BTreeMap<_, _> = users.into_iter().map(|row| (row.user, row.months)).collect();
    for space in shelves::SPACES {
        let (holders, first_left) = shelves::holders(view, space, start, &next, PAGE_USERS)?;
        for user in holders {
            found.entry(user).or_default();
        }
        next = first_left.or(next);
    }
    let users = found.into_iter().map(|(user, months)| Listed { user, months });
    let is_in_page =
        |listed: &Listed| next.as_deref().is_none_or(|end| listed.user.as_str().as_bytes() < end);
    Ok(Page { users: users.take_while(is_in_page).collect(), next })
}

/// A checkpoint is how many users have been met, and the next one's id.
pub fn walk(view: &View, checkpoint: &[u8]) -> DiskResult<Sightings> {
    let (met, start): (u64, &[u8]) =
        if checkpoint.is_empty() { (0, &[]) } else { decode(checkpoint)? };
    let Page { users, next } = rows(view, start)?;
    let met = met + users.len() as u64;
    let all = if next.is_some() { view.most_keys(Space::Users)?.max(met) } else { met };
    Ok(Sightings {
        users: users.into_iter().map(|listed| listed.user).collect(),
        checkpoint: next.map(|next| encode(&(met, next))),
        progress: if all == 0 { 1.0 } else { met as f64 / all as f64 },
    })
}
