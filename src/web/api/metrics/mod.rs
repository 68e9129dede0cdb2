//! The report's figures for programs: as JSON, and for Prometheus.

mod exposition;
mod installation;

use std::borrow::Cow;

use actix_web::{
    HttpResponse,
    http::Method,
    web::{Data, Json, ServiceConfig},
};
use chrono::NaiveDate;
use chrono_tz::Tz;
use serde::{Deserialize, Serialize};
use store::{
    DbError,
    reports::{self, Choice, Figure, Figures, HoldCause, Report, Selection, Share},
};
use strum::VariantArray;
use utoipa::{
    IntoParams, PartialSchema, ToSchema,
    openapi::{ObjectBuilder, RefOr, Schema, Type, schema::SchemaType},
};

use self::exposition::definition;
use super::{AnyToken, Query, endpoint::endpoint, problems::bad_query};
use crate::web::{App, problem::Problem};

pub fn routes(config: &mut ServiceConfig) {
    config.service(endpoint(Method::GET, "/api/v1/metrics", figures));
    config.service(endpoint(Method::GET, "/metrics", prometheus));
}

/// With none of `from`, `to` and `days`, the figures cover all time.
#[derive(Default, Deserialize, IntoParams)]
#[serde(default, deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct MetricsQuery {
    /// A workflow's name.
    workflow: String,
    /// A team's name.
    team: String,
    /// The first day: `2026-01-01`. A period is 366 days at most.
    from: String,
    /// The last day, included. Today by default.
    to: String,
    /// How many days up to `to`, in place of `from`.
    days: String,
    /// Whose days they are: `America/Santiago`. UTC by default.
    time_zone: String,
}

#[derive(Serialize, ToSchema)]
pub struct Metrics {
    #[serde(flatten)]
    figures: FiguresJson,
    /// Null for all time, like `to` and `previous`.
    from: Option<NaiveDate>,
    to: Option<NaiveDate>,
    time_zone: String,
    /// As many days just before. It lacks the figures that describe this moment.
    previous: Option<FiguresJson>,
    /// Empty for all time.
    days: Vec<MetricsDay>,
    unresolved_by: Vec<Share>,
    /// The costliest first.
    causes: Vec<HoldCause>,
    /// Whether `demo` put made-up history in this database.
    sample: bool,
}

/// One day's counts, and `unresolved_at_end`.
#[derive(Serialize, ToSchema)]
struct MetricsDay {
    day: NaiveDate,
    #[serde(flatten)]
    figures: FiguresJson,
}

#[derive(Serialize)]
struct FiguresJson(Figures);

impl PartialSchema for FiguresJson {
    fn schema() -> RefOr<Schema> {
        let property = |figure| {
            let number = ObjectBuilder::new().schema_type(SchemaType::from_iter([Type::Integer, Type::Null]));
            number.description(Some(definition(figure)))
        };
        Figure::VARIANTS.iter().fold(ObjectBuilder::new(), |all, it| all.property(it.as_str(), property(*it))).into()
    }
}

impl ToSchema for FiguresJson {
    fn name() -> Cow<'static, str> {
        "Figures".into()
    }
}

/// Read the report
///
/// The figures of the reports page. One is null when there was nothing to measure, such as the median of no cases.
#[utoipa::path(
    get, path = "/api/v1/metrics", tag = "reports", params(MetricsQuery),
    responses((status = 200, description = "The figures", body = Metrics))
)]
pub async fn figures(
    token: AnyToken,
    Query(query): Query<MetricsQuery>,
    app: Data<App>,
) -> Result<Json<Metrics>, Problem> {
    let MetricsQuery { workflow, team, from, to, days, time_zone } = query;
    let reach = token.narrowed(&team)?;
    let zone = match time_zone.trim() {
        "" => Tz::UTC,
        name => name.parse().map_err(|_| bad_query("`time_zone` must be a name such as America/Santiago"))?,
    };
    let (choice, config) = (Choice { from, to, days, workflow }, app.config.clone());
    let read = move |connection: &mut _| {
        let now = store::now(connection)?;
        let period = choice.names_period().then(|| choice.period(now.with_timezone(&zone).date_naive()));
        let period = period.transpose().map_err(bad_query)?;
        let workflow = choice
            .workflow(&config.workflow_ids(), &reports::known_workflows(connection, &reach, &config.workflow_ids())?)
            .map_err(bad_query)?;
        Ok::<_, Problem>((period, Report::read(connection, &Selection { period, zone, reach, workflow, now })?))
    };
    let (period, report) = app.db.run(read).await?;
    Ok(Json(Metrics {
        figures: FiguresJson(report.figures),
        from: period.map(|period| period.first),
        to: period.map(|period| period.last),
        time_zone: zone.name().to_owned(),
        previous: period.map(|_| FiguresJson(report.previous)),
        days: report.days.into_iter().map(|(day, figures)| MetricsDay { day, figures: FiguresJson(figures) }).collect(),
        unresolved_by: report.unresolved,
        causes: report.causes,
        sample: report.has_sample,
    }))
}

/// Scrape with Prometheus
///
/// Each workflow's all-time totals, and what is open now. Every server gives the same answer, so scrape only one.
#[utoipa::path(
    get, path = "/metrics", tag = "reports",
    responses((status = 200, description = "Prometheus's text format", body = String, content_type = "text/plain"))
)]
pub async fn prometheus(AnyToken(_, reach): AnyToken, app: Data<App>) -> Result<HttpResponse, Problem> {
    let own = app.clone();
    let read = move |connection: &mut _| -> Result<_, DbError> {
        let figures = reports::at_one_moment(connection, |connection| exposition::read(connection, &own, &reach))?;
        Ok(if reach.is_whole() { figures + &installation::read(connection, &own.config)? } else { figures })
    };
    Ok(HttpResponse::Ok().content_type("text/plain; version=0.0.4; charset=utf-8").body(app.db.run(read).await?))
}
