//! Generated from the migrations. To write it again: `WRITE_SCHEMA=1 scripts/test platform::schema`.

diesel::table! {
    account_links (account) {
        account -> Text,
        digest -> Bytea,
        expires_at -> Timestamptz,
        made_by -> Nullable<Text>,
    }
}

diesel::table! {
    accounts (name) {
        name -> Text,
        email -> Text,
        roles -> Array<Text>,
        password_hash -> Nullable<Text>,
        language -> Nullable<Text>,
        time_zone -> Nullable<Text>,
        theme -> Text,
        created_at -> Timestamptz,
        disabled_at -> Nullable<Timestamptz>,
        teams -> Array<Text>,
    }
}

diesel::table! {
    alarms (kind, subject) {
        kind -> Text,
        subject -> Text,
        since -> Timestamptz,
    }
}

diesel::table! {
    announcements (id) {
        id -> Text,
        audience -> Text,
        kind -> Text,
        workflow -> Text,
        operation_id -> Nullable<Text>,
        stage -> Nullable<Text>,
        state -> Nullable<Text>,
        reason -> Nullable<Text>,
        owner -> Nullable<Text>,
        created_at -> Timestamptz,
        routed -> Bool,
        restore_cause -> Nullable<Text>,
        destination -> Nullable<Text>,
    }
}

diesel::table! {
    attempts (operation_id, number) {
        operation_id -> Text,
        number -> Integer,
        id -> Text,
        workflow -> Text,
        stage -> Text,
        destination -> Text,
        kind -> Text,
        actor_kind -> Text,
        actor -> Text,
        version -> Nullable<Integer>,
        started_at -> Timestamptz,
        deadline -> Timestamptz,
        ended_at -> Nullable<Timestamptz>,
        outcome -> Nullable<Text>,
        cause -> Nullable<Text>,
        late_outcome -> Nullable<Text>,
        freed -> Nullable<Text>,
        resend_of -> Nullable<Integer>,
        protection -> Text,
        external_id -> Nullable<Text>,
        detail -> Nullable<Text>,
    }
}

diesel::table! {
    audit (id) {
        id -> Text,
        at -> Timestamptz,
        actor_kind -> Text,
        actor -> Text,
        action -> Text,
        choice -> Nullable<Text>,
        subject -> Nullable<Text>,
        operation_id -> Nullable<Text>,
        stage -> Nullable<Text>,
        version -> Nullable<Integer>,
        previous -> Nullable<Text>,
        belongs_to -> Text,
    }
}

diesel::table! {
    bulk_items (job_id, operation_id) {
        job_id -> Text,
        operation_id -> Text,
        position -> Integer,
        stage -> Text,
        destination -> Text,
        revision -> BigInt,
        state -> Text,
        refusal -> Nullable<Text>,
        due_at -> Timestamptz,
        subject -> Nullable<Text>,
        attempt -> Nullable<Integer>,
    }
}

diesel::table! {
    bulk_jobs (id) {
        id -> Text,
        action -> Text,
        account -> Text,
        created_at -> Timestamptz,
        audit_id -> Text,
        stopped_at -> Nullable<Timestamptz>,
        stopped_by -> Nullable<Text>,
        choice -> Nullable<Text>,
        workflows -> Array<Text>,
    }
}

diesel::table! {
    catch_up (only_row) {
        only_row -> Bool,
        visited -> Nullable<Text>,
        server -> Nullable<Text>,
        leased_until -> Nullable<Timestamptz>,
    }
}

diesel::table! {
    chores (name) {
        name -> Text,
        began_at -> Timestamptz,
    }
}

diesel::table! {
    conflicts (operation_id, fingerprint) {
        operation_id -> Text,
        fingerprint -> Text,
        event_id -> Text,
        queue_number -> Nullable<Integer>,
    }
}

diesel::table! {
    corrections (id) {
        id -> Text,
        operation_id -> Text,
        author -> Text,
        created_at -> Timestamptz,
        data -> Nullable<Text>,
    }
}

diesel::table! {
    database_identity (only_row) {
        only_row -> Bool,
        system -> Nullable<BigInt>,
        timeline -> Nullable<BigInt>,
        database_oid -> BigInt,
        table_oid -> BigInt,
        synchronous -> Bool,
        checked_at -> Timestamptz,
    }
}

diesel::table! {
    definitions (kind, name, number) {
        kind -> Text,
        name -> Text,
        number -> Integer,
        is_latest -> Bool,
        created_at -> Timestamptz,
        digest -> Nullable<Text>,
        settings -> Nullable<Text>,
        policy -> Nullable<Text>,
        has_callback -> Bool,
    }
}

diesel::table! {
    dispatches (announcement_id, route) {
        announcement_id -> Text,
        route -> Text,
        tries -> Integer,
        due_at -> Nullable<Timestamptz>,
        outcome -> Nullable<Text>,
        tried_at -> Nullable<Timestamptz>,
        problem -> Nullable<Text>,
    }
}

