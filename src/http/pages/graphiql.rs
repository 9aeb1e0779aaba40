//! GraphiQL's files, which the playground loads from a CDN or from `--playground-assets`.

use std::path::Path;

use anyhow::Context;
use axum::Router;

use super::response;

const CDN: &str = "https://cdn.jsdelivr.net/npm";
/// Relative, like every link in the pages, so that a proxy can serve them under a path.
const LOCAL_ASSETS: &str = "playground/assets";

/// One of GraphiQL's files. 4.1.2, with React 18, is the last release with single-file builds.
struct Asset {
    package: &'static str,
    version: &'static str,
    file: &'static str,
    integrity: &'static str,
}

const ASSETS: [Asset; 4] = [
    Asset {
        package: "react",
        version: "18.3.1",
        file: "umd/react.production.min.js",
        integrity: "sha384-DGyLxAyjq0f9SPpVevD6IgztCFlnMF6oW/XQGmfe+IsZ8TqEiDrcHkMLKI6fiB/Z",
    },
    Asset {
        package: "react-dom",
        version: "18.3.1",
        file: "umd/react-dom.production.min.js",
        integrity: "sha384-gTGxhz21lVGYNMcdJOyq01Edg0jhn/c22nsx0kyqP0TxaV5WVdsSH1fSDUf5YJj1",
    },
    Asset {
        package: "graphiql",
        version: "4.1.2",
        file: "graphiql.min.js",
        integrity: "sha384-9XdHu7ajgGJziD4J1zNBKQ842Q/+zZfDv+ib1eMhZWBH6hPAs806x+Jbcf0yNO6B",
    },
    Asset {
        package: "graphiql",
        version: "4.1.2",
        file: "graphiql.min.css",
        integrity: "sha384-1el1QShFBnnXTx9x/Cprg82hZWKt0ry29OAYIXt05swbi0KcZDFoj0CWguMpopJr",
    },
];

pub struct GraphiQl<'a> {
    /// Where npm has installed the files. With none, they come from the CDN.
    folder: Option<&'a Path>,
}

impl<'a> GraphiQl<'a> {
    pub fn new(folder: Option<&'a Path>) -> Self {
        Self { folder }
    }

    /// Lists the files in a template, for the page's script to load. Tags in the head would leave
    /// the page blank for as long as a CDN hangs.
    pub fn link(&self, html: &str) -> String {
        let tags = ASSETS.each_ref().map(|asset| {
            let url = self.url(asset);
            let checked = format!(r#"integrity="{}" crossorigin="anonymous""#, asset.integrity);
            if asset.file.ends_with(".css") {
                format!(r#"<link rel="stylesheet" href="{url}" {checked}>"#)
            } else {
                format!(r#"<script src="{url}" {checked}></script>"#)
            }
        });
        html.replace("<!--assets-->", &tags.concat())
            .replace("<!--command-->", &fetch_command("playground-assets"))
    }

    /// GraphiQL sets inline styles, and its fonts are in its style sheet.
    pub fn policy(&self) -> String {
        let cdn = match self.folder {
            Some(_) => String::new(),
            None => ASSETS.each_ref().map(|asset| format!(" {}", self.url(asset))).concat(),
        };
        format!("script-src 'self'{cdn}; style-src 'self' 'unsafe-inline'{cdn}; font-src data:")
    }

    pub fn routes(&self) -> anyhow::Result<Router> {
        let mut router = Router::new();
        if let Some(folder) = self.folder {
            for asset in &ASSETS {
                let file = response::unchanging_file(asset.file, asset.read(folder)?);
                router = router.route(&format!("/{}", self.url(asset)), file);
            }
        }
        Ok(router)
    }

    fn url(&self, Asset { package, version, file, .. }: &Asset) -> String {
        let base = if self.folder.is_some() { LOCAL_ASSETS } else { CDN };
        format!("{base}/{package}@{version}/{file}")
    }
}

impl Asset {
    fn read(&self, folder: &Path) -> anyhow::Result<Vec<u8>> {
        let path = folder.join("node_modules").join(self.package).join(self.file);
        std::fs::read(&path).with_context(|| {
            format!(
                "--playground-assets has no {}; fetch it with `{}`",
                path.display(),
                fetch_command(&folder.display().to_string())
            )
        })
    }
}

fn fetch_command(folder: &str) -> String {
    let mut packages = ASSETS.map(|asset| format!("{}@{}", asset.package, asset.version)).to_vec();
    packages.dedup();
    format!("npm install --prefix {folder} {}", packages.join(" "))
}
