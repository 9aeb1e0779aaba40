//! Any stored bytes are decoded or refused, and every rule copes with whatever decodes.

#![no_main]

use std::io::{Seek, Write};

use daybit::{
    data::CheckedDump,
    domain::{
        AdjustStatus, History, MonthBits, Months,
        writes::{CheckIn, MakeUp, Revocation},
    },
    service::stored::{
        self,
        account::Account,
        held::{StoredHeldEvent, StoredQueue},
        outcome::Outcome,
        receipt::Receipt,
        version_1,
    },
};
use daybit_fuzz::{HARNESS, apply_every_rule};

/// The first and last entry of a dump of a store in UTC.
const DUMP_HEADER: &[u8] = b"\0\x03UTC\0\0\0";
const DUMP_END: &[u8] = b"\x04";

/// With checksums that match, or no input would get past them.
fn check_as_entry_of_a_dump(bytes: &[u8]) {
    let (mut dump, mut checksum) = (b"daybit dump 2\n".to_vec(), crc32fast::Hasher::new());
    for entry in [DUMP_HEADER, bytes, DUMP_END] {
        checksum.update(entry);
        dump.extend((entry.len() as u32).to_be_bytes());
        dump.extend(entry);
        dump.extend(checksum.clone().finalize().to_be_bytes());
    }
    for dump in [&dump, bytes] {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(dump).and_then(|()| file.rewind()).unwrap();
        drop(CheckedDump::check(file));
    }
}

/// The bytes serve as their months too.
fn user(account: Account, bytes: &[u8]) -> History {
    let mut history = History::new(account.profile, account.standing, &HARNESS.service.now());
    let this_month = history.today.date.month();
    let months = (0..24).map(|back| this_month.plus(-back)).zip(bytes.rchunks(4));
    let months = months.map(|(month, bitmap)| (month, MonthBits::from_stored(bitmap, month)));
    history.default.months = Months::whole(months);
    for id in history.profile.joined.clone() {
        history.set_track(id, history.default.clone());
    }
    history
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (now, catalogue) = (HARNESS.service.now(), HARNESS.service.catalogue());
    drop(Receipt::decode(bytes));
    drop(version_1::split_receipts(bytes));
    drop(stored::event::decode(bytes).map(|event| event.at.to_string()));
    drop(CheckIn::decode(bytes).map(|outcome| outcome.reward.points()));
    drop(MakeUp::decode(bytes).map(|outcome| outcome.reward.points()));
    drop((AdjustStatus::decode(bytes), Revocation::decode(bytes)));
    drop(stored::ledger::chunk_entries(bytes));
    drop(stored::catalogue::decode_version(bytes));
    drop(stored::held::decode::<StoredQueue>(bytes));
    drop(stored::held::decode::<StoredHeldEvent>(bytes));
    check_as_entry_of_a_dump(bytes);

    if let Ok(account) = stored::account::decode(Some(bytes)) {
        let mut tail = account.books.ledger.clone();
        if let Ok(entries) = tail.entries(account.profile.points) {
            let (_, chunk) = tail.spill(account.profile.points, now.instant);
            assert_eq!(stored::ledger::chunk_entries(&chunk).unwrap().len(), entries.len());
        }
        apply_every_rule(&user(account, bytes), &catalogue.programmes, &now);
    }
    if let Ok(track) = stored::standing::decode(Some(bytes)) {
        let mut history = user(Account::default(), &[]);
        for programme in &catalogue.programmes[1..] {
            history.set_track(programme.id, track.clone());
        }
        apply_every_rule(&history, &catalogue.programmes, &now);
    }
    if let Ok(catalogue) = stored::catalogue::decode(bytes) {
        apply_every_rule(&user(Account::default(), bytes), &catalogue.programmes, &now);
    }
});
