configuration-about = The workflows and destinations in force, and what each server has loaded.
configuration-servers = Servers
configuration-current = Up to date
configuration-outdated = Out of date
configuration-refused = Files refused
configuration-loaded = Its configuration dates from
configuration-old-stays = The new configuration was refused, so the old one stays in force.
configuration-see-why = See why
configuration-differs = It lacks the current version of: { $names }. It leaves those destinations to the other servers.
configuration-needs-restart = Changed in the file, and waiting for a restart: { $names }.
configuration-confirm-key = No request that was already received, under any name, can come again to { $name }
configuration-confirm-key-hint = Its key changed, or it may be a renamed workflow. Such a request would look new and be acted on twice. Tick every box, or nothing is loaded.
configuration-reload = Reload
configuration-reload-hint = Every server reads its files again, and no call under way is disturbed. Only server.listen, server.data_dir and environment variables need a restart.
configuration-reloaded = The configuration was reloaded. { $count ->
        [0] No workflow or destination changed.
       *[other] Added, changed or removed: { $names }.
    } Any other server follows within ten seconds.
configuration-name = Name
configuration-kind = Kind
configuration-version = Version
configuration-since = Since
configuration-removed = Removed
definition-workflow = Workflow
definition-destination = Destination
definition-earlier = Earlier version
definition-later = Later version
definition-changed = Changed from the version before:
definition-settings = Settings
definition-no-secrets = Secrets are never stored, so a new secret makes no new version.
definition-removed = It was removed: no running server had it any more.
