configuration-about = Los flujos y destinos en vigor, y lo que ha cargado cada servidor.
configuration-servers = Servidores
configuration-current = Al día
configuration-outdated = Desactualizado
configuration-refused = Archivos rechazados
configuration-loaded = Su configuración es de
configuration-old-stays = Se rechazó la nueva configuración, así que sigue en vigor la anterior.
configuration-see-why = Ver por qué
configuration-differs = Le falta la versión vigente de: { $names }. Deja esos destinos a los demás servidores.
configuration-needs-restart = Cambió en el archivo y espera un reinicio: { $names }.
configuration-confirm-key = Ninguna solicitud ya recibida, con este nombre o con otro, puede volver a llegar a { $name }
configuration-confirm-key-hint = Cambió su clave, o puede ser un flujo renombrado. Esa solicitud parecería nueva y se atendería dos veces. Marca todas las casillas, o no se carga nada.
configuration-reload = Recargar
configuration-reload-hint = Cada servidor vuelve a leer sus archivos, sin interrumpir ninguna llamada en curso. Solo server.listen, server.data_dir y las variables de entorno requieren un reinicio.
configuration-reloaded = Se recargó la configuración. { $count ->
        [0] No cambió ningún flujo ni destino.
       *[other] Añadido, modificado o retirado: { $names }.
    } Los demás servidores lo harán en menos de diez segundos.
configuration-name = Nombre
configuration-kind = Tipo
configuration-version = Versión
configuration-since = Desde
configuration-removed = Retirado
definition-workflow = Flujo
definition-destination = Destino
definition-earlier = Versión anterior
definition-later = Versión siguiente
definition-changed = Cambios respecto a la versión anterior:
definition-settings = Ajustes
definition-no-secrets = Los secretos nunca se guardan, así que un secreto nuevo no crea otra versión.
definition-removed = Se retiró: ya no lo tenía ningún servidor en marcha.
