//! Files as people really save them.

mod judging;

use crate::support::*;

const EXPECTED: [&str; 3] = ["7,2024-03-09,SIGNED", "7,2024-03-10,SIGNED", "80,2024-03-10,SIGNED"];

on_every_store!(an_import_runs_beside_a_server_and_pays_nothing);

fn in_shanghai() -> Daybit {
    Daybit::unconfigured().env("DAYBIT_TIME_ZONE", "Asia/Shanghai")
}

fn gbk(text: &str) -> Vec<u8> {
    encoding_rs::GBK.encode(text).0.into_owned()
}

fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn every_form_of_a_file_gives_the_same_days() {
    let chinese = "三月签到表,,\r\n,,\r\n用户ID,签到日期,积分\r\n7\t,2024/3/9,1\r\n7\t,2024年3月10日,2\r\n80\t,2024/3/10 8:05,1\r\n,,\r\n";
    let tabs = "uid\tdate\n7\t2024-03-09\n7\t2024-03-10\n80\t2024-03-10";
    let files: [(Vec<u8>, &str); 16] = [
        ("user_id,date\n80,2024-03-10\n7,2024-03-10\n7,2024-03-09\n7,2024-03-10\n".into(), ""),
        ("\"id\",\"user_id\",\"checkin_date\",\"created_at\"\n1,7,\"2024-03-09\",1\n2,7,\"2024-03-10\",1\n3,80,\"2024-03-10\",1\n".into(), ""),
        ("id\tuid\tcreate_time\n1\t7\t1709999940\n2\t7\t1710001800000\n3\t80\t2024-03-09T17:00:00Z\n".into(), ""),
        ("User,Created At\n7,2024-03-09 23:59:59.5+08:00\n7,2024-03-09 11:00:00-05\n80,2024-03-09 16:00:00 UTC\n".into(), ""),
        ("sep=;\rUSER ID;SignDate\r\r 7 ; \"20240309\"\r'7;2024.3.10\r\"=\"\"80\"\"\";2024-03-10T01:02:03\r".into(), ""),
        ("uid,date\n7,9 March 2024\n7,\"Mar 10, 2024 1:05 PM\"\nuid,date\n80,20240310083000\n".into(), ""),
        ("uid,date,note\n7,2024-03-09,\"two\nlines\"\n7,2024-03-10\n80,2024-03-10,,,\n".into(), ""),
        (chinese.into(), ""),
        (gbk(chinese), "--encoding gbk"),
        (utf16(tabs), "--encoding utf-16le"),
        (utf16(&format!("\u{feff}{tabs}")), ""),
        ("\u{feff}User ID;Date\r\n7;09/03/2024\r\n7;10/03/2024 07:30\r\n80;10/3/2024\r\n".into(), "--date-format %d/%m/%Y"),
        ("user_id,day,create_time,deleted\n7,1,2024-03-09 08:00:00,0\n7,2,2024-03-10 01:38:56,0\n80,1,2024-03-09 09:00:00,1\n80,1,2024-03-10 09:00:00,0\n".into(), "--where deleted=0"),
        ("uid,date,status\n7,2024-03-09,ok\n7,2024-03-10,late\n80,2024-03-09,void\n80,2024-03-10,OK\n".into(), "--where status=ok --where status=late"),
        ("who,when,date\n7,2024-03-09,x\n7,2024-03-10,x\n80,2024-03-10,x\n".into(), "--user-column WHO --date-column when"),
        ("user_id,date\n7,2024-03-09\n7,2024-03-10\n80,2024-03-10\n".replace('\n', "\n\n").into(), "--encoding gbk"),
    ];
    for (file, flags) in files {
        let daybit = in_shanghai();
        daybit.import(&file, flags);
        assert_eq!(daybit.exported(), EXPECTED, "{}", String::from_utf8_lossy(&file));
    }
}

