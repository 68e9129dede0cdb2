## The inbox

inbox-about = Lo que requiere a una persona, primero lo más urgente.
whose-all = Todos
whose-mine = Míos
whose-unowned = Sin responsable
inbox-empty-all = Nada requiere atención
inbox-empty-mine = No tienes casos pendientes
inbox-empty-unowned = Todos los casos tienen responsable
inbox-empty-hint = Cuando Constancia no pueda continuar sola de forma segura, el caso aparecerá aquí con lo que se sabe y lo que hay que hacer.
inbox-protection = la protección vence en { $left }
inbox-more = Ver todos en la lista
inbox-open = Abrir
all-verify = Verificar todas
all-resume = Reanudar todas

incident-since = la más antigua lleva { $duration }
incident-see = Ver los casos
incident-outcome_unknown = { $count } operaciones tienen un resultado incierto en { $destination }
incident-doubled = { $count } operaciones pueden haberse hecho dos veces en { $destination }
incident-refused = El destino { $destination } rechazó { $count } operaciones
incident-rejected = Se denegó la aprobación de { $count } operaciones para { $destination }
incident-unclaimed = Nadie reclamó { $count } operaciones en { $destination }
incident-retries_exhausted = { $count } operaciones no llegaron a { $destination }
incident-bounced = { $count } correos enviados por { $destination } fueron devueltos
incident-contradicted = { $count } operaciones no coinciden con lo que dice { $destination }
incident-destination_removed = { $count } operaciones se detuvieron porque { $destination } salió de la configuración
incident-workflow_removed = { $count } operaciones para { $destination } se detuvieron porque su flujo salió de la configuración
incident-conflict = { $count } solicitudes de { $workflow } llegaron de nuevo con otros datos
incident-no_key = { $count } solicitudes de { $workflow } llegaron sin clave
incident-similar_key = { $count } solicitudes de { $workflow } tienen una clave parecida a otra
incident-missing_data = { $count } operaciones de { $workflow } no se pueden preparar
incident-gap = En «{ $stage }»: { $gap }
incident-next-conflict = Compara lo que llegó y decídelas juntas o una a una.
incident-next-no_key = Comprueba que el origen siga enviando la clave, y luego decídelas.
incident-next-similar_key = Decide si son repeticiones.
incident-next-missing_data = Si el error está en el flujo, pide que lo corrijan y prepáralas de nuevo. Si está en los datos, aporta cada valor o cancélalas.
incident-next-mended = El flujo ha cambiado desde entonces. Prepáralas de nuevo con su versión actual.
inbox-no-events = Aún no ha llegado ningún evento
inbox-no-events-hint = Cada flujo tiene una dirección para pegar en el formulario, la tienda o la automatización que envía sus eventos.
inbox-to-workflows = Ver los flujos
rest-down = { $destination } sigue fallando, así que está en reposo
rest-credential = { $destination } rechaza nuestra credencial, así que está en reposo
rest-next-down = Se prueba con una llamada cada vez. Las demás esperan, no gastan reintentos y salen solas cuando vuelva.
rest-next-credential = Pide que renueven la credencial. Lo que espera no gasta reintentos y sale solo cuando una prueba funcione.
rest-waiting = En espera: { $count }
rest-since = en reposo desde hace { $duration }
rest-next-try = próxima prueba { $when }
rest-try = Probar ahora
rest-try-done = Si { $destination } está en reposo y hay trabajo esperando, se está probando ahora.
list-one-incident = Solo se muestran los casos de un incidente.
list-matching-state = Todas las que coinciden:
approvals-together = Revisarlas juntas
incident-next-outcome_unknown = Averigua en el destino cuáles ocurrieron, y resuelve juntas las demás.
incident-next-doubled = Comprueba cada una en el destino y dala por vista.
incident-next-refused = Corrige aquello de lo que se queja el destino y reanúdalas, o prepáralas de nuevo si fallaba una plantilla. Ninguna se hizo.
incident-next-rejected = Edita cada una en una versión nueva, pide que corrijan el flujo y prepáralas de nuevo, o cancélalas.
incident-next-unclaimed = Comprueba que el programa externo funciona y reanúdalas.
incident-next-retries_exhausted = Cuando el destino vuelva a funcionar, reanúdalas. No se hizo ninguna.
incident-next-bounced = Reemite cada uno con la dirección corregida, o dalo por visto.
incident-next-contradicted = Comprueba cada una en el destino y dala por vista.
incident-next-destination_removed = Pide que restauren la configuración y reanúdalas.
incident-next-workflow_removed = Pide que restauren la configuración y reanúdalas.

pulse-title = Señales de actividad
pulse-servers = { $count ->
        [one] La automatización está en marcha
       *[other] La automatización está en marcha en { $count } servidores
    }
pulse-stopped = La automatización no está en marcha: no se envía ni se comprueba nada, y esta bandeja puede estar incompleta.
pulse-last-beat = Su última señal fue { $when }.
pulse-paused = El destino { $destination } está en pausa. Su trabajo espera y no se pierde nada.
pulse-heard = última solicitud { $when }
pulse-quiet = El flujo { $workflow } lleva { $duration } sin recibir solicitudes, más de lo previsto. Revisa su origen.
pulse-never = aún sin solicitudes
pulse-reconciling = En comprobación automática: { $count }

## The list

list-search = Clave, contacto, correo, id de registro o referencia
list-filters = Filtros
list-operation = Operación
list-state = Estado
list-workflow = Flujo
list-reason = Motivo
list-owner = Responsable
list-destination = En espera en
list-contact = Contacto
list-received = Recibida
list-from = Desde
list-to = Hasta
list-any = Cualquiera
list-all = Todas
list-apply = Aplicar
list-clear = Quitar los filtros
list-select = Seleccionar
list-selected = Las marcadas:
list-matching = Todas las coincidencias sin resolver:
list-bulk-jobs = Acciones en lote
list-newest = Más recientes
list-older = Anteriores
list-none-yet = Aún no ha llegado ninguna solicitud
list-none-yet-hint = Cada solicitud que una tienda, un formulario u otra automatización envíe a Constancia aparecerá aquí como una operación.
list-no-match = Ninguna operación coincide
list-no-match-hint = Busca un valor completo: una clave, un contacto, una dirección de correo, el id de un registro, una referencia o un Message-ID. No importan las mayúsculas ni los espacios sobrantes.
search-cut-short = La búsqueda se cortó en { $count } coincidencias, así que a esta lista y a sus recuentos les faltan algunas. Busca algo menos común, como una clave.
lineage-reissue_of = Reemisión
lineage-split_from = Separada
lineage-reissued_as = Reemitida

## Approvals

approvals-about = Nada de esto se envía hasta que lo lea un aprobador. Primero, lo que más lleva esperando.
approvals-empty = No hay nada por aprobar
approvals-empty-hint = Cuando un mensaje necesite el visto bueno de una persona, aparecerá aquí tal como se enviaría.
approvals-request = «{ $stage }» en { $destination }
approvals-version = versión { $version } de { $name }
approvals-lapsed = su aprobación venció
approvals-review = Revisar
approvals-more = Más
