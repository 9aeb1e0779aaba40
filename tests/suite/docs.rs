//! The manual's examples run.

use std::{fs, path::PathBuf};

use crate::support::*;

fn pages() -> Vec<PathBuf> {
    let root = PathBuf::from(env!("CARGO_MANIFEST_DIR"));
    let docs = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let mut pages: Vec<_> = docs
        .chain([root.join("README.md"), root.join("CHANGELOG.md")])
        .chain([root.join("examples/programmes/README.md")])
        .filter(|path| path.extension().is_some_and(|ending| ending == "md"))
        .collect();
    pages.sort();
    pages
}

fn blocks(text: &str, language: &str) -> Vec<String> {
    text.split(&format!("```{language}\n"))
        .skip(1)
        .map(|rest| rest.split("```").next().unwrap().to_owned())
        .collect()
}

/// On a page with examples of programmes, the first of them is the server's configuration.
fn settings_of(page: &str) -> String {
    let examples = blocks(page, "toml");
    examples.into_iter().find(|example| example.starts_with("[programmes.")).unwrap_or_default()
}

#[tokio::test]
async fn every_graphql_example_runs_without_errors() {
    let mut count = 0;
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let store = Store::embedded().await;
        let app = App::with(&store, "2027-01-15", &settings_of(&text)).await;
        let client = app.with_token(&token(json!({ "sub": "19", "scope": "daybit:service" })));
        let mut cursor = Value::Null;
        for example in blocks(&text, "graphql") {
            let names_no_user = example.contains("checkIn {");
            let reply = if names_no_user { app.user("19") } else { client.clone() }
                .send_with(&example, json!({ "cursor": cursor }))
                .await;
            assert!(reply.get("errors").is_none(), "{}: {example} gave {reply}", page.display());
            cursor = reply["data"]["events"].get("cursor").cloned().unwrap_or(cursor);
            count += 1;
        }
    }
    assert!(count >= 10, "only {count} examples were found");
}

#[test]
fn every_toml_example_is_a_valid_configuration() {
    let examples: Vec<_> = pages()
        .iter()
        .flat_map(|page| blocks(&fs::read_to_string(page).unwrap(), "toml"))
        .collect();
    assert!(!examples.is_empty());
    for example in examples {
        assert_eq!(daybit::config::Config::parse(&example).unwrap().faults(), [""; 0], "{example}");
    }
}

#[test]
fn every_link_between_files_leads_somewhere() {
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        for link in text
            .split("](")
            .skip(1)
            .map(|rest| rest.split([')', '#']).next().unwrap())
            .filter(|link| !link.contains("://"))
        {
            assert!(page.with_file_name(link).exists(), "{}: {link}", page.display());
        }
    }
}