#[test]
fn a_bad_or_ambiguous_file_is_refused_by_line_and_cause() {
    let after_a_good_row = |row: &str| {
        format!("user_id,date\r\n\r\n7,2024-03-09\r\n{row}\r\n7,2024-03-10\r\n").into_bytes()
    };
    let files: [(Vec<u8>, &[&str]); 22] = [
        (after_a_good_row("1.87456E+18,2024-03-10"), &["line 4", "1.87456E+18", "rounded"]),
        (after_a_good_row("7.0,2024-03-10"), &["line 4", "formatted as a number"]),
        (after_a_good_row("NULL,2024-03-10"), &["line 4", "missing value"]),
        (after_a_good_row("#DIV/0!,2024-03-10"), &["line 4", "missing value"]),
        (after_a_good_row("７,2024-03-10"), &["line 4", "full-width"]),
        (after_a_good_row(",2024-03-10"), &["line 4", "no user id"]),
        (after_a_good_row("7,09/03/2024"), &["line 4", "--date-format"]),
        (after_a_good_row("7,2024115"), &["line 4", "--date-format"]),
        (after_a_good_row("7,24-03-09"), &["line 4", "--date-format"]),
        (after_a_good_row("7,2023-02-29"), &["line 4", "calendar"]),
        (after_a_good_row("7,45360"), &["line 4", "spreadsheet"]),
        (after_a_good_row(&format!("7,{}", days_ago(-3))), &["line 4", "has not begun"]),
        (after_a_good_row("7,2009-12-31"), &["line 4", "before history"]),
        (after_a_good_row("7,2024-03-10,extra"), &["line 4", "3 cells"]),
        (
            "uid,date,note\n7,2024-03-09,\"open\n7,2024-03-10,x\n".into(),
            &["line 2", "never closed"],
        ),
        (gbk("用户ID,签到日期\n7,2024-03-09\n"), &["--encoding"]),
        (gbk("uid,date\n7,2024-03-09\n张三,2024-03-09\n"), &["line 3", "--encoding"]),
        ("user_id,create_time,deleted\n7,2024-03-09,1\n".into(), &["\"deleted\"", "--where"]),
        ("user_id,date,status\n7,2024-03-09,1\n".into(), &["line 2", "--where status"]),
        (
            "user_id,date,sign_date\n7,2024-03-09,2024-03-09\n".into(),
            &["\"date\" and \"sign_date\"", "--date-column"],
        ),
        ("user_id,day\n7,1\n".into(), &["--date-column", "\"day\""]),
        ("".into(), &["empty"]),
    ];
    for (file, parts) in files {
        let daybit = in_shanghai();
        daybit.write("in.csv", file);
        assert_mentions(&daybit.fail("import in.csv"), parts);
        assert_eq!(daybit.exported(), [""; 0]);
    }
}

#[test]
fn a_dry_run_says_what_would_change_and_a_second_import_changes_nothing() {
    let daybit = in_shanghai();
    let piped = daybit.feed("import -", b"uid,date\n7,2024-03-09\n");
    assert_eq!(piped.stdout, b"Added 1 day from 1 row of 1 user; 0 already there.\n");
    assert_mentions(
        &String::from_utf8_lossy(&piped.stderr),
        &["Took users from \"uid\", dates from \"date\"; left out 0 rows.\n"],
    );
    let file = "uid,date\n7,2024-03-09\n7,2024-03-10\n80,2024-03-10\n80,2024-03-10\n";
    assert_eq!(
        daybit.import(file, "--dry-run"),
        "Would add 2 days from 4 rows of 2 users; 1 already there.\n"
    );
    assert_eq!(daybit.exported().len(), 1);
    assert_mentions(&daybit.import(file, ""), &["Added 2 days"]);
    assert_mentions(&daybit.import(file, ""), &["Added 0 days", "3 already there"]);
    assert_eq!(
        daybit.run("export --user 7 --from 2024-03-10"),
        "user_id,date,status\n7,2024-03-10,SIGNED\n"
    );
    assert_eq!(daybit.run("export --to 2024-03-09"), "user_id,date,status\n7,2024-03-09,SIGNED\n");
}

