//! A picture with its words.

use maud::{Markup, PreEscaped, html};

pub(crate) const SVG_STYLE: &str = include_str!("assets/figure.css");
/// The width of every figure but a large network's. On a phone, a unit is most of a pixel.
pub(crate) const WIDTH: f64 = 400.0;
/// The size of text, as in the style sheet, and the fewest pixels that it is shown in.
const TEXT_SIZE: f64 = 14.0;
const LEAST_TEXT_SIZE: f64 = 11.05;
/// A wider figure takes a whole row of the page.
const COLUMN_WIDTH: f64 = 600.0;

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
    /// The numbers behind it, folded away under it on a page.
    pub(crate) table: Markup,
    /// Whether its nodes can be picked.
    pub(crate) is_network: bool,
}

impl Figure {
    pub(crate) fn new(title: &str, size: [f64; 2], body: Markup) -> Self {
        Self {
            title: title.into(),
            caption: String::new(),
            size: size.map(px),
            body,
            table: html! {},
            is_network: false,
        }
    }

    pub(crate) fn captioned(self, caption: impl Into<String>) -> Self {
        Self { caption: caption.into(), ..self }
    }

    /// A file of its own, which follows the viewer's light or dark mode.
    pub fn to_svg(&self) -> String {
        let [width, height] = self.size;
        html! {
            svg xmlns="http://www.w3.org/2000/svg" viewBox=(self.view_box()) width=(width) height=(height) {
                title { (label(&self.title, f64::INFINITY)) }
                style { (PreEscaped(SVG_STYLE)) }
                rect.paper width="100%" height="100%" {}
                (self.body)
            }
        }
        .into_string()
    }

    /// For a page that has the style sheet already. It scrolls sooner than shrink its text too far.
    pub(crate) fn inline(&self) -> Markup {
        let (width, is_network) = (self.size[0], self.is_network);
        let least = (width * LEAST_TEXT_SIZE / TEXT_SIZE).ceil();
        let most = (width * if is_network { 1.05 } else { 1.4 }).round();
        html! {
            .picture.scrolls {
                svg.chart[!is_network] viewBox=(self.view_box()) role=(if is_network { "group" } else { "img" })
                    aria-label=(self.title) style={ "min-width:" (least) "px;max-width:" (most) "px" } { (self.body) }
            }
        }
    }

    /// The figure with its heading and caption.
    pub(crate) fn render(&self) -> Markup {
        html! {
            figure.network[self.is_network].wide[self.size[0] > COLUMN_WIDTH] {
                h2 { (self.title) }
                (self.inline())
                figcaption { (self.caption) (self.table) }
            }
        }
    }

    fn view_box(&self) -> String {
        format!("0 0 {} {}", self.size[0], self.size[1])
    }
}

/// A coordinate, with no more digits than can be seen.
pub(crate) fn px(value: f64) -> f64 {
    (value * 10.0).round() / 10.0
}

/// A label that fits a width, and has no character that XML forbids.
pub(crate) fn label(text: &str, width: f64) -> String {
    let letters = text.chars().map(|letter| if letter.is_control() { ' ' } else { letter });
    if width_of(text) <= width {
        return letters.collect();
    }
    let mut used = letter_width('…');
    let fitting = letters.take_while(|&letter| {
        used += letter_width(letter);
        used <= width
    });
    fitting.chain(['…']).collect()
}

/// How wide a label is drawn in the widest of the usual fonts.
pub(crate) fn width_of(text: &str) -> f64 {
    text.chars().map(letter_width).sum()
}

/// The width of the widest of some labels.
pub(crate) fn widest(texts: impl IntoIterator<Item = impl AsRef<str>>) -> f64 {
    texts.into_iter().map(|text| width_of(text.as_ref())).fold(0.0, f64::max)
}

fn letter_width(letter: char) -> f64 {
    let ems = match letter {
        'i' | 'j' | 'l' | 'I' | ' ' | '.' | ',' | ':' | ';' | '\'' => 0.34,
        'f' | 'r' | 't' | '(' | ')' | '-' | '/' => 0.43,
        'm' | 'w' | 'M' | 'W' | '%' | '@' => 1.0,
        'a'..='z' | '0'..='9' | '°' | '_' => 0.64,
        '!'..='~' | '−' => 0.84,
        _ => 1.1,
    };
    ems * TEXT_SIZE
}

/// The width of any [`brief`] number.
pub(crate) const BRIEF_WIDTH: f64 = 58.0;

/// A number in about six characters.
pub(crate) fn brief(value: f32) -> String {
    let digits = match value.abs() {
        0.0 => "0".into(),
        size @ 0.001..0.9995 => format!("{size:.3}"),
        size @ 0.9995..9.995 => format!("{size:.2}"),
        size @ 9.995..99.95 => format!("{size:.1}"),
        size @ 99.95..99_999.0 => format!("{size:.0}"),
        f32::INFINITY => "∞".into(),
        size => format!("{size:.0e}"),
    };
    if value < 0.0 { format!("−{digits}") } else { digits }
}
