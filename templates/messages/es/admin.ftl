## Shared by these pages

admin-back = Volver
admin-save = Guardar
admin-status = Estado
admin-note = Motivo
admin-note-hint = Tu equipo lo verá en la auditoría.
admin-older = Anteriores
admin-newest = Más recientes

## Destinations

destinations-about = Los sistemas a los que envía Constancia, y qué evita que cada uno haga algo dos veces.
destination-kind-http = Servicio web
destination-kind-smtp = Servidor de correo
destination-kind-external = Lo realiza un programa externo
destination-kind-model = Modelo de lenguaje
destination-protection = Si se pierde una respuesta
destination-unique = Rechaza un segundo registro con la misma referencia, así que reenviar siempre es seguro.
destination-key = Reconoce una repetición durante { $duration } desde el primer envío, así que hasta entonces reenviar es seguro.
destination-repeatable = Repetir la misma petición no tiene un segundo efecto durante { $duration }, así que un envío en duda puede repetirse.
destination-unprotected = Aceptaría un duplicado, así que no se reenvía nada mientras el resultado sea incierto.
destination-lookup = Constancia lo consulta. Encontrar el registro confirma el envío.
destination-no-lookup = Constancia no puede consultarlo. Puede que una persona tenga que comprobarlo allí.
destination-only-reads = Solo se le consulta, y no se crea nada allí. Por eso una llamada nunca queda en duda.
destination-of-action = «{ $action }»: { $line }
destination-reads = Lecturas
destination-settles = Un registro que sigue sin aparecer { $duration } después del plazo del envío nunca se creó, así que se reenvía.
destination-reports = Un aviso de entrega o de devolución confirma que el correo se aceptó.
destination-callbacks = Un aviso de entrega confirma que el mensaje se aceptó.
destination-no-reports = No hay avisos de entrega configurados, así que aquí no se ven entregas ni devoluciones.
destination-timeout = Espera la respuesta { $duration }.
destination-tries = { $count ->
    [one] Lo intenta una vez.
   *[other] Lo intenta hasta { $count } veces.
}
destination-at-once = { $count ->
    [one] Una llamada a la vez.
   *[other] Hasta { $count } llamadas a la vez.
}
destination-rate = Como máximo { $count } cada { $duration }.
destination-recent = Envíos en las últimas 24 horas
destination-lookups = Consultas en las últimas 24 horas
destination-no-sends = Ninguno
destination-last-confirmed = Último confirmado:
destination-last-trouble = Último problema
destination-waiting = Esperan aquí
destination-nothing-waits = Nada
destination-mailbox-read = El buzón de avisos de entrega se leyó por última vez
destination-mailbox-unread = El buzón de avisos de entrega aún no se ha leído.
destination-mailbox-problem = La última lectura falló:
destination-paused = En pausa
destination-rests = Reposa cuando fallan { $count } seguidas.
destination-paused-by = { $name } lo pausó el { $time }. No se le envía nada, y no se pierde nada.
destination-pause = Pausar
destination-pause-title = ¿Pausar { $name }?
destination-pause-effect = No se enviará nada a { $name } hasta que alguien quite la pausa.
destination-pause-detail = Las llamadas en curso terminan. Las solicitudes nuevas se siguen aceptando y esperan sin gastar sus reintentos. Mientras tanto, el plazo de las aprobaciones y de la protección contra duplicados sigue corriendo.
destination-pause-button = Pausar { $name }
destination-pause-done = { $name } está en pausa.
destination-unpause = Quitar la pausa
destination-unpause-title = ¿Quitar la pausa de { $name }?
destination-unpause-effect = Lo que estaba esperando se enviará a { $name }, a su ritmo habitual.
destination-unpause-detail = Las operaciones que requieren a una persona o una aprobación siguen esperándola.
destination-unpause-button = Quitar la pausa
destination-unpause-done = { $name } ya no está en pausa.

unmatched-title = Avisos de entrega sin correo asociado
unmatched-about = No cambiaron ninguna operación. Suelen ser de correos que otro programa envió desde la misma dirección.
unmatched-latest = El último llegó
unmatched-open = Ver los avisos
unmatched-none = No hay ninguno
unmatched-recipient = Destinatario
unmatched-destination = Destino
unmatched-says = Qué dice
unmatched-evidence = Campos del aviso

