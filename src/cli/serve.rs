//! `serve`: the web server and the workers.

use std::{net::TcpListener, process::ExitCode, sync::Arc};
use tracing::Instrument;

use actix_web::{
    HttpServer,
    dev::{ServerHandle, Service, ServiceRequest},
    web::ServiceConfig,
};
use anyhow::Context;
use engine::{configuration::LiveConfig, door::Door, worker};
use store::restores;
use tokio::{
    signal::unix::{Signal, SignalKind, signal},
    task::JoinHandle,
};
use tokio_util::sync::CancellationToken;

use super::{Invocation, data_dir};
use crate::{
    auth,
    web::{self, App},
};

/// How long a stop waits for requests that are being answered.
const REQUEST_GRACE_SECONDS: u64 = 10;
/// The most that macOS allows.
const OPEN_FILES: u64 = 10_240;

#[derive(clap::Args)]
pub struct Args {
    /// Accept that old requests of this workflow will look new, because its key changed or it replaces another
    #[arg(long, value_name = "WORKFLOW")]
    confirm_key: Vec<String>,
}

pub async fn run(args: Args, invocation: &Invocation) -> anyhow::Result<ExitCode> {
    let config = invocation.config()?;
    if let Some(name) = args.confirm_key.iter().find(|name| !config.workflows.contains_key(*name)) {
        anyhow::bail!("--confirm-key: there is no workflow {name:?}");
    }
    let (stop, hangups) = (stop_signal(), signal(SignalKind::hangup())?);
    let database = invocation.database(&config).await?;
    if !database.is_embedded()
        && let Err(error) = data_dir::note_elsewhere(&config.server.data_dir)
    {
        tracing::info!(%error, "data_dir cannot be written, so it will not remember this database or its last commits");
    }
    let db = database.db.clone();
    database.db.run(move |connection| restores::heartbeat(connection, db.memory())).await?;
    let listen = config.server.listen;
    let listener = TcpListener::bind(listen).with_context(|| format!("cannot listen on {listen}"))?;
    let config = Arc::new(config);
    let live = LiveConfig::start(config.clone(), database.db.clone(), args.confirm_key).await?;
    if let Some(link) = auth::first_run_link(&database.db, &config).await? {
        println!("There are no accounts yet. Open this link to make the first one; it works once:\n\n    {link}\n");
    }
    let public_url = config.server.public_url.clone();
    let server = RunningServer::start(live.clone(), listener, |_| {})?;
    tokio::spawn(server.stopping.clone().run_until_cancelled_owned(reload_on(hangups, live)));
    tracing::info!(%listen, %public_url, "ready");
    let asked = server.stopping.run_until_cancelled(stop).await.is_some();
    tracing::info!("stopping once the calls under way have ended; a second signal stops at once");
    tokio::select! {
        () = server.stop() => tracing::info!("stopped"),
        () = stop_signal() => tracing::warn!("stopped at once: the outcome of any call under way will be unknown"),
    }
    Ok(if asked { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Each caller who waits for a result keeps a socket open, and the usual soft limit is 1,024 files.
fn allow_many_sockets() {
    use nix::sys::resource::{Resource::RLIMIT_NOFILE, getrlimit, setrlimit};
    let raise = |(soft, hard): (u64, u64)| setrlimit(RLIMIT_NOFILE, soft.max(hard.min(OPEN_FILES)), hard);
    if let Err(error) = getrlimit(RLIMIT_NOFILE).and_then(raise) {
        tracing::warn!(%error, "the limit on open files stays as it is");
    }
}

async fn reload_on(mut hangups: Signal, config: LiveConfig) {
    while hangups.recv().await.is_some() {
        // It reports its own failure.
        let _ = config.reload(auth::command_line(), Vec::new()).await;
    }
}

/// Completes on SIGTERM or Ctrl-C. It listens from the call on, not from the first poll.
pub fn stop_signal() -> impl Future<Output = ()> {
    let signals = signal(SignalKind::terminate()).and_then(|it| Ok((it, signal(SignalKind::interrupt())?)));
    async move {
        // Without a handler, the signal itself ends the process.
        let Ok((mut terminate, mut interrupt)) = signals else { return std::future::pending().await };
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    }
}

pub struct RunningServer {
    door: Door,
    http: ServerHandle,
    worker: JoinHandle<()>,
    stopping: CancellationToken,
}

impl RunningServer {
    pub fn start(
        config: LiveConfig,
        listener: TcpListener,
        extra_routes: impl Fn(&mut ServiceConfig) + Clone + Send + 'static,
    ) -> anyhow::Result<Self> {
        let (door, app) = (config.door(), App::new(config.clone()));
        let routes = move || {
            let app = app.clone();
            let with_latest = move |mut request: ServiceRequest, service: &_| {
                app.attach_latest(&mut request);
                let span = web::operation_span(&request);
                Instrument::instrument(Service::call(service, request), span)
            };
            actix_web::App::new().configure(&extra_routes).configure(web::routes).wrap_fn(with_latest)
        };
        allow_many_sockets();
        // The standard library's queue of 128 connections would make a burst of senders wait for a retransmission.
        nix::sys::socket::listen(&listener, nix::sys::socket::Backlog::MAXCONN)?;
        let server = HttpServer::new(routes).disable_signals().shutdown_timeout(REQUEST_GRACE_SECONDS);
        let server = server.listen(listener)?.run();
        let http = server.handle();
        tokio::spawn(server);
        let stopping = CancellationToken::new();
        let worker = tokio::spawn(worker::run(config, stopping.clone()));
        Ok(Self { door, http, worker, stopping })
    }

    pub fn door(&self) -> &Door {
        &self.door
    }

    /// Starts no further call, and returns once those under way have their outcomes recorded.
    pub async fn stop(self) {
        self.door.reserve_no_calls();
        self.stopping.cancel();
        self.door.db().begin_stopping();
        // Side by side, so that their waits for a silent database do not add up.
        let _ = tokio::join!(self.http.stop(true), self.worker, self.door.close());
        self.door.close().await;
        self.door.db().memory().save();
    }
}
