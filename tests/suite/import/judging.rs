//! Files that hold more than check-ins, or that could be read in two ways.

use std::process::Command;

use super::in_shanghai;
use crate::support::*;

const FIRST_AND_LAST: [&str; 2] = ["5,2024-06-01,SIGNED", "5,2024-06-03,SIGNED"];

/// User 5 on three days, with one more column.
fn with_column(name: &str, values: [&str; 3]) -> String {
    let mut file = csv::Writer::from_writer(Vec::new());
    file.write_record(["user_id", "date", name]).unwrap();
    for (day, value) in ["2024-06-01", "2024-06-02", "2024-06-03"].into_iter().zip(values) {
        file.write_record(["5", day, value]).unwrap();
    }
    String::from_utf8(file.into_inner().unwrap()).unwrap()
}

/// The message of a refusal, which must have written nothing.
#[track_caller]
fn refusal(daybit: &Daybit, file: impl AsRef<[u8]>, flags: &str) -> String {
    daybit.write("in.csv", file);
    let message = daybit.fail(&format!("import in.csv {flags}"));
    assert_eq!(daybit.exported(), [""; 0]);
    message
}

/// Pastes the flags that the message suggests into a shell, as a user would.
#[track_caller]
fn follow(daybit: &Daybit, message: &str) {
    let hint = message.split_once("as in ").and_then(|(_, rest)| rest.lines().next());
    let script =
        format!(r#""$0" import in.csv --time-zone Asia/Shanghai {}"#, hint.expect(message));
    let output = Command::new("/bin/sh")
        .args(["-c", &script, env!("CARGO_BIN_EXE_daybit")])
        .env_clear()
        .current_dir(daybit.path("."))
        .output()
        .unwrap();
    assert!(output.status.success(), "{script}: {}", String::from_utf8_lossy(&output.stderr));
}

#[test]
fn a_column_that_says_no_stops_the_import_and_its_hint_works() {
    for (name, values) in [
        ("completed", ["t", "f", "t"]),
        ("is_sign", ["1", "0", "1"]),
        ("签到状态", ["已签到", "未签到", "已签到"]),
        ("count", ["2", "0", "1"]),
        ("Minutes read", ["12.5", "0.0", "3"]),
        ("kind", ["manual", "missed_auto", "manual"]),
        ("delete_time", ["0", "1717400000", "0"]),
        ("deletedAt", ["NULL", "2024-06-04 10:00:00", ""]),
        ("no_show", ["false", "true", "false"]),
        ("completed_at", ["2024-06-01 08:00", "", "2024-06-03 09:00"]),
        ("event_name", ["checkin", "checkin_missed", "checkin"]),
        ("status_text", ["ok", "later", "ok"]),
        ("duration", ["0:30:00", "0:00:00", "1:00:00"]),
        ("완료", ["O", "X", "O"]),
        ("archived", ["false", "true", "false"]),
        ("Yoga", ["x", "", "x"]),
        ("Lesen", ["Ja", "Nein", "Ja"]),
        ("jóga", ["ok", "kihagyva", "ok"]),
        ("state", ["1", "2", "1"]),
        ("status", ["done", "didn't go", "done"]),
        ("Did it? (1=yes)", ["1", "0", "1"]),
        ("it's $HOME", ["a b", "not done", "`c`"]),
        ("备注", ["", "请假", ""]),
    ] {
        let daybit = in_shanghai();
        let message = refusal(&daybit, with_column(name, values), "");
        assert_mentions(&message, &[name, &format!("{:?}", values[1]), "--all-rows"]);
        follow(&daybit, &message);
        assert_eq!(daybit.exported(), FIRST_AND_LAST, "{message}");
    }
}

#[test]
fn a_no_is_found_in_every_row_and_after_many_other_values() {
    for (name, value) in [("completed", "false"), ("deleted", "1"), ("kind", "missed")] {
        assert_mentions(&refusal(&in_shanghai(), with_column(name, [value; 3]), ""), &[name]);
    }
    let rows: String = (1..5_000).map(|user| format!("{user},2024-06-01,{user}\n")).collect();
    let message = refusal(&in_shanghai(), format!("uid,date,pages\n{rows}5,2024-06-02,0\n"), "");
    assert_mentions(&message, &["line 5001", "and more", "--where 'pages!=0'"]);
}

#[test]
fn columns_that_do_not_say_no_are_no_obstacle() {
    let columns = [
        ("", ["0", "1", "2"]),
        ("n", ["0", "1", "2"]),
        ("habit_id", ["0", "7", "0"]),
        ("points", ["10", "0", "20"]),
        ("streak", ["0", "1", "0"]),
        ("is_makeup", ["0", "0", "0"]),
        ("deleted", ["0", "0", "0"]),
        ("delete_time", ["NULL", "", "0000-00-00 00:00:00"]),
        ("completed", ["t", "t", "t"]),
        ("count", ["1", "3", "2"]),
        ("country", ["SE", "NO", "DK"]),
        ("time", ["08:00", "00:00", "23:59"]),
        ("sign_time", ["08:00:00", "00:00:00", "23:59:00"]),
        ("hash", ["9c1e", "00fa", "b2d7"]),
        ("gender", ["M", "F", "M"]),
        ("device", ["ios", "", "android"]),
        ("notes", ["no", "missed the bus", ""]),
        ("diary", ["skipped lunch", "a long walk by the river", "fine"]),
    ];
    for (name, values) in columns {
        assert_mentions(&in_shanghai().import(with_column(name, values), ""), &["Added 3 days"]);
    }
}

#[test]
fn all_rows_goes_on_and_can_go_with_where() {
    let file = "uid,date,done,is_makeup\n5,2024-06-01,1,0\n5,2024-06-02,0,0\n5,2024-06-03,1,1\n";
    let daybit = in_shanghai();
    assert_mentions(&refusal(&daybit, file, ""), &["\"done\"", "\"is_makeup\""]);
    assert!(!refusal(&daybit, file, "--where done=1").contains("\"done\""));
    let output = daybit.feed("import in.csv --where done=1 --all-rows", b"");
    assert_mentions(
        &String::from_utf8_lossy(&output.stderr),
        &["users from \"uid\", dates from \"date\"; left out 1 row."],
    );
    assert_eq!(daybit.exported(), FIRST_AND_LAST);
    assert_mentions(&daybit.import(file, "--all-rows"), &["Added 1 day"]);
}

#[test]
fn where_takes_two_operators_and_must_keep_a_row() {
    let daybit = in_shanghai();
    let file = with_column("deleted_at", ["", "2024-06-04 10:00:00", ""]);
    for filter in ["n>0", "n>=1", "n<=1", "n<>0", "n==1", "n=>1", "n!==0", "n~=1", "n=~1", "!n=1"] {
        daybit.write("in.csv", with_column("n", ["1", "0", "1"]));
        let message = daybit.fail(&format!("import in.csv --where {filter}"));
        assert_mentions(&message, &["COLUMN!=VALUE"]);
    }
    assert_mentions(
        &refusal(&daybit, &file, "--where deleted_at=0"),
        &["keeps no row", "\"\", \"2024-06-04 10:00:00\""],
    );
    assert_mentions(&refusal(&daybit, &file, ""), &["--where deleted_at=\n"]);
    let zeros = with_column("Value", ["1", "0.0", "2"]);
    assert_mentions(&refusal(&daybit, zeros, "--where Value!=0"), &["'Value!=0.0'"]);
    daybit.import(&file, "--where deleted_at=");
    assert_eq!(daybit.exported(), FIRST_AND_LAST);
}

#[test]
fn one_persons_file_is_given_its_user() {
    let amounts = "Habit,Description,CalendarDate,Value,Comment\nswim,,2024-06-01,1,\nswim,,2024-06-02,0,\nswim,,2024-06-03,40,\n";
    let words =
        "Date,Value,Notes\n2024-06-03,YES_MANUAL,\n2024-06-02,NO,\n2024-06-01,YES_MANUAL,\n";
    for (file, flags, filter) in
        [(amounts, "--date-column CalendarDate", "Value!=0"), (words, "", "Value!=NO")]
    {
        let daybit = in_shanghai();
        assert_mentions(&refusal(&daybit, file, flags), &["their id with --user"]);
        assert_mentions(&refusal(&daybit, file, &format!("--user 5 {flags}")), &["\"Value\""]);
        daybit.import(file, &format!("--user 5 {flags} --where {filter}"));
        assert_eq!(daybit.exported(), FIRST_AND_LAST);
    }
    let daybit = in_shanghai();
    let two_people = "uid,date\nada,2024-06-01\nbob,2024-06-02\nada,2024-06-03\n";
    assert_mentions(&refusal(&daybit, two_people, "--user ada"), &["line 3", "\"bob\""]);
    daybit.import(two_people, "--user 5 --where uid=ada");
    assert_eq!(daybit.exported(), FIRST_AND_LAST);
}

#[test]
fn created_at_is_the_day_only_if_no_other_column_could_be() {
    let file = |name: &str, value: &str| {
        format!(
            "user_id,{name},created_at\n5,,2024-06-03 09:00+08\n5,{value},2024-06-03 09:01+08\n"
        )
    };
    for (name, value) in [
        ("log_date", "2024-06-01"),
        ("day", "20240601"),
        ("for", "1/6/2024"),
        ("ts", "1717200000"),
        ("entry_day", "45444"),
    ] {
        let message = refusal(&in_shanghai(), file(name, value), "");
        assert_mentions(&message, &[&format!("--date-column {name} or --date-column created_at")]);
    }
    for (name, value, flags) in [
        ("updated_at", "2024-06-04 10:00", ""),
        ("day", "7", ""),
        ("order_id", "1717200000", ""),
        ("app", "1.2.10", ""),
        ("log_date", "2024-06-01", "--date-column created_at"),
    ] {
        let daybit = in_shanghai();
        daybit.import(file(name, value), flags);
        assert_eq!(daybit.exported(), ["5,2024-06-03,SIGNED"]);
    }
}

#[test]
fn times_are_read_in_the_files_zone_and_as_locales_write_them() {
    for (time, flags, day) in [
        ("2024-05-31 23:30:00.123", "", "05-31"),
        ("2024-05-31 23:30:00.123", "--file-time-zone UTC", "06-01"),
        ("2024-05-31 12:30", "--file-time-zone America/New_York", "06-01"),
        ("2024-05-31", "--file-time-zone America/Los_Angeles", "05-31"),
        ("2024-05-31 23:30+08", "--file-time-zone UTC", "05-31"),
        ("2024/05/31 11:05:00 PM GMT+8", "", "05-31"),
        ("2024/05/31 9:45:00 PM GMT+5:30", "", "06-01"),
        ("2024/5/31 下午4:05:00", "", "05-31"),
        ("2024/5/31 下午4:05:00", "--file-time-zone UTC", "06-01"),
        ("2024. 5. 31. 오전 12:05:00", "--file-time-zone UTC", "05-31"),
    ] {
        let daybit = in_shanghai();
        daybit.import(format!("Timestamp,User ID\n{time},5\n"), flags);
        assert_eq!(daybit.exported(), [format!("5,2024-{day},SIGNED")], "{time} {flags}");
    }
}

#[test]
fn what_is_not_csv_text_gets_advice_for_what_it_is() {
    let big_endian: Vec<u8> = "uid,date\n".encode_utf16().flat_map(u16::to_be_bytes).collect();
    let files: [(&[u8], &str); 8] = [
        (b"{\"user_id\":\"5\",\"date\":\"2024-06-01\"}\n", "jq -rs"),
        (b"[\n  {\n    \"uid\": 5,\n    \"date\": \"2024-06-01\"\n  }\n]\n", "jq -rs"),
        (b"\x1f\x8b\x08\0\0\0\0\0\0\x03\xcb", "gzip -dc"),
        (b"SQLite format 3\0\x10\0", "sqlite3 -csv -header"),
        (b"INSERT INTO signs VALUES (5,'2024-06-01');\n", "export the table as CSV"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not CSV text"),
        (&big_endian, "--encoding utf-16be"),
        (b"userId,date\nObjectId(65a000000000000000000005),2024-06-01\n", "ObjectId(…)"),
    ];
    for (file, advice) in files {
        assert_mentions(&refusal(&in_shanghai(), file, ""), &[advice]);
    }
    let daybit = Daybit::unconfigured().env("DAYBIT_CONFIG", "daybit.toml");
    daybit.write("daybit.toml", super::gbk("# 签到\n"));
    assert_mentions(&daybit.fail("schema"), &["daybit.toml", "save it as UTF-8"]);
}
