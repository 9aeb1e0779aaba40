//! Brings a file to format version 3, in one transaction, so that a kill leaves it as it was.
//! Rows and receipts stay where they are. A new file is an earlier one with nothing in it.

use redb::{ReadTransaction, TableDefinition, TableHandle, TypeName, WriteTransaction};

use super::{
    earlier,
    expiry::Sweep,
    fault::{DiskResult, encode},
    header::{Header, RECORD},
    journal::{JOURNAL, Journal},
    key::Space,
    table_writer,
};

/// `before` is the file as `transaction` found it.
pub fn upgrade(before: &ReadTransaction, transaction: &WriteTransaction) -> DiskResult<()> {
    if earlier::if_present(before, Space::Users.table())?.is_none() {
        transaction.open_table(earlier::USERS_OF_VERSION_1)?;
        transaction.rename_table(earlier::USERS_OF_VERSION_1, Space::Users.table())?;
    }
    transaction.open_table(earlier::RECORD)?;
    transaction.rename_table(earlier::RECORD, RECORD)?;
    transaction.open_table(JOURNAL)?;
    for space in Space::ALL {
        let mut table = transaction.open_table(space.table())?;
        for entry in earlier::converted(before, &space.key().and_below())? {
            let (key, value) = entry?;
            table.insert(key.within_space(), &*value)?;
        }
    }

    let mut journal = Journal::default();
    journal.catch_up_with_earlier(before)?;
    let rows: Vec<_> = journal.range(Space::Users.key().and_below()).collect();
    table_writer::store(transaction, &rows)?;
    if let Some(expiry) = earlier::first_expiry(before)? {
        let sweep = Some(encode(&Sweep::starting_by(expiry)).into());
        table_writer::store(transaction, &[(&Sweep::key(), &sweep)])?;
    }

    transaction.delete_table(earlier::HORIZONS)?;
    transaction.delete_table(earlier::EVENTS)?;
    transaction.delete_table(earlier::EXPIRIES)?;
    // Every call of an earlier release opens one of these.
    for name in [
        earlier::RECORD.name(),
        earlier::USERS_OF_VERSION_1.name(),
        earlier::JOURNAL.name(),
        earlier::LOGS.name(),
    ] {
        let barrier = TableDefinition::<(), Barrier>::new(name);
        transaction.delete_table(barrier)?;
        transaction.open_table(barrier)?;
    }
    Header::new().write(transaction)
}

/// A table of this type cannot be opened by an earlier release, whose error gives the type's name.
#[derive(Debug)]
struct Barrier;

impl redb::Value for Barrier {
    type SelfType<'a> = Self;
    type AsBytes<'a> = [u8; 0];

    fn fixed_width() -> Option<usize> {
        Some(0)
    }

    fn from_bytes<'a>(_: &'a [u8]) -> Self
    where
        Self: 'a,
    {
        Self
    }

    fn as_bytes<'a, 'b: 'a>(_: &'a Self) -> [u8; 0] {
        []
    }

    fn type_name() -> TypeName {
        TypeName::new("the store has been upgraded to format version 3; use a newer daybit")
    }
}
