## The preview

bulk-ask-verify = Verificar varias a la vez
bulk-ask-resume = Reanudar varias a la vez
bulk-explain-verify = Cada una se consulta en su destino. La que aparezca sigue con su siguiente etapa.
bulk-explain-resume = Cada una se comprueba de nuevo justo antes de enviarla. Las etapas confirmadas no se repiten.
bulk-title-verify = { $count ->
    [one] Verificar 1 operación
   *[other] Verificar { $count } operaciones
}
bulk-title-resume = { $count ->
    [one] Reanudar 1 operación
   *[other] Reanudar { $count } operaciones
}
bulk-safe-verify = { $count ->
    [one] 1 se puede verificar
   *[other] { $count } se pueden verificar
}
bulk-safe-resume = { $count ->
    [one] 1 se puede reanudar sin riesgo
   *[other] { $count } se pueden reanudar sin riesgo
}
bulk-at-verify = Por consultar en { $destination }.
bulk-at-resume = Por enviar a { $destination }.
bulk-not-done = Ningún intento anterior tuvo efecto.
bulk-protected = { $count ->
    [one] Puede que 1 ya haya llegado; el destino no la hará dos veces.
   *[other] Puede que { $count } ya hayan llegado; el destino no las hará dos veces.
}
bulk-paused = { $destination } está en pausa, así que esperan a que termine.
bulk-locked = { $count ->
    [one] 1 está bloqueada y no se tocará
   *[other] { $count } están bloqueadas y no se tocarán
}
bulk-and-more = y { $count } más
bulk-too-many = Una acción masiva de este tipo admite { $count } operaciones, y hay más que coinciden.
bulk-older = Ver las siguientes
bulk-note-hint = Queda en el historial de cada operación.
bulk-nothing = No hay ninguna operación seleccionada
bulk-nothing-help = Marca operaciones en la lista, o abre un incidente en la bandeja, y elige qué hacer.
bulk-choose = Ver las operaciones sin resolver

## Progress

