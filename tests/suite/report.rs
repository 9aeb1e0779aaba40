use crate::support::*;

on_every_store!(the_report_counts_users_streaks_and_returns);

async fn the_report_counts_users_streaks_and_returns(store: Store) {
    let daybit = Daybit::on(&store);
    let stretches = [
        (1, "2024-01-20", "2024-03-05"),
        (2, "2024-01-10", "2024-01-10"),
        (3, "2024-02-01", "2024-02-02"),
        (4, "2024-02-28", "2024-02-28"),
        (4, "2024-03-06", "2024-03-06"),
        (5, "2024-02-27", "2024-02-29"),
    ];
    let rows = stretches.iter().flat_map(|(user, first, last)| {
        dates(first, last).into_iter().map(move |date| format!("{user},{date}\n"))
    });
    daybit.import(format!("uid,date\n{}", rows.collect::<String>()), "");

    let report: Value =
        serde_json::from_str(&daybit.run("report --month 2024-02 --format json")).unwrap();
    let users = |list: &str| {
        report[list]
            .as_array()
            .unwrap()
            .iter()
            .map(|item| item["users"].as_u64().unwrap())
            .collect::<Vec<_>>()
    };
    assert_eq!(
        [&report["monthly_active_users"], &report["new_users"], &report["check_ins"]],
        [4, 3, 35]
    );
    assert_eq!(users("daily_active_users"), [&[2, 2][..], &[1; 24], &[2, 3, 2]].concat());
    assert_eq!(users("monthly_trend")[9..], [0, 2, 4]);
    assert_eq!(users("streaks"), [0, 0, 1, 0, 0, 1, 0, 0]);
    assert_eq!(
        report["retention"],
        json!({
            "day_1": { "cohort": 3, "returned": 2, "rate": 2.0 / 3.0 },
            "day_7": { "cohort": 3, "returned": 1, "rate": 1.0 / 3.0 },
            "month_to_month": { "cohort": 2, "returned": 1, "rate": 0.5 },
        })
    );

    assert_mentions(
        &daybit.run("report --month 2024-02"),
        &[&format!("2024-02-28 Wed  {} 3", "█".repeat(30)), "66.7% (2 of 3)"],
    );
    let page = daybit.run("report --month 2024-02 --format html");
    assert_mentions(&page, &["<title>Check-ins in 2024-02</title>", "50.0% (1 of 2)"]);
    assert!(!page.contains("<script") && !page.contains("http"));
    assert_mentions(&daybit.fail("report --month 2999-01"), &["has not begun"]);
}
