//! SQL text that a connection may keep prepared. Diesel's `sql_query` is parsed and planned anew each time.

use std::marker::PhantomData;

use diesel::{
    pg::Pg,
    prelude::*,
    query_builder::{AstPass, Query, QueryFragment, QueryId},
    query_dsl::RunQueryDslSupport,
    result::Error,
    serialize::ToSql,
    sql_types::{HasSqlType, Untyped},
};

/// The text must be one of few, and have `$` only in its parameters.
pub(crate) struct Prepared<'a> {
    sql: String,
    binds: Vec<Box<dyn QueryFragment<Pg> + 'a>>,
}

impl<'a> Prepared<'a> {
    pub fn new(sql: impl Into<String>) -> Self {
        Self { sql: sql.into(), binds: Vec::new() }
    }

    pub fn bind<S: 'a, V: ToSql<S, Pg> + 'a>(mut self, value: V) -> Self
    where
        Pg: HasSqlType<S>,
    {
        self.binds.push(Box::new(Parameter(value, PhantomData::<S>)));
        self
    }
}

struct Parameter<S, V>(V, PhantomData<S>);

impl<S, V: ToSql<S, Pg>> QueryFragment<Pg> for Parameter<S, V>
where
    Pg: HasSqlType<S>,
{
    fn walk_ast<'b>(&'b self, mut out: AstPass<'_, 'b, Pg>) -> QueryResult<()> {
        out.push_bind_param::<S, _>(&self.0)
    }
}

impl QueryFragment<Pg> for Prepared<'_> {
    // Diesel numbers the parameters itself.
    fn walk_ast<'b>(&'b self, mut out: AstPass<'_, 'b, Pg>) -> QueryResult<()> {
        let mut pieces = self.sql.split('$');
        out.push_sql(pieces.next().unwrap_or_default());
        for piece in pieces {
            let (number, rest) = piece.split_at(piece.bytes().take_while(u8::is_ascii_digit).count());
            let bind = number.parse::<usize>().ok().and_then(|number| self.binds.get(number.checked_sub(1)?));
            bind.ok_or_else(|| Error::QueryBuilderError(format!("${number} is not bound").into()))?
                .walk_ast(out.reborrow())?;
            out.push_sql(rest);
        }
        Ok(())
    }
}

impl QueryId for Prepared<'_> {
    type QueryId = ();
    const HAS_STATIC_QUERY_ID: bool = false;
}

impl Query for Prepared<'_> {
    type SqlType = Untyped;
}

impl RunQueryDslSupport for Prepared<'_> {}
