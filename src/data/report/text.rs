use super::{Report, charts::Bar};

/// With a label and a value, it fits 80 columns.
const BAR_CELLS: usize = 30;
const EIGHTHS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];

impl Report {
    pub fn to_text(&self) -> String {
        let mut lines = vec![self.title()];
        lines.extend(self.introduction());
        lines.push(String::new());
        lines.extend(self.headlines().map(|(name, value)| format!("  {name:<21}{value:>12}")));
        for chart in self.charts() {
            lines.extend([String::new(), chart.title]);
            lines.extend(chart.bars.iter().map(line));
            lines.extend(chart.notes.iter().map(|note| format!("  {note}")));
        }
        lines.join("\n") + "\n"
    }
}

fn line(Bar { label, share, value }: &Bar) -> String {
    // Rounded up, so that only nothing is drawn as nothing.
    let eighths = (share * (8 * BAR_CELLS) as f64).ceil() as usize;
    let bar = "█".repeat(eighths / 8) + EIGHTHS[eighths % 8];
    format!("  {label:<15} {bar:<BAR_CELLS$} {value}")
}
