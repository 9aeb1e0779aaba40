//! A damaged file is refused, and left as it is.

use std::{fs, os::unix::fs::FileExt};

use super::*;
use crate::support::*;

const ID: &str = "a-user-whose-row-is-damaged";
const SECTOR: usize = 512;

/// Every copy of the id in the file, since only one of them is in use.
fn places(file: &[u8]) -> Vec<usize> {
    let windows = file.windows(ID.len()).enumerate();
    let places: Vec<_> = windows.filter(|(_, bytes)| *bytes == ID.as_bytes()).collect();
    assert!(!places.is_empty());
    places.into_iter().map(|(place, _)| place).collect()
}

#[track_caller]
fn assert_refused(daybit: &Daybit, words: &str) {
    let advice = ["daybit.redb", "is damaged", "restore the latest dump"];
    assert_mentions(&daybit.fail(words), &advice);
}

#[tokio::test]
async fn no_server_starts_on_a_damaged_file_and_no_dump_is_made_of_it() {
    let damages: [fn(&mut Vec<u8>); 5] = [
        |file| places(file).into_iter().for_each(|place| file[place] ^= 1),
        |file| {
            for place in places(file) {
                file[place / SECTOR * SECTOR..][..SECTOR].fill(0);
            }
        },
        |file| file.clear(),
        |file| file.truncate(100),
        |file| file.truncate(places(file)[0] / 4_096 * 4_096),
    ];
    for was_killed in [false, true] {
        let store = Store::embedded().await;
        let daybit = Daybit::on(&store);
        daybit.import(format!("uid,date\n{ID},2025-01-20\n"), "");
        if was_killed {
            daybit.serve().check_in("other").await;
        }
        let whole = fs::read(file_of(&store)).unwrap();
        for (number, damage) in damages.iter().enumerate() {
            let mut damaged = whole.clone();
            damage(&mut damaged);
            fs::write(file_of(&store), &damaged).unwrap();
            assert_refused(&daybit, "dump backup");
            assert_refused(&daybit, "--listen 127.0.0.1:0");
            assert!(!daybit.path("backup").exists());
            assert!(fs::read(file_of(&store)).unwrap() == damaged, "{number}, {was_killed}");
        }
    }
}

#[tokio::test]
async fn a_dump_finds_damage_beside_a_running_server() {
    let store = Store::embedded().await;
    let daybit = Daybit::on(&store);
    let server = daybit.serve();
    server.check_in(ID).await;
    daybit.run("dump backup");

    let file = fs::File::options().write(true).open(file_of(&store)).unwrap();
    for place in places(&fs::read(file_of(&store)).unwrap()) {
        file.write_all_at(b"A", place as u64).unwrap();
    }
    assert_refused(&daybit, "dump backup");
}

#[tokio::test]
async fn a_bit_flipped_anywhere_is_refused_or_changes_nothing() {
    let store = Store::embedded().await;
    let daybit = Daybit::on(&store);
    for date in ["2025-01-20", "2025-01-21"] {
        daybit.import(format!("uid,date\n0,{date}\n1,{date}\n"), "");
    }
    let january = Cell::Month("2025-01".parse().unwrap());
    let expected = values(&open(&store, Purpose::Read).await, 0..3, january.clone()).await;
    let whole = fs::read(file_of(&store)).unwrap();

    // Each bit of redb's flags, each byte of the rest of its header, and two places in each page.
    let flags = (0..8).map(|bit| (9, bit));
    let pages = (4_096..whole.len()).step_by(4_096).flat_map(|page| [page + 2, page + 40]);
    let mut refused = 0;
    for (place, bit) in flags.chain((0..320).chain(pages).map(|place| (place, place % 8))) {
        let copy = Store::embedded().await;
        let mut damaged = whole.clone();
        damaged[place] ^= 1 << bit;
        fs::write(file_of(&copy), damaged).unwrap();
        match try_open(&copy, Purpose::Serve).await {
            Ok(handle) => {
                assert_eq!(values(&handle, 0..3, january.clone()).await, expected, "at {place}");
            }
            Err(error) => {
                assert_mentions(&format!("{place}: {error:#}"), &["is damaged"]);
                refused += 1;
            }
        }
    }
    assert!(refused > 100);
}
