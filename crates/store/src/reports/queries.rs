//! The questions that reports ask.

use std::collections::{BTreeMap, BTreeSet};

use diesel::{
    connection::SimpleConnection,
    prelude::*,
    sql_types::{Array, Nullable, Text, Timestamptz},
};
use rules::{OperationId, Time, WorkflowId, WorkflowNames};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{
    Age, Figure, NONE, ReportScope,
    scope::{AGE, FigureQuery},
    source::{FigureSource, LASTING},
};
use crate::{DbError, Reach, schema::workflows, storable};

/// None where there was nothing to measure: the median of no cases.
pub type Figures = BTreeMap<Figure, Option<i64>>;

const TALLIES: &str = "(SELECT * FROM tallies UNION ALL SELECT * FROM fresh_tallies) AS tallies \
                       WHERE quarter >= $1 AND quarter < $2 AND ($3 IS NULL OR workflow = ANY ($3))";

/// Every answer within `read` describes the same moment, so that a page agrees with itself.
pub fn at_one_moment<T>(
    connection: &mut PgConnection,
    read: impl FnOnce(&mut PgConnection) -> Result<T, DbError>,
) -> Result<T, DbError> {
    connection.build_transaction().read_only().repeatable_read().run(|connection| {
        // Compiling a query takes longer than these take to run.
        connection.batch_execute("SET LOCAL jit = off")?;
        read(connection)
    })
}

pub fn figures(connection: &mut PgConnection, scope: &ReportScope, wanted: &[Figure]) -> Result<Figures, DbError> {
    let mut by_source: BTreeMap<FigureSource, Vec<String>> = BTreeMap::new();
    for figure in wanted {
        let (measure, source) = figure.recipe();
        if let Some(sql) = measure.sql() {
            by_source.entry(source).or_default().push(format!("{sql} AS {figure}"));
        }
    }
    let mut found = Figures::new();
    for (source, columns) in by_source {
        let sql = format!("SELECT {} FROM {}", columns.join(","), source.rows());
        found.extend(scope.ask(&sql).load::<Figures>(connection)?.into_iter().flatten());
    }
    if wanted.iter().any(|figure| figure.recipe().0.sql().is_none()) {
        let sql = format!("SELECT {} FROM {TALLIES}", tally_sums());
        found.extend(scope.ask(&sql).load::<Figures>(connection)?.into_iter().flatten());
        let [alone, by_person] = [Figure::SettledAlone, Figure::SettledByPerson].map(|it| found[&it].unwrap_or(0));
        // Rounded down, so that 100 means all.
        found.insert(Figure::SettledAlonePercent, (alone * 100).checked_div(alone + by_person));
        let [accepted, delivered, bounced] =
            [Figure::MailAccepted, Figure::MailDelivered, Figure::MailBounced].map(|it| found[&it].unwrap_or(0));
        found.insert(Figure::MailUnreported, Some(accepted - delivered - bounced));
    }
    found.retain(|figure, _| wanted.contains(figure));
    Ok(found)
}

fn tally_sums() -> String {
    Figure::tallied().map(|figure| format!("coalesce(sum({figure}), 0) AS {figure}")).collect::<Vec<_>>().join(",")
}

/// The tallies and [`Figure::UnresolvedAtEnd`] of each day. `midnights` begin each day, and end the last.
pub fn days(connection: &mut PgConnection, scope: &ReportScope, midnights: &[Time]) -> Result<Vec<Figures>, DbError> {
    #[derive(Deserialize)]
    struct Tallied {
        day: usize,
        figures: Figures,
    }
    #[derive(Deserialize)]
    struct Stretch {
        began: usize,
        ended: Option<usize>,
        cases: i64,
    }
    let ask = |sql: &str| FigureQuery(scope.ask(sql).0.bind::<Array<Timestamptz>, _>(midnights.to_vec()));
    let sums = format!("SELECT width_bucket(quarter, $9) AS day, {} FROM {TALLIES} GROUP BY 1", tally_sums());
    let tallied = ask(&format!("SELECT day, to_jsonb(sums) - 'day' AS figures FROM ({sums}) AS sums"));
    let mut tallied: BTreeMap<_, _> =
        tallied.load::<Tallied>(connection)?.into_iter().map(|it| (it.day, it.figures)).collect();
    let stretches: Vec<Stretch> = ask(&format!(
        "SELECT width_bucket(began_at, $9) AS began, width_bucket(ended_at, $9) AS ended, count(*) AS cases \
         FROM spells WHERE {LASTING} AND began_at < $2 AND (ended_at IS NULL OR ended_at >= $1) \
         AND ($3 IS NULL OR workflow = ANY ($3)) GROUP BY 1, 2"
    ))
    .load(connection)?;
    let of_day = |day: usize| {
        let mut figures = tallied.remove(&day).unwrap_or_else(|| Figure::tallied().map(|it| (it, Some(0))).collect());
        let open = stretches.iter().filter(|it| it.began <= day && it.ended.is_none_or(|ended| ended > day));
        figures.insert(Figure::UnresolvedAtEnd, Some(open.map(|it| it.cases).sum()));
        figures
    };
    Ok((1..midnights.len()).map(of_day).collect())
}

