//! Many rows in one statement, sent as one array a column.

use std::borrow::Cow;

use diesel::{
    pg::{Pg, PgQueryBuilder},
    prelude::*,
    query_builder::{QueryBuilder, QueryFragment},
    serialize::ToSql,
    sql_types::{Array, BigInt, Bool, Bytea, HasSqlType, Integer, IntoNullable, Nullable, Text, Timestamptz},
};
use rules::Time;

use super::{DbError, prepared::Prepared, storable};

type Bind<'a> = Box<dyn FnOnce(Prepared<'a>) -> Prepared<'a> + 'a>;

struct Column<'a> {
    name: &'static str,
    bind: Bind<'a>,
}

/// A column of table `T` whose values are of the SQL type `S`, whether or not it can be null.
pub trait ColumnOf<T, S>: diesel::Column<Table = T, SqlType: IntoNullable<Nullable = Nullable<S>>> {}

impl<C, S> ColumnOf<C::Table, S> for C where C: diesel::Column<SqlType: IntoNullable<Nullable = Nullable<S>>> {}

/// Rows of type `R`, taken apart into the columns of table `T`.
pub struct Columns<'a, T, R> {
    table: T,
    rows: &'a [R],
    columns: Vec<Column<'a>>,
}

impl<'a, T, R> Columns<'a, T, R> {
    pub fn of(table: T, rows: &'a [R]) -> Self {
        Self { table, rows, columns: Vec::new() }
    }

