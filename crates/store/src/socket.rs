//! Connects to Postgres, and gets hold of the connection's socket, which Diesel keeps to itself.
//!
//! Only shutting that socket down ends a blocking call of libpq. Diesel connects through `PQconnectdb`, so this file
//! defines that function, and the linker prefers it to the shared library's. Searching the process's descriptors for
//! the socket would need no `unsafe`, but could find another thread's.

use std::{
    cell::{Cell, RefCell},
    ffi::{CStr, c_char},
    os::fd::{BorrowedFd, OwnedFd},
    ptr,
};

use diesel::{connection::CacheSize, dsl::sql, prelude::*, sql_types::Integer};

use super::DbError;

/// In seconds, for each host. The URL's `connect_timeout`, or `PGCONNECT_TIMEOUT`, comes first.
const CONNECT_TIMEOUT: &CStr = c"5";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Statements {
    /// They work behind a pooler in transaction mode, and are planned for today's table sizes.
    Unnamed,
    /// Unnamed too, if a pooler is in between.
    Prepared,
}

type Receiver = Box<dyn FnOnce(OwnedFd)>;

thread_local! {
    /// Who gets the socket of the connection that this thread is making.
    static RECEIVER: RefCell<Option<Receiver>> = const { RefCell::new(None) };
    /// The process id with which that connection was greeted. A pooler makes one up.
    static GREETED_BY: Cell<i32> = const { Cell::new(0) };
}

/// Gives `receive` a duplicate of the socket before the first statement, which is one of Diesel's own.
pub(super) fn connect(
    url: &str,
    statements: Statements,
    receive: impl FnOnce(OwnedFd) + 'static,
) -> Result<PgConnection, DbError> {
    // libpq would take anything else for the name of a local database.
    if !(url.starts_with("postgres://") || url.starts_with("postgresql://") || url.contains('=')) {
        return Err(DbError::Unavailable("its URL must begin with postgres://".to_owned()));
    }
    RECEIVER.set(Some(Box::new(receive)));
    let connection = PgConnection::establish(url);
    let is_received = RECEIVER.take().is_none();
    let mut connection = connection.map_err(|error| DbError::Unavailable(error.to_string()))?;
    if !is_received {
        return Err(DbError::Unavailable("the connection's socket cannot be watched".to_owned()));
    }
    connection.set_prepared_statement_cache_size(CacheSize::Disabled);
    if statements == Statements::Prepared {
        let answered_by: QueryResult<i32> =
            diesel::select(sql::<Integer>("pg_backend_pid()")).get_result(&mut connection);
        if answered_by.map_err(|error| DbError::Unavailable(error.to_string()))? == GREETED_BY.get() {
            connection.set_prepared_statement_cache_size(CacheSize::Unbounded);
        }
    }
    Ok(connection)
}

/// # Safety
///
/// As for libpq's own: `url` is a C string, and the caller frees the result with `PQfinish`.
#[unsafe(no_mangle)]
unsafe extern "C" fn PQconnectdb(url: *const c_char) -> *mut pq_sys::PGconn {
    let timeout = if std::env::var_os("PGCONNECT_TIMEOUT").is_some() { ptr::null() } else { CONNECT_TIMEOUT.as_ptr() };
    // What `dbname` expands to overrides the keywords before it.
    let keywords = [c"connect_timeout".as_ptr(), c"dbname".as_ptr(), ptr::null()];
    let values = [timeout, url, ptr::null()];
    // SAFETY: both arrays end in null, and their strings outlive the call.
    let connection = unsafe { pq_sys::PQconnectdbParams(keywords.as_ptr(), values.as_ptr(), 1) };
    // SAFETY: it takes any result of connecting, null included, and gives 0 if that failed.
    GREETED_BY.set(unsafe { pq_sys::PQbackendPID(connection) });
    // SAFETY: it takes any result of connecting, null included, and gives -1 if there is no socket.
    let socket = unsafe { pq_sys::PQsocket(connection) };
    if socket >= 0
        // SAFETY: nobody else has the connection yet, so its socket stays open.
        && let Ok(socket) = unsafe { BorrowedFd::borrow_raw(socket) }.try_clone_to_owned()
        && let Some(receive) = RECEIVER.take()
    {
        receive(socket);
    }
    connection
}
