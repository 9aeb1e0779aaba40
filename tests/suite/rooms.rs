//! No module imports one above it. This reads the sources.

use std::{
    fs,
    path::{Path, PathBuf},
};

/// Highest first. A room may import those after it.
const ROOMS: &[&str] =
    &["cli", "app", "config", "http", "graphql", "tasks", "data", "service", "store", "domain"];
const GRAPHQL_ROOMS: &[&str] = &["schema", "engine", "gate", "errors"];

/// Every file but those named tests.rs, which may put a whole server together.
fn sources(path: &Path) -> Vec<PathBuf> {
    if path.is_dir() {
        let entries = fs::read_dir(path).unwrap();
        return entries.flat_map(|entry| sources(&entry.unwrap().path())).collect();
    }
    let is_source = path.extension().is_some_and(|ending| ending == "rs");
    if is_source && !path.ends_with("tests.rs") { vec![path.to_owned()] } else { Vec::new() }
}

/// The whole paths that a module's text names through `crate` or `super`, with braces expanded.
fn paths_in(text: &str, module: &[&str]) -> Vec<Vec<String>> {
    let code: Vec<&str> = text.lines().map(|line| line.split("//").next().unwrap()).collect();
    let code = code.join(" ");
    // In a file's unit tests, `super` is the file itself.
    let code = code.split("#[cfg(test)] mod tests {").next().unwrap();
    let spaced = code.replace("::{", " :: [[ ").replace("::", " :: ");
    let is_word = |letter: char| letter.is_alphanumeric() || "_:[".contains(letter);
    let spaced =
        spaced.replace('}', " ]] ").replace(|letter| !is_word(letter) && letter != ']', " ");

    let mut paths = Vec::new();
    let mut groups: Vec<Vec<String>> = Vec::new();
    let mut path = Vec::new();
    let mut previous = "";
    for token in spaced.split_whitespace() {
        match token {
            "::" => {}
            "[[" => groups.push(path.clone()),
            "]]" => drop(groups.pop()),
            word => {
                if previous != "::" {
                    path = groups.last().cloned().unwrap_or_default();
                }
                if word != "super" {
                    path.push(word.to_owned());
                } else {
                    if path.is_empty() {
                        path = module.iter().map(|&name| name.to_owned()).collect();
                    }
                    path.pop();
                }
                paths.push(path.clone());
            }
        }
        previous = token;
    }
    paths.retain(|path| path.first().is_some_and(|first| first == "crate"));
    paths
}

/// The rooms above its own that a module names.
fn upward_imports(text: &str, module: &[&str]) -> Vec<String> {
    let mut found = Vec::new();
    for (parent, rooms) in [(&["crate"][..], ROOMS), (&["crate", "graphql"], GRAPHQL_ROOMS)] {
        let Some(own) = module.strip_prefix(parent).and_then(<[_]>::first) else { continue };
        let place = rooms.iter().position(|room| room == own);
        let above = &rooms[..place.unwrap_or_else(|| panic!("give {own} a place among the rooms"))];
        for path in paths_in(text, module) {
            if let Some((last, start)) = path.split_last()
                && start == parent
                && above.contains(&last.as_str())
            {
                found.push(path.join("::"));
            }
        }
    }
    found
}

#[test]
fn no_room_imports_one_above_it() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut faults = Vec::new();
    for file in sources(&root) {
        let name = file.strip_prefix(&root).unwrap().with_extension("");
        let mut module = vec!["crate"];
        module.extend(name.iter().map(|part| part.to_str().unwrap()));
        module.retain(|part| !["mod", "lib", "main"].contains(part));
        for import in upward_imports(&fs::read_to_string(&file).unwrap(), &module) {
            faults.push(format!("{} imports {import}", file.display()));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn an_upward_import_is_seen_however_it_is_written() {
    let module = ["crate", "graphql", "gate", "cost"];
    for (text, import) in [
        ("use crate::config::Limits;", "crate::config"),
        ("use crate::{domain::{Day, Month}, http::Secret};", "crate::http"),
        ("fn f() { let limits = crate::config::Limits::default(); }", "crate::config"),
        ("use crate::{\n    graphql::{gate::Field, schema::Date},\n};", "crate::graphql::schema"),
        ("use super::super::engine::Writer;", "crate::graphql::engine"),
    ] {
        assert_eq!(upward_imports(text, &module), [import], "{text}");
    }
    let downward = "use crate::{service::{Call, config}, store}; // crate::cli\nuse axum::http;";
    assert_eq!(upward_imports(downward, &module), [""; 0]);
}
