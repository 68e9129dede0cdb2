-- NOT VALID binds every write from now on, and spares the upgrade a scan of each table.
ALTER TABLE operations ADD CONSTRAINT known_state
    CHECK (state = ANY ('{received,in_progress,awaiting_approval,reconciling,needs_review,handed_off,completed,cancelled}')) NOT VALID;
ALTER TABLE events ADD CONSTRAINT known_outcome
    CHECK (outcome = ANY ('{created,duplicate,conflict,no_key,ignored}')) NOT VALID;
ALTER TABLE attempts ADD CONSTRAINT known_kind
    CHECK (kind = ANY ('{send,lookup,hand_off,resolve}')) NOT VALID;
ALTER TABLE attempts ADD CONSTRAINT known_outcome
    CHECK (outcome = ANY ('{confirmed,not_applied,unknown,found,absent,several,inconclusive,applied,skipped,handed_off}')) NOT VALID;
ALTER TABLE attempts ADD CONSTRAINT known_freed
    CHECK (freed = ANY ('{not_applied,settled,attested,superseded}')) NOT VALID;
ALTER TABLE spells ADD CONSTRAINT known_kind
    CHECK (kind = ANY ('{reconciling,held,approval}')) NOT VALID;
ALTER TABLE receipts ADD CONSTRAINT known_delivery
    CHECK (delivery = ANY ('{unconfirmed,delayed,relayed,delivered,bounced}')) NOT VALID;
ALTER TABLE bulk_items ADD CONSTRAINT known_state
    CHECK (state = ANY ('{waiting,done,refused,stopped}')) NOT VALID;
ALTER TABLE dispatches ADD CONSTRAINT known_outcome
    CHECK (outcome = ANY ('{sent,unknown,overtaken,given_up}')) NOT VALID;
