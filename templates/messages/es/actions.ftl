## Each action's title (ask-), consequence (effect-), button (confirm-) and result (done-)

sheet-locked = Ahora no es posible.
sheet-unsent = Lo que habías escrito
sheet-see-operation = Ver la operación
sheet-back = Volver
note = Nota

ask-verify = Verificar «{ $stage }»
effect-verify = Constancia busca una vez en { $destination } la referencia de esta etapa. No envía nada. Si el registro está, la etapa se confirma y la operación continúa.
confirm-verify = Buscar ahora
done-found = Se encontró en { $destination }. La etapa queda confirmada.
done-absent = No se encontró en { $destination }. Eso por sí solo no demuestra nada: la búsqueda puede ir con retraso.
done-absent-settled = No se encontró en { $destination }.
done-several = Hay más de un registro con esta referencia en { $destination }.
done-inconclusive = La búsqueda en { $destination } no dio una respuesta clara. No cambió nada.
done-under-way = La llamada a { $destination } está en curso. Continuará aunque salgas de esta página.

ask-resume = Reanudar «{ $stage }»
effect-resume = Se hace un solo envío de esta etapa. Las etapas confirmadas no se repiten; las siguientes continúan como siempre.
effect-resume-safe = Ningún envío anterior tuvo efecto, así que no puede haber un duplicado.
effect-resume-attested = Una persona declaró que un envío anterior no ocurrió. Si se equivocó y ninguna búsqueda lo encuentra, habrá un duplicado.
effect-resume-protected = Puede que un envío anterior funcionara, pero { $destination } reconoce las repeticiones y no lo hará dos veces.
effect-resume-external = Esta etapa la realiza un programa externo, así que se le ofrece de nuevo.
confirm-resume = Enviar ahora
done-resume = La etapa vuelve a estar disponible para el programa externo.
done-last-lookup = Constancia busca una vez más en { $destination }, y lo envía salvo que el registro esté allí.
done-confirmed = Enviado, y confirmado por { $destination }.
done-not_applied = Ese envío no llegó a completarse en { $destination }.
done-unknown = Se envió, pero { $destination } no dio una respuesta clara.

ask-hand_off = Derivar este caso
effect-hand_off = La persona que elijas será su responsable. No se enviará nada de forma automática hasta que lo reanude o lo libere. Se seguirán reuniendo pruebas.
hand-off-to = ¿Quién se encarga?
hand-off-choose = Elige un operador
note-hand_off = ¿Qué debe saber?
confirm-hand_off = Derivar el caso
done-hand_off = Se derivó el caso.

ask-resolve = Resolver «{ $stage }»
resolve-look = Qué buscar en { $destination }
resolve-look-mail = Qué buscar en el registro del proveedor de correo
resolve-message-id = El Message-ID empieza por
resolve-first-sent = Primer intento
resolve-presumed = Pudo enviarse
resolve-presumed-span = En cualquier momento entre la copia y el { $time }
resolve-checked = Constancia buscará una vez más antes de aceptar tu respuesta. Si encuentra el registro, prevalece el registro.
resolve-search-failed = Nuestra última búsqueda en { $destination } falló. No demostró que falte el registro, así que compruébalo tú allí.
resolve-shared = Es el registro tanto de esta operación como de { $title }
resolve-shared-hint = Solo si el destino guarda de verdad un único registro para las dos. Las etapas siguientes lo citarán.
resolve-finding = ¿Qué encontraste?
finding-applied = Sí ocurrió
finding-hint-applied = La etapa se confirma y no se vuelve a enviar.
finding-not_applied = No ocurrió
finding-hint-not_applied = Se podrá enviar de nuevo, con el visto bueno de un aprobador. Si te equivocas, habrá dos.
finding-skip = Omitirla
finding-hint-skip = La operación continúa sin ella. Lo incierto seguirá constando como incierto.
resolve-id = Id del registro en { $destination }
resolve-id-hint = Solo si ocurrió.
resolve-id-optional = Solo si ocurrió y puedes verlo.
resolve-mail-id = Id del correo en el registro
resolve-mail-id-hint = Solo si ocurrió y el registro lo muestra.
note-resolve = ¿Cómo lo comprobaste?
note-resolve-hint = Dónde buscaste, o por qué la omites. No hace falta si indicas un id.
confirm-resolve = Registrar mi conclusión
done-resolve = Tu conclusión quedó registrada.
done-resolve-search-failed = Tu conclusión quedó registrada, pero nuestra búsqueda en { $destination } falló y no pudo comprobarla. Se avisará de ello a quien apruebe.
done-overruled = Una última búsqueda encontró el registro en { $destination }, así que la etapa se confirma con ese registro y no con tu conclusión.

