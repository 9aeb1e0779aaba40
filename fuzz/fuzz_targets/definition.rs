//! A programme's definition, in JSON or in a TOML file, is refused or else can be previewed, stored
//! and read back.

#![no_main]

use daybit::{
    config::Config,
    domain::{Definition, Programme, writes},
    service::{Catalogue, Origin, Proposal, stored},
};
use daybit_fuzz::HARNESS;

fn save(file: &[(String, Proposal)]) {
    let (mut catalogue, now) =
        (Catalogue::clone(&HARNESS.service.catalogue()), HARNESS.service.now());
    if catalogue.propose(file, Origin::Apply, &now).is_err() {
        return;
    }
    for (key, _) in file {
        let programme = catalogue.named(key).unwrap();
        for (_, reward) in writes::preview(programme, 40, &now).unwrap() {
            assert!(reward.points() >= 0);
        }
        let shown = programme.definition.to_json();
        assert_eq!(Definition::from_json(&shown).unwrap(), programme.definition);
    }
    let read_back = stored::catalogue::decode(&stored::catalogue::encode(&catalogue)).unwrap();
    assert_eq!(read_back, catalogue);
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    // As a new programme, and as the next version of a daily and of a weekly one.
    for key in ["new", Programme::DEFAULT_KEY, "gym"] {
        if let Ok(json) = serde_json::from_slice(bytes)
            && let Ok(definition) = Definition::from_json(&json)
        {
            save(&[(key.to_owned(), Proposal::Whole(Box::new(definition)))]);
        }
        if let Ok(config) = Config::parse(&format!("programmes.{key} = {text}")) {
            save(&config.proposals());
        }
    }
});