diesel::table! {
    efforts (id) {
        id -> Text,
        at -> Timestamptz,
        account -> Text,
        declared -> Bool,
        millis -> BigInt,
        operation_id -> Text,
        workflow -> Text,
        reason -> Nullable<Text>,
        destination -> Nullable<Text>,
    }
}

diesel::table! {
    events (id) {
        id -> Text,
        workflow -> Text,
        operation_id -> Nullable<Text>,
        outcome -> Text,
        received_at -> Timestamptz,
        delivery_id -> Nullable<Text>,
        origin -> Text,
        contact -> Nullable<Text>,
        body -> Nullable<Bytea>,
        data -> Nullable<Text>,
        rerun_as -> Nullable<Text>,
    }
}

diesel::table! {
    files (sha256, operation_id) {
        sha256 -> Text,
        operation_id -> Text,
        event_id -> Text,
        bytes -> Bytea,
    }
}

diesel::table! {
    fresh_tallies (quarter) {
        quarter -> Timestamptz,
        workflow -> Text,
        events -> Integer,
        repeats -> Integer,
        conflicts -> Integer,
        ignored -> Integer,
        operations -> Integer,
        sends -> Integer,
        lookups -> Integer,
        effects_confirmed -> Integer,
        mail_accepted -> Integer,
        mail_delivered -> Integer,
        mail_bounced -> Integer,
        unknown_outcomes -> Integer,
        settled_alone -> Integer,
        settled_by_person -> Integer,
    }
}

diesel::table! {
    fresh_traffic (quarter) {
        quarter -> Timestamptz,
        workflow -> Text,
        destination -> Text,
        kind -> Text,
        outcome -> Text,
        count -> BigInt,
        latest -> Timestamptz,
    }
}

diesel::table! {
    grants (id) {
        id -> Text,
        generation -> BigInt,
        sealed -> Nullable<Bytea>,
        leased_until -> Nullable<Timestamptz>,
    }
}

diesel::table! {
    identities (issuer, subject) {
        issuer -> Text,
        subject -> Text,
        account -> Text,
        follows_file -> Bool,
    }
}

diesel::table! {
    installation (only_row) {
        only_row -> Bool,
        secret -> Bytea,
        definitions_stamp -> BigInt,
    }
}

diesel::table! {
    items (operation_id, stage, listing, position) {
        operation_id -> Text,
        stage -> Text,
        listing -> Integer,
        position -> Integer,
        key -> Text,
        part_id -> Nullable<Text>,
        left_out_by -> Nullable<Text>,
    }
}

diesel::table! {
    kept_forms (digest) {
        digest -> Bytea,
        is_draft -> Bool,
        kept_at -> Timestamptz,
        sealed -> Nullable<Bytea>,
    }
}

diesel::table! {
    last_backup (only_row) {
        only_row -> Bool,
        made_at -> Timestamptz,
        bytes -> BigInt,
    }
}

diesel::table! {
    mailboxes (destination) {
        destination -> Text,
        numbering -> Text,
        last_uid -> BigInt,
        turn_at -> Timestamptz,
        read_at -> Nullable<Timestamptz>,
        problem -> Nullable<Text>,
    }
}

diesel::table! {
    milestones (at) {
        at -> Timestamptz,
        kind -> Text,
        operation_id -> Text,
        stage -> Text,
        workflow -> Text,
        destination -> Text,
    }
}

diesel::table! {
    notes (audit_id) {
        audit_id -> Text,
        text -> Text,
    }
}

diesel::table! {
    operations (id) {
        id -> Text,
        workflow -> Text,
        state -> Text,
        reason -> Nullable<Text>,
        owner -> Nullable<Text>,
        stage -> Nullable<Text>,
        destination -> Nullable<Text>,
        created_at -> Timestamptz,
        state_since -> Timestamptz,
        due_at -> Nullable<Timestamptz>,
        queue -> Text,
        approval_wanted_at -> Nullable<Timestamptz>,
        protected_until -> Nullable<Timestamptz>,
        events -> BigInt,
        erasable -> Bool,
        record -> Text,
        part_of -> Nullable<Text>,
        incident -> Nullable<Text>,
        lifted_hold -> Nullable<Text>,
        stamp -> Nullable<BigInt>,
    }
}

diesel::table! {
    outages (destination) {
        destination -> Text,
        kind -> Text,
        since -> Timestamptz,
        tries -> Integer,
        next_try_at -> Timestamptz,
        failed_at -> Timestamptz,
        attempt_id -> Text,
        is_of_read -> Bool,
        failed_calls -> Integer,
        failed_searches -> Integer,
    }
}

diesel::table! {
    pauses (destination) {
        destination -> Text,
        paused -> Bool,
        changed_at -> Timestamptz,
        changed_by -> Text,
    }
}

diesel::table! {
    rate_turns (destination) {
        destination -> Text,
        last_turn -> Timestamptz,
    }
}

diesel::table! {
    receipt_tokens (token) {
        token -> Text,
        event -> Text,
        seen_at -> Timestamptz,
    }
}