/// The unresolved operations that are alike in every way that they are split by.
#[derive(Clone, Debug, Deserialize)]
pub struct Group {
    /// A reason or, where there is none, the state.
    pub reason: String,
    pub destination: String,
    pub owner: String,
    pub age: Age,
    pub cases: i64,
}

pub fn unresolved(connection: &mut PgConnection, scope: &ReportScope) -> Result<Vec<Group>, DbError> {
    let sql = format!(
        "SELECT reason, coalesce(destination, '{NONE}') AS destination, coalesce(who, '{NONE}') AS owner, \
         {AGE} AS age, count(*) AS cases FROM {} GROUP BY 1, 2, 3, 4",
        FigureSource::Unresolved.rows()
    );
    scope.ask(&sql).load(connection)
}

/// What the holds with one reason at one destination cost.
#[derive(Clone, Debug, Deserialize, Serialize, ToSchema)]
#[schema(as = HoldCause)]
pub struct HoldCause {
    /// A reason, or `handed_off`.
    pub reason: String,
    /// `-` for a hold at intake.
    pub destination: String,
    pub holds: i64,
    pub hands_on_seconds: i64,
    pub declared_seconds: i64,
}

impl HoldCause {
    pub fn seconds(&self) -> i64 {
        self.hands_on_seconds + self.declared_seconds
    }
}

/// The costliest first.
pub fn causes(connection: &mut PgConnection, scope: &ReportScope) -> Result<Vec<HoldCause>, DbError> {
    let [holds, measured, declared] =
        [FigureSource::Holds, FigureSource::Efforts { declared: false }, FigureSource::Efforts { declared: true }]
            .map(FigureSource::rows);
    let sql = format!(
        "SELECT reason, coalesce(destination, '{NONE}') AS destination, sum(hold) AS holds, \
         round(sum(measured))::bigint AS hands_on_seconds, round(sum(declared))::bigint AS declared_seconds FROM ( \
             SELECT reason, destination, 1, 0::float8, 0::float8 FROM {holds} \
             UNION ALL SELECT reason, destination, 0, seconds, 0 FROM {measured} \
             UNION ALL SELECT reason, destination, 0, 0, seconds FROM {declared} \
         ) AS costs (reason, destination, hold, measured, declared) \
         GROUP BY 1, 2 ORDER BY sum(measured + declared) DESC, 3 DESC, 1, 2"
    );
    scope.ask(&sql).load(connection)
}

/// One of the things that a figure counts or times.
#[derive(Clone, Debug, Deserialize)]
pub struct Row {
    pub at: Time,
    /// Orders the rows of one instant.
    pub id: String,
    /// None for an ignored event.
    pub operation: Option<OperationId>,
    pub workflow: WorkflowId,
    pub reason: Option<String>,
    pub destination: Option<String>,
    pub detail: Option<String>,
    pub who: Option<String>,
    pub note: Option<String>,
    pub seconds: Option<f64>,
}

/// What waits now comes oldest first, and anything else newest first. `after` is the last `at` and `id` seen.
pub fn rows(
    connection: &mut PgConnection,
    scope: &ReportScope,
    figure: Figure,
    after: Option<&(Time, String)>,
    limit: usize,
) -> Result<Vec<Row>, DbError> {
    let (beyond, order) = if figure.is_present() { (">", "ASC") } else { ("<", "DESC") };
    let (rows, first) = (figure.recipe().1.rows(), format!("ORDER BY at {order}, id {order} LIMIT {limit}"));
    let later = format!("($9 IS NULL OR at {beyond}= $9 AND (at {beyond} $9 OR id {beyond} $10))");
    let sql = match figure.in_tallies() {
        None => format!("SELECT * FROM {rows} WHERE {later} {first}"),
        // The tallies say which quarters have the next rows, so rare ones are not sought among a million others.
        Some(count) => format!(
            "SELECT page.* FROM ( \
                 SELECT quarter, sum(whole) OVER (ORDER BY quarter DESC) - whole AS newer FROM ( \
                     SELECT quarter, CASE WHEN quarter = quarter_of($9) THEN 0 ELSE sum({count}) END AS whole \
                     FROM {TALLIES} AND ($9 IS NULL OR quarter <= $9) GROUP BY 1 HAVING sum({count}) > 0) AS counts \
             ) AS quarters, LATERAL ( \
                 SELECT * FROM {rows} WHERE at >= quarter AND at < quarter + interval '15 minutes' AND {later} {first} \
             ) AS page WHERE newer < {limit} {first}"
        ),
    };
    let (at, id) = after.map(|(at, id)| (*at, storable(id))).unzip();
    FigureQuery(scope.ask(&sql).0.bind::<Nullable<Timestamptz>, _>(at).bind::<Nullable<Text>, _>(id)).load(connection)
}

/// Those that are configured, and those that once were.
pub fn known_workflows(
    connection: &mut PgConnection,
    reach: &Reach,
    configured: &WorkflowNames,
) -> Result<BTreeSet<WorkflowId>, DbError> {
    let stored = workflows::table.select(workflows::id).load::<String>(connection)?.into_iter().map(WorkflowId::new);
    Ok(stored.chain(configured.values().cloned()).filter(|id| reach.sees(id)).collect())
}
