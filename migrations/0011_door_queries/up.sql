-- Each transaction of the door asks these. Postgres keeps a function's plans, which it cannot do for a statement behind
-- a pooler. They are STABLE, so that one query which calls several sees one moment.

CREATE FUNCTION surroundings()
RETURNS TABLE (now timestamptz, pauses text, definitions_stamp bigint, current_epoch integer, window_epoch integer)
LANGUAGE plpgsql STABLE ROWS 1 AS $$
#variable_conflict use_column
BEGIN
    RETURN QUERY
    SELECT at, (SELECT coalesce(json_object_agg(destination, pause)::text, '{}') FROM pauses AS pause),
           (SELECT definitions_stamp FROM installation WHERE only_row),
           (SELECT max(number) FROM restore_epochs WHERE cleared_at IS NULL),
           (SELECT min(number) FROM restore_epochs WHERE cleared_at IS NULL AND window_ends_at > at)
    FROM db_now() AS at;
END $$;

-- The stored identity beside the present one.
CREATE FUNCTION compare_identity()
RETURNS TABLE (system bigint, system_now bigint, timeline bigint, timeline_now bigint, database_oid bigint,
               database_oid_now bigint, table_oid bigint, table_oid_now bigint, synchronous boolean,
               synchronous_now boolean, checked_at timestamptz)
LANGUAGE plpgsql STABLE ROWS 1 AS $$
#variable_conflict use_column
BEGIN
    RETURN QUERY
    SELECT system, db_system(), timeline, db_timeline(),
           database_oid, (SELECT oid::bigint FROM pg_database WHERE datname = current_database()),
           table_oid, to_regclass('installation')::oid::bigint,
           synchronous,
           current_setting('synchronous_standby_names') <> '' AND current_setting('synchronous_commit') <> 'local',
           checked_at
    FROM database_identity WHERE only_row;
END $$;

-- How many of a server's last commits are still there.
CREATE FUNCTION count_marks(event_ids text[], audit_ids text[], operation_ids text[], attempt_ids text[]) RETURNS bigint
LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN (SELECT count(*) FROM events WHERE id = ANY (event_ids))
         + (SELECT count(*) FROM audit WHERE id = ANY (audit_ids))
         + (SELECT count(*) FROM attempts WHERE operation_id = ANY (operation_ids) AND id = ANY (attempt_ids));
END $$;

CREATE FUNCTION unknown_migration(known text[]) RETURNS text LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN (SELECT max(version) FROM __diesel_schema_migrations WHERE version <> ALL (known));
END $$;
