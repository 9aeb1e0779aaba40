//! What the `Store` trait promises, asked of each store directly.

use std::{collections::BTreeSet, sync::Arc};

use daybit::{
    config::Config,
    domain::{Instant, Month, UserId},
    store::{
        self, Action, Addition, Cell, Commit, CursorMove, Edit, Guard, KEPT_FOR_EVER, Listed,
        LogRange, Owner, Partition, Purpose, Read, Score, Shelf, ShelfPlace, Verdict,
    },
};
use futures_util::TryStreamExt;

use crate::support::{Kind, Store};

on_every_store!(
    every_kind_of_cell_is_stored_guarded_and_deleted,
    a_commit_is_whole_and_fails_alone,
    an_owners_commits_apply_in_order,
    a_server_behind_the_catalogue_cannot_write,
    shelves_are_listed_and_drop_only_what_has_expired,
    counters_and_indexes_cover_all_partitions,
    a_cursor_advances_only_over_the_event_that_was_read,
    a_scan_and_a_walk_meet_every_user,
);

/// 2025-03-10, which a store's own clock has long passed.
const NOW: i64 = 1_741_608_000;

type Handle = Arc<dyn store::Store>;

async fn open(store: &Store) -> Handle {
    let settings = format!("{}\n[limits]\nstore_timeout_ms = 30000", store.settings());
    let options = Config::parse(&settings).unwrap().store_options().unwrap();
    let mut opened = store::open(&options, Purpose::Serve).await.unwrap();
    opened.save_record().await.unwrap();
    opened.store
}

fn user(id: u64) -> Owner {
    Owner::User(id.into())
}

fn month(text: &str) -> Month {
    text.parse().unwrap()
}

fn put(cell: Cell, value: &[u8]) -> Edit {
    Edit::unguarded(cell, Action::Put(value.to_vec()))
}

fn guarded(cell: &Cell, expected: Option<&[u8]>, action: Action) -> Edit {
    Edit { cell: cell.clone(), guard: Guard::Is(expected.map(<[u8]>::to_vec)), action }
}

fn record(shelf: Shelf, name: &str) -> Cell {
    Cell::Record(shelf, name.as_bytes().into())
}

fn expiring(expiry: i64, text: &str) -> Vec<u8> {
    [&expiry.to_be_bytes(), text.as_bytes()].concat()
}

fn commit(owner: &Owner, edits: Vec<Edit>) -> Commit {
    Commit { edits, ..Commit::new(owner.clone(), Instant::from(NOW)) }
}

async fn verdicts(store: &Handle, commits: Vec<Commit>) -> String {
    let verdicts = store.commit(commits).await.unwrap();
    verdicts.iter().map(|verdict| format!("{verdict:?}")).collect::<Vec<_>>().join(" ")
}

async fn store_all(store: &Handle, commits: Vec<Commit>) {
    for verdict in store.commit(commits).await.unwrap() {
        assert!(matches!(verdict, Verdict::Stored), "{verdict:?}");
    }
}

async fn value(store: &Handle, owner: &Owner, cell: &Cell) -> Option<Vec<u8>> {
    let read = Read { owner: owner.clone(), cells: [cell.clone()].into_iter().collect() };
    let mut loaded = store.read(vec![read]).await.unwrap();
    assert!(loaded.failures.is_empty());
    loaded.values.remove(0)
}

async fn record_names(store: &Handle, id: u64, shelf: Shelf) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    let mut next = Some(ShelfPlace { user: id.into(), shelf, cursor: Vec::new() });
    while let Some(place) = next {
        let page = store.shelves(vec![place]).await.unwrap().remove(0);
        assert!(page.records.len() < 1_000);
        names.extend(page.records.iter().map(|(name, _)| String::from_utf8_lossy(name).into()));
        next = page.next;
    }
    names
}

