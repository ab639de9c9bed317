//! Renders an SVG bar chart of the maximum error per region of the first operand, with the error
//! bound.

use super::markup::escape_markup;
use crate::outcome::ResultDetails;

const PLOT_LEFT: f64 = 90.0;
const PLOT_WIDTH: f64 = 700.0;
const PLOT_BOTTOM: f64 = 140.0;
const PLOT_HEIGHT: f64 = 120.0;
const MAX_LABEL_COUNT: usize = 5;

/// Returns an empty string if the check has no error profile.
pub fn render_plot(ResultDetails { profile, bound, .. }: &ResultDetails) -> String {
    let Some(first_index) = profile.iter().map(|region| region.index).min() else {
        return String::new();
    };
    let region_count =
        profile.iter().map(|region| (region.index - first_index) as f64 + 1.0).fold(1.0, f64::max);
    let max_error = profile.iter().map(|region| region.max_ulp).fold(0.0, f64::max);
    // Cap the axis at four times the bound, so that one outlier does not flatten the other bars.
    let axis_max = bound
        .map_or(max_error, |bound| max_error.clamp(bound.max(0.5), 4.0 * bound.max(0.5)))
        .max(0.001);
    let x = |index: usize| PLOT_LEFT + PLOT_WIDTH * (index - first_index) as f64 / region_count;
    let y = |ulp: f64| PLOT_BOTTOM - PLOT_HEIGHT * (ulp / axis_max).min(1.1);

    let mut svg =
        String::from(r#"<svg viewBox="0 0 880 180" role="img" aria-label="Error against input">"#);
    let bars = profile.iter().filter(|region| region.max_ulp > 0.0).map(|region| {
        format!(
            "M{:.1} {PLOT_BOTTOM}V{:.0}h{:.1}V{PLOT_BOTTOM}",
            x(region.index),
            y(region.max_ulp),
            PLOT_WIDTH / region_count
        )
    });
    svg += &format!(r#"<path class="errors" d="{}"/>"#, String::from_iter(bars));
    svg += &format!(r#"<path class="axis" d="M{PLOT_LEFT} 8V{PLOT_BOTTOM}h{PLOT_WIDTH}"/>"#);
    svg += &render_label(PLOT_LEFT - 6.0, PLOT_BOTTOM, "end", "0");
    svg += &render_label(PLOT_LEFT - 6.0, y(axis_max) + 4.0, "end", &format!("{axis_max:.2} ULP"));
    if let Some(bound) = *bound {
        svg += &format!(r#"<path class="bound" d="M{PLOT_LEFT} {:.0}h{PLOT_WIDTH}"/>"#, y(bound));
        svg += &render_label(
            PLOT_LEFT + PLOT_WIDTH + 6.0,
            y(bound) + 4.0,
            "start",
            &format!("bound {bound}"),
        );
    }
    let mut next_label_x = 0.0;
    for region in profile {
        let label_x = x(region.index);
        if label_x >= next_label_x {
            next_label_x = label_x + PLOT_WIDTH / MAX_LABEL_COUNT as f64 * 1.2;
            svg += &format!(r#"<path class="axis" d="M{label_x:.0} {PLOT_BOTTOM}v4"/>"#);
            svg += &render_label(label_x, PLOT_BOTTOM + 17.0, "middle", &region.from);
        }
    }
    svg + &render_label(PLOT_LEFT + PLOT_WIDTH / 2.0, PLOT_BOTTOM + 35.0, "middle", "first operand")
        + "</svg>"
}

fn render_label(x: f64, y: f64, anchor: &str, text: &str) -> String {
    format!(r#"<text x="{x:.0}" y="{y:.0}" text-anchor="{anchor}">{}</text>"#, escape_markup(text))
}
