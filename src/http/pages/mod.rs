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

/// The settings that the pages need, and cannot ask the API for.
pub struct PageOptions<'a> {
    /// A folder into which npm has installed GraphiQL.
    pub playground_assets: Option<&'a Path>,
    pub is_subgraph: bool,
    pub users_set_zone: bool,
}

pub struct Pages(Router);

impl Pages {
    pub fn new(options: &PageOptions) -> anyhow::Result<Self> {
        let files = Files::new();
        let graphiql = GraphiQl::new(options.playground_assets);
        let calendar = files
            .link(include_str!("calendar/index.html"))
            .replace("{users_set_zone}", &options.users_set_zone.to_string());
        let console = files
            .link(include_str!("console/index.html"))
            .replace("{is_subgraph}", &options.is_subgraph.to_string());
        let playground = graphiql
            .link(&files.link(include_str!("playground/index.html")))
            .replace("{is_subgraph}", &options.is_subgraph.to_string());
        let router = Router::new()
            .route("/", page(calendar, OWN_FILES_ONLY))
            .route("/console", page(console, OWN_FILES_ONLY))
            .route("/playground", page(playground, &graphiql.policy()))
            .merge(files.routes())
            .merge(graphiql.routes()?);
        Ok(Self(router))
    }

    pub fn routes(self) -> Router {
        self.0
    }
}
