//! A mail's HTML as an approver needs it: what it says, where it leads, and a copy that fits a phone.

use std::{collections::HashSet, fmt::Write};

use scraper::{ElementRef, Html, Node};

/// Parsing takes time in the square of the nesting, so a mail past these is only shown.
const MOST_BYTES: usize = 1 << 20;
const MOST_TAGS: usize = 10_000;
const NARROWEST: usize = 240;
const WIDEST: usize = 1600;
/// The margins of a page.
const MARGINS: usize = 16;
const HEAD: &str = r#"<!doctype html><meta name="viewport" content="width=device-width, initial-scale=1">"#;

#[derive(Default, PartialEq)]
pub struct MailOutline {
    pub words: String,
    pub links: Vec<Link>,
    /// In an element that is hidden, or in a comment that only Outlook shows.
    pub hidden_words: String,
    pub pictures: Vec<String>,
    /// The elements and their attributes, without the above.
    pub layout: String,
}

#[derive(PartialEq)]
pub struct Link {
    pub words: String,
    pub address: String,
}

impl Link {
    /// As a browser reads it, so that neither a user name nor a look-alike letter passes for the host.
    pub fn host(&self) -> Option<String> {
        url::Url::parse(&self.address).ok()?.host_str().map(str::to_owned)
    }
}

fn parsed(html: &str) -> Option<Html> {
    (html.len() <= MOST_BYTES && html.matches('<').count() <= MOST_TAGS).then(|| Html::parse_document(html))
}

fn elements(document: &Html) -> impl Iterator<Item = ElementRef<'_>> {
    document.root_element().descendent_elements()
}

pub fn spaced<'a>(texts: impl Iterator<Item = &'a str>) -> String {
    texts.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
}

/// What `<!--[if mso]>…<![endif]-->` holds.
fn conditional_html(comment: &str) -> Option<&str> {
    let (condition, html) = comment.trim_start().split_once("]>")?;
    condition.get(..3)?.eq_ignore_ascii_case("[if").then_some(html)
}

/// By its own attributes. What a style sheet hides is not worked out.
fn hides(element: ElementRef) -> bool {
    let style = element.attr("style").unwrap_or_default().to_ascii_lowercase().replace(char::is_whitespace, "");
    let is_hiding = |rule: &str| matches!(rule, "display:none" | "visibility:hidden" | "opacity:0" | "mso-hide:all");
    element.attr("hidden").is_some() || style.split([';', '!']).any(is_hiding)
}

impl MailOutline {
    /// None if it is too large.
    pub fn of(html: &str) -> Option<Self> {
        let (document, mut outline) = (parsed(html)?, Self::default());
        let base = elements(&document).find(|it| it.value().name() == "base").and_then(|it| it.attr("href"));
        let base = base.and_then(|base| url::Url::parse(base).ok());
        outline.take_in_all(&document, false, base.as_ref());
        let comments = document.tree.values().filter_map(Node::as_comment);
        for conditional in comments.filter_map(|comment| conditional_html(comment)) {
            outline.take_in_all(&Html::parse_fragment(conditional), true, base.as_ref());
        }
        Some(outline)
    }

    fn take_in_all(&mut self, document: &Html, is_conditional: bool, base: Option<&url::Url>) {
        let mut hidden = HashSet::new();
        for node in document.root_element().descendants() {
            let Some(parent) = node.parent() else { continue };
            let is_in_hidden = is_conditional || hidden.contains(&parent.id());
            let is_code =
                parent.value().as_element().is_some_and(|it| matches!(it.name(), "style" | "script" | "title"));
            if let Some(element) = ElementRef::wrap(node) {
                hidden.extend((is_in_hidden || hides(element)).then(|| node.id()));
                self.take_in(element, base);
            } else if let Some(text) = node.value().as_text().filter(|_| !is_code) {
                let words = if is_in_hidden { &mut self.hidden_words } else { &mut self.words };
                for word in text.split_whitespace() {
                    words.extend([if words.is_empty() { "" } else { " " }, word]);
                }
            }
        }
    }

    fn take_in(&mut self, element: ElementRef, base: Option<&url::Url>) {
        let name = element.value().name();
        let _ = write!(self.layout, "<{name}");
        for (attribute, value) in element.value().attrs() {
            match (name, attribute) {
                // Outlook's own buttons are shapes, such as `v:roundrect`.
                (_, "href") | ("form", "action") if !matches!(name, "base" | "link") => {
                    let pictures = element.descendent_elements().filter_map(|it| it.attr("alt"));
                    let address =
                        base.and_then(|base| base.join(value).ok()).map_or(value.trim().to_owned(), Into::into);
                    let link = Link { words: spaced(element.text().chain(pictures)), address };
                    if !self.links.contains(&link) {
                        self.links.push(link);
                    }
                }
                ("img", "src") | (_, "background") if !value.starts_with("data:") => {
                    self.pictures.push(value.to_owned())
                }
                _ => drop(write!(self.layout, " {attribute}={value:?}")),
            }
        }
        self.layout.extend(element.text().filter(|_| name == "style"));
    }
}

/// The same mail, whose links lead nowhere, and which shrinks to a screen that is narrower than it was made for.
pub fn for_viewing(html: &str) -> String {
    let Some(mut document) = parsed(html) else { return format!(r#"{HEAD}<base target="_blank">{html}"#) };
    let width = elements(&document).flat_map(widths).filter(|width| *width <= WIDEST).max().unwrap_or(0) + MARGINS;
    for node in document.tree.values_mut() {
        let Node::Element(element) = node else { continue };
        let is_link = matches!(element.name(), "a" | "area");
        element.attrs.retain_mut(|(name, value)| match &*name.local {
            "href" if is_link => {
                *value = "#nowhere".into();
                true
            }
            name => !matches!(name, "href" | "target" | "ping" | "http-equiv" | "srcdoc"),
        });
    }
    let mut style = "body{overflow-wrap:break-word}img{max-width:100%}pre{white-space:pre-wrap}".to_owned();
    // CSS cannot divide one length by another, so the scale goes by steps.
    for screen in (NARROWEST..width).step_by(10).rev() {
        let scale = screen as f64 / width as f64;
        let _ = write!(style, "@media(max-width:{}px){{html{{zoom:{scale:.3}}}}}", (screen + 9).min(width - 1));
    }
    format!("{HEAD}<style>{style}</style>{}", document.html())
}

/// The widths in pixels that an element, or a style sheet, insists on.
fn widths(element: ElementRef) -> Vec<usize> {
    let name = element.value().name();
    let sheet: String = element.text().filter(|_| name == "style").collect();
    let rules =
        [element.attr("style").unwrap_or_default(), &sheet].into_iter().flat_map(|it| it.split([';', '{', '}']));
    let is_width = |property: &str| matches!(&*property.trim().to_ascii_lowercase(), "width" | "min-width");
    let styled = rules.filter_map(|rule| rule.split_once(':')).filter(|(property, _)| is_width(property));
    let values = styled.map(|(_, value)| value).chain(element.attr("width"));
    values.filter_map(|value| value.split("px").next()?.trim().parse().ok()).collect()
}
