//! The calendar at `/` and the playground. Each is one response, put together at start-up, under a
//! content security policy that allows its own script and style and nothing else inline.

use std::path::Path;

use anyhow::Context;
use axum::{
    Router,
    body::Bytes,
    http::header,
    routing::{MethodRouter, get},
};
use base64::{Engine, prelude::BASE64_STANDARD};
use sha2::{Digest, Sha256};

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

// A page's files are joined in this order into one module, so they share one scope.
const SHARED_SCRIPT: &str =
    concat!(include_str!("dom.js"), include_str!("storage.js"), include_str!("token.js"));
const CALENDAR_SCRIPT: &[&str] = &[
    SHARED_SCRIPT,
    include_str!("messages.js"),
    include_str!("language.js"),
    include_str!("dates.js"),
    include_str!("request.js"),
    include_str!("api.js"),
    include_str!("month-grid.js"),
    include_str!("heat-map.js"),
    include_str!("reward-strip.js"),
    include_str!("countdown.js"),
    include_str!("make-up-dialog.js"),
    include_str!("screens.js"),
    include_str!("calendar.js"),
];
const PLAYGROUND_SCRIPT: &[&str] =
    &[SHARED_SCRIPT, include_str!("playground-examples.js"), include_str!("playground.js")];

pub struct Pages(Router);

impl Pages {
    /// `assets` is a folder into which npm has installed GraphiQL.
    pub fn new(assets: Option<&Path>) -> anyhow::Result<Self> {
        let (mut router, mut tags, mut sources) = (Router::new(), String::new(), String::new());
        for asset @ Asset { package, version, file, integrity } in &ASSETS {
            let is_style = file.ends_with(".css");
            let url = format!(
                "{}/{package}@{version}/{file}",
                if assets.is_some() { LOCAL_ASSETS } else { CDN }
            );
            let checked = format!(r#"integrity="{integrity}" crossorigin="anonymous""#);
            tags += &match is_style {
                true => format!(r#"<link rel="stylesheet" href="{url}" {checked}>"#),
                false => format!(r#"<script defer src="{url}" {checked}></script>"#),
            };
            match assets {
                Some(folder) => {
                    router = router.route(
                        &format!("/{url}"),
                        fixed(
                            if is_style { "text/css" } else { "text/javascript" },
                            "",
                            asset.read(folder)?,
                        ),
                    )
                }
                None => sources += &format!(" {url}"),
            }
        }
        let (script, style) = (CALENDAR_SCRIPT.concat(), include_str!("calendar.css"));
        let policy = format!("script-src {}; style-src {}", hash(&script), hash(style));
        let calendar = page(include_str!("calendar.html"), &script, style, &policy);

        let html = include_str!("playground.html")
            .replace("<!--assets-->", &tags)
            .replace("<!--command-->", &fetch_command("playground-assets"));
        let script = PLAYGROUND_SCRIPT.concat();
        // GraphiQL sets inline styles, and its fonts are in its style sheet.
        let policy = format!(
            "script-src 'self' {}{sources}; style-src 'self' 'unsafe-inline'{sources}; font-src data:",
            hash(&script)
        );
        let playground = page(&html, &script, include_str!("playground.css"), &policy);
        Ok(Self(router.route("/", calendar).route("/playground", playground)))
    }

    pub fn routes(self) -> Router {
        self.0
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

fn hash(inline: &str) -> String {
    // A browser hashes the text as parsed, without the CRs that a Windows checkout adds.
    let inline = inline.replace("\r\n", "\n");
    format!("'sha256-{}'", BASE64_STANDARD.encode(Sha256::digest(inline)))
}

fn page(html: &str, script: &str, style: &str, policy: &str) -> MethodRouter {
    let html = html
        .replace("<!--style-->", &format!("<style>{style}</style>"))
        .replace("<!--script-->", &format!(r#"<script type="module">{script}</script>"#));
    fixed("text/html", &format!("; connect-src 'self'; img-src data:; {policy}"), html.into_bytes())
}

/// `allowed` adds to a content security policy that allows nothing.
fn fixed(media_type: &str, allowed: &str, body: Vec<u8>) -> MethodRouter {
    let policy = format!(
        "default-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'{allowed}"
    );
    let headers = [
        (header::CONTENT_TYPE, format!("{media_type}; charset=utf-8")),
        (header::CONTENT_SECURITY_POLICY, policy),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff".into()),
        (header::REFERRER_POLICY, "no-referrer".into()),
    ];
    let response = (headers, Bytes::from(body));
    get(move || std::future::ready(response.clone()))
}