async fn every_kind_of_cell_is_stored_guarded_and_deleted(store: Store) {
    let store = open(&store).await;
    let shared = Owner::Partition(Partition::FIRST);
    let any_bytes = vec![b"short".to_vec(), vec![7; 300], vec![8; 65], vec![0xFF], vec![0; 64]];
    let records = vec![expiring(NOW + 999, "one"), expiring(KEPT_FOR_EVER, &"two".repeat(50))];
    let cases = [
        (user(7), Cell::Account, any_bytes.clone()),
        (user(7), Cell::Standing(1), any_bytes.clone()),
        (user(7), Cell::Standing(65_535), any_bytes.clone()),
        (user(7), Cell::Month(month("2025-03")), vec![vec![0x80, 0, 0, 0], vec![0xFF, 1, 2, 0xFE]]),
        (user(7), record(Shelf::Receipts, "name"), records.clone()),
        (user(7), record(Shelf::Ledger, "name"), records.clone()),
        (user(7), record(Shelf::Held, "name"), records),
        (shared.clone(), Cell::Shared("horizon".into()), any_bytes),
        (shared, Cell::Shared("versions:12:3".into()), vec![vec![1; 3_000_000], vec![2]]),
    ];
    for (owner, cell, values) in &cases {
        let mut current = None;
        for next in values {
            assert_eq!(value(&store, owner, cell).await.as_deref(), current, "{cell:?}");
            let attempt = |expected| {
                vec![commit(owner, vec![guarded(cell, expected, Action::Put(next.clone()))])]
            };
            assert_eq!(verdicts(&store, attempt(Some(&[9; 4]))).await, "Conflict", "{cell:?}");
            assert_eq!(verdicts(&store, attempt(Some(&[9; 99]))).await, "Conflict", "{cell:?}");
            assert_eq!(verdicts(&store, attempt(current)).await, "Stored", "{cell:?}");
            assert_eq!(verdicts(&store, attempt(current)).await, "Conflict", "{cell:?}");
            current = Some(next);
        }
    }
    for (owner, cell, values) in &cases {
        let last = values.last().map(Vec::as_slice);
        assert_eq!(value(&store, owner, cell).await.as_deref(), last, "{cell:?}");
        store_all(&store, vec![commit(owner, vec![guarded(cell, last, Action::Delete)])]).await;
        assert_eq!(value(&store, owner, cell).await, None, "{cell:?}");

        store_all(&store, vec![commit(owner, vec![put(cell.clone(), &values[1])])]).await;
        assert_eq!(value(&store, owner, cell).await.as_ref(), Some(&values[1]), "{cell:?}");
        let delete = Edit::unguarded(cell.clone(), Action::Delete);
        store_all(&store, vec![commit(owner, vec![delete])]).await;
        assert_eq!(value(&store, owner, cell).await, None, "{cell:?}");
    }
    assert_eq!(store.scan().try_concat().await.unwrap(), []);
}

async fn a_commit_is_whole_and_fails_alone(store: Store) {
    let store = open(&store).await;
    let everywhere = Partition::all().map(|partition| (partition, CursorMove::Create));
    store.move_cursors("all", everywhere.collect()).await.unwrap();
    let march = Cell::Month(month("2025-03"));
    let is_refused = |id: u64| id % 3 == 1;
    let of_user = |id: u64| {
        let expected = is_refused(id).then_some(&[2, 0, 0, 0][..]);
        let edits = vec![
            put(Cell::Account, id.to_string().as_bytes()),
            guarded(&march, expected, Action::Put(vec![4, 0, 0, 0])),
            put(record(Shelf::Ledger, "entry"), &expiring(NOW + 999, "")),
        ];
        let mut commit = commit(&user(id), edits);
        commit.additions.push(Addition { counters: "sum".into(), field: 0, amount: 1 });
        commit.scores.push(Score { index: "board".into(), score: Some(1) });
        commit.events.push(b"event".to_vec());
        commit
    };
    let expected: Vec<_> =
        (0..300).map(|id| if is_refused(id) { "Conflict" } else { "Stored" }).collect();
    assert_eq!(verdicts(&store, (0..300).map(of_user).collect()).await, expected.join(" "));

    let cells = [Cell::Account, march.clone(), record(Shelf::Ledger, "entry")];
    let read = |id| Read { owner: user(id), cells: cells.iter().cloned().collect() };
    let loaded = store.read((0..300).map(read).collect()).await.unwrap();
    for (id, values) in (0..300).zip(loaded.values.chunks(3)) {
        let stored = [id.to_string().into_bytes(), vec![4, 0, 0, 0], expiring(NOW + 999, "")];
        assert_eq!(values, if is_refused(id) { [None, None, None] } else { stored.map(Some) });
    }
    assert_eq!(store.counters(vec!["sum".into()]).await.unwrap(), [[(0, 200)]]);
    assert_eq!(store.count_below(vec![("board".into(), i64::MAX)]).await.unwrap(), [200]);
    let states = store.log_states(Partition::all().collect()).await;
    assert_eq!(states.into_iter().map(|state| state.unwrap().head).sum::<u64>(), 200);
}

