nav-status = Estado
status-about = Los servidores, la base de datos y lo que no se pudo comunicar.
status-server = Servidor
status-server-running = En marcha
status-server-silent = Sin señal
status-server-stopped = Detenido
status-version = Versión
status-version-older = Una anterior
status-heartbeat = Última señal
status-database = Base de datos
status-size = Tamaño
status-size-kb = { $count } kB
status-size-mb = { $count } MB
status-size-gb = { $count } GB
status-backup = Última copia de seguridad
status-backup-none = Ninguna todavía
status-backup-old = Tiene más de 36 horas
status-backup-hint = Aquí solo se ven las hechas con «constancia backup».
status-mailboxes = Buzones de informes de entrega
status-mailbox-read = Última lectura
status-mailbox-good = Funciona
status-mailbox-failing = Falla
status-mailbox-unread = Aún sin leer
status-failures = Callbacks y notificaciones fallidos
status-no-failures = Ninguno en los últimos 30 días
status-route-webhook = Notificaciones al chat
status-route-mail = Notificaciones por correo a { $name }
status-route-callback = Callbacks de { $name }
status-callback-hint = Cada uno conserva su id, así que el receptor puede reconocer una repetición.
status-notification-hint = Una que quizá llegó podría leerse dos veces. Si su caso ya se resolvió, se descarta.
status-not-configured = La configuración ya no indica adónde enviarlos.
status-failure-retrying = Sigue intentándolo
status-failure-given_up = Abandonado
status-failure-unknown = Quizá llegó
status-last-try = Último intento
status-tries = { $count ->
    [one] 1 intento
   *[other] { $count } intentos
}
status-more = Y { $count } más.
status-send = Reenviar
status-send-all = Reenviar los { $count }
status-sent-again = { $count ->
    [0] No se envió nada: ya se había reintentado desde que abriste la página.
    [one] Se reenviará ahora.
   *[other] Se reenviarán { $count } ahora.
}
status-news-restore_noticed = La base de datos pudo olvidar trabajo
status-news-resting = descansa
status-news-overdue = con retraso
status-news-handed_off = traspaso
status-news-held = retención
status-news-quiet = sin eventos
status-news-approval_waiting = espera aprobación
status-news-approved = aprobación
status-news-finished = fin
audit-action-send_again = Reenvió callbacks o notificaciones
