//! The audit trail, filtered and newest first.

use diesel::{
    prelude::*,
    sql_types::{Array, Nullable, Text},
};
use rules::{OperationId, Time};

use crate::{
    DbError, Reach,
    audit::{Entry, Noted, team_mark},
    schema::{accounts, audit, notes, tokens},
    search_terms,
    walk::{Walk, in_step},
};

/// Before a token's name, it tells the token from a person of that name. No name has a colon.
pub const TOKEN_MARK: &str = "token:";

#[derive(Clone, Debug, Default)]
pub struct AuditFilter {
    /// A name, or [`TOKEN_MARK`] and a token's.
    pub actor: Option<String>,
    pub action: Option<String>,
    pub from: Option<Time>,
    pub before: Option<Time>,
    /// Anything that finds an operation, or the name of an account, a token or a destination.
    pub about: Option<String>,
}

/// `after` is the id of the previous page's last entry.
pub fn page(
    connection: &mut PgConnection,
    reach: &Reach,
    filter: &AuditFilter,
    after: Option<&str>,
    limit: i64,
) -> Result<Vec<Noted>, DbError> {
    let mut query = audit::table.into_boxed();
    if let Some(actor) = &filter.actor {
        let token = actor.strip_prefix(TOKEN_MARK);
        query = query.filter(audit::actor.eq(token.unwrap_or(actor)));
        if token.is_some() {
            query = query.filter(audit::actor_kind.eq("token"));
        } else if diesel::select(diesel::dsl::exists(accounts::table.find(actor))).get_result(connection)? {
            query = query.filter(audit::actor_kind.eq("person"));
        }
    }
    if let Some(action) = &filter.action {
        query = query.filter(audit::action.eq(action));
    }
    if let Some(from) = filter.from {
        query = query.filter(audit::at.ge(from));
    }
    if let Some(before) = filter.before {
        query = query.filter(audit::at.lt(before));
    }
    if let Some(text) = &filter.about {
        let operations: Vec<_> =
            search_terms::find(connection, reach, text)?.iter().map(OperationId::to_string).collect();
        let names = [text.clone(), text.to_lowercase()];
        query = query.filter(audit::operation_id.eq_any(operations).or(audit::subject.eq_any(names)));
    }
    if let Some(id) = after {
        let Some(at) = audit::table.find(id).select(audit::at).first::<Time>(connection).optional()? else {
            return Ok(Vec::new());
        };
        query = query.filter(audit::at.le(at).and(audit::at.lt(at).or(audit::id.lt(id))));
    }
    let (query, order) = (query.select((audit::at, audit::id)).limit(limit), (audit::at.desc(), audit::id.desc()));
    let newest: Vec<(Time, String)> = match readable(reach) {
        None => query.order(order).load(connection)?,
        Some(marks) if filter.about.is_some() => {
            query.filter(audit::belongs_to.eq_any(marks)).order(order).load(connection)?
        }
        Some(marks) => {
            let query = query.filter(in_step("belongs_to")).order((audit::belongs_to.desc(), order.0, order.1));
            Walk { workflows: &marks, owners: &[], query, is_newest_first: true, limit }.load(connection)?
        }
    };
    let entries = audit::table.left_join(notes::table).filter(audit::id.eq_any(newest.into_iter().map(|(_, id)| id)));
    Ok(entries.order(order).select((Entry::as_select(), notes::text.nullable())).load(connection)?)
}

/// The values of `belongs_to` that `reach` may read. None for all.
fn readable(reach: &Reach) -> Option<Vec<String>> {
    Some(reach.workflows()?.into_iter().chain(reach.teams().names().map(team_mark)).collect())
}

/// Everyone who is in the trail, as [`AuditFilter::actor`] takes them.
pub fn actors(connection: &mut PgConnection, reach: &Reach) -> Result<Vec<String>, DbError> {
    let tokens: Vec<String> = tokens::table.select(tokens::name).load(connection)?;
    let people: Vec<String> = accounts::table.select(accounts::name).load(connection)?;
    let spellings = |name: String| {
        let token = tokens.contains(&name).then(|| format!("{TOKEN_MARK}{name}"));
        let other = (token.is_none() || people.contains(&name)).then_some(name);
        other.into_iter().chain(token)
    };
    Ok(values_of(connection, reach, "actor")?.into_iter().flat_map(spellings).collect())
}

/// Every kind of action that is in the trail.
pub fn actions(connection: &mut PgConnection, reach: &Reach) -> Result<Vec<String>, DbError> {
    values_of(connection, reach, "action")
}

/// Steps from value to value in the column's index, where `DISTINCT` would read the whole trail.
fn values_of(connection: &mut PgConnection, reach: &Reach, column: &'static str) -> Result<Vec<String>, DbError> {
    #[derive(QueryableByName)]
    struct Row {
        #[diesel(sql_type = Text)]
        value: String,
    }
    let query = diesel::sql_query(format!(
        "WITH RECURSIVE seen (value) AS ( \
             SELECT min({column}) FROM audit \
             UNION ALL SELECT (SELECT min({column}) FROM audit WHERE {column} > value) FROM seen WHERE value IS NOT NULL) \
         SELECT value FROM seen WHERE value IS NOT NULL AND ($1 IS NULL OR EXISTS (SELECT FROM unnest($1) AS mark \
             WHERE (SELECT min(belongs_to) FROM audit WHERE {column} = value AND belongs_to >= mark) = mark))"
    ));
    let query = query.bind::<Nullable<Array<Text>>, _>(readable(reach));
    Ok(query.load::<Row>(connection)?.into_iter().map(|row| row.value).collect())
}
