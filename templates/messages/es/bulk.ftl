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
bulk-verify-first = Verificarlas primero
bulk-verify-first-help = Una consulta puede mostrar que sí llegaron.
bulk-and-more = y { $count } más
bulk-too-many = Una acción en lote abarca { $count } operaciones, y también coinciden otras más antiguas.
bulk-older = Ver las más antiguas
bulk-note-hint = Queda en el historial de cada operación.
bulk-nothing = No hay ninguna operación seleccionada
bulk-nothing-help = Marca operaciones en la lista, o abre un incidente en la bandeja, y elige Verificar o Reanudar.
bulk-choose = Ver las operaciones sin resolver

## Progress

bulk-list = Acciones en lote
bulk-list-empty = Aún no hay acciones en lote
bulk-running = En curso
bulk-stopped = Detenida
bulk-finished = Terminada
bulk-started = Iniciada por { $name } el { $time }
bulk-progress = { $done } de { $count } procesadas
bulk-may-leave = Puedes cerrar esta página. El trabajo sigue al ritmo del destino, incluso tras un reinicio.
bulk-stop = Detener el resto
bulk-stop-done = Detenida. Lo que ya estaba en camino terminará.
bulk-stop-late = No quedaba nada que detener.
bulk-stopped-by = { $name } la detuvo.
bulk-stopped-account = Se detuvo porque { $name } ya no puede actuar como operador.
bulk-untouched = { $count ->
    [one] 1 operación quedó sin tocar.
   *[other] { $count } operaciones quedaron sin tocar.
}
bulk-standing = Cómo están ahora
bulk-left-alone = Sin tocar
bulk-changed = La operación cambió después de la vista previa.
