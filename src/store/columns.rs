//! Many rows in one statement, sent as one array a column.

use std::borrow::Cow;

use diesel::{
    pg::Pg,
    prelude::*,
    sql_types::{Array, BigInt, Bool, Bytea, Nullable, Text, Timestamptz},
};

use super::{DbError, storable};
use crate::rules::Time;

enum Values<'a> {
    Text(Vec<Option<Cow<'a, str>>>),
    Int(Vec<Option<i64>>),
    Time(Vec<Option<Time>>),
    Bytes(Vec<Option<&'a [u8]>>),
    Flag(Vec<bool>),
}

/// Rows of type `R`, taken apart into named columns.
pub struct Columns<'a, R> {
    rows: &'a [R],
    columns: Vec<(&'static str, Values<'a>)>,
}

impl<'a, R> Columns<'a, R> {
    pub fn of(rows: &'a [R]) -> Self {
        Self { rows, columns: Vec::new() }
    }

    fn with(mut self, name: &'static str, values: Values<'a>) -> Self {
        self.columns.push((name, values));
        self
    }

    pub fn text<T: Into<Option<&'a str>>>(self, name: &'static str, get: impl Fn(&'a R) -> T) -> Self {
        let clean = |text: &'a str| if text.contains('\0') { Cow::Owned(storable(text)) } else { Cow::Borrowed(text) };
        let values = self.rows.iter().map(|row| get(row).into().map(clean)).collect();
        self.with(name, Values::Text(values))
    }

    pub fn json<T: serde::Serialize + 'a>(self, name: &'static str, get: impl Fn(&'a R) -> &'a T) -> Self {
        let values = self.rows.iter().map(|row| serde_json::to_string(get(row)).ok().map(Cow::Owned)).collect();
        self.with(name, Values::Text(values))
    }

    pub fn int<T: Into<i64>>(self, name: &'static str, get: impl Fn(&'a R) -> Option<T>) -> Self {
        let values = self.rows.iter().map(|row| get(row).map(Into::into)).collect();
        self.with(name, Values::Int(values))
    }

    pub fn time<T: Into<Option<Time>>>(self, name: &'static str, get: impl Fn(&'a R) -> T) -> Self {
        let values = self.rows.iter().map(|row| get(row).into()).collect();
        self.with(name, Values::Time(values))
    }

    pub fn flag(self, name: &'static str, get: impl Fn(&'a R) -> bool) -> Self {
        let values = self.rows.iter().map(get).collect();
        self.with(name, Values::Flag(values))
    }

    pub fn bytes(self, name: &'static str, get: impl Fn(&'a R) -> Option<&'a [u8]>) -> Self {
        let values = self.rows.iter().map(get).collect();
        self.with(name, Values::Bytes(values))
    }
}

/// Inserts and updates that reach Postgres as one statement. None of them sees another's rows.
#[derive(Default)]
pub struct Statement<'a> {
    parts: Vec<String>,
    values: Vec<Values<'a>>,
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
        let (names, values): (Vec<_>, Vec<_>) = columns.columns.into_iter().unzip();
        // In a `FROM`, `unnest` would first copy each array into a table of its own.
        let numbered = names.iter().zip(self.values.len() + 1..);
        let arrays: Vec<_> = numbered.map(|(name, number)| format!("unnest(${number}) AS {name}")).collect();
        self.parts.push(sql(&names, &format!("SELECT {}", arrays.join(","))));
        self.values.extend(values);
    }

    pub fn execute(self, connection: &mut PgConnection) -> Result<(), DbError> {
        if self.parts.is_empty() {
            return Ok(());
        }
        let parts: Vec<_> = self.parts.iter().enumerate().map(|(at, part)| format!("part{at} AS ({part})")).collect();
        let mut query = diesel::sql_query(format!("WITH {} SELECT", parts.join(","))).into_boxed::<Pg>();
        for values in self.values {
            query = match values {
                Values::Text(values) => query.bind::<Array<Nullable<Text>>, _>(values),
                Values::Int(values) => query.bind::<Array<Nullable<BigInt>>, _>(values),
                Values::Time(values) => query.bind::<Array<Nullable<Timestamptz>>, _>(values),
                Values::Bytes(values) => query.bind::<Array<Nullable<Bytea>>, _>(values),
                Values::Flag(values) => query.bind::<Array<Bool>, _>(values),
            };
        }
        query.execute(connection)?;
        Ok(())
    }
}
