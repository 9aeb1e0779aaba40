//! The built-in pages. Each is a folder here, with an `index.html`, ES modules and style sheets,
//! and may import from `shared/`. Every file in those folders is built into the binary.
//!
//! To add a module, create its file. To add a page, add its folder to `FOLDERS` in `files.rs`, and
//! its route to `Pages::new`.

mod files;
mod graphiql;
mod response;

use std::path::Path;

use axum::Router;

use self::{files::Files, graphiql::GraphiQl, response::page};

/// The part of the content security policy for a page that loads only daybit's own files.
const OWN_FILES_ONLY: &str = "script-src 'self'; style-src 'self'";

pub struct Pages(Router);

impl Pages {
    /// `assets` is a folder into which npm has installed GraphiQL.
    pub fn new(assets: Option<&Path>, is_subgraph: bool) -> anyhow::Result<Self> {
        let files = Files::new();
        let graphiql = GraphiQl::new(assets);
        let calendar = files.link(include_str!("calendar/index.html"));
        let playground = graphiql
            .link(&files.link(include_str!("playground/index.html")))
            .replace(r#"data-subgraph="false""#, &format!(r#"data-subgraph="{is_subgraph}""#));
        let router = Router::new()
            .route("/", page(calendar, OWN_FILES_ONLY))
            .route("/playground", page(playground, &graphiql.policy()))
            .merge(files.routes())
            .merge(graphiql.routes()?);
        Ok(Self(router))
    }

    pub fn routes(self) -> Router {
        self.0
    }
}
