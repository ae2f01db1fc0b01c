//! A picture with its words.

use maud::{Markup, PreEscaped, html};

pub(crate) const SVG_STYLE: &str = include_str!("assets/figure.css");

/// One picture of a report.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Figure {
    /// Its heading.
    pub title: String,
    /// How to read it.
    pub caption: String,
    pub(crate) size: [f64; 2],
    pub(crate) body: Markup,
}

impl Figure {
    pub(crate) fn new(title: &str, size: [f64; 2], body: Markup) -> Self {
        Self { title: title.into(), caption: String::new(), size, body }
    }

    pub(crate) fn captioned(self, caption: impl Into<String>) -> Self {
        Self { caption: caption.into(), ..self }
    }

    /// A file of its own, which follows the viewer's light or dark mode.
    pub fn to_svg(&self) -> String {
        let [width, height] = self.size;
        html! {
            svg xmlns="http://www.w3.org/2000/svg" viewBox=(self.view_box()) width=(width) height=(height) {
                title { (self.title) }
                style { (PreEscaped(SVG_STYLE)) }
                rect.paper width="100%" height="100%" {}
                (self.body)
            }
        }
        .into_string()
    }

    /// For a page that has the style sheet already.
    pub(crate) fn inline(&self) -> Markup {
        html! { svg viewBox=(self.view_box()) role="img" aria-label=(self.title) { (self.body) } }
    }

    fn view_box(&self) -> String {
        format!("0 0 {} {}", self.size[0], self.size[1])
    }
}

/// A coordinate, with no more digits than can be seen.
pub(crate) fn px(value: f64) -> f64 {
    (value * 10.0).round() / 10.0
}

/// A label that fits `most` characters, and has none that XML forbids.
pub(crate) fn label(text: &str, most: usize) -> String {
    let mut letters: Vec<char> =
        text.chars().map(|c| if c.is_control() { ' ' } else { c }).take(most + 1).collect();
    if letters.len() > most {
        letters.splice(most - 1.., ['…']);
    }
    letters.into_iter().collect()
}

/// About how wide a label is drawn.
pub(crate) fn width_of(text: &str) -> f64 {
    text.chars().map(|c| if c.is_ascii() { 6.8 } else { 12.0 }).sum()
}
