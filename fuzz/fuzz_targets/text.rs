//! Dates, months, zones, templates, URLs, settings and CSV files are read or refused, and what is
//! read prints as something that reads the same.

#![no_main]

use std::{fmt::Debug, io::Cursor, str::FromStr};

use daybit::{
    config::Config,
    data::{CsvOptions, read_csv},
    domain::{Day, Instant, Month, Programme, UserId, Zone},
    store::{KeyTemplate, Location},
};
use daybit_fuzz::HARNESS;

fn round_trip<T: FromStr<Err: Debug> + ToString + PartialEq + Debug>(text: &str) {
    if let Ok(value) = text.parse::<T>() {
        assert_eq!(value.to_string().parse::<T>().unwrap(), value);
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    for read in [
        round_trip::<Day>,
        round_trip::<Month>,
        round_trip::<Instant>,
        round_trip::<Zone>,
        round_trip::<UserId>,
        round_trip::<KeyTemplate>,
    ] {
        read(&text);
    }
    drop(text.parse::<Location>());
    drop(Config::parse(&text).map(|config| config.faults()));
    for file in [bytes.to_vec(), [b"uid,date\n1,", bytes].concat()] {
        if let Ok((checked, _)) = HARNESS.runtime.block_on(read_csv(
            &HARNESS.service,
            Cursor::new(file),
            None,
            CsvOptions::default(),
            Programme::DEFAULT_KEY,
        )) {
            assert!(checked.days() <= checked.rows);
        }
    }
});