## After a restore from backup

restore-end-link = Terminar antes
restore-end-title = ¿Dejar de comprobar las solicitudes nuevas?
restore-end-effect = Desde ahora, una solicitud que no conste se enviará de inmediato. Si ya se ejecutó antes de la restauración, se ejecutará dos veces.
restore-end-detail = Hazlo solo cuando todos los remitentes hayan dejado de reintentar lo que enviaron antes de la restauración. Las operaciones retenidas siguen retenidas. Si no, las comprobaciones terminan solas el { $name }.
restore-end-button = Dejar de comprobar
restore-end-done = Las solicitudes nuevas vuelven a ejecutarse con normalidad.
restore-end-already = Las solicitudes nuevas ya se ejecutan con normalidad.

## The audit trail

audit-about = Quién hizo qué, cuándo y por qué. La base de datos no permite modificar este registro.
audit-when = Cuándo
audit-who = Quién
audit-what = Qué
audit-subject = Sobre
audit-why = Por qué
audit-from = Desde
audit-to = Hasta
audit-search = Operación o nombre
audit-any-actor = Cualquiera
audit-any-action = Todo
audit-filter = Filtrar
audit-clear = Quitar filtros
audit-empty = No hay coincidencias
audit-empty-help = Prueba con menos filtros. Lo que Constancia hace por su cuenta está en el historial de cada operación.
audit-command-line = Línea de comandos
audit-job = Sus operaciones
audit-version = versión { $number }
audit-action-verify = Verificó
audit-action-resume = Reanudó
audit-action-hand_off = Derivó
audit-action-resolve = Resolvió
audit-action-approve = Aprobó
audit-action-reject = Rechazó
audit-action-withdraw = Retiró una aprobación
audit-action-edit = Editó
audit-action-decide = Decidió
audit-action-reissue = Reemitió
audit-action-cancel = Canceló
audit-action-release = Liberó
audit-action-acknowledge = Dio por visto
audit-action-take = Tomó el caso
audit-action-note = Añadió una nota
audit-action-send_now = Terminó una espera
audit-action-fill_in = Rellenó un campo
audit-action-redraft = Pidió otro borrador
audit-action-prepare_again = Preparó de nuevo
audit-action-import = Importó claves como ya atendidas
audit-action-run_ignored = Ejecutó eventos ignorados
audit-action-pause = Pausó
audit-action-confirm_key = Confirmó que ninguna solicitud antigua puede volver
audit-action-configure_workflow = Configuró un flujo
audit-action-configure_destination = Configuró un destino
audit-action-unpause = Quitó una pausa
audit-action-start_bulk = Inició una acción en lote
audit-action-stop_bulk = Detuvo una acción en lote
audit-action-add_account = Creó una cuenta
audit-action-set_roles = Cambió los roles
audit-action-set_email = Cambió una dirección de correo
audit-action-disable_account = Desactivó una cuenta
audit-action-enable_account = Activó una cuenta
audit-action-reset_password = Asignó una contraseña nueva
audit-action-change_password = Cambió su contraseña
audit-action-add_token = Creó un token
audit-action-revoke_token = Revocó un token
audit-action-end_restore_window = Terminó las comprobaciones tras una restauración
audit-action-restore_noticed = Detectó que la base de datos puede haber olvidado trabajo
audit-action-nothing_lost = Declaró que no se perdió nada al trasladar la base de datos
audit-action-after_restore = Preparó una copia restaurada
audit-action-erase = Borró datos personales
audit-action-flag = Encontró una diferencia en el destino
audit-choice-copied = es una copia
audit-choice-added = añadido
audit-choice-changed = modificado
audit-choice-removed = retirado
audit-choice-new_timeline = un paso a una réplica o una recuperación
audit-choice-lost_commits = falta trabajo guardado
audit-choice-applied = sí ocurrió
audit-choice-not_applied = no ocurrió
audit-choice-skip = omitirla
audit-choice-keep = mantener la original
audit-choice-correct = usar los datos nuevos
audit-choice-supply = aportó los datos
audit-choice-copy = es una copia
audit-choice-go_ahead = es una solicitud aparte
audit-choice-split = separarla como otra solicitud