ask-approve = ¿Aprobar «{ $stage }»?
effect-approve = Al aprobar, se enviará exactamente esto, una sola vez. Si no sale en { $duration }, habrá que aprobarlo de nuevo.
approval-version = Versión { $version }, escrita por { $name } el { $time }
approval-changes = Qué cambió desde la versión { $version }
approval-authors = Cambios de { $names }
approval-data-changes = En qué difieren sus datos del evento original
approval-notes = Últimas notas
confirm-approve = Aprobar
note-approve-hint = Opcional si apruebas. Para rechazar, explica por qué.
done-approve = Aprobaste «{ $stage }» de { $title }.
warning-contact-in-doubt = Este contacto tiene otra operación, { $title }, con resultado incierto. Puede que ya haya recibido un mensaje parecido.
warning-contact-twin = Este contacto tiene otra solicitud, { $title }, que podría ser una repetición y sigue sin decidirse.
warning-bounced = Un correo a { $address } fue devuelto el { $time }. { $detail }
warning-attested = El resultado de un envío anterior era incierto y { $name } afirma que no ocurrió. Si se equivoca, al aprobar habrá un duplicado.
warning-attested-restored = La base de datos se restauró, así que pudo enviarse en cualquier momento entre la copia y el { $time }. { $name } afirma que no ocurrió. Si se equivoca, al aprobar habrá un duplicado.
warning-software = Es un borrador escrito por software ({ $name }). Ninguna persona lo ha revisado todavía.
warning-model = Un modelo escribió o decidió parte de esto, en «{ $stages }». Lo que escribe un cliente puede influir en un modelo, así que léelo entero.
warning-typed-fields = Esto usa valores de «{ $stage }» que dependen de lo que escribió { $names }.
warning-resend = Puede que un envío anterior funcionara. Solo se reenviará mientras { $destination } rechace los duplicados.
warning-in-doubt = Puede que ya se haya hecho, y { $destination } no rechazaría un duplicado. No se envía mientras siga la duda.
warning-lapsed = { $name } lo aprobó el { $time }, pero esa aprobación venció. Comprueba que siga siendo válido hoy.
warning-search-failed = Nuestra última búsqueda en { $destination } falló, así que solo consta la palabra de esa persona. Constancia buscará de nuevo justo antes de enviar, y enviará igualmente si la búsqueda sigue fallando.
warning-voided-new_address = { $name } lo aprobó, pero { $destination } apunta ahora a otra dirección. Apruébalo solo si debe ir allí.
warning-voided-former_approver = { $name } lo aprobó, pero ya no puede aprobar, así que esa aprobación no cuenta.
warning-reissue = Es la reemisión de una operación anterior.
warning-own-request = Podía ser una repetición. Un operador decidió que es una solicitud aparte.

ask-reject = ¿Rechazar «{ $stage }»?
effect-reject = No se envía. El caso pasa a la bandeja con tu motivo, para editarlo o cancelarlo.
note-reject = ¿Por qué?
confirm-reject = Rechazar
done-reject = Rechazaste «{ $stage }» de { $title }.

ask-withdraw = Retirar la aprobación de «{ $stage }»
effect-withdraw = No se enviará hasta que alguien lo apruebe de nuevo.
confirm-withdraw = Retirar la aprobación
done-withdraw = Se retiró la aprobación.

ask-edit = Editar «{ $stage }»
effect-edit = Al guardar se crea una versión nueva, que debe aprobarse antes del envío. Las anteriores se conservan.
effect-edit-second-person = Debe aprobarla otra persona.
edit-addresses = Separa las direcciones con comas.
edit-html = La mayoría verá esto y no el texto de arriba, así que haz el mismo cambio en ambos. Vacíalo para enviar solo el texto.
edit-preview = Actualizar la vista previa
edit-preview-caption = La vista previa no guarda nada.
edit-detach = Quitar el adjunto { $name }
note-edit = Nota para quien aprueba
confirm-edit = Guardar como versión nueva
done-edit = La versión nueva quedó guardada y espera aprobación.
done-same = El contenido no cambió, así que no hay versión nueva.

editor-others = Los demás campos
editor-new-field = Un campo que no aparece
editor-new-field-hint = Su nombre, con puntos entre las partes: contact.phone
editor-new-value = Su valor
editor-literal = Lo que escribí en un campo vacío es un número, o true o false, y no texto

ask-decide = Decidir qué es esta solicitud
ask-supply = Completar los datos que faltan
decide-differences = Qué cambia
decide-whole-event = Ver todos los datos recibidos
decide-other-conflicts = { $count ->
        [one] Otra llegada con datos distintos espera una decisión:
       *[other] Otras { $count } llegadas con datos distintos esperan una decisión:
    }
