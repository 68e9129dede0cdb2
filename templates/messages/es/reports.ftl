## Links from other pages

evidence-link = Constancia completa
effort-link = Añadir tiempo dedicado fuera
export-link = Descargar CSV

## Time spent on one case

effort-title = Tiempo dedicado a este caso
effort-intro = El tiempo en estas páginas ya se mide. Añade el que dedicaste fuera, por ejemplo al teléfono o en el registro del proveedor. Los informes lo muestran aparte, como declarado.
effort-minutes = Minutos dedicados fuera
effort-add = Añadir el tiempo
effort-added = Tiempo añadido: { $count } min.
effort-bad-minutes = Escribe minutos enteros, de 1 a { $most }.
effort-never-held = Esta operación nunca quedó retenida para una persona, así que no tiene tiempo de recuperación.
effort-kind = Cómo se sabe
effort-measured = Medido
effort-declared = Declarado
effort-retract = Quitar
effort-retracted = Se quitó el tiempo declarado.

## Tables

report-column-when = Cuándo
report-column-who = Quién
report-column-time = Tiempo
report-column-since = Desde
report-column-day = Día
report-column-operation = Operación
report-column-workflow = Flujo
report-column-reason = Motivo
report-column-detail = Qué
report-column-destination = Destino
report-column-owner = Responsable
report-column-note = Nota
report-column-age = Antigüedad
report-column-cause = Causa
report-column-remedy = Cómo evitarlo
report-no-operation = Sin operación
report-no-destination = Al llegar
report-no-owner = Nadie
report-no-rows = Aquí no hay nada que contar.
report-next-page = Página siguiente
report-percent = { $count } %
report-points = { $count } p. p.
report-minutes-seconds = { $minutes } min { $seconds } s

report-event-created = Solicitud nueva
report-event-duplicate = Repetido
report-event-conflict = Misma clave, otros datos
report-event-no_key = Sin clave
report-event-ignored = Ignorado
report-milestone-confirmed = Confirmado
report-milestone-accepted = Aceptado
report-milestone-delivered = Entregado
report-milestone-bounced = Devuelto
report-milestone-doubt_began = Resultado incierto
report-milestone-doubt_settled_alone = Aclarado por Constancia
report-milestone-doubt_settled_by_person = Aclarado por una persona
report-override-resolve_applied = Declaró que sí ocurrió
report-override-resolve_not_applied = Declaró que no ocurrió
report-override-resolve_skip = Omitió una etapa
report-override-decide_keep = Conservó los datos originales
report-override-decide_correct = Usó los datos posteriores
report-override-decide_supply = Aportó datos
report-override-decide_copy = La marcó como copia
report-override-decide_go_ahead = La dejó seguir
report-override-decide_split = La separó como otra solicitud
report-override-reissue = La reemitió
report-override-cancel = La canceló
report-override-edit = Editó el contenido

## The report

report-period = Periodo
report-from = Desde
report-to = Hasta
report-show = Mostrar
report-bad-period = Elige un primer día que no sea posterior al último, y como mucho { $most } días.
report-all-workflows = Todos los flujos
report-span = { $from } – { $to }
report-against = { $period }, frente a { $before }
report-as-of = Datos del { $time }
report-sample-title = Historial de ejemplo.
report-sample = La demostración inventó los flujos llamados «sample» y el tiempo dedicado a ellos. No describen ningún negocio real.
report-this-period = Este periodo
report-before = Anterior
report-change = Cambio
report-at-start = Al empezar el periodo
report-as-table = Ver como tabla
report-unresolved = Qué está sin resolver
report-chart-unresolved_at_end = Sin resolver al final de cada día
report-chart-operations = Operaciones por día
report-chart-unknown_outcomes = Resultados inciertos por día
report-by-age = Ahora, por antigüedad
report-by-reason = Ahora, por motivo
report-by-destination = Ahora, por destino
report-by-owner = Ahora, por responsable
report-age-under_hour = Menos de una hora
report-age-under_day = De 1 a 24 horas
report-age-under_week = De 1 a 7 días
report-age-older = Una semana o más
report-oldest = Las más antiguas ahora
report-causes = En qué se va el tiempo del equipo
report-costliest = El destino más costoso es «{ $destination }», con el { $share } del tiempo, medido y declarado.
report-no-causes = En este periodo nada quedó retenido para una persona.
report-recovery = Cuánto tarda la recuperación
report-holds = Casos para una persona
report-doubts = Envíos en duda
report-activity = Qué entró y qué salió
report-activity-intro = Cada cosa se cuenta por separado: una solicitud puede llegar tres veces y crear una sola tarea.
report-counts = Recuentos
report-overrides-intro = Cuando la palabra de una persona sustituyó a las pruebas o a una regla.
report-all-overrides = Estas son las últimas. Ver las { $count }.
report-file-figures = Todas las cifras
report-file-days = Día a día
report-file-unresolved = Sin resolver
report-file-causes = Tiempo por causa
report-file-overrides = Intervenciones
report-semicolons = Si Excel lo pone todo en una columna, descarga el archivo con punto y coma:
report-how-to-read = Cada número abre las filas que cuenta, y cada nombre, su definición.
report-definitions = Qué significa cada cifra
report-definitions-intro = Un periodo son días completos en tu zona horaria, y se compara con otros tantos días justo anteriores. Cada cosa cuenta el día en que ocurrió. Una cifra que dice «ahora» no depende del periodo.

