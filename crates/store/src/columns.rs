//! Many rows in one statement, sent as one array a column, or as one value where all rows agree.

use std::borrow::Cow;

use diesel::{
    pg::Pg,
    prelude::*,
    query_builder::{BoxedSqlQuery, SqlQuery},
    serialize::ToSql,
    sql_types::{Array, BigInt, Bool, Bytea, HasSqlType, Nullable, Text, Timestamptz},
};
use rules::Time;

use super::{DbError, storable};

type Query<'a> = BoxedSqlQuery<'a, Pg, SqlQuery>;
type Bind<'a> = Box<dyn FnOnce(Query<'a>) -> Query<'a> + 'a>;

struct Column<'a> {
    name: &'static str,
    is_array: bool,
    bind: Bind<'a>,
}

/// Rows of type `R`, taken apart into named columns.
pub struct Columns<'a, R> {
    rows: &'a [R],
    columns: Vec<Column<'a>>,
}

impl<'a, R> Columns<'a, R> {
    pub fn of(rows: &'a [R]) -> Self {
        Self { rows, columns: Vec::new() }
    }

    fn with<S, T>(mut self, name: &'static str, get: impl Fn(&'a R) -> T) -> Self
    where
        S: Send + 'static,
        T: ToSql<S, Pg> + PartialEq + Send + 'a,
        Pg: HasSqlType<S>,
    {
        let mut values: Vec<_> = self.rows.iter().map(get).collect();
        // The first column says how many rows there are, even if they are all alike.
        let counts_rows = self.columns.is_empty() && values.len() > 1;
        let is_array = counts_rows || values.is_empty() || values.iter().any(|value| *value != values[0]);
        let bind: Bind = match is_array {
            true => Box::new(|query| query.bind::<Array<S>, _>(values)),
            false => Box::new(move |query| query.bind::<S, _>(values.swap_remove(0))),
        };
        self.columns.push(Column { name, is_array, bind });
        self
    }

    pub fn text<T: Into<Option<&'a str>>>(self, name: &'static str, get: impl Fn(&'a R) -> T) -> Self {
        let clean = |text: &'a str| if text.contains('\0') { Cow::Owned(storable(text)) } else { Cow::Borrowed(text) };
        self.with::<Nullable<Text>, _>(name, |row| get(row).into().map(clean))
    }

    pub fn json<T: serde::Serialize + 'a>(self, name: &'static str, get: impl Fn(&'a R) -> &'a T) -> Self {
        self.with::<Nullable<Text>, _>(name, |row| serde_json::to_string(get(row)).ok())
    }

    pub fn int<T: Into<i64>>(self, name: &'static str, get: impl Fn(&'a R) -> Option<T>) -> Self {
        self.with::<Nullable<BigInt>, Option<i64>>(name, |row| get(row).map(Into::into))
    }

    pub fn time<T: Into<Option<Time>>>(self, name: &'static str, get: impl Fn(&'a R) -> T) -> Self {
        self.with::<Nullable<Timestamptz>, Option<Time>>(name, |row| get(row).into())
    }

    pub fn flag(self, name: &'static str, get: impl Fn(&'a R) -> bool) -> Self {
        self.with::<Bool, _>(name, get)
    }

    pub fn bytes(self, name: &'static str, get: impl Fn(&'a R) -> Option<&'a [u8]>) -> Self {
        self.with::<Nullable<Bytea>, _>(name, get)
    }
}

/// Inserts and updates that reach Postgres as one statement. None of them sees another's rows.
#[derive(Default)]
pub struct Statement<'a> {
    parts: Vec<String>,
    binds: Vec<Bind<'a>>,
}

impl<'a> Statement<'a> {
    pub fn insert<R>(&mut self, table: &str, columns: Columns<'a, R>) {
        self.add(columns, |names, source| format!("INSERT INTO {table} ({}) {source}", names.join(",")));
    }

    /// The first `keys` columns find each row, and the rest are set. `tail` narrows the `WHERE` further.
    pub fn update<R>(&mut self, table: &str, keys: usize, columns: Columns<'a, R>, tail: &str) {
        self.add(columns, |names, source| {
            let set: Vec<_> = names[keys..].iter().map(|name| format!("{name} = new.{name}")).collect();
            let find: Vec<_> = names[..keys].iter().map(|name| format!("old.{name} = new.{name}")).collect();
            format!(
                "UPDATE {table} AS old SET {} FROM ({source}) AS new WHERE {} {tail}",
                set.join(","),
                find.join(" AND ")
            )
        });
    }

    fn add<R>(&mut self, columns: Columns<'a, R>, sql: impl FnOnce(&[&str], &str) -> String) {
        if columns.rows.is_empty() {
            return;
        }
        let (mut names, mut sources) = (Vec::new(), Vec::new());
        for Column { name, is_array, bind } in columns.columns {
            self.binds.push(bind);
            let number = self.binds.len();
            names.push(name);
            // In a `FROM`, `unnest` would first copy each array into a table of its own.
            sources.push(if is_array {
                format!("unnest(${number}) AS {name}")
            } else {
                format!("${number} AS {name}")
            });
        }
        self.parts.push(sql(&names, &format!("SELECT {}", sources.join(","))));
    }

    pub fn execute(self, connection: &mut PgConnection) -> Result<(), DbError> {
        if self.parts.is_empty() {
            return Ok(());
        }
        let parts: Vec<_> = self.parts.iter().enumerate().map(|(at, part)| format!("part{at} AS ({part})")).collect();
        let query = diesel::sql_query(format!("WITH {} SELECT", parts.join(","))).into_boxed();
        self.binds.into_iter().fold(query, |query, bind| bind(query)).execute(connection)?;
        Ok(())
    }
}
