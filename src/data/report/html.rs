//! The report as one page with no script. It holds dates, numbers and a zone's name, and no text of
//! a user's, so nothing needs escaping.

use super::{
    Report,
    charts::{Bar, Chart},
};

impl Report {
    pub fn to_html(&self) -> String {
        let headlines = self
            .headlines()
            .map(|(name, value)| format!("<div><dt>{name}</dt><dd>{value}</dd></div>"));
        format!(
            include_str!("page.html"),
            style = include_str!("page.css"),
            title = self.title(),
            introduction = paragraphs(&self.introduction()),
            headlines = headlines.concat(),
            charts = self.charts().map(table).concat(),
        )
    }
}

/// A table, so that a screen reader gets the same figures as the bars show.
fn table(Chart { title, bars, notes }: Chart) -> String {
    let row = |Bar { label, share, value }: Bar| {
        let bar = format!(r#"<div style="width:{:.1}%"></div>"#, 100.0 * share);
        format!(
            r#"<tr><th scope="row">{label}</th><td class="bar">{bar}</td><td>{value}</td></tr>"#
        ) + "\n"
    };
    format!(
        "<section><h2>{title}</h2><table>\n{}</table>{}</section>\n",
        bars.into_iter().map(row).collect::<String>(),
        paragraphs(&notes)
    )
}

fn paragraphs(lines: &[String]) -> String {
    lines.iter().map(|line| format!("<p>{line}</p>")).collect()
}
