//! Runs one query for each of several workflows, in one statement.
//!
//! Given a list of workflows, Postgres takes their rows to be spread evenly, and may pass over a million of another
//! team's in search of a page. Along an index that has the workflow first, each costs only the rows that it gives.

use diesel::{
    dsl::sql,
    expression::SqlLiteral,
    pg::Pg,
    prelude::*,
    query_builder::{AstPass, Query, QueryFragment, QueryId},
    sql_types::{Array, BigInt, Bool, Text},
};

/// Holds for the rows whose `column` is the workflow in hand. Order by that column first.
///
/// It is no equality, since Postgres would drop the column from the order and could choose an index without it.
pub(crate) fn in_step(column: &'static str) -> SqlLiteral<Bool> {
    sql(&format!("{column} BETWEEN step.workflow AND step.workflow"))
}

pub(crate) struct Walk<'a, Q> {
    pub workflows: &'a [String],
    /// Empty, or one for each workflow, which the query reads as `step.owner`.
    pub owners: &'a [String],
    pub query: Q,
    /// Whether to give the greatest by the first two columns, or any.
    pub is_newest_first: bool,
    pub limit: i64,
}

impl<Q: QueryFragment<Pg>> QueryFragment<Pg> for Walk<'_, Q> {
    fn walk_ast<'b>(&'b self, mut out: AstPass<'_, 'b, Pg>) -> QueryResult<()> {
        out.push_sql("SELECT found.* FROM unnest(");
        out.push_bind_param::<Array<Text>, _>(&self.workflows)?;
        out.push_sql(", ");
        out.push_bind_param::<Array<Text>, _>(&self.owners)?;
        out.push_sql(") AS step (workflow, owner), LATERAL (");
        self.query.walk_ast(out.reborrow())?;
        out.push_sql(if self.is_newest_first {
            ") AS found ORDER BY 1 DESC, 2 DESC LIMIT "
        } else {
            ") AS found LIMIT "
        });
        out.push_bind_param::<BigInt, _>(&self.limit)
    }
}

impl<Q: Query> Query for Walk<'_, Q> {
    type SqlType = Q::SqlType;
}

impl<Q> QueryId for Walk<'_, Q> {
    type QueryId = ();
    const HAS_STATIC_QUERY_ID: bool = false;
}

impl<Q> RunQueryDsl<PgConnection> for Walk<'_, Q> {}
