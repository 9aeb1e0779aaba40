//! Lists the users, in order, from their table, the journal and the receipts.

use std::collections::BTreeMap;

use redb::{ReadTransaction, ReadableTable};

use super::{
    database::DiskResult,
    journal::Journal,
    parse_user,
    receipts::{self, RECEIPTS},
    upgrade,
    user_row::UserRow,
    users,
};
use crate::{domain::UserId, store::Listed};

const PAGE_USERS: usize = 1_000;

pub struct Scan {
    /// The key at which the next page starts.
    start: Vec<u8>,
    /// Those who were in the journal when the scan began, and are still to come; the next is last.
    journalled: Vec<UserId>,
}

impl Scan {
    pub fn new(journal: &Journal) -> Self {
        let mut journalled: Vec<UserId> = journal.users().cloned().collect();
        journalled.sort_unstable_by(|one, other| other.cmp(one));
        journalled.dedup();
        Self { start: Vec::new(), journalled }
    }

    /// Nothing, at the end.
    pub fn next_page(
        &mut self,
        transaction: &ReadTransaction,
        journal: &Journal,
    ) -> DiskResult<Option<Vec<Listed>>> {
        let (table, receipts) = (upgrade::users(transaction)?, transaction.open_table(RECEIPTS)?);
        // A deleted row has no months to give, and its user is listed only for a receipt.
        let months = |row: UserRow<'_>| Ok((!row.is_empty()).then(|| row.months().collect()));

        let mut found = BTreeMap::new();
        for entry in table.range(&self.start[..]..)?.take(PAGE_USERS) {
            let (user, stored) = entry?;
            let user = parse_user(user.value())?;
            let row = UserRow::parse(journal.row(&user).unwrap_or(stored.value()))?;
            found.insert(user, months(row)?);
        }
        let end = found.keys().nth(PAGE_USERS - 1).cloned();
        let is_in_page = |user: &UserId| end.as_ref().is_none_or(|end| user <= end);
        for user in
            self.journalled.iter().rev().take(PAGE_USERS).take_while(|user| is_in_page(user))
        {
            found.insert(user.clone(), users::with_row(&table, journal.row(user), user, months)?);
        }
        let mut next = self.start.clone();
        for _ in 0..PAGE_USERS {
            let Some(user) = receipts::next_holder(&receipts, &next)?.filter(is_in_page) else {
                break;
            };
            next = receipts::key_after(&user);
            found.entry(user).or_default().get_or_insert_default();
        }

        let Some(last) = found.keys().take(PAGE_USERS).next_back() else { return Ok(None) };
        self.start = receipts::key_after(last);
        self.journalled.truncate(self.journalled.partition_point(|user| user > last));
        let page = found.into_iter().take(PAGE_USERS);
        Ok(Some(page.filter_map(|(user, months)| Some(Listed { user, months: months? })).collect()))
    }
}