    fn with<S, V>(mut self, name: &'static str, get: impl Fn(&'a R) -> V) -> Self
    where
        S: 'static,
        V: ToSql<S, Pg> + 'a,
        Pg: HasSqlType<S>,
    {
        let values: Vec<V> = self.rows.iter().map(get).collect();
        self.columns.push(Column { name, bind: Box::new(|query| query.bind::<Array<S>, _>(values)) });
        self
    }

    pub fn text<C: ColumnOf<T, Text>, V: Into<Option<&'a str>>>(self, _: C, get: impl Fn(&'a R) -> V) -> Self {
        let clean = |text: &'a str| if text.contains('\0') { Cow::Owned(storable(text)) } else { Cow::Borrowed(text) };
        self.with::<Nullable<Text>, _>(C::NAME, |row| get(row).into().map(clean))
    }

    pub fn json<C: ColumnOf<T, Text>, V: serde::Serialize + 'a>(self, _: C, get: impl Fn(&'a R) -> &'a V) -> Self {
        self.with::<Nullable<Text>, _>(C::NAME, |row| serde_json::to_string(get(row)).ok())
    }

    /// Sent wide, so that Postgres refuses a number that does not fit.
    pub fn int<C: ColumnOf<T, Integer>>(self, _: C, get: impl Fn(&'a R) -> Option<u32>) -> Self {
        self.with::<Nullable<BigInt>, _>(C::NAME, |row| get(row).map(i64::from))
    }

    pub fn big_int<C: ColumnOf<T, BigInt>>(self, _: C, get: impl Fn(&'a R) -> i64) -> Self {
        self.with::<BigInt, _>(C::NAME, get)
    }

    pub fn time<C: ColumnOf<T, Timestamptz>, V: Into<Option<Time>>>(self, _: C, get: impl Fn(&'a R) -> V) -> Self {
        self.with::<Nullable<Timestamptz>, Option<Time>>(C::NAME, |row| get(row).into())
    }

    pub fn flag<C: ColumnOf<T, Bool>>(self, _: C, get: impl Fn(&'a R) -> bool) -> Self {
        self.with::<Bool, _>(C::NAME, get)
    }

    pub fn bytes<C: ColumnOf<T, Bytea>>(self, _: C, get: impl Fn(&'a R) -> Option<&'a [u8]>) -> Self {
        self.with::<Nullable<Bytea>, _>(C::NAME, get)
    }
}

/// Inserts and updates that reach Postgres as one statement. None of them sees another's rows.
#[derive(Default)]
pub struct Statement<'a> {
    parts: Vec<String>,
    binds: Vec<Bind<'a>>,
    /// The parts that must change every one of their rows, and how many those are.
    counted: Vec<(usize, usize)>,
}

#[derive(QueryableByName)]
struct Changed {
    #[diesel(sql_type = BigInt)]
    changed: i64,
}

impl<'a> Statement<'a> {
    pub fn insert<T: QueryFragment<Pg>, R>(&mut self, columns: Columns<'a, T, R>) -> QueryResult<()> {
        self.add(columns, |table, names, source| format!("INSERT INTO {table} ({}) {source}", names.join(",")))
    }

    /// The first `keys` columns find each row, which must exist, and the rest are set.
    pub fn update<T: QueryFragment<Pg>, R>(&mut self, keys: usize, columns: Columns<'a, T, R>) -> QueryResult<()> {
        self.counted.extend((!columns.rows.is_empty()).then_some((self.parts.len(), columns.rows.len())));
        self.add(columns, |table, names, source| update_sql(table, names, keys, source) + " RETURNING 1")
    }

    /// Like [`Self::update`], for those rows, if any, in which `unset` is null.
    pub fn update_unset<C: diesel::Column<Table: QueryFragment<Pg>>, R>(
        &mut self,
        keys: usize,
        columns: Columns<'a, C::Table, R>,
        _unset: C,
    ) -> QueryResult<()> {
        self.add(columns, |table, names, source| {
            format!("{} AND old.{} IS NULL", update_sql(table, names, keys, source), C::NAME)
        })
    }

    fn add<T: QueryFragment<Pg>, R>(
        &mut self,
        columns: Columns<'a, T, R>,
        sql: impl FnOnce(&str, &[&str], &str) -> String,
    ) -> QueryResult<()> {
        if !columns.rows.is_empty() {
            let mut table = PgQueryBuilder::new();
            columns.table.to_sql(&mut table, &Pg)?;
            let (names, source) = self.bind_all(columns.columns);
            self.parts.push(sql(&table.finish(), &names, &source));
        }
        Ok(())
    }

    /// Gives the columns' names, and a `SELECT` of their values.
    fn bind_all(&mut self, columns: Vec<Column<'a>>) -> (Vec<&'static str>, String) {
        let (mut names, mut sources) = (Vec::new(), Vec::new());
        for Column { name, bind } in columns {
            self.binds.push(bind);
            let number = self.binds.len();
            names.push(name);
            // In a `FROM`, `unnest` would first copy each array into a table of its own.
            sources.push(format!("unnest(${number}) AS {name}"));
        }
        (names, format!("SELECT {}", sources.join(",")))
    }

    pub fn execute(self, connection: &mut PgConnection) -> Result<(), DbError> {
        if self.parts.is_empty() {
            return Ok(());
        }
        let parts: Vec<_> = self.parts.iter().enumerate().map(|(at, part)| format!("part{at} AS ({part})")).collect();
        let counts: String = self.counted.iter().map(|(at, _)| format!(" + (SELECT count(*) FROM part{at})")).collect();
        let query = Prepared::new(format!("WITH {} SELECT 0::bigint{counts} AS changed", parts.join(",")));
        let query = self.binds.into_iter().fold(query, |query, bind| bind(query));
        let hit = query.get_result::<Changed>(connection)?.changed as usize;
        let expected = self.counted.iter().map(|(_, rows)| rows).sum();
        if hit == expected { Ok(()) } else { Err(DbError::RowCount { expected, hit }) }
    }
}

fn update_sql(table: &str, names: &[&str], keys: usize, source: &str) -> String {
    let set: Vec<_> = names[keys..].iter().map(|name| format!("{name} = new.{name}")).collect();
    let find: Vec<_> = names[..keys].iter().map(|name| format!("old.{name} = new.{name}")).collect();
    format!("UPDATE {table} AS old SET {} FROM ({source}) AS new WHERE {}", set.join(","), find.join(" AND "))
}
