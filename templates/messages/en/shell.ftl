## The frame of every page

nav-skip = Skip to the content
nav-main = Sections
nav-search = Search
nav-inbox = Inbox
nav-configuration = Configuration
nav-operations = Operations
nav-approvals = Approvals
nav-reports = Reports
nav-workflows = Workflows
nav-destinations = Destinations
nav-audit = Audit
nav-people = People
nav-account = My account
nav-sign-out = Sign out
restored-declared = The database was restored from a backup.
restored-copied = The database is a copy of the one that Constancia was using, and may lack the latest work.
restored-new_timeline = The database failed over or was recovered to an earlier time, and may lack the latest work.
restored-lost_commits = The database has lost work that it had saved, as after a restore or a failover.
restored-banner = Until { $until }, a new request may be one that already ran, so it is looked up or held before anything is sent.
problems-title = Nothing was changed
problems-title-period = That period cannot be shown
optional = (optional)
or = or
number = { $count }
number-capped = { $count }+

## Signing in

login-title = Sign in
login-name = Name
login-password = Password
login-button = Sign in
login-forgotten = Forgotten your password? An admin can give you a link to choose a new one.
login-signed-out = You have signed out.

auth-bad_name = Use up to 64 letters, digits and . _ - @, starting with a letter or a digit.
auth-reserved_name = That name is reserved for Constancia’s own actions.
auth-name_taken = That name is taken. Names are never used again, since the audit trail refers to them.
auth-bad_email = Enter a mail address, such as name@example.com.
auth-no_role = Choose at least one role.
auth-short_password = Use at least 12 characters. A few words in a row work well.
auth-long_password = Use at most 256 characters.
auth-wrong_password = The name or the password is wrong.
auth-throttled = Too many wrong passwords. Wait a quarter of an hour, or ask an admin for a reset link.
auth-no_such_account = There is no account of that name.
auth-no_such_token = No token of that name is in use.
auth-last_admin = That would leave no admin, or none for all teams. Make someone else such an admin first.
auth-spent_link = This set-up link has been used or has expired. While there is no account, starting the server prints a new one.
auth-hashing = The password could not be stored. Try again.
auth-db = The database did not answer. Try again.

## Errors

error-again = Open the page again
error-home = Go to the inbox
error-title-forbidden = Your role does not allow this
error-forbidden = This needs the role { $roles }. An admin can give it to you.
error-title-forged = This form has expired
error-forged = Nothing was changed. The form came from an earlier sign-in or from another site, or the browser is refusing cookies.
error-title-not-found = There is no such page
error-not-found = The link may be cut short. To find an operation, search for its key, its contact or its mail address.
error-title-unreadable = Something in this request cannot be read
error-unreadable = The value of “{ $name }” is not one that this page knows. Nothing was changed.
error-title-too-large = The form is too large
error-too-large = Nothing was changed. Go back and shorten the text.
error-title-refused = Nothing was changed
error-title-busy = The destination is busy
error-title-overloaded = The server is busy
error-overloaded = The server is taking all the data that it can hold. Nothing was changed. Try again in a moment.
error-busy = The destination is taking all the calls that it allows. Nothing was sent. Try again in a moment.
error-out-of-date = This server has not loaded the latest configuration yet. Nothing was done. Try again in a moment.
error-title-out-of-date = The configuration is changing
error-title-database = The database is not answering
error-database = Try again in a moment. If you had just pressed a button, look at the operation first: it shows whether that was recorded.
error-title-internal = Something went wrong on our side
error-internal = The server’s log has the details. If you had just pressed a button, look at the operation: it shows whether that was recorded.

## Time

time-zone-note = Times are in { $zone }
time-day = { $day } { $month }
time-day-year = { $day } { $month } { $year }
time-day-and-hour = { $day }, { $hour }
time-just-now = just now
time-ago = { $duration } ago
time-in = in { $duration }
duration-seconds = { $count } s
duration-minutes = { $count } min
duration-hours = { $count } h
duration-hours-minutes = { $hours } h { $minutes } min
duration-days = { $count } days
duration-days-hours = { $days } days { $hours } h
month-1 = Jan
month-2 = Feb
month-3 = Mar
month-4 = Apr
month-5 = May
month-6 = Jun
month-7 = Jul
month-8 = Aug
month-9 = Sep
month-10 = Oct
month-11 = Nov
month-12 = Dec
