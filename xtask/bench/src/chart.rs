//! A bar chart of ratios, as SVG.

const ROW: usize = 24;
const LABELS: f64 = 340.0;
const BARS: f64 = 400.0;

/// Draws `rows`, of which the first is the baseline. The title and the labels must need no escaping.
pub fn svg(title: &str, rows: &[(String, f64)]) -> String {
    let most = rows.iter().map(|&(_, ratio)| ratio).fold(1.0, f64::max);
    let (width, height) = (LABELS + BARS + 70.0, ROW * (rows.len() + 2));
    let mut text = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {width} {height}\" width=\"{width}\" \
         font-family=\"sans-serif\" font-size=\"13\" fill=\"#1f2328\">\n\
         <rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n\
         <text x=\"{LABELS}\" y=\"20\" font-weight=\"bold\">{title}</text>\n"
    );
    for (index, (label, ratio)) in rows.iter().enumerate() {
        let (y, length) = (ROW * (index + 2), (BARS * ratio / most).max(1.0));
        let colour = if index == 0 { "#8c959f" } else { "#0969da" };
        text += &format!(
            "<text x=\"{}\" y=\"{y}\" text-anchor=\"end\">{}</text>\
             <rect x=\"{LABELS}\" y=\"{}\" width=\"{length:.1}\" height=\"16\" fill=\"{colour}\"/>\
             <text x=\"{:.1}\" y=\"{y}\">{ratio:.3}</text>\n",
            LABELS - 8.0,
            label.replace('`', ""),
            y - 13,
            LABELS + length + 6.0,
        );
    }
    text + "</svg>\n"
}