diesel::table! {
    receipts (id) {
        id -> Text,
        fingerprint -> Text,
        destination -> Text,
        received_at -> Timestamptz,
        operation_id -> Nullable<Text>,
        stage -> Nullable<Text>,
        recipient -> Text,
        delivery -> Text,
        detail -> Text,
        evidence -> Text,
    }
}

diesel::table! {
    refusals (workflow, cause) {
        workflow -> Text,
        cause -> Text,
        count -> BigInt,
        last_at -> Timestamptz,
    }
}

diesel::table! {
    restore_epochs (number) {
        number -> Integer,
        began_at -> Timestamptz,
        cause -> Text,
        seen -> Text,
        window_ends_at -> Timestamptz,
        cleared_at -> Nullable<Timestamptz>,
        clearable -> Bool,
    }
}

diesel::table! {
    routes (name) {
        name -> Text,
        free_at -> Timestamptz,
    }
}

diesel::table! {
    sample_history (written_at) {
        written_at -> Timestamptz,
    }
}

diesel::table! {
    server_configurations (server) {
        server -> Text,
        place -> Text,
        loaded_at -> Timestamptz,
        seen_at -> Timestamptz,
        has_stopped -> Bool,
        digests -> Text,
        problem -> Nullable<Text>,
        unconfirmed_keys -> Text,
        needs_restart -> Text,
        reload_asked -> Bool,
        version -> Nullable<Text>,
    }
}

diesel::table! {
    servers (id) {
        id -> Text,
        seen_at -> Timestamptz,
    }
}

diesel::table! {
    setup_links (digest) {
        digest -> Bytea,
        expires_at -> Timestamptz,
    }
}

diesel::table! {
    sign_in_tries (name_digest, address) {
        name_digest -> Bytea,
        address -> Text,
        tries -> Integer,
        expires_at -> Timestamptz,
    }
}

diesel::table! {
    sign_ins (digest) {
        digest -> Bytea,
        account -> Text,
        expires_at -> Timestamptz,
    }
}

diesel::table! {
    spells (id) {
        id -> BigInt,
        operation_id -> Text,
        workflow -> Text,
        kind -> Text,
        reason -> Nullable<Text>,
        destination -> Nullable<Text>,
        began_at -> Timestamptz,
        ended_at -> Nullable<Timestamptz>,
        ended_by_kind -> Nullable<Text>,
        ended_by -> Nullable<Text>,
        attended_at -> Nullable<Timestamptz>,
    }
}

diesel::table! {
    stretches (id) {
        id -> BigInt,
        account -> Text,
        spell_id -> BigInt,
        ended_at -> Timestamptz,
        millis -> BigInt,
        effort_id -> Nullable<Text>,
    }
}

diesel::table! {
    tallies (quarter, workflow) {
        quarter -> Timestamptz,
        workflow -> Text,
        events -> Integer,
        repeats -> Integer,
        conflicts -> Integer,
        ignored -> Integer,
        operations -> Integer,
        sends -> Integer,
        lookups -> Integer,
        effects_confirmed -> Integer,
        mail_accepted -> Integer,
        mail_delivered -> Integer,
        mail_bounced -> Integer,
        unknown_outcomes -> Integer,
        settled_alone -> Integer,
        settled_by_person -> Integer,
    }
}

diesel::table! {
    templates (digest) {
        digest -> Text,
        definition -> Text,
    }
}

diesel::table! {
    terms (term) {
        term -> Text,
        kind -> Text,
        operation_id -> Text,
    }
}

diesel::table! {
    tokens (name) {
        name -> Text,
        digest -> Bytea,
        scope -> Text,
        created_at -> Timestamptz,
        last_used_at -> Nullable<Timestamptz>,
        revoked_at -> Nullable<Timestamptz>,
        teams -> Array<Text>,
    }
}

diesel::table! {
    traffic (quarter, workflow, destination, kind, outcome) {
        quarter -> Timestamptz,
        workflow -> Text,
        destination -> Text,
        kind -> Text,
        outcome -> Text,
        count -> BigInt,
        latest -> Timestamptz,
    }
}

diesel::table! {
    unread_contacts (operation_id, payload_id) {
        operation_id -> Text,
        payload_id -> Text,
    }
}

diesel::table! {
    versions (operation_id, stage, number) {
        operation_id -> Text,
        stage -> Text,
        number -> Integer,
        digest -> Text,
        author_kind -> Text,
        author -> Text,
        created_at -> Timestamptz,
        content -> Nullable<Text>,
    }
}

diesel::table! {
    wakeups (operation_id) {
        operation_id -> Text,
        confirmed -> Bool,
    }
}

diesel::table! {
    whereabouts (account) {
        account -> Text,
        spell_id -> Nullable<BigInt>,
        seen_at -> Timestamptz,
        preview -> Text,
    }
}

diesel::table! {
    workflows (id) {
        id -> Text,
        key_spec -> Text,
        retired -> Bool,
        route -> Nullable<Text>,
    }
}
