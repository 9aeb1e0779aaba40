//! Any stored bytes are decoded or refused, and every rule copes with any account that decodes.

#![no_main]

use std::io::{Seek, Write};

use daybit::{
    data::CheckedDump,
    domain::{CheckIn, History, MakeUp, MonthBits, WalletChange, Zone},
    service::{
        LoggedEvent,
        codec::{self, Receipt},
    },
};
use daybit_fuzz::HARNESS;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (now, policy) = (HARNESS.service.now(), &HARNESS.service.policy);
    drop(Receipt::decode_all(bytes, now.instant));
    drop(codec::decode::<LoggedEvent>(bytes).map(|event| event.at.to_string()));
    drop(codec::decode::<CheckIn>(bytes).map(|outcome| outcome.reward.points()));
    drop(codec::decode::<MakeUp>(bytes));

    let mut file = tempfile::tempfile().unwrap();
    file.write_all(bytes).and_then(|()| file.rewind()).unwrap();
    drop(CheckedDump::check(file));

    let Ok(account) = codec::decode_account(Some(bytes)) else { return };
    let mut history = History::new(account, &now);
    let today = history.today().date;
    for (back, bitmap) in (0..).zip(bytes.rchunks(4)) {
        let month = today.month().plus(-back);
        history.set_month(month, MonthBits::from_stored(bitmap, month));
    }
    history.set_horizon(today.month().plus(-2));
    history.set_whole();
    drop((
        history.today().ends_at.to_string(),
        history.streak().unwrap(),
        history.next_reward(policy).unwrap(),
    ));
    let changes = [
        history.check_in(policy, None, true).unwrap().change,
        history.make_up(policy, today.previous(), false).unwrap().change,
        history.adjust_wallet(policy, WalletChange::freezes(1)).unwrap().change,
        history.set_zone(&Zone::default(), &now).unwrap().change,
        history.prune(today.month()).unwrap().change,
        history.erase(&now).unwrap().change,
    ];
    for change in changes.into_iter().flatten() {
        codec::decode_account(codec::encode_account(change.after.account()).as_deref()).unwrap();
    }
});