async fn an_owners_commits_apply_in_order(store: Store) {
    let store = open(&store).await;
    let step = |from: Option<&[u8]>, to: &[u8]| {
        commit(&user(1), vec![guarded(&Cell::Account, from, Action::Put(to.to_vec()))])
    };
    let steps = vec![step(None, b"a"), step(None, b"b"), step(Some(b"a"), b"c")];
    assert_eq!(verdicts(&store, steps).await, "Stored Conflict Stored");
    assert_eq!(value(&store, &user(1), &Cell::Account).await.unwrap(), b"c");
}

async fn a_server_behind_the_catalogue_cannot_write(store: Store) {
    let (saver, reader, writer) = (open(&store).await, open(&store).await, open(&store).await);
    saver.raise_headers(5).await.unwrap();
    saver.raise_headers(3).await.unwrap();
    value(&reader, &user(1), &Cell::Account).await;
    assert_eq!(reader.catalogue_version(), 5);

    let under = |id: u64, catalogue_version| Commit {
        catalogue_version,
        ..commit(&user(id), vec![put(Cell::Account, b"a")])
    };
    let commits = vec![under(1, Some(4)), under(2, Some(5)), under(3, Some(6)), under(4, None)];
    assert_eq!(verdicts(&writer, commits).await, "Outdated Stored Stored Stored");
    assert_eq!(writer.catalogue_version(), 5);
    assert_eq!(value(&reader, &user(1), &Cell::Account).await, None);
}

async fn shelves_are_listed_and_drop_only_what_has_expired(store: Store) {
    let kind = store.kind;
    let store = open(&store).await;
    let shelve = |id: u64, shelf, name: &str, expiry| {
        commit(&user(id), vec![put(record(shelf, name), &expiring(expiry, "value"))])
    };
    let names: BTreeSet<String> = (0..1_500).map(|number| number.to_string()).collect();
    let entry = |name: &String| put(record(Shelf::Ledger, name), &expiring(NOW + 999, name));
    let many = commit(&user(1), names.iter().map(entry).collect());
    store_all(&store, vec![many, shelve(1, Shelf::Held, "held", KEPT_FOR_EVER)]).await;
    assert_eq!(record_names(&store, 1, Shelf::Ledger).await, names);
    assert_eq!(record_names(&store, 1, Shelf::Receipts).await.len(), 0);
    let clear = Edit::unguarded(Cell::Shelf(Shelf::Ledger), Action::Delete);
    store_all(&store, vec![commit(&user(1), vec![clear])]).await;
    assert_eq!(record_names(&store, 1, Shelf::Ledger).await.len(), 0);
    assert_eq!(record_names(&store, 1, Shelf::Held).await.len(), 1);

    let year_2200 = 7_258_118_400;
    for (name, expiry) in [("brief", NOW + 999), ("live", year_2200), ("kept", KEPT_FOR_EVER)] {
        store_all(&store, vec![shelve(2, Shelf::Receipts, name, expiry)]).await;
    }
    assert_eq!(record_names(&store, 2, Shelf::Receipts).await.len(), 3);
    // The writer's clock is past two of them, and Redis's only past one. The embedded store's own
    // clock started at `NOW`.
    let ahead =
        Commit { at: (year_2200 + 1).into(), ..shelve(2, Shelf::Receipts, "new", year_2200 + 999) };
    store_all(&store, vec![ahead]).await;
    let mut left = record_names(&store, 2, Shelf::Receipts).await;
    assert_eq!(left.remove("brief"), kind == Kind::Embedded);
    assert_eq!(Vec::from_iter(left), ["kept", "live", "new"]);
}

