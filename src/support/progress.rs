//! The progress bar that long commands share.

use indicatif::{ProgressBar, ProgressStyle};

/// A bar on standard error, drawn only where that is a terminal.
pub(crate) fn bar(length: u64, unit: &str) -> ProgressBar {
    let template = format!("{{bar:24}} {{human_pos}}/{{human_len}} {unit}, {{eta}} left  {{wide_msg}}");
    let style = ProgressStyle::with_template(&template).unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(length).with_style(style)
}