## What would end each cause

remedy-receipts = Activa los avisos de entrega. Un aviso prueba que el correo salió, sin que intervenga nadie.
remedy-timeout = Los avisos de entrega están activos, pero ninguno llegó antes. Espera más la respuesta del servidor y comprueba que los avisos llegan.
remedy-lookup = Permite que Constancia consulte este destino, para que averigüe por su cuenta qué pasó.
remedy-settles_within = Si el destino documenta cuánto puede tardar en aparecer un registro, decláralo. Así, una consulta sin resultado permite otro envío.
remedy-idempotency = Si el destino acepta claves de idempotencia, decláralo. Así, un envío en duda se puede repetir sin riesgo.
remedy-retry = Aquí repetir un envío es seguro, pero se agotaron los intentos. Permite más, o esperas más largas.
remedy-retries_exhausted = Permite más intentos o esperas más largas, para que duren más que una caída.
remedy-unclaimed = Comprueba que el programa externo funciona, o dale más tiempo.
remedy-conflict = Si el origen cambia un campo sin importancia, como una fecha, exclúyelo de la comparación.
remedy-no_key = Usa como clave un campo que el origen envíe siempre.
remedy-similar_key = Si las claves que solo difieren en mayúsculas, espacios o ceros son solicitudes distintas, decláralo.
remedy-missing_data = Haz obligatorio el campo en el origen, o dale un valor por defecto en la plantilla de la etapa.
remedy-rejected = Lee los motivos de los aprobadores y corrige la plantilla de la etapa.
remedy-doubled = Haz que el destino rechace un segundo registro con la misma referencia, y comprueba bien antes de declarar que un envío no ocurrió.
remedy-refused = Ningún ajuste lo evita. La respuesta del destino indica el fallo: suele ser una credencial vencida o un campo que no acepta.
remedy-bounced = Ningún ajuste lo evita. Valida las direcciones donde la gente las escribe.
remedy-contradicted = Ningún ajuste lo evita. Averigua quién cambia o borra registros en el destino.
remedy-destination_removed = Deja que terminen las operaciones de un destino antes de quitarlo.
remedy-workflow_removed = Deja que terminen las operaciones de un flujo antes de quitarlo.
remedy-handed_off = Ningún ajuste lo evita. Una persona decidió sacarlas de la automatización.

## One operation's whole record

evidence-intro = Todo lo que Constancia guarda sobre esta operación, a { $time } ({ $zone }).
evidence-json = Descargar JSON
evidence-state = Estado
evidence-contact = Contacto
evidence-stages = Etapas
evidence-reference = Referencia
evidence-record = Id en el destino
evidence-acceptance = Aceptado
evidence-delivery = Entrega
evidence-no-acceptance = No consta respuesta
evidence-version = Versión { $version }, de { $name }, { $time }
evidence-data = Datos recibidos y aportados
evidence-supplied = Aportados por { $name }
evidence-data-note = Cada contenido distinto se muestra una vez, hasta 20 MiB en total.
