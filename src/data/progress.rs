//! Progress bars. They draw on standard error, and only if that is a terminal.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// With no total, it shows a spinner and a count.
pub fn bar(action: &'static str, unit: &str, total: Option<u64>) -> ProgressBar {
    let template = match (total, unit) {
        (Some(_), "bytes") => "{msg} {wide_bar} {bytes}/{total_bytes}, {eta} left".to_owned(),
        (Some(_), _) => {
            format!("{{msg}} {{wide_bar}} {{human_pos}}/{{human_len}} {unit}, {{eta}} left")
        }
        (None, _) => format!("{{msg}} {{spinner}} {{human_pos}} {unit}, {{elapsed}}"),
    };
    let style = ProgressStyle::with_template(&template).expect("the templates are valid");
    let bar = total.map_or_else(ProgressBar::no_length, ProgressBar::new);
    let bar = bar.with_style(style).with_message(action).with_finish(ProgressFinish::AndClear);
    if !bar.is_hidden() {
        bar.enable_steady_tick(std::time::Duration::from_millis(100));
    }
    bar
}

const STEPS_IN_A_WHOLE: u64 = 1_000;

/// For work of which only the share that is done is known.
pub fn share(action: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}%, {eta} left");
    bar(action, "", Some(STEPS_IN_A_WHOLE)).with_style(style.expect("the template is valid"))
}

/// `done` is from 0 to 1.
pub fn show_share(bar: &ProgressBar, done: f64) {
    bar.set_position((done * STEPS_IN_A_WHOLE as f64) as u64);
}
