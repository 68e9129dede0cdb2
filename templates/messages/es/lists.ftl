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
incident-next-outcome_unknown = Averigua en el destino cuáles ocurrieron y resuelve las demás una por una.
incident-next-doubled = Comprueba cada una en el destino y dala por vista.
incident-next-refused = Corrige lo que señala el destino y reanúdalas. No se hizo ninguna.
incident-next-rejected = Crea una versión nueva de cada una, o cancélala.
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

## Approvals

approvals-about = Nada de esto se envía hasta que lo lea un aprobador. Primero, lo que más lleva esperando.
approvals-empty = No hay nada por aprobar
approvals-empty-hint = Cuando un mensaje necesite el visto bueno de una persona, aparecerá aquí tal como se enviaría.
approvals-request = «{ $stage }» en { $destination }
approvals-version = versión { $version } de { $name }
approvals-lapsed = su aprobación venció
approvals-review = Revisar
approvals-more = Más