decide-other-conflict = n.º { $number }
decide-twins = Las más parecidas
decide-no-twins = No se parece a ninguna otra operación de este contacto ni a las que llegaron justo antes.
decide-ruling = ¿Qué hacemos?
decide-after-the-end = Si los datos posteriores son una corrección, mantén la original y luego reemite con el campo corregido. Así solo se repiten las etapas que elijas.
decide-of = ¿Qué operación repite?
decide-of-hint = Su clave, su id o su enlace.
compare-field = Campo
compare-original = Original
compare-later = Llegó después
compare-that = Aquella
compare-now = Ahora
compare-this = Esta
compare-absent = no está
compare-empty = vacío
compare-same = Los mismos datos
compare-more = { $count ->
        [one] Cambia un campo más.
       *[other] Cambian { $count } campos más.
    }
ruling-keep = Mantener la original
ruling-hint-keep = Los datos posteriores se conservan, pero no se usan.
ruling-keep_all = Mantener la original frente a todas las posteriores
ruling-hint-keep_all = Cierra de una vez todos los conflictos de esta operación.
ruling-correct = Usar los datos posteriores
ruling-hint-correct = Las etapas sin enviar tendrán una versión nueva, que sustituye cualquier edición. Lo confirmado no cambia.
ruling-split = Son dos solicitudes
ruling-hint-split = La posterior pasa a ser una operación aparte, con todas sus etapas. Necesitará aprobación antes de su primer efecto.
ruling-go_ahead = Es una solicitud aparte
ruling-hint-go_ahead = Seguirá adelante cuando un aprobador dé el visto bueno a su primer efecto.
ruling-supply = Continuar con los datos de arriba
ruling-hint-supply = Lo recibido se conserva sin cambios. Las etapas sin enviar se preparan con tus datos y las plantillas actuales. Si el flujo exige una segunda persona, esta aprobará cada etapa que tus datos cambien.
ruling-twin = Repite { $title } ({ $time })
ruling-hint-twin = Se marca como copia y no se envía nada por ella.
ruling-copy = Repite alguna otra operación
ruling-hint-copy = Tú indicas cuál. No se envía nada por la copia.
confirm-decide = Registrar mi decisión
done-decide = Tu decisión quedó registrada.
done-split = Esta es la operación nueva. Necesita aprobación antes de su primer efecto.

ask-reissue = Reemitir esta operación
effect-reissue = Se crea una operación nueva, vinculada a esta, que necesitará aprobación antes de hacer nada. Lo que esta no haya enviado se cancela.
reissue-stages = ¿Qué debe hacer la operación nueva?
reissue-bounced = Fue devuelto. Márcalo para enviarlo de nuevo a todos sus destinatarios.
reissue-confirmed = Ya se hizo. Márcala solo si quieres que se haga por segunda vez.
reissue-skipped = Se omitió. Márcala para ejecutarla esta vez.
reissue-unsent = Aún no se ha hecho, así que la hará la operación nueva.
reissue-left-out = Una regla la dejó fuera. Márcala para volver a evaluar la regla.
reissue-read = Su respuesta se vuelve a usar. Márcala para preguntar de nuevo.
reissue-shared = Ya se hizo, una vez para todas las solicitudes que la comparten. Aunque la marques, solo una clave nueva crea otra.
reissue-items = Ya se hizo. Márcala solo si quieres repetir todos los elementos.
reissue-items-left = La nueva operación hace lo que queda, sin repetir nada.
reissue-data = Corregir los datos
reissue-data-hint = El contenido se prepara de nuevo con estos datos. Se podrá editar antes de aprobarlo.
reissue-address-bounced = El correo a { $address } fue devuelto. Corrige esa dirección abajo; si no, el nuevo correo irá otra vez a ella.
confirm-reissue = Crear la operación nueva
done-reissue = Esta es la operación nueva. Necesita aprobación antes de enviar nada.

ask-cancel = ¿Cancelar esta operación?
effect-cancel = No se enviará nada más. Lo que ya está confirmado no se deshace. Si la misma solicitud vuelve a llegar, seguirá cancelada.
effect-cancel-in-doubt = Un envío tiene resultado incierto. Cancelar no lo deshace: seguirá constando como incierto.
confirm-cancel = Cancelar la operación
done-cancel = Se canceló la operación.

ask-release = Liberar este caso
effect-release = Vuelve a la automatización, con las reglas de siempre. Lo que sea incierto o esté retenido seguirá igual.
confirm-release = Liberar el caso
done-release = El caso volvió a la automatización.

ask-acknowledge = Dar este caso por visto
effect-acknowledge = Se cierra la retención, sin deshacer nada. Los hechos quedan registrados, junto con tu nota.
effect-acknowledge-goes-on = Después continúan las etapas que aún no se han enviado.
effect-acknowledge-record = Para «{ $stage }», Constancia sigue usando el registro { $record }, y las etapas siguientes citan ese id. Conserva ese registro en { $destination } y elimina el otro.
note-acknowledge = ¿Qué se hizo al respecto?
confirm-acknowledge = Dar por visto
done-acknowledge = Se cerró la retención.

