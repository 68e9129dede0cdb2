//! The stylesheet and the icon.

use std::sync::LazyLock;

use actix_web::{HttpResponse, http::header, web};
use rules::Digest;

#[derive(rust_embed::Embed)]
#[folder = "static/css"]
struct Styles;

pub struct Stylesheet {
    /// Changes with the content, so that browsers may keep it for ever.
    pub path: String,
    css: Vec<u8>,
}

/// Every file in `static/css`, by name.
pub static STYLESHEET: LazyLock<Stylesheet> = LazyLock::new(|| {
    let mut names: Vec<_> = Styles::iter().collect();
    names.sort();
    let css: Vec<u8> = names.iter().filter_map(|name| Styles::get(name)).flat_map(|it| it.data.into_owned()).collect();
    Stylesheet { path: format!("/static/{}.css", Digest::of(&css)), css }
});

pub fn routes(config: &mut web::ServiceConfig) {
    let read = || web::route().guard(actix_web::guard::Any(actix_web::guard::Get()).or(actix_web::guard::Head()));
    config.route("/static/{digest}.css", read().to(stylesheet)).route("/static/icon.svg", read().to(icon));
}

/// During an upgrade a page from one server may ask another for its styles: it gets these, but may not keep them.
async fn stylesheet(request: actix_web::HttpRequest) -> HttpResponse {
    let caching = if request.path() == STYLESHEET.path { "public, max-age=31536000, immutable" } else { "no-store" };
    asset("text/css; charset=utf-8", caching, &STYLESHEET.css)
}

async fn icon() -> HttpResponse {
    asset("image/svg+xml", "public, max-age=86400", include_bytes!("../../../../static/icon.svg"))
}

fn asset(kind: &'static str, caching: &'static str, body: &'static [u8]) -> HttpResponse {
    HttpResponse::Ok()
        .content_type(kind)
        .insert_header((header::CACHE_CONTROL, caching))
        .insert_header((header::X_CONTENT_TYPE_OPTIONS, "nosniff"))
        .body(body)
}
