# Avisos al personal. Cada frase sigue al nombre de su flujo y a dos puntos.

notify-approval_waiting = { $count ->
    [one] hay una aprobación pendiente
   *[other] hay { $count } aprobaciones pendientes
}
notify-held = { $count ->
    [one] hay un caso retenido para revisión
   *[other] hay { $count } casos retenidos para revisión
}
notify-handed_to_you = { $count ->
    [one] se te ha derivado un caso
   *[other] se te han derivado { $count } casos
}
notify-handed_off = { $count ->
    [one] se ha derivado un caso a { $name }
   *[other] se han derivado { $count } casos a { $name }
}
notify-overdue = { $count ->
    [one] un caso lleva más de { $limit } sin resolver
   *[other] { $count } casos llevan más de { $limit } sin resolver
}
notify-quiet = no llega ningún evento desde hace más de { $limit }
notify-resting = El destino { $destination } lleva un rato fallando, y su trabajo espera
notify-restore_noticed = La base de datos puede haber olvidado trabajo reciente, así que los envíos se comprueban antes
notify-its-limit = lo permitido
notify-digest = { $count ->
    [one] Un asunto requiere tu atención
   *[other] { $count } asuntos requieren tu atención
}
notify-more = Y { $count } más
notify-footer = Constancia envió este aviso automáticamente. Para ver los detalles, abre el enlace e inicia sesión.