## People

people-about = Quién puede iniciar sesión y qué puede hacer.
people-tabs = Personas y tokens
person-add = Añadir una persona
person-add-button = Crear la cuenta
person-added = { $name } ya puede iniciar sesión.
person-password-done = { $name } tiene una contraseña nueva.
person-saved = Se guardó la cuenta { $name }.
person-name-hint = Para iniciar sesión, sin espacios. No se puede cambiar después.
person-email = Correo
person-email-hint = Aquí llegan las notificaciones.
person-roles = Roles
person-roles-hint = Cualquiera puede ver las operaciones y los informes. Ningún rol incluye a otro.
person-role-operator = Atiende la bandeja: verifica, reanuda, resuelve y decide. Puede pausar un destino.
person-role-approver = Aprueba, edita o rechaza lo que está por enviarse.
person-role-manager = Sigue los informes. No actúa sobre las operaciones.
person-role-admin = Gestiona personas y tokens. Puede pausar un destino.
person-active = Activa
person-disabled = Desactivada
person-since = Creada el { $time }.
person-trail = Ver lo que ha hecho
person-access = Acceso
person-disable-title = ¿Desactivar a { $name }?
person-disable-effect = Se cierran todas las sesiones de { $name }, que no podrá volver a entrar.
person-disable-detail = Sus casos abiertos quedan sin responsable y sus acciones en lote se detienen. Lo que hizo sigue registrado. Puedes volver a activar la cuenta más adelante.
person-disable-button = Desactivar la cuenta
person-disable-done = La cuenta { $name } está desactivada. Sus casos están en la bandeja, sin responsable.
person-enable-title = ¿Activar a { $name }?
person-enable-effect = { $name } podrá volver a entrar, con la misma contraseña y los mismos roles.
person-enable-detail = No recupera los casos que tenía.
person-enable-button = Activar la cuenta
person-enable-done = { $name } puede volver a entrar.

## Tokens

tokens-title = Tokens de API
tokens-about = Contraseñas para programas. Ningún token puede aprobar nada.
tokens-api = Qué puede llamar un token
scope-read = Leer
scope-automate = Automatizar
token-scope = Permiso
token-scope-read = Lee operaciones y métricas.
token-scope-automate = Además envía eventos, escribe borradores y notas, cancela operaciones y realiza las etapas que corresponden a un programa externo.
token-name = Nombre
token-name-hint = El programa que lo usará, como n8n. El historial muestra este nombre.
token-last-used = Último uso
token-never = Nunca
token-active = Activo
token-revoked = Revocado
token-add = Añadir un token
token-add-button = Crear el token
token-copy = Copia el token ahora. No se volverá a mostrar.
token-revoke = Revocar
token-revoke-title = ¿Revocar el token { $name }?
token-revoke-effect = Desde ahora se rechazará a todo programa que lo use.
token-revoke-detail = No se puede deshacer. Para cambiar un token sin interrupciones, crea antes el nuevo.
token-revoke-button = Revocar el token
token-revoke-done = El token { $name } está revocado.

## My account

account-ask-admin = Un administrador puede cambiar tu correo y tus roles.
account-preferences = Preferencias
account-language = Idioma
account-own-language = Español
account-language-browser = El del navegador
account-time-zone = Zona horaria
account-time-zone-hint = Elige una ciudad que tenga tu misma hora.
account-theme = Apariencia
account-theme-system = La del dispositivo
account-theme-light = Clara
account-theme-dark = Oscura
account-saved = Se guardaron tus preferencias.
account-password = Cambiar mi contraseña
account-password-effect = Tu sesión sigue abierta aquí y se cierra en todos los demás sitios.
account-current-password = Contraseña actual
account-new-password = Contraseña nueva
account-password-again = Repite la contraseña
account-passwords-differ = Las dos contraseñas no coinciden. Escríbelas de nuevo.
account-password-wrong = Esa no es tu contraseña actual.
account-password-done = Se cambió tu contraseña.

## The first account

setup-title = Crea la primera cuenta
setup-about = Tendrá todos los roles. Después podrás añadir a tu equipo.
setup-button = Crear la cuenta y entrar
setup-done = Tu cuenta está lista. Añade a las personas que trabajarán contigo.