#[tokio::test]
async fn an_interrupted_import_is_finished_by_running_it_again() {
    let redis = Redis::start("").await;
    let daybit = Daybit::at(&redis.url());
    let rows: String = (0..30_000).map(|user| format!("{user},2024-03-09\n")).collect();
    daybit.write("in.csv", format!("uid,date\n{rows}"));
    redis.run::<()>("CONFIG SET maxmemory 2500kb");
    assert_mentions(&daybit.fail("import in.csv"), &["run it again", "out of memory"]);
    redis.run::<()>("CONFIG SET maxmemory 0");
    assert!((1..30_000).contains(&daybit.exported().len()));
    daybit.run("import in.csv");
    assert_eq!(daybit.exported().len(), 30_000);
}

#[tokio::test]
async fn no_exported_cell_is_a_formula_and_every_id_comes_back() {
    let ids = [
        "=1+1",
        "+1",
        "-1",
        "@sum",
        " =x",
        "x ",
        "a;=b",
        "a,b",
        "\"q\"",
        "'",
        "'a'",
        "o'",
        "1.5E+10",
        "NULL",
        "007",
        "＝1",
        "用户",
        "ObjectId(1)",
    ];
    let (source, target) = (Store::embedded().await, Store::embedded().await);
    let app = App::on(&source, "2024-03-09").await;
    for id in ids {
        app.check_in(id).await;
    }
    let exported = Daybit::on(&source).run("export");
    for record in csv::Reader::from_reader(exported.as_bytes()).records() {
        assert!(
            record.unwrap()[0].starts_with(|first: char| first == '\'' || first.is_alphanumeric())
        );
    }
    assert!(exported.contains("\"a;=b\""));
    Daybit::on(&target).import(exported, "");
    let copy = App::on(&target, "2024-03-09").await;
    for id in ids {
        assert_eq!(copy.read(id, "signed").await["signed"], true, "{id}");
    }
}

#[tokio::test]
async fn an_imported_frozen_today_gives_no_freeze_back() {
    let (store, today) = (Store::embedded().await, days_ago(0).to_string());
    Daybit::on(&store).import(format!("uid,date,status\n1,{today},FROZEN\n"), "");
    let app = App::on(&store, &today).await;
    app.check_in("1").await;
    assert_eq!(app.wallet("1").await, [1, 0, 0]);
}

async fn an_import_runs_beside_a_server_and_pays_nothing(store: Store) {
    let day = |ago: i32| days_ago(ago).to_string();
    let (app, daybit) = (App::on(&store, &day(10)).await, Daybit::on(&store));
    app.check_in("1").await;
    app.give("1", "freezes: 2").await;
    app.set_zone("2", "Pacific/Auckland").await;
    app.create_consumer("ledger").await;
    let rows = format!(
        "1,{},MADE_UP\n1,{},\n1,{},made_up\n1,{},FROZEN\n2,2024-03-09T20:00:00Z,\n",
        day(10),
        day(8),
        day(6),
        day(5)
    );
    daybit.import(format!("user_id,date,status\n{rows}"), "");

    assert_eq!(
        app.at(&day(0)).statuses("1", &day(10), &day(4)).await,
        "SIGNED FROZEN SIGNED FROZEN MADE_UP FROZEN MISSED"
    );
    assert_eq!(app.statuses("2", "2024-03-09", "2024-03-10").await, "MISSED SIGNED");
    assert_eq!(app.wallet("1").await, [1, 0, 0]);
    assert_eq!(
        app.drain("ledger").await.iter().map(|event| &event["kind"]).collect::<Vec<_>>(),
        ["FREEZE_USED", "FREEZE_USED", "FREEZE_RETURNED", "FREEZE_USED"]
    );
}
