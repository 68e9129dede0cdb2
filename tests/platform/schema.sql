-- Prints the tables as Diesel declares them. One without a primary key is given its first column, since Diesel needs one.
WITH types (name, declared) AS (
    VALUES ('text', 'Text'), ('_text', 'Array<Text>'), ('bool', 'Bool'), ('bytea', 'Bytea'),
           ('int4', 'Integer'), ('int8', 'BigInt'), ('timestamptz', 'Timestamptz')
), columns AS (
    SELECT attrelid, attnum, attname,
           format(CASE WHEN attnotnull THEN '%s' ELSE 'Nullable<%s>' END, coalesce(declared, typname)) AS declared
    FROM pg_attribute JOIN pg_type ON pg_type.oid = atttypid LEFT JOIN types ON name = typname
    WHERE attnum > 0 AND NOT attisdropped
)
SELECT string_agg(format(
    E'diesel::table! {\n    %s (%s) {\n%s    }\n}\n',
    relname,
    (SELECT string_agg(attname, ', ' ORDER BY place)
     FROM unnest(coalesce(conkey, '{1}')) WITH ORDINALITY AS keys (attnum, place) JOIN columns USING (attnum)
     WHERE attrelid = pg_class.oid),
    (SELECT string_agg(format(E'        %s -> %s,\n', attname, declared), '' ORDER BY attnum)
     FROM columns WHERE attrelid = pg_class.oid)
), E'\n' ORDER BY relname)
FROM pg_class LEFT JOIN pg_constraint ON conrelid = pg_class.oid AND contype = 'p'
WHERE relkind = 'r' AND relnamespace = 'public'::regnamespace AND relname NOT LIKE '\_\_diesel%'
