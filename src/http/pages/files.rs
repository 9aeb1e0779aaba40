//! The pages' modules, style sheets and icon.

use axum::Router;
use include_dir::{Dir, File, include_dir};
use sha2::{Digest, Sha256};

use super::response;

static FOLDERS: &[(&str, Dir)] = &[
    ("shared", include_dir!("$CARGO_MANIFEST_DIR/src/http/pages/shared")),
    ("calendar", include_dir!("$CARGO_MANIFEST_DIR/src/http/pages/calendar")),
    ("console", include_dir!("$CARGO_MANIFEST_DIR/src/http/pages/console")),
    ("playground", include_dir!("$CARGO_MANIFEST_DIR/src/http/pages/playground")),
];

/// They are served under `pages/DIGEST/`. So a browser can keep them for ever, and after an upgrade
/// never runs old modules with new ones.
pub struct Files {
    /// Each file's content, by a path such as `shared/dom.js`.
    contents: Vec<(String, &'static [u8])>,
    prefix: String,
}

impl Files {
    pub fn new() -> Self {
        let mut contents = Vec::new();
        let mut digest = Sha256::new();
        for (name, folder) in FOLDERS {
            for file in all_files(folder) {
                contents.push((format!("{name}/{}", file.path().display()), file.contents()));
                digest.update(file.contents());
            }
        }
        Self { contents, prefix: format!("pages/{}", hex::encode(&digest.finalize()[..6])) }
    }

    /// Points a page's links, such as `"pages/shared/base.css"`, at where the files are served.
    /// They stay relative, so that a proxy can serve the pages under a path.
    pub fn link(&self, html: &str) -> String {
        html.replace("\"pages/", &format!("\"{}/", self.prefix))
    }

    pub fn routes(&self) -> Router {
        let mut router = Router::new();
        for (path, content) in &self.contents {
            if !path.ends_with(".html") {
                let url = format!("/{}/{path}", self.prefix);
                router = router.route(&url, response::unchanging_file(path, *content));
            }
        }
        router
    }
}

fn all_files(folder: &'static Dir) -> Vec<&'static File<'static>> {
    folder.files().chain(folder.dirs().flat_map(all_files)).collect()
}
