//! What a question is about, as the parameters that every report query is given.

use diesel::{
    pg::Pg,
    prelude::*,
    query_builder::{BoxedSqlQuery, SqlQuery},
    sql_types::{Array, Nullable, Text, Timestamptz},
};
use rules::{Time, WorkflowId, named_enum};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{DbError, Reach, operations::from_json, storable};

/// In a [`Narrowing`], finds the rows that have no such value.
pub const NONE: &str = "-";

named_enum! {
    pub enum Age { UnderHour, UnderDay, UnderWeek, Older }
}

/// The [`Age`] of a row.
pub(super) const AGE: &str = "CASE WHEN seconds < 3600 THEN 'under_hour' WHEN seconds < 86400 THEN 'under_day' \
                              WHEN seconds < 604800 THEN 'under_week' ELSE 'older' END";

#[derive(Clone, Debug)]
pub struct ReportScope {
    /// Both on a quarter of an hour, as every time zone's midnight is.
    pub from: Time,
    pub until: Time,
    pub reach: Reach,
    pub workflow: Option<WorkflowId>,
    pub now: Time,
    pub narrowing: Narrowing,
}

/// One line of a split. Tallies know nothing of it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Narrowing {
    pub reason: Option<String>,
    pub destination: Option<String>,
    pub owner: Option<String>,
    pub age: Option<Age>,
}

pub(super) fn narrowed() -> String {
    format!(
        "($3 IS NULL OR workflow = ANY ($3)) AND ($5 IS NULL OR reason = $5) \
         AND ($6 IS NULL OR coalesce(destination, '{NONE}') = $6) AND ($7 IS NULL OR coalesce(who, '{NONE}') = $7) \
         AND ($8 IS NULL OR {AGE} = $8)"
    )
}

pub(super) struct FigureQuery(pub BoxedSqlQuery<'static, Pg, SqlQuery>);

#[derive(QueryableByName)]
struct FigureValues {
    #[diesel(sql_type = Text)]
    json: String,
}

impl ReportScope {
    pub fn all_time(reach: Reach, workflow: Option<WorkflowId>, now: Time) -> Self {
        let until = Time::UNIX_EPOCH + chrono::TimeDelta::days(365 * 8000);
        Self { from: Time::UNIX_EPOCH, until, reach, workflow, now, narrowing: Narrowing::default() }
    }

    /// Binds $1 `from`, $2 `until`, $3 the workflows, $4 `now`, and $5 to $8 the narrowing.
    pub(super) fn ask(&self, sql: &str) -> FigureQuery {
        let text = |value: Option<&str>| value.map(storable);
        let Narrowing { reason, destination, owner, age } = &self.narrowing;
        let query = diesel::sql_query(format!("SELECT row_to_json(found)::text AS json FROM ({sql}) AS found"))
            .into_boxed()
            .bind::<Timestamptz, _>(self.from)
            .bind::<Timestamptz, _>(self.until)
            .bind::<Nullable<Array<Text>>, _>(self.reach.workflows_within(self.workflow.as_ref()))
            .bind::<Timestamptz, _>(self.now)
            .bind::<Nullable<Text>, _>(text(reason.as_deref()))
            .bind::<Nullable<Text>, _>(text(destination.as_deref()))
            .bind::<Nullable<Text>, _>(text(owner.as_deref()))
            .bind::<Nullable<Text>, _>(age.map(Age::as_str));
        FigureQuery(query)
    }
}

impl FigureQuery {
    pub fn load<T: DeserializeOwned>(self, connection: &mut PgConnection) -> Result<Vec<T>, DbError> {
        self.0.load::<FigureValues>(connection)?.iter().map(|answer| from_json(&answer.json)).collect()
    }
}
