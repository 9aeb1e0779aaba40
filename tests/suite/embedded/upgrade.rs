//! Files of earlier formats, before and after their first write. `formats.rs` checks what is in them.

use std::{fs, process::Command};

use daybit::store::{LogRange, Partition, Shelf, ShelfPlace};
use futures_util::TryStreamExt;
use redb::{ReadableDatabase, TableDefinition};

use super::*;
use crate::support::*;

async fn of_version(version: u32) -> Store {
    let fixtures = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures");
    let packed = format!("{fixtures}/format-{version}/daybit.redb.gz");
    let store = Store::embedded().await;
    let file = Command::new("gzip").args(["-dc", &packed]).output().unwrap().stdout;
    fs::write(file_of(&store), file).unwrap();
    store
}

/// All that the store holds, as text.
async fn contents(handle: &Handle) -> String {
    let mut text = String::new();
    for listed in handle.scan().try_concat().await.unwrap() {
        let user = listed.user;
        let cells = listed.months.into_iter().map(Cell::Month).chain([Cell::Account]).collect();
        let row = handle.read(vec![Read { owner: Owner::User(user.clone()), cells }]).await;
        let receipts = ShelfPlace { user, shelf: Shelf::Receipts, cursor: Vec::new() };
        let receipts = handle.shelves(vec![receipts]).await.unwrap().remove(0).records;
        text += &format!("{:?} {receipts:?}\n", row.unwrap().values);
    }
    let cells = vec![Cell::Shared("horizon".into())].into();
    let horizon =
        handle.read(vec![Read { owner: Owner::Partition(Partition::FIRST), cells }]).await;
    text += &format!("{:?}\n", horizon.unwrap().values.remove(0).unwrap());

    let all = Partition::all().map(|partition| LogRange { partition, after: 0, last: u64::MAX });
    let events: Vec<_> = handle.log_entries(all.collect()).await.into_iter().flatten().collect();
    assert_eq!(events.concat().len(), 6);
    text + &format!("{events:?} {:?}", handle.log_states(Partition::all().collect()).await)
}

#[tokio::test]
async fn an_earlier_file_reads_the_same_before_and_after_its_upgrade() {
    for version in [1, 2] {
        let store = of_version(version).await;
        // As a running server of that version has it.
        let earlier = shared_file().open(file_of(&store)).unwrap();
        let record = TableDefinition::<(), &[u8]>::new("record");
        let earlier_reads = || earlier.begin_read().unwrap().open_table(record).map(drop);

        let file = fs::read(file_of(&store)).unwrap();
        let reader = open(&store, Purpose::Read).await;
        let before = contents(&reader).await;
        Daybit::on(&store).run("dump backup");
        assert!(fs::read(file_of(&store)).unwrap() == file);
        earlier_reads().unwrap();

        reader.raise_headers(1).await.unwrap();
        assert_mentions(&earlier_reads().unwrap_err().to_string(), &["use a newer daybit"]);
        assert_eq!(contents(&reader).await, before);
        assert_eq!(contents(&open(&store, Purpose::Serve).await).await, before);
    }
}

#[tokio::test]
async fn a_first_write_from_far_in_the_future_drops_no_kept_result() {
    let store = of_version(2).await;
    let handle = open(&store, Purpose::Serve).await;
    let before = contents(&handle).await;
    let mut far_ahead = put(1, Cell::Standing(1), vec![1]);
    far_ahead.at = (NOW * 10).into();
    store_all(&handle, [far_ahead]).await;
    assert_eq!(contents(&handle).await, before);
}
