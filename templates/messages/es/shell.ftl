## The frame of every page

nav-skip = Saltar al contenido
nav-main = Secciones
nav-search = Buscar
nav-inbox = Bandeja
nav-configuration = Configuración
nav-operations = Operaciones
nav-approvals = Aprobaciones
nav-reports = Informes
nav-workflows = Flujos
nav-destinations = Destinos
nav-audit = Auditoría
nav-people = Personas
nav-account = Mi cuenta
nav-sign-out = Salir
restored-declared = La base de datos se restauró desde una copia de seguridad.
restored-copied = La base de datos es una copia de la que usaba Constancia y puede faltarle el trabajo más reciente.
restored-new_timeline = La base de datos pasó a una réplica o se recuperó a un momento anterior, y puede faltarle el trabajo más reciente.
restored-lost_commits = La base de datos ha perdido trabajo que ya había guardado, como ocurre al restaurarla o al pasar a una réplica.
restored-banner = Hasta el { $until }, una solicitud nueva podría haberse ejecutado ya, así que se consulta o se retiene antes de enviar nada.
problems-title = No se cambió nada
problems-title-period = No se puede mostrar ese periodo
optional = (opcional)
or = o
number = { $count }
number-capped = { $count }+

## Signing in

login-title = Iniciar sesión
login-name = Usuario
login-password = Contraseña
login-button = Entrar
login-forgotten = ¿Olvidaste tu contraseña? Un administrador puede darte un enlace para elegir otra.
login-signed-out = Cerraste la sesión.

auth-bad_name = Usa hasta 64 letras, dígitos y . _ - @, empezando por una letra o un dígito.
auth-reserved_name = Ese nombre está reservado para las acciones de Constancia.
auth-name_taken = Ese nombre ya existe. Los nombres no se reutilizan, porque la auditoría los menciona.
auth-bad_email = Escribe una dirección de correo, como nombre@example.com.
auth-no_role = Elige al menos un rol.
auth-short_password = Usa al menos 12 caracteres. Unas cuantas palabras seguidas funcionan bien.
auth-long_password = Usa como máximo 256 caracteres.
auth-wrong_password = El usuario o la contraseña no son correctos.
auth-throttled = Demasiadas contraseñas incorrectas. Espera un cuarto de hora o pide a un administrador un enlace para restablecerla.
auth-no_such_account = No hay ninguna cuenta con ese nombre.
auth-no_such_token = No hay ningún token activo con ese nombre.
auth-last_admin = No quedaría ningún administrador, o ninguno para todos los equipos. Nombra primero a otra persona.
auth-spent_link = Este enlace de instalación ya se usó o venció. Mientras no haya cuentas, el servidor muestra uno nuevo al arrancar.
auth-hashing = No se pudo guardar la contraseña. Inténtalo de nuevo.
auth-db = La base de datos no respondió. Inténtalo de nuevo.

## Errors

error-again = Volver a abrir la página
error-home = Ir a la bandeja
error-title-forbidden = Tu rol no lo permite
error-forbidden = Hace falta el rol { $roles }. Un administrador puede asignártelo.
error-title-forged = Este formulario venció
error-forged = No se cambió nada. El formulario viene de una sesión anterior o de otro sitio, o el navegador rechaza las cookies.
error-title-not-found = Esta página no existe
error-not-found = Puede que el enlace esté incompleto. Para encontrar una operación, busca su clave, su contacto o su dirección de correo.
error-title-unreadable = No se entiende una parte de la solicitud
error-unreadable = El valor de «{ $name }» no es válido en esta página. No se cambió nada.
error-title-too-large = El formulario es demasiado grande
error-too-large = No se cambió nada. Vuelve atrás y acorta el texto.
error-title-refused = No se cambió nada
error-title-busy = El destino está ocupado
error-title-overloaded = El servidor está ocupado
error-overloaded = El servidor ya recibe todos los datos que admite. No se cambió nada. Inténtalo de nuevo en un momento.
error-busy = El destino ya atiende todas las llamadas que admite. No se envió nada. Inténtalo de nuevo en un momento.
error-out-of-date = Este servidor aún no ha cargado la última configuración. No se hizo nada. Inténtalo de nuevo en un momento.
error-title-out-of-date = La configuración está cambiando
error-title-database = La base de datos no responde
error-database = Inténtalo de nuevo en un momento. Si acababas de pulsar un botón, revisa antes la operación: ahí verás si quedó registrado.
error-title-internal = Algo falló de nuestro lado
error-internal = Los detalles están en el registro del servidor. Si acababas de pulsar un botón, revisa la operación: ahí verás si quedó registrado.

## Time

time-zone-note = Horas en { $zone }
time-day = { $day } { $month }
time-day-year = { $day } { $month } { $year }
time-day-and-hour = { $day }, { $hour }
time-just-now = ahora mismo
time-ago = hace { $duration }
time-in = en { $duration }
duration-seconds = { $count } s
duration-minutes = { $count } min
duration-hours = { $count } h
duration-hours-minutes = { $hours } h { $minutes } min
duration-days = { $count } días
duration-days-hours = { $days } días { $hours } h
month-1 = ene
month-2 = feb
month-3 = mar
month-4 = abr
month-5 = may
month-6 = jun
month-7 = jul
month-8 = ago
month-9 = sep
month-10 = oct
month-11 = nov
month-12 = dic
