//! Serving under the path of `public_url`.
//!
//! Routes, handlers and templates all write addresses from `/`. The sub-path is taken off each request as it comes, and
//! put on each page as it leaves, so a new link needs no care.

use actix_web::{
    HttpResponse,
    body::{BoxBody, MessageBody},
    cookie::Cookie,
    dev::ServiceRequest,
    http::{
        Uri,
        header::{self, HeaderValue},
    },
};

/// Templates quote every attribute this way, and a `"` in anyone's text is escaped, so only our own links match.
const LINKS: [&str; 3] = ["href=\"", "src=\"", "action=\""];

/// A proxy may have taken it off already. An address that is one of our routes as it stands is therefore left alone.
pub fn strip(sub_path: &str, request: &mut ServiceRequest) {
    let address = request.uri().path_and_query().filter(|_| !sub_path.is_empty());
    let stripped = match address.and_then(|address| address.as_str().strip_prefix(sub_path)) {
        Some(_) if request.resource_map().has_resource(request.path()) => return,
        Some(rest) if rest.starts_with('/') => rest.to_owned(),
        Some(rest) if rest.is_empty() || rest.starts_with('?') => format!("/{rest}"),
        _ => return,
    };
    if let Ok(uri) = stripped.parse::<Uri>() {
        request.match_info_mut().get_mut().update(&uri);
        request.head_mut().uri = uri;
    }
}

/// To a redirect, a refresh and the cookies.
pub fn add_to_headers(sub_path: &str, response: &mut HttpResponse) {
    let cookies: Vec<Cookie> = response.cookies().map(Cookie::into_owned).collect();
    response.headers_mut().remove(header::SET_COOKIE);
    for mut cookie in cookies {
        cookie.set_path(sub_path);
        let _ = response.add_cookie(&cookie);
    }
    for name in [header::LOCATION, header::REFRESH] {
        let Some(value) = response.headers_mut().get_mut(&name) else { continue };
        let moved = match value.to_str() {
            Ok(text) if name == header::REFRESH => text.replacen("url=/", &format!("url={sub_path}/"), 1),
            Ok(path) if path.starts_with('/') => format!("{sub_path}{path}"),
            _ => continue,
        };
        if let Ok(moved) = HeaderValue::try_from(moved) {
            *value = moved;
        }
    }
}

/// For a page that one of our templates made, and never for a mail's or an upload's own HTML.
pub fn add_to_links(sub_path: &str, page: BoxBody) -> BoxBody {
    let bytes = match page.try_into_bytes() {
        Ok(bytes) => bytes,
        Err(streamed) => return streamed,
    };
    let (html, sub_path) = (String::from_utf8_lossy(&bytes).into_owned(), sub_path.replace('&', "&amp;"));
    BoxBody::new(LINKS.iter().fold(html, |html, link| html.replace(&format!("{link}/"), &format!("{link}{sub_path}/"))))
}
