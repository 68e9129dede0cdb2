## The operation page

case-keyless = Sin clave ({ $id })
case-unowned = Sin responsable
case-owned-by = responsable: { $name }
case-for = desde hace { $duration }
case-next = Qué hacer:
case-stages = Etapas
case-history = Historial
case-about = Esta solicitud
case-arrivals = Llegadas
case-events = { $count ->
        [one] Llegó una vez
       *[other] Llegó { $count } veces
    }
case-actions = Toda la operación
case-others = Del mismo contacto
open-approve = Revisar y aprobar

relation-copy_of = Es copia de
relation-original_of = Es el original de
relation-split_from = Se separó de
relation-split_into = Una solicitud posterior se separó como
relation-reissue_of = Es una reemisión de
relation-reissued_as = Se reemitió como

channel-http = Registro · { $destination }
channel-smtp = Correo · { $destination }
channel-external = Programa externo · { $destination }
channel-model = Modelo · { $destination }
channel-read = Lectura · { $destination }

## One stage

stage-record = Registro
stage-records = Registros
stage-open-at = Abrir en { $destination }
stage-opens-outside = (abre el destino en otra pestaña)
stage-evidence = Prueba
stage-approval = Aprobación
stage-accepted = Aceptación
stage-delivered = Entrega
stage-protection = Protección
stage-reference = Referencia
stage-content = Contenido, versión { $version }
stage-sends = { $count ->
        [one] Un intento, el { $time }
       *[other] { $count } intentos, el último el { $time }
    }
stage-never-sent = Sin enviar
stage-waits-its-turn = Sin enviar. Espera a la etapa anterior.

proof-reply = El destino lo confirmó el { $time }
proof-late_reply = La respuesta del destino llegó tarde, el { $time }
proof-lookup = Encontrado al consultar el { $time }
proof-lookup-after-loss = Encontrado al consultar el { $time }, tras perderse la respuesta
proof-report = Confirmado por un aviso de entrega el { $time }
proof-person = { $name } declaró que ocurrió, el { $time }
proof-carried_over = Se hizo en la operación original y no se repite
proof-parts = Todos sus efectos estaban confirmados el { $time }
proof-read = Respondió el { $time }. Esa respuesta se conserva.
proof-read-typed = Una persona escribió la respuesta el { $time }
stage-presumed = No quedó constancia tras la restauración. Pudo enviarse en cualquier momento entre la copia y el { $time }

accepted-yes = Sí:
accepted-without-reply = Sí, aunque nunca se vio la respuesta del servidor
accepted-on-word = Lo dice una persona. No lo muestra ninguna respuesta ni informe
accepted-on-word-after-refusal = Lo dice una persona, aunque el servidor lo rechazó
accepted-after-all = Sí, según una prueba posterior, aunque nuestro último intento había fallado
accepted-not-this-version = Esta versión no se ha enviado
accepted-waiting = Esperando la respuesta del servidor
accepted-no-reply = Sin respuesta
accepted-presumed = No se sabe: no consta en la copia
accepted-refused = No: el servidor lo rechazó
accepted-no = No

approval-needed = Necesaria antes del envío
approval-given = La dio { $name } el { $time }
approval-valid = La dio { $name } el { $time }; vale hasta el { $until }
approval-lapsed = La dio { $name } el { $time }, pero venció el { $until }

cover-unique = El destino rechaza un segundo registro con esta referencia
cover-key = Reenviar es seguro durante { $left } más, hasta el { $until }
cover-lapsed = Venció el { $until }
cover-settles = Desde el { $time }, una consulta sin resultados demuestra que no ocurrió
cover-not-this-send = La protección del destino no cubre este envío
cover-none = Ninguna en este destino
cover-report-only = Volver a enviar podría duplicarlo. Un informe de entrega aún puede probar que el primero llegó

## Content

content-from = De
content-to = Para
content-cc = Cc
content-bcc = Cco
content-reply_to = Responder a
content-attachments = Adjuntos
content-html-words = Palabras del HTML
content-links = Enlaces
content-pictures = Imágenes
content-layout = Formato
content-layout-changed = Ha cambiado. Mira el correo tal como lo verán.
content-hidden-words = Palabras que no todos verán
content-source-changed = Sus palabras y enlaces son los mismos, pero su código ha cambiado:
content-full-view = Vista completa
content-load-pictures = Cargar las imágenes de internet
content-links-caption = Adónde llevan sus enlaces
content-links-unlisted = Este correo es demasiado grande para listar sus enlaces. Búscalos en su HTML, más abajo.
content-subject = Asunto
content-text = Texto
content-html = HTML
content-path = Dirección
content-instructions = Instrucciones
content-html-caption = Tal como lo verá la mayoría. Aquí los enlaces no se abren.
content-text-caption = Como texto sin formato
content-source = El propio HTML
content-abridged = Es demasiado grande para listarlo entero. Abre el texto exacto, más abajo, para verlo todo.
content-bytes = Tal como se envía
version-title = «{ $stage }», versión { $version }

