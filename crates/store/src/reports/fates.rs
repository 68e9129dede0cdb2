//! What became of each accepted mail. It has one fate at most, whatever the order of its reports.

use std::collections::BTreeMap;

use diesel::{
    prelude::*,
    sql_types::{Array, Nullable, Text},
};

use crate::{
    DbError,
    ledger::{MilestoneKind, Place},
};

/// A fate counts at the time of the acceptance, so that those of a period add up to the mail accepted in it.
pub(crate) fn replace(connection: &mut PgConnection, fates: &[(Place, Option<MilestoneKind>)]) -> Result<(), DbError> {
    if fates.is_empty() {
        return Ok(());
    }
    let latest: BTreeMap<_, _> = fates.iter().map(|(at, fate)| ((at.operation.as_str(), at.stage()), *fate)).collect();
    diesel::sql_query(
        "WITH news AS (SELECT * FROM unnest($1, $2, $3) AS news (operation_id, stage, fate)), \
         old AS (DELETE FROM milestones AS it USING news \
             WHERE (it.operation_id, it.stage) = (news.operation_id, news.stage) \
             AND kind IN ('delivered', 'bounced') RETURNING at, workflow, kind, -1 AS change), \
         new AS (INSERT INTO milestones \
             SELECT DISTINCT ON (it.operation_id, it.stage) at, fate, it.operation_id, it.stage, workflow, destination \
             FROM milestones AS it JOIN news ON (it.operation_id, it.stage) = (news.operation_id, news.stage) \
             WHERE kind = 'accepted' AND fate IS NOT NULL RETURNING at, workflow, kind, 1 AS change) \
         INSERT INTO fresh_tallies SELECT quarter_of(at), workflow, 0, 0, 0, 0, 0, 0, 0, 0, 0, \
             change * (kind = 'delivered')::int, change * (kind = 'bounced')::int, 0, 0, 0 \
         FROM (SELECT * FROM old UNION ALL SELECT * FROM new) AS changes",
    )
    .bind::<Array<Text>, _>(Vec::from_iter(latest.keys().map(|(operation, _)| *operation)))
    .bind::<Array<Nullable<Text>>, _>(Vec::from_iter(latest.keys().map(|(_, stage)| *stage)))
    .bind::<Array<Nullable<Text>>, _>(Vec::from_iter(latest.values().map(|fate| fate.map(MilestoneKind::as_str))))
    .execute(connection)?;
    Ok(())
}
