//! `serve`: the web server and the workers.

use std::{net::TcpListener, process::ExitCode, sync::Arc};

use actix_web::{
    HttpServer,
    dev::ServerHandle,
    web::{Data, ServiceConfig},
};
use anyhow::Context;
use definition::Config;
use engine::{
    door::{self, Door},
    worker,
};
use store::{Db, queue, restores};
use tokio::{
    signal::unix::{SignalKind, signal},
    task::JoinHandle,
};
use tokio_util::sync::CancellationToken;

use super::{Setting, data_dir};
use crate::{
    auth,
    web::{self, App},
};

/// How long a stop waits for requests that are being answered.
const REQUEST_GRACE_SECONDS: u64 = 10;

#[derive(clap::Args)]
pub struct Args {
    /// Accept that old requests of this workflow will look new, because its key changed or it replaces another
    #[arg(long, value_name = "WORKFLOW")]
    confirm_key: Vec<String>,
}

pub async fn run(args: Args, setting: &Setting) -> anyhow::Result<ExitCode> {
    let config = setting.config()?;
    if let Some(name) = args.confirm_key.iter().find(|name| !config.workflows.contains_key(*name)) {
        anyhow::bail!("--confirm-key: there is no workflow {name:?}");
    }
    let stop = stop_signal();
    let database = setting.database(&config).await?;
    if !database.is_embedded()
        && let Err(error) = data_dir::note_elsewhere(&config.server.data_dir)
    {
        tracing::info!(%error, "data_dir cannot be written, so it will not remember this database or its last commits");
    }
    let db = database.db.clone();
    database.db.run(move |connection| restores::heartbeat(connection, db.memory())).await?;
    let own = config.clone();
    database.db.run(move |connection| door::register_workflows(connection, &own, &args.confirm_key)).await?;
    let listen = config.server.listen;
    let listener = TcpListener::bind(listen).with_context(|| format!("cannot listen on {listen}"))?;
    if let Some(link) = auth::first_run_link(&database.db, &config).await? {
        println!("There are no accounts yet. Open this link to make the first one; it works once:\n\n    {link}\n");
    }
    let public_url = config.server.public_url.clone();
    let server = Server::start(config, database.db.clone(), listener, |_| {}).await?;
    tracing::info!(%listen, %public_url, "ready");
    let asked = server.stopping.run_until_cancelled(stop).await.is_some();
    tracing::info!("stopping once the calls under way have ended; a second signal stops at once");
    tokio::select! {
        () = server.stop() => tracing::info!("stopped"),
        () = stop_signal() => tracing::warn!("stopped at once: the outcome of any call under way will be unknown"),
    }
    Ok(if asked { ExitCode::SUCCESS } else { ExitCode::FAILURE })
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

pub struct Server {
    door: Door,
    http: ServerHandle,
    worker: JoinHandle<()>,
    stopping: CancellationToken,
}

impl Server {
    pub async fn start(
        config: impl Into<Arc<Config>>,
        db: Db,
        listener: TcpListener,
        extra_routes: impl Fn(&mut ServiceConfig) + Clone + Send + 'static,
    ) -> anyhow::Result<Self> {
        let config = config.into();
        let door = Door::open(config.clone(), db.clone()).await?;
        recall_strays(&door).await?;
        let app =
            Data::new(App { config, db, door: door.clone(), room: Default::default(), storage: Default::default() });
        let routes =
            move || actix_web::App::new().app_data(app.clone()).configure(&extra_routes).configure(web::routes);
        // The standard library's queue of 128 connections would make a burst of senders wait for a retransmission.
        nix::sys::socket::listen(&listener, nix::sys::socket::Backlog::MAXCONN)?;
        let server = HttpServer::new(routes).disable_signals().shutdown_timeout(REQUEST_GRACE_SECONDS);
        let server = server.listen(listener)?.run();
        let http = server.handle();
        tokio::spawn(server);
        let stopping = CancellationToken::new();
        let worker = tokio::spawn(worker::run(door.clone(), stopping.clone()));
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

async fn recall_strays(door: &Door) -> anyhow::Result<()> {
    let config = door.config().clone();
    let recall = move |connection: &mut _| {
        let workflows: Vec<_> = config.workflows.values().map(|workflow| workflow.id.as_str()).collect();
        let destinations: Vec<_> = config.destinations.keys().map(|name| name.as_str()).collect();
        queue::recall_approved(connection)?;
        queue::recall_strays(connection, &workflows, &destinations)
    };
    match door.db().run(recall).await? {
        0 => {}
        operations => {
            tracing::warn!(operations, "open operations lost their workflow or destination, and will be held")
        }
    }
    Ok(())
}