## History

arrival-created = Llegó la solicitud.
arrival-duplicate = Llegó de nuevo. No se repitió nada.
arrival-conflict = Llegó de nuevo con datos distintos.
arrival-no_key = Llegó la solicitud, sin clave.
arrival-ignored = Se ignoró un evento.

moment-more-events = { $count ->
        [one] Llegó una vez más.
       *[other] Llegó { $count } veces más.
    }
moment-more = Aquí se omiten { $count } entradas.
moment-prepared = Constancia preparó la versión { $version } de «{ $stage }».
moment-written = { $name } escribió la versión { $version } de «{ $stage }».
moment-send = { $name } envió «{ $stage }».
moment-tried = { $name } intentó enviar «{ $stage }».
moment-resend = { $name } volvió a intentar «{ $stage }», con protección.
moment-reserved = { $name } se encargó de «{ $stage }».
moment-presumed = Tras una restauración, «{ $stage }» se considera posiblemente enviada, en cualquier momento entre la copia y este instante.
moment-lookup = { $name } buscó «{ $stage }» en { $destination }.
moment-read = { $name } consultó a { $destination } para «{ $stage }».
moment-left-out = Una regla dejó fuera «{ $stage }».
moment-items-done = Se atendieron todos los elementos de «{ $stage }».
moment-shared-done = La solicitud continuó tras la etapa compartida «{ $stage }».
moment-report = Llegó un aviso sobre { $address }.
moment-accepted = Aceptado
moment-open = En curso
moment-late = Prueba posterior: { $outcome }.
moment-settled = Una consulta posterior demostró que no tuvo efecto.
moment-see-all = Ver todo
moment-see-data = Datos
moment-see-content = Contenido
moment-see-other = Abrir esa operación

raw = Detalles
raw-answer = Respuesta
raw-record = Registro
raw-version = Versión
raw-ended = Terminó
raw-attempt = Intento
raw-report = Aviso

did-verify = { $name } verificó «{ $stage }».
did-resume = { $name } reanudó «{ $stage }».
did-hand_off = { $name } derivó el caso a { $subject }.
did-resolve = { $name } resolvió «{ $stage }».
did-resolve-applied = { $name } declaró que «{ $stage }» sí ocurrió.
did-resolve-not_applied = { $name } declaró que «{ $stage }» no ocurrió.
did-resolve-skip = { $name } omitió «{ $stage }».
did-approve = { $name } aprobó la versión { $version } de «{ $stage }».
did-reject = { $name } rechazó la versión { $version } de «{ $stage }».
did-withdraw = { $name } retiró la aprobación de «{ $stage }».
did-edit = { $name } editó «{ $stage }».
did-reserve = { $name } se encargó de «{ $stage }».
did-decide = { $name } tomó una decisión.
did-decide-keep = { $name } mantuvo los datos originales.
did-decide-correct = { $name } eligió los datos posteriores.
did-decide-supply = { $name } completó los datos que faltaban.
did-decide-copy = { $name } marcó una solicitud como copia de otra.
did-decide-go_ahead = { $name } decidió que es una solicitud aparte.
did-decide-split = { $name } separó la solicitud posterior.
did-reissue = { $name } reemitió la operación.
did-cancel = { $name } canceló la operación.
did-release = { $name } la devolvió a la automatización.
did-acknowledge = { $name } dio el caso por visto.
did-take = { $name } tomó el caso.
did-note = { $name } escribió una nota.
did-send_now = { $name } terminó la espera de «{ $stage }».
did-fill_in = { $name } completó campos de «{ $stage }».
did-redraft = { $name } volvió a consultar al modelo para «{ $stage }».
did-prepare_again = { $name } hizo preparar de nuevo las etapas sin enviar, con el flujo actual.
did-erase = { $name } borró sus datos personales.
did-other = { $name }: { $action }.

## Events

events-about = Se guardan todas las llegadas. Una repetición recibe el resultado guardado y no vuelve a ejecutar nada.
events-outcome = Qué fue
events-delivery = Id de envío del remitente
event-title = Una llegada
event-data = Datos
event-body = Tal como llegó
event-origin = Origen
event-source = Tipo de origen
event-peer = Dirección de red
event-token = Enviado con el token
event-id = Id del evento
