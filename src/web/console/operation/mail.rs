//! The parts of a mail that are served apart from the page: its HTML, and its attachments.

use actix_web::{HttpResponse, http::header, web};
use rules::{Content, Mail};
use serde::Deserialize;

use super::evidence::{VersionPath, find_version};
use crate::web::{
    App,
    console::{
        content::mail_html::for_viewing,
        shell::{Form, PageError, PageResult, Query, Viewer},
    },
    files,
    room::BodyQueue,
};

pub fn routes(config: &mut web::ServiceConfig) {
    config
        .route("/operations/{id}/stages/{stage}/versions/{number}/html", web::get().to(stored_html))
        .route("/operations/{id}/stages/{stage}/versions/{number}/preview", web::post().to(typed_html))
        .route("/operations/{id}/stages/{stage}/versions/{number}/attachments/{position}", web::get().to(attachment));
}

#[derive(Deserialize)]
struct Wish {
    pictures: Option<String>,
}

async fn stored_html(viewer: Viewer, path: VersionPath, Query(wish): Query<Wish>, app: web::Data<App>) -> PageResult {
    match find_version(&app, &viewer, path.into_inner()).await?.1.content {
        Some(Content::Mail(Mail { html: Some(html), .. })) => sandboxed(&app, html, wish.pictures.is_some()).await,
        _ => Err(PageError::NotFound),
    }
}

#[derive(Deserialize)]
struct Typed {
    #[serde(default)]
    html: String,
}

/// What Edit's form holds, before it is saved.
async fn typed_html(viewer: Viewer, path: VersionPath, form: Form<Typed>, app: web::Data<App>) -> PageResult {
    find_version(&app, &viewer, path.into_inner()).await?;
    sandboxed(&app, form.fields.html, false).await
}

/// It runs no script, has no origin of ours, and loads nothing unasked, so that no tracking pixel fires.
async fn sandboxed(app: &App, html: String, loads_pictures: bool) -> PageResult {
    let remote = if loads_pictures { " https: http:" } else { "" };
    let policy = format!(
        "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:{remote}; form-action 'none'; \
         frame-ancestors 'self'"
    );
    Ok(HttpResponse::Ok()
        .content_type(mime::TEXT_HTML_UTF_8)
        .insert_header((header::CONTENT_SECURITY_POLICY, policy))
        .insert_header((header::REFERRER_POLICY, "no-referrer"))
        .insert_header((header::X_DNS_PREFETCH_CONTROL, "off"))
        .body(app.room.run(&BodyQueue::Console, true, move || for_viewing(&html)).await?))
}

async fn attachment(
    viewer: Viewer,
    path: web::Path<(String, String, String, String)>,
    app: web::Data<App>,
) -> PageResult {
    let (id, stage, number, position) = path.into_inner();
    let (_, version) = find_version(&app, &viewer, (id, stage, number)).await?;
    files::attachment_of(&app, &version, &position).await?.ok_or(PageError::NotFound)
}
