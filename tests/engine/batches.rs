//! What sharing a transaction must not change.

use std::time::Duration;

use diesel::{Connection, RunQueryDsl, connection::SimpleConnection, dsl::sql, select, sql_types::BigInt};
use rules::{DestinationName, OperationId};
use serde_json::json;
use store::{
    Db, DbError,
    ledger::Ledger,
    search_terms::{SearchTerm, SearchTermKind},
    transaction::{Locks, in_batch},
};

use crate::support::*;

const BRIEFLY: Duration = Duration::from_millis(20);

fn migrated() -> Database {
    let db = Postgres::shared().database();
    Db::open(&db.url).unwrap();
    db
}

#[test]
fn at_most_twice_the_concurrency_is_sent_and_not_yet_recorded() {
    let rig = Rig::start(Setup::default().crm("concurrency = 2"));
    // A slow database: each statement that records outcomes takes a while.
    rig.db.execute(
        "CREATE FUNCTION dawdle() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(0.1); RETURN NULL; END'; \
         CREATE TRIGGER dawdle AFTER UPDATE ON attempts EXECUTE FUNCTION dawdle()",
    );
    for key in 1..=30 {
        rig.begin(&event(key));
        let unrecorded = rig.db.count("attempts WHERE destination = 'crm' AND ended_at IS NULL");
        assert!(unrecorded <= 4, "{unrecorded}");
    }
    assert_eq!(rig.settled_effects(), (30, 30));
}

#[test]
fn only_a_connection_for_batches_keeps_statements_prepared_and_each_once() {
    let (database, id) = (migrated(), OperationId::new("x"));
    let db = Db::open(&database.url).unwrap();
    let pool = db.batch_pool();
    for (mut connection, expected) in [(db.connection().unwrap(), 0_i64), (db.batch_connection(&pool).unwrap(), 2)] {
        for count in 1..=3 {
            let terms = (0..count).map(|at| SearchTerm::new(SearchTermKind::Key, &at.to_string(), &id)).collect();
            Ledger { terms, ..Ledger::default() }.write(&mut connection, database.now()).unwrap();
            store::locking::lock(&mut connection, &store::locking::ToLock::of(vec![&id; count])).unwrap();
        }
        let kept = select(sql::<BigInt>("(SELECT count(*) FROM pg_prepared_statements)")).get_result(&mut connection);
        assert_eq!(kept, Ok(expected));
    }
    assert_eq!(database.count("terms"), 12);
}

#[test]
fn a_claim_reads_only_what_it_takes_however_long_the_queue() {
    let db = migrated();
    // Wide rows in no order, which Postgres would sooner sort.
    db.execute(
        "INSERT INTO operations (id, part_of, due_at, workflow, state, created_at, state_since, queue, events, record) \
         SELECT kind || n, CASE kind WHEN 'part' THEN 'lead' || n END, \
                CASE kind WHEN 'part' THEN now() - n * 7919 % 2000 * interval '1 second' END, \
                'campaign', 'in_progress', now(), now(), 'crm', 1, repeat('x', 1000) \
         FROM generate_series(1, 2000) AS n, unnest('{lead,part}'::text[]) AS kind; ANALYZE",
    );
    let read = "pg_stat_get_xact_tuples_returned('operations_due'::regclass)";
    let (claimed, read) = in_batch(&mut db.connect(), &Locks::default(), BRIEFLY, |connection| {
        let claimed = store::queue::claim(connection, Some(&DestinationName::new("crm")), &[], &[], 2)?;
        Ok((claimed, select(sql::<BigInt>(read)).get_result::<i64>(connection)?))
    })
    .unwrap();
    let claimed = Vec::from_iter(claimed.iter().map(|it| (it.id.as_str(), it.lead.as_ref().unwrap().as_str())));
    assert_eq!((claimed, read), (vec![("part321", "lead321"), ("part642", "lead642")], 2));
}

