## The names of states and actions. A key is its family and the enum's own name.

state-received = Recibida
state-in_progress = En curso
state-awaiting_approval = Por aprobar
state-reconciling = Comprobando
state-needs_review = Por revisar
state-handed_off = Derivada
state-completed = Completada
state-cancelled = Cancelada
state-unresolved = Sin resolver
state-needs_person = Requiere a una persona

stage-pending = Pendiente
stage-awaiting_approval = Por aprobar
stage-in_flight = Enviando
stage-unknown = Incierta
stage-not_applied = No realizada
stage-confirmed = Confirmada
stage-skipped = Omitida

reason-outcome_unknown = Resultado incierto
reason-doubled = Posible duplicado
reason-refused = Rechazo del destino
reason-rejected = Aprobación denegada
reason-unclaimed = Sin reclamar
reason-retries_exhausted = Reintentos agotados
reason-conflict = Datos en conflicto
reason-no_key = Sin clave
reason-similar_key = Clave parecida
reason-missing_data = Faltan datos
reason-bounced = Correo devuelto
reason-contradicted = Pruebas contradictorias
reason-destination_removed = Destino eliminado
reason-workflow_removed = Flujo eliminado

delivery-unconfirmed = Aún sin aviso
delivery-delayed = Con retraso
delivery-relayed = Retransmitido
delivery-delivered = Entregado
delivery-bounced = Devuelto

attempt-send = Envío
attempt-lookup = Consulta
attempt-hand_off = Derivación
attempt-resolve = Resolución

outcome-confirmed = Confirmado
outcome-not_applied = No realizado
outcome-unknown = Incierto
outcome-found = Encontrado
outcome-absent = No encontrado
outcome-several = Varios encontrados
outcome-inconclusive = No concluyente
outcome-applied = Sí ocurrió
outcome-skipped = Omitido
outcome-handed_off = Derivado

cause-unreachable = No se pudo conectar con el destino, así que no salió nada.
cause-deferred = El destino pidió que volviéramos más tarde.
cause-refused = El destino lo rechazó.
cause-duplicate = El destino dice que ya lo tiene.
cause-no_reply = Salió, pero no llegó respuesta.
cause-unclear_reply = La respuesta no aclara si se hizo.
cause-expired = Se agotó el plazo sin que se registrara un resultado.
cause-restored = La copia restaurada pudo haber olvidado un envío.
cause-never_made = Se perdió la respuesta de la base de datos, así que esta llamada nunca se hizo.

action-verify = Verificar
action-resume = Reanudar
action-hand_off = Derivar
action-resolve = Resolver
action-approve = Aprobar
action-reject = Rechazar
action-withdraw = Retirar aprobación
action-edit = Editar
action-reserve = Reservar
action-decide = Decidir
action-reissue = Reemitir
action-cancel = Cancelar operación
action-release = Liberar
action-acknowledge = Dar por visto
action-take = Tomar el caso
action-note = Añadir una nota

actor-worker = Constancia
actor-restore = la restauración
actor-person = { $name }
actor-token = { $name } (software)

role-operator = Operador
role-approver = Aprobador
role-manager = Supervisor
role-admin = Administrador

## Why the rules say no

refusal-stale = La operación cambió mientras esta página estaba abierta. Revísala antes de actuar.
refusal-stale-by = { $name } actuó antes: «{ $action }», el { $time }.
refusal-no_such_stage = La operación no tiene esa etapa.
refusal-no_such_attempt = La operación no tiene ese intento.
refusal-people_only = Solo una persona puede hacerlo.
refusal-attempt_open = Hay una llamada en curso. Espera a que termine.
refusal-not_reached = Todavía no le toca a esta etapa.
refusal-already_confirmed = Esta etapa está confirmada y no se repite.
refusal-skipped = Esta etapa se omitió.
refusal-cancelled = La operación se canceló.
refusal-finished = La operación ya terminó.
refusal-held_at_intake = Antes hace falta una decisión: { $reason }.
refusal-held = La operación está retenida: { $reason }.
refusal-handed_off = La operación se derivó a una persona.
refusal-paused = El destino está en pausa.
refusal-destination_removed = El destino ya no está en la configuración.
refusal-workflow_removed = El flujo ya no está en la configuración.
refusal-needs_approval = Antes necesita una aprobación.
refusal-approval_lapsed = Su aprobación venció y hay que darla de nuevo.
refusal-could_duplicate = Puede que el primer envío funcionara, así que otro podría duplicarlo.
refusal-protection_lapsed = La protección venció, así que otro envío podría duplicarlo.
refusal-looking_up = Puede que un envío anterior funcionara, y se está consultando.
refusal-in_doubt = El resultado de un envío es incierto. Resuélvelo primero.
refusal-no_lookup = Este destino no se puede consultar desde aquí.
refusal-not_external = Esta etapa no la realiza un programa externo.
refusal-nothing_to_resolve = Esta etapa no está retenida ni tiene nada incierto.
refusal-nothing_in_doubt = Ya se sabe que no ocurrió.
refusal-nothing_to_decide = No hay nada que decidir.
refusal-nothing_to_correct = No queda nada por enviar, así que no hay nada que corregir.
refusal-nothing_to_release = La operación no está derivada ni sin reclamar.
refusal-nothing_to_acknowledge = No hay nada que dar por visto.
refusal-nothing_to_approve = Esta etapa no necesita aprobación ahora.
refusal-nothing_to_withdraw = No hay ninguna aprobación que retirar.
refusal-nothing_to_reissue = Elige al menos una etapa para repetir.
refusal-already_reissued = La operación ya se reemitió.
refusal-already_yours = Este caso ya es tuyo.
refusal-version_changed = El contenido cambió mientras lo leías. Lee la versión nueva.
refusal-own_version = Tú escribiste parte de esta versión, así que debe aprobarla otra persona.
refusal-own_operation = Tú creaste esta operación o la dejaste seguir, así que debe aprobarla otra persona.
refusal-own_attestation = Tú declaraste que el primer envío no ocurrió, así que otra persona debe aprobar el siguiente.
refusal-reference_dropped = Se cambió un campo que lleva la referencia de la etapa. Sin ella no se podría detectar una repetición.
refusal-unwanted = El flujo no actúa sobre eventos con esos datos. Corrige los datos o cancela la operación.
refusal-wrong_content = Ese contenido no es del tipo que envía esta etapa.
refusal-copy_of_itself = Una operación no puede ser copia de sí misma.
refusal-no_such_original = No existe esa operación.
refusal-original_is_copy = Esa operación también es una copia. Indica la original.
refusal-original_cancelled = Esa operación se canceló, así que nada atendería esta solicitud. Si tampoco hace falta, cancélala.
refusal-original_in_other_workflow = Esa operación pertenece a otro flujo, así que no atiende esta solicitud.
refusal-record_taken = Ese registro pertenece a otra operación.
refusal-erased = Los datos de la operación se borraron.