bulk-list = Acciones en lote
bulk-list-empty = Aún no hay acciones en lote
bulk-running = En curso
bulk-stopped = Detenida
bulk-started = Iniciada por { $name } el { $time }
bulk-may-leave = Puedes cerrar esta página. El trabajo sigue al ritmo del destino, incluso tras un reinicio.
bulk-stop = Detener el resto
bulk-stop-done = Detenida. Lo que ya estaba en camino terminará.
bulk-stop-late = No quedaba nada que detener.
bulk-stopped-by = { $name } la detuvo.
bulk-stopped-account = Se detuvo porque { $name } ya no puede actuar con el rol necesario.
bulk-untouched = { $count ->
    [one] 1 operación quedó sin tocar.
   *[other] { $count } operaciones quedaron sin tocar.
}
bulk-standing = Cómo están ahora
bulk-left-alone = Sin tocar
bulk-changed = La operación cambió después de la vista previa.
bulk-ask-prepare_again = Preparar de nuevo varias a la vez
bulk-explain-prepare_again = Sus etapas sin enviar se preparan con el flujo tal como es ahora, y luego siguen. Las etapas confirmadas nunca se repiten.
bulk-title-prepare_again = { $count ->
    [one] Preparar de nuevo 1 operación
   *[other] Preparar de nuevo { $count } operaciones
}
bulk-safe-prepare_again = { $count ->
    [one] 1 se puede preparar de nuevo
   *[other] { $count } se pueden preparar de nuevo
}
many-prepare_again = Preparar de nuevo
all-prepare_again = Preparar todas de nuevo
bulk-ask-resolve = Resolver varias a la vez
bulk-explain-resolve = Una misma conclusión y una misma nota quedan registradas en cada una, a tu nombre.
bulk-title-resolve = { $count ->
    [one] Resolver 1 operación
   *[other] Resolver { $count } operaciones
}
bulk-safe-resolve = { $count ->
    [one] 1 se puede resolver
   *[other] { $count } se pueden resolver
}
many-resolve = Resolver
all-resolve = Resolver todas
bulk-ask-decide = Decidir varias a la vez
bulk-explain-decide = Una misma decisión queda registrada en cada una, a tu nombre. Abre cualquiera para ver sus datos.
bulk-title-decide = { $count ->
    [one] Decidir 1 operación
   *[other] Decidir { $count } operaciones
}
bulk-safe-decide = { $count ->
    [one] 1 se puede decidir
   *[other] { $count } se pueden decidir
}
many-decide = Decidir
all-decide = Decidir todas
bulk-ask-acknowledge = Dar por vistas varias a la vez
bulk-explain-acknowledge = Esto cierra sus retenciones y no deshace nada. Las etapas sin enviar siguen después.
bulk-title-acknowledge = { $count ->
    [one] Dar por vista 1 operación
   *[other] Dar por vistas { $count } operaciones
}
bulk-safe-acknowledge = { $count ->
    [one] 1 se puede dar por vista
   *[other] { $count } se pueden dar por vistas
}
many-acknowledge = Dar por vistas
all-acknowledge = Dar todas por vistas
bulk-ask-release = Liberar varias a la vez
bulk-explain-release = Vuelven a la automatización. Lo que se desconoce o está retenido sigue igual.
bulk-title-release = { $count ->
    [one] Liberar 1 operación
   *[other] Liberar { $count } operaciones
}
bulk-safe-release = { $count ->
    [one] 1 se puede liberar
   *[other] { $count } se pueden liberar
}
many-release = Liberar
all-release = Liberar todas
bulk-ask-hand_off = Derivar varias a la vez
bulk-explain-hand_off = La persona que elijas pasa a ser su responsable. No se envía nada automáticamente hasta que las reanude o las libere.
bulk-title-hand_off = { $count ->
    [one] Derivar 1 operación
   *[other] Derivar { $count } operaciones
}
bulk-safe-hand_off = { $count ->
    [one] 1 se puede derivar
   *[other] { $count } se pueden derivar
}
many-hand_off = Derivar
all-hand_off = Derivar todas
bulk-ask-cancel = Cancelar varias a la vez
bulk-explain-cancel = No se envía nada más para ellas. Lo ya confirmado no se deshace.
bulk-title-cancel = { $count ->
    [one] Cancelar 1 operación
   *[other] Cancelar { $count } operaciones
}
bulk-safe-cancel = { $count ->
    [one] 1 se puede cancelar
   *[other] { $count } se pueden cancelar
}
many-cancel = Cancelar
all-cancel = Cancelar todas
bulk-ask-approve = Aprobar varias a la vez
bulk-explain-approve = Apruebas exactamente las versiones de abajo, cada una para un solo envío. La que cambie mientras tanto se deja como está.
bulk-title-approve = { $count ->
    [one] Aprobar 1 operación
   *[other] Aprobar { $count } operaciones
}
bulk-safe-approve = { $count ->
    [one] 1 se puede aprobar
   *[other] { $count } se pueden aprobar
}
many-approve = Aprobar
all-approve = Aprobar todas
bulk-ask-reject = Rechazar varias a la vez
bulk-explain-reject = Las versiones de abajo no se envían. Van a la bandeja con tu motivo.
bulk-title-reject = { $count ->
    [one] Rechazar 1 operación
   *[other] Rechazar { $count } operaciones
}
bulk-safe-reject = { $count ->
    [one] 1 se puede rechazar
   *[other] { $count } se pueden rechazar
}
many-reject = Rechazar
all-reject = Rechazar todas
many-verify = Verificar
many-resume = Reanudar
bulk-at = Destino: { $destination }.
bulk-resting = { $destination } está en reposo, así que van de una en una hasta que vuelva a funcionar.
bulk-first-verify = Verificarlas primero
bulk-first-help-verify = Una búsqueda puede mostrar que llegaron.
bulk-first-resolve = Resolverlas
bulk-first-help-resolve = Mira tú en el destino y registra lo que encuentres.
bulk-other-question = Esa decisión no responde al motivo por el que están retenidas.
bulk-choice-not_applied = No ocurrieron
bulk-choice-hint-not_applied = Las que no estén canceladas ni omitidas se pueden enviar de nuevo, cuando lo apruebe alguien. Por cada una en la que te equivoques, habrá dos.
bulk-choice-applied = Ocurrieron
bulk-choice-hint-applied = Sus etapas quedan confirmadas y no se vuelven a enviar.
bulk-choice-skip = Omitirlas
bulk-choice-hint-skip = Esta etapa no se envía, y lo que se desconoce queda registrado. Se retiene la etapa posterior que necesite su resultado.
bulk-choice-keep = Conservar las originales
bulk-choice-hint-keep = Todos sus datos posteriores quedan registrados y no se usan.
bulk-choice-correct = Usar los datos posteriores
bulk-choice-hint-correct = Las etapas sin enviar reciben una versión nueva, que sustituye cualquier edición. Lo confirmado queda igual.
bulk-choice-split = Cada una son dos solicitudes
bulk-choice-hint-split = Cada llegada posterior pasa a ser una operación propia, que necesita aprobación antes de su primer efecto.
bulk-choice-go_ahead = Son solicitudes propias
bulk-choice-hint-go_ahead = Cada una sigue adelante cuando se apruebe su primer efecto.
bulk-choice-copy = Son repeticiones
bulk-choice-hint-copy = Cada una se marca como copia de la operación cuya clave se parece a la suya, y no se envía nada por ella.
bulk-choice-supply = Evaluarlas de nuevo
bulk-choice-hint-supply = Cada una sigue si la condición actual del flujo se cumple con sus datos.
bulk-records = Escribe el id de cada registro que encontraste. Las que dejes vacías no se tocan.
bulk-no-records = Escribe el id de al menos un registro.
bulk-shared = Igual en todas
bulk-differing = Cada versión, y en qué difiere
bulk-leave-out = Dejar esta fuera
bulk-less-left-out = Las que marcaste para dejar fuera se restan de este número.
bulk-only-these = Solo estas
bulk-conflicts = En qué difieren los datos posteriores
bulk-conflicts-unshown = La decisión también abarca otras que no se muestran aquí: { $count }. Elige menos para compararlas todas.
bulk-none-left = Todas quedan fuera.
bulk-none-worked = Ninguna funcionó
bulk-some-worked = Algunas funcionaron
bulk-all-worked = Todas funcionaron
bulk-achieved-moved-on = Avanzaron { $done } de { $count }
bulk-achieved-hand_off = Derivadas: { $done } de { $count }
bulk-achieved-reject = Rechazadas: { $done } de { $count }
bulk-achieved-cancel = Canceladas: { $done } de { $count }
bulk-to-come = Por hacer: { $count }.
bulk-results = Qué respondió el destino
bulk-result-under-way = La llamada está en curso.
bulk-result-confirmed = Se envió y se confirmó.
bulk-result-refused = Se envió y se rechazó.
bulk-result-not_applied = El envío no llegó.
bulk-result-unknown = Se envió, sin respuesta clara.
bulk-result-found = La búsqueda encontró el registro.
bulk-result-several = La búsqueda encontró más de un registro.
bulk-result-absent = La búsqueda funcionó y no encontró nada.
bulk-result-inconclusive = La búsqueda falló, así que no demuestra nada.
bulk-result-answered = La lectura tuvo respuesta.
bulk-result-failed = La lectura no dio una respuesta utilizable.
bulk-result-overruled = La última búsqueda encontró el registro, así que la etapa queda confirmada con él, dijera lo que dijera la conclusión.
bulk-result-checked = La última búsqueda no encontró nada, y la conclusión queda registrada.
bulk-result-unchecked = La última búsqueda falló. La conclusión queda registrada, sin comprobar.
bulk-same-templates = Operaciones con estos cambios: { $count }
bulk-attested = Según una persona no ocurrieron: { $count }. Si se equivoca, esto crea duplicados.
bulk-old-content = Preparadas antes de que cambiara el flujo, y se envían como estaban: { $count }.
bulk-last-lookup = Se buscan antes una vez más, y si aparece el registro, este manda: { $count }.
bulk-no-lookup = No se pueden buscar desde aquí, así que solo cuenta tu palabra: { $count }.
bulk-search-failed = Nuestra última búsqueda falló en { $count }.
bulk-stays-unknown = Con un envío que queda registrado como desconocido: { $count }.
bulk-loses-edit = Con una versión de una persona o un programa, que se sustituye: { $count }.
bulk-loses-approval = Con una aprobación, que se pierde si la etapa cambió: { $count }.
bulk-versions = { $count ->
    [one] 1 versión de «{ $stage }» en { $workflow }
   *[other] { $count } versiones de «{ $stage }» en { $workflow }
}
