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