async fn counters_and_indexes_cover_all_partitions(store: Store) {
    let store = open(&store).await;
    let score = |id: u64, score| Commit {
        scores: vec![Score { index: "board:1".into(), score }],
        ..commit(&user(id), Vec::new())
    };
    let add = |id: u64, field, amount| {
        let mut commit = commit(&user(id), Vec::new());
        commit.additions.push(Addition { counters: "days".into(), field, amount });
        commit
    };
    let big = (1 << 53) - 1;
    store_all(&store, (0..200).map(|id| score(id, Some(id as i64 / 20))).collect()).await;
    store_all(&store, vec![score(199, Some(-big)), score(198, Some(big)), score(1, None)]).await;
    store_all(&store, (0..200).map(|id| add(id, id as u32 % 2, 3)).collect()).await;
    store_all(&store, vec![add(0, 1, -700), add(1, u32::MAX, i64::MAX - 1)]).await;

    let mut sets = store.counters(vec!["none".into(), "days".into()]).await.unwrap();
    sets[1].sort_unstable();
    assert_eq!(sets, [vec![], vec![(0, 300), (1, -400), (u32::MAX, i64::MAX - 1)]]);
    let first = [(199, -big), (0, 0), (10, 0), (11, 0)].map(|(id, score)| (id.into(), score));
    assert_eq!(store.first_members("board:1".into(), 4).await.unwrap(), first);
    assert_eq!(store.first_members("board:1".into(), 0).await.unwrap(), []);
    let all = store.first_members("board:1".into(), 1_000).await.unwrap();
    assert_eq!((all.len(), all.last()), (199, Some(&(198.into(), big))));
    let questions = [-big, 0, 1, big, i64::MAX].map(|score| ("board:1".into(), score));
    assert_eq!(store.count_below(questions.into()).await.unwrap(), [0, 1, 20, 198, 199]);

    let due = async |up_to, most| store.due_members("board:1".into(), up_to, most).await.unwrap();
    assert_eq!(due(-big - 1, 10).await, []);
    assert_eq!(due(-big, 10).await, [(199.into(), -big)]);
    let some = due(2, 10).await;
    assert!((1..=10).contains(&some.len()) && some.iter().all(|&(_, score)| score <= 2));

    let mut names = store.names().await.unwrap();
    names.sort();
    assert_eq!(names, ["board:1", "days"]);
    store.discard("board:1".into()).await.unwrap();
    assert_eq!(store.count_below(vec![("board:1".into(), i64::MAX)]).await.unwrap(), [0]);
    assert_eq!(store.counters(vec!["days".into()]).await.unwrap()[0].len(), 3);
    store.discard("days".into()).await.unwrap();
    assert_eq!(store.counters(vec!["days".into()]).await.unwrap(), [[]]);
    store_all(&store, vec![score(5, Some(5))]).await;
    assert_eq!(store.first_members("board:1".into(), 9).await.unwrap(), [(5.into(), 5)]);
}

async fn a_cursor_advances_only_over_the_event_that_was_read(store: Store) {
    let store = open(&store).await;
    let (owner, partition) = (user(9), user(9).partition());
    let log = async |events: &[&str]| {
        let events = events.iter().map(|event| event.as_bytes().to_vec()).collect();
        store_all(&store, vec![Commit { events, ..commit(&owner, Vec::new()) }]).await;
    };
    log(&["dropped"]).await;
    let everywhere = Partition::all().map(|partition| (partition, CursorMove::Create));
    store.move_cursors("pay", everywhere.collect()).await.unwrap();
    log(&["one", "two", "three"]).await;
    assert_eq!(value(&store, &owner, &Cell::LogHead).await.unwrap(), 3_u64.to_be_bytes());

    let advance = async |position, start: &str| {
        let movement = CursorMove::Advance { position, event_start: start.into() };
        store.move_cursors("pay", vec![(partition, movement)]).await.unwrap();
        store.log_states(vec![partition]).await.remove(0).unwrap().cursors["pay"]
    };
    assert_eq!(advance(2, "on").await, 0);
    assert_eq!(advance(4, "th").await, 0);
    assert_eq!(advance(2, "tw").await, 2);
    assert_eq!(advance(1, "").await, 2);
    let entries = store.log_entries(vec![LogRange { partition, after: 0, last: 9 }]).await;
    assert_eq!(entries[0].as_ref().unwrap(), &[(3, b"three".to_vec())]);
    assert_eq!(advance(3, "").await, 3);
    assert_eq!(value(&store, &owner, &Cell::LogHead).await.unwrap(), 3_u64.to_be_bytes());
}