ask-take = Tomar este caso
effect-take = Pasas a ser su responsable. No cambia nada más.
confirm-take = Tomar el caso
done-take = El caso es tuyo.
ask-send_now = Terminar la espera de «{ $stage }»
effect-send_now = La etapa continúa ahora en vez de más tarde. Su regla se evalúa igualmente, y sigue necesitando cualquier aprobación.
confirm-send_now = Continuar ahora
done-send_now = La espera terminó.
ask-fill_in = Completar campos de «{ $stage }»
effect-fill_in = Indica lo que faltaba en la respuesta de { $destination }. No se le envía nada, y un campo no se puede cambiar una vez indicado.
effect-fill_in-second-person = Otra persona aprueba todo lo que lo use.
confirm-fill_in = Guardar los campos
done-fill_in = Los campos se guardaron.
problem-no-field = Completa al menos un campo.
problem-long-value = Un valor puede tener como máximo { $count } caracteres.
ask-redraft = Volver a consultar al modelo para «{ $stage }»
effect-redraft = Se le hace a { $destination } la misma pregunta. Lo que se basa en su respuesta recibe una versión nueva, que sustituye cualquier edición y necesita su propia aprobación.
confirm-redraft = Redactar de nuevo
done-redraft = Se está consultando de nuevo al modelo.
ask-prepare_again = Preparar esta operación de nuevo
effect-prepare_again = Las etapas sin enviar que han cambiado se preparan con el flujo tal como es ahora, y luego siguen. Eso sustituye sus ediciones y anula sus aprobaciones. Las etapas confirmadas nunca se repiten.
confirm-prepare_again = Prepararla de nuevo
done-prepare_again = Queda preparada con el flujo actual.
done-prepare_again-held = Ya usa el flujo actual, pero aún necesita a una persona.
prepare-before = Antes
prepare-template = Qué cambió en la plantilla de «{ $stage }»
prepare-content = Qué cambia en «{ $stage }» para { $title }
prepare-same = Nada: su contenido queda igual.
prepare-gap = El flujo actual también la retendría, en «{ $stage }». { $gap }
effect-resume-read = Se consulta a { $destination } una vez más. Una lectura no tiene efecto, así que siempre es seguro.
done-answered = { $destination } respondió.
done-failed = { $destination } volvió a no dar una respuesta útil.
effect-cancel-parts = Un elemento que ya está en camino aún puede llegar. Un efecto que comparten otras solicitudes pasa a una de ellas.

ask-note = Añadir una nota
effect-note = Aparecerá en el historial de la operación, con tu nombre.
note-note = Tu nota
confirm-note = Añadir la nota
done-note = Se añadió tu nota.

## What can be wrong with a form

problem-no-note = Escribe una nota.
problem-long-note = Acorta la nota a { $count } caracteres.
problem-same-note = Acabas de añadir esta misma nota.
problem-no-reason = Explica por qué lo rechazas.
problem-no-operator = Elige un operador con la cuenta activa.
problem-no-choice = Elige una de las opciones.
problem-no-check = Explica cómo lo comprobaste, o por qué la omites.
problem-no-id = Escribe el id que tiene el registro en { $destination }.
problem-odd-id = Escribe solo el id, en una línea.
problem-record-taken = Ese registro de { $destination } pertenece a otra operación, { $title }. Comprueba el identificador.
problem-id-of-nothing = Indicaste el id de un registro, pero dijiste que no ocurrió. Quita el id, o elige «Sí ocurrió».
problem-address = Escribe direcciones de correo como nombre@example.com.
problem-content = Así no se puede enviar: { $detail }
problem-reference = Deja la referencia de la etapa como está. Sin ella no se podría volver a encontrar el registro.
problem-no-place = En los datos no hay lugar para un campo con ese nombre.
problem-data-is-list = Los datos son una lista, así que no admiten un campo con nombre. El remitente debe enviar un objeto por evento, sin una lista que lo envuelva.
problem-still-absent = Sigue faltando el campo «{ $field }».
problem-still-invalid = El campo «{ $field }» necesita una dirección de correo, como nombre@example.com.
problem-still-no-number = El campo «{ $field }» necesita un número, como 1200,50.
problem-still-no-time = El campo «{ $field }» necesita una fecha u hora, como 2026-01-15 09:00.
problem-still-same-key = El campo «{ $field }» necesita una clave que no tenga ningún otro elemento.
problem-no-original = Ninguna otra operación tiene esa clave o ese id.
problem-many-originals = Coinciden varias operaciones. Pega el id o el enlace de la que quieres.
