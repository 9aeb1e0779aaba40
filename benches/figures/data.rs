//! The commands, on shuffled rows. They may use both CPUs.

use std::{
    fs::File,
    io::{BufWriter, Write},
    path::Path,
    process::{Command, Stdio},
    time::{Duration, Instant},
};

use daybit::domain::Day;
use rand::{SeedableRng, rngs::StdRng, seq::SliceRandom};

use crate::{
    bench::{peak_mib, quiet_store, write_csv},
    support::{Daybit, Kind, days_ago},
};

pub async fn run(sizes: &[u64]) {
    let folder = tempfile::tempdir().expect("there is room for the files");
    let [csv, setbits, dump] = ["rows.csv", "setbits", "dump"].map(|name| folder.path().join(name));
    // The second is the hardest: every row is another user's.
    let shapes = |&count: &u64| [(count, 12, 15), (count / 5, 1, 1)];
    for (count, months_per_user, rows_per_month) in sizes.iter().flat_map(shapes) {
        let rows = rows(count, months_per_user, rows_per_month);
        write_csv(File::create(&csv).expect("the file can be made"), rows.iter().copied());
        write_setbits(&setbits, &rows).expect("the file can be made");
        let redis = quiet_store(Kind::Redis).await;
        let mut pipe = Command::new("redis-cli");
        pipe.args(["-p", &redis.nodes[0].port.to_string(), "--pipe"])
            .stdin(File::open(&setbits).expect("the file is there"));
        let (baseline, _) = time(pipe);
        drop(redis);
        println!(
            "\n{count} rows, {months_per_user} months a user, {rows_per_month} rows a month: redis-cli --pipe takes {baseline:.2} s"
        );

        for kind in [Kind::Redis, Kind::Packed, Kind::Embedded] {
            let (store, target) = (quiet_store(kind).await, quiet_store(kind).await);
            let (daybit, target) = (Daybit::on(&store), Daybit::on(&target));
            print!("{:<9}", format!("{kind:?}"));
            for (daybit, name, arguments) in [
                (&daybit, "import", csv.display().to_string()),
                (&daybit, "import", csv.display().to_string()),
                (&daybit, "export", String::new()),
                (&daybit, "dump", dump.display().to_string()),
                (&daybit, "report", format!("--month {}", days_ago(40).month())),
                (&target, "restore", dump.display().to_string()),
                (&daybit, "prune", "--keep-months 0".into()),
            ] {
                let (seconds, mib) = time(daybit.command(&format!("{name} {arguments}")));
                print!(" {name} {seconds:.2} s {mib:.0} MiB;");
            }
            println!();
        }
    }
}

fn rows(count: u64, months_per_user: u64, rows_per_month: u64) -> Vec<(u64, Day)> {
    let (mut rng, last_month) = (StdRng::seed_from_u64(1), days_ago(40).month());
    let (mut rows, mut numbers) = (Vec::new(), (1..=28).collect::<Vec<u32>>());
    for index in 0..count / rows_per_month {
        let (user, month) =
            (index / months_per_user, last_month.plus(-((index % months_per_user) as i32)));
        numbers.shuffle(&mut rng);
        rows.extend(
            numbers[..rows_per_month as usize].iter().map(|&number| (user, month.day(number))),
        );
    }
    rows.shuffle(&mut rng);
    rows
}

fn write_setbits(path: &Path, rows: &[(u64, Day)]) -> std::io::Result<()> {
    let mut out = BufWriter::new(File::create(path)?);
    for (user, date) in rows {
        let key = format!("user:sign:{user}:{}{:02}", date.month().year(), date.month().number());
        let offset = (date.number() - 1).to_string();
        write!(
            out,
            "*4\r\n$6\r\nSETBIT\r\n${}\r\n{key}\r\n${}\r\n{offset}\r\n$1\r\n1\r\n",
            key.len(),
            offset.len()
        )?;
    }
    out.into_inner()?.sync_all()
}

/// Seconds, and the most memory that it was seen to have held.
fn time(mut command: Command) -> (f64, f64) {
    let (start, mut peak) = (Instant::now(), 0.0);
    let child =
        command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().expect("the command starts");
    while let Some(mib) = peak_mib(child.id()) {
        peak = mib;
        std::thread::sleep(Duration::from_millis(4));
    }
    let output = child.wait_with_output().expect("the command ends");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    (start.elapsed().as_secs_f64(), peak)
}