async fn a_scan_and_a_walk_meet_every_user(store: Store) {
    let handle = open(&store).await;
    let (old, recent) = (month("2020-01"), month("2025-03"));
    let day = [0x80, 0, 0, 0];
    let stored = |id: u64| match id % 4 {
        0 => (vec![put(Cell::Account, b"account"), put(Cell::Standing(1), b"standing")], vec![]),
        1 => (vec![put(Cell::Month(recent), &day), put(Cell::Month(old), &day)], vec![old, recent]),
        2 => (vec![put(Cell::Month(old), &day)], vec![old]),
        _ => (vec![put(record(Shelf::Held, "event"), &expiring(KEPT_FOR_EVER, ""))], vec![]),
    };
    let ids = || (0..3_000).chain(4_000_000_000..4_000_000_004);
    store_all(&handle, ids().map(|id| commit(&user(id), stored(id).0)).collect()).await;

    let mut listed = handle.scan().try_concat().await.unwrap();
    listed.sort_by_key(|listed| listed.user.as_number());
    let expected = |id: u64| Listed { user: id.into(), months: stored(id).1.into() };
    assert!(listed == ids().map(expected).collect::<Vec<_>>());

    // Two servers take turns, as when one carries on another's walk.
    let walkers = [handle, open(&store).await];
    let (mut met, mut next, mut steps) = (BTreeSet::<UserId>::new(), Some(Vec::new()), 0);
    while let Some(checkpoint) = next {
        let step = walkers[steps % 2].walk(checkpoint, recent).await.unwrap();
        assert!(step.users.len() <= 2_100 && (0.0..=1.0).contains(&step.progress));
        assert_eq!(BTreeSet::from_iter(&step.users).len(), step.users.len());
        met.extend(step.users);
        next = step.checkpoint;
        steps += 1;
    }
    assert!(ids().filter(|id| id % 4 < 2).all(|id| met.contains(&id.into())));
}

#[tokio::test]
async fn a_shelf_in_redis_lives_as_long_as_its_longest_record() {
    let redis = Store::new(Kind::Redis).await;
    let store = open(&redis).await;
    let ttl_after = async |name: &str, expiry| {
        let edit = put(record(Shelf::Ledger, name), &expiring(expiry, "value"));
        store_all(&store, vec![commit(&user(1), vec![edit])]).await;
        let key = redis.nodes[0].run::<Vec<String>>("KEYS *:ledger:*").remove(0);
        redis.nodes[0].run::<i64>(&format!("TTL {key}"))
    };
    assert!((4_000..=5_000).contains(&ttl_after("first", NOW + 5_000).await));
    assert!((8_000..=9_000).contains(&ttl_after("longer", NOW + 9_000).await));
    assert!((8_000..=9_000).contains(&ttl_after("shorter", NOW + 2_000).await));
    assert_eq!(ttl_after("kept", KEPT_FOR_EVER).await, -1);
    assert_eq!(ttl_after("later", NOW + 2_000).await, -1);
}

#[tokio::test]
async fn an_unguarded_edit_leaves_another_programs_list_alone() {
    let redis = Store::new(Kind::Redis).await;
    let store = open(&redis).await;
    redis.nodes[0].run::<()>("RPUSH user:sign:1:202503 theirs");
    let edit =
        |action| commit(&user(1), vec![Edit::unguarded(Cell::Month(month("2025-03")), action)]);
    let commits = vec![edit(Action::Put(vec![0x80])), edit(Action::Delete)];
    assert_eq!(verdicts(&store, commits).await, "WrongType Stored");
    assert_eq!(redis.nodes[0].run::<String>("LINDEX user:sign:1:202503 0"), "theirs");
}
