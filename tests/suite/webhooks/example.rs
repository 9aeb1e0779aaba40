//! examples/webhook-receiver pays each milestone once, and only if daybit has signed it.

use std::{
    path::Path,
    process::{Command, Stdio},
};

use super::*;

#[tokio::test(flavor = "multi_thread")]
async fn the_example_pays_once_however_often_an_event_comes() {
    let (store, receiver) = (Store::embedded().await, Receiver::accepting());
    let address = format!("127.0.0.1:{}", free_port());
    let direct = webhook_at(&format!("http://{address}/daybit")).replace("'shop'", "'direct'");
    let milestone = "[[rewards.milestones]]\nkey = 'pair'\nkind = 'streak'\ndays = 2";
    let settings = format!("{direct}{}{milestone}", receiver.settings());
    let daybit = with_secret(Daybit::on(&store), &settings);
    let start = || {
        let examples = Path::new(env!("CARGO_BIN_EXE_daybit")).with_file_name("examples");
        let printed = std::fs::File::options().create(true).append(true).open(daybit.path("paid"));
        let mut command = Command::new(examples.join("webhook-receiver"));
        command.args(["--listen", &address, "--coupons"]).arg(daybit.path("coupons.redb"));
        command.env("COUPONS_WEBHOOK_SECRET", WEBHOOK_SECRET);
        Running(command.stdout(Stdio::from(printed.unwrap())).spawn().unwrap())
    };
    let (example, server) = (start(), daybit.serve());
    sign_three_days(&server, 0..2).await;
    receiver.accepts(6).await;
    eventually("the example has them all", async || {
        server.ask("{ eventConsumers { pending } }").await[0]["pending"] == 0
    })
    .await;

    // The other webhook's requests are the same events, under the same secret.
    drop(example);
    let _example = start();
    let client = Client::new(format!("http://{address}"));
    eventually("it is back", async || client.bare("GET", "/").send().await.is_ok()).await;
    for Try { mut headers, body, .. } in receiver.tries() {
        headers.remove("content-length");
        let send = |body| client.bare("POST", "/daybit").headers(headers.clone()).body(body).send();
        assert_eq!(send(body.replace("CHECKED_IN", "MADE_UP")).await.unwrap().status(), 401);
        assert_eq!(send(body).await.unwrap().status(), 204);
    }
    let paid = std::fs::read_to_string(daybit.path("paid")).unwrap();
    let mut paid: Vec<_> = paid.lines().map(|line| line.split_once(' ').unwrap().1).collect();
    paid.sort_unstable();
    assert_eq!(paid, ["pair 0", "pair 1"]);
}