#[test]
fn every_row_is_written_whether_the_rows_agree_or_differ() {
    let db = migrated();
    for rows in [&[("a", "x")][..], &[("a", "x"); 3], &[("a", "x"), ("b", "x")], &[("a", "x"), ("a", "x"), ("a", "y")]]
    {
        let terms =
            rows.iter().map(|(text, id)| SearchTerm::new(SearchTermKind::Key, text, &OperationId::new(id))).collect();
        db.execute("DELETE FROM terms");
        Ledger { terms, ..Ledger::default() }.write(&mut db.connect(), db.now()).unwrap();
        let expected: Vec<_> = rows.iter().map(|(text, id)| json!({ "term": text, "operation_id": id })).collect();
        assert_eq!(db.rows("SELECT term, operation_id FROM terms ORDER BY 1, 2"), expected);
    }
}

#[test]
fn a_batch_that_cannot_get_its_locks_does_nothing_and_leaves_its_connection_usable() {
    let db = migrated();
    let (mut holder, mut connection) = (db.connect(), db.connect());
    holder.batch_execute("SELECT pg_advisory_lock(2)").unwrap();
    let keys = |keys: &[i64]| Locks { keys: keys.to_vec(), ..Locks::default() };
    let refused = in_batch::<()>(&mut connection, &keys(&[1, 2]), BRIEFLY, |_| panic!("it ran without its locks"));
    assert!(matches!(refused, Err(DbError::Query(_))), "{refused:?}");
    assert_eq!(db.value("SELECT pg_try_advisory_xact_lock(1)"), true);
    assert!(in_batch(&mut connection, &keys(&[1]), BRIEFLY, |_| Ok(true)).unwrap());
}

#[test]
fn batches_wait_only_for_keys_that_they_share_unless_one_has_too_many() {
    let db = migrated();
    let crowd = |keys: std::ops::Range<i64>| Locks { crowd: keys.collect(), ..Locks::default() };
    for (first, second, can_run_together) in
        [(0..256, 256..512, true), (0..256, 255..256, false), (0..1, 0..50_000, false), (0..50_000, 7..8, false)]
    {
        let beside = |_: &mut _| Ok(in_batch(&mut db.connect(), &crowd(second.clone()), BRIEFLY, |_| Ok(())).is_ok());
        let ran = in_batch(&mut db.connect(), &crowd(first.clone()), BRIEFLY, beside).unwrap();
        assert_eq!(ran, can_run_together, "{first:?} and {second:?}");
    }
}

#[test]
fn a_batch_refuses_to_run_inside_another_transaction_and_leaves_that_one_whole() {
    let db = migrated();
    let outer = db.connect().transaction(|connection| {
        connection.batch_execute("INSERT INTO chores VALUES ('outer', now())")?;
        assert!(
            in_batch::<()>(connection, &Locks::default(), BRIEFLY, |_| panic!("its commit would not be one")).is_err()
        );
        diesel::QueryResult::Ok(())
    });
    assert_eq!((outer, db.count("chores WHERE name = 'outer'")), (Ok(()), 1));
}

#[test]
fn a_refused_job_leaves_none_of_its_changes_behind() {
    let rig = Rig::start(Setup::default().external().without("workflows.campaign.stages.1"));
    let (id, api) = (rig.begin(&event("S-100")), rig.api());
    api.post_json(&action(&id, "task", "reserve"), &json!({})).expect(201);
    // Asking again first closes the expired attempt, and is then refused. The worker must not get there before it.
    rig.db.execute("UPDATE operations SET due_at = NULL");
    rig.db.shift_clock("1 minute");
    let everything = "SELECT record, outcome, (SELECT count(*) FROM milestones) FROM operations, attempts";
    let before = rig.db.rows(everything);
    api.post_json(&action(&id, "task", "reserve"), &json!({})).expect(409);
    assert_eq!(rig.db.rows(everything), before);
}
