//! A server's configuration while it runs: loading it again, and agreeing with the other servers on what is current.

mod keys;
mod versions;

use std::{collections::VecDeque, sync::Arc};

use definition::{Config, ConfigError};
use diesel::PgConnection;
use rules::{Actor, Time};
use store::{
    Db, DbError,
    definitions::{self, DefinitionKind},
    fresh_id, installation, queue,
    server_configurations::{self, GONE_AFTER, ServerConfiguration},
    transaction::atomically,
};
use tokio::sync::Mutex;

use crate::door::{Door, OpenError};

pub use self::keys::KeyRisk;

/// How many of this server's heartbeats another may miss.
const BEATS_REMEMBERED: usize = 3;

#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    #[error(transparent)]
    File(#[from] ConfigError),
    #[error("{}", .0.iter().map(KeyRisk::to_string).collect::<Vec<_>>().join("\n\n"))]
    Keys(Vec<KeyRisk>),
    #[error("{0} has no workflow, as if it were only half saved. To remove the last workflow, restart the server")]
    Emptied(String),
    #[error("this server's configuration came from no file")]
    NoFile,
    #[error(transparent)]
    Open(#[from] OpenError),
    #[error(transparent)]
    Db(#[from] DbError),
}

#[derive(Clone)]
pub struct LiveConfig {
    door: Door,
    /// Locked for the whole of a load or a heartbeat, so that neither writes what the other has made untrue.
    state: Arc<Mutex<State>>,
}

struct State {
    own: ServerConfiguration,
    /// The time of each recent heartbeat, and the definitions' stamp then. Oldest first.
    beats: VecDeque<(Time, i64)>,
}

impl LiveConfig {
    /// Opens a server's door. `confirmed` are the workflows whose old requests may look new.
    pub async fn start(config: Arc<Config>, db: Db, confirmed: Vec<String>) -> Result<Self, LoadError> {
        let host = nix::unistd::gethostname().unwrap_or_default();
        let own = ServerConfiguration {
            server: fresh_id("srv"),
            place: format!("{} {}", host.to_string_lossy(), config.server.listen),
            loaded_at: Time::UNIX_EPOCH,
            digests: versions::digests(&config),
            problem: None,
            unconfirmed_keys: Vec::new(),
            needs_restart: Vec::new(),
        };
        let door = Door::open(config.clone(), db.clone()).await?;
        let since = db.run(server_configurations::live_since).await?;
        let loading = Loading { config, own, is_changed: true, confirmed, by: Actor::Worker, since };
        let (own, _) = db.run(|connection| loading.commit(connection)).await?;
        let started = door.clone();
        db.run(move |connection| recall(connection, &started, true)).await?;
        // No stamp is 0, so the first heartbeats look for strays once more.
        let beats = VecDeque::from([(since, 0)]);
        Ok(Self { door, state: Arc::new(Mutex::new(State { own, beats })) })
    }

    /// With the newest configuration.
    pub fn door(&self) -> Door {
        self.door.latest()
    }

    /// Reads the files again, and gives the names of the workflows and destinations that changed.
    /// If they are refused, the old configuration stays, and the log and the console say why.
    pub async fn reload(&self, by: Actor, confirmed: Vec<String>) -> Result<Vec<String>, LoadError> {
        let mut state = self.state.lock().await;
        let error = match self.load_files(&mut state, by, confirmed).await {
            Ok(changed) => return Ok(changed),
            Err(error) => error,
        };
        tracing::error!("the configuration was not reloaded, and the old one stays in force: {error}");
        let risks = if let LoadError::Keys(risks) = &error { &risks[..] } else { &[] };
        state.own.unconfirmed_keys = risks.iter().map(KeyRisk::ticket).collect();
        state.own.problem = Some(error.to_string());
        let own = state.own.clone();
        let report = move |connection: &mut _| {
            atomically(connection, |connection| {
                let now = server_configurations::real_time(connection)?;
                server_configurations::keep(connection, &own, now)
            })
        };
        // Failing that, the next heartbeat reports it.
        let _ = self.door.db().run(report).await;
        Err(error)
    }

    /// The others do it at their next heartbeat.
    pub async fn ask_others_to_reload(&self) -> Result<(), DbError> {
        let own = self.state.lock().await.own.server.clone();
        self.door.db().run(move |connection| server_configurations::ask_others_to_reload(connection, &own)).await
    }

    async fn load_files(&self, state: &mut State, by: Actor, confirmed: Vec<String>) -> Result<Vec<String>, LoadError> {
        let (running, db) = (self.door().config().clone(), self.door.db());
        let path = running.files.first().ok_or(LoadError::NoFile)?.clone();
        let name = path.display().to_string();
        let read = tokio::task::spawn_blocking(move || Config::load(&path)).await;
        let mut config = read.map_err(|error| OpenError::Thread(error.into()))??;
        if config.workflows.is_empty() && !running.workflows.is_empty() {
            return Err(LoadError::Emptied(name));
        }
        let needs_restart: Vec<_> = config.server.keep_fixed(&running.server).into_iter().map(str::to_owned).collect();
        let config = Arc::new(config);
        let ready = Door::make_ready(config.clone(), db).await?;
        let (digests, unconfirmed_keys) = (versions::digests(&config), Vec::new());
        let own = ServerConfiguration { digests, problem: None, unconfirmed_keys, needs_restart, ..state.own.clone() };
        let (is_changed, since) =
            (own.digests != state.own.digests, state.beats.front().map_or(own.loaded_at, |(at, _)| *at));
        let loading = Loading { config, own, is_changed, confirmed, by, since };
        let changed;
        (state.own, changed) = db.run(|connection| loading.commit(connection)).await?;
        self.door.switch_to(ready);
        for setting in &state.own.needs_restart {
            tracing::warn!("{setting} has changed, which takes a restart");
        }
        tracing::info!("the configuration was reloaded");
        let door = self.door();
        if let Err(error) = db.run(move |connection| recall(connection, &door, true)).await {
            tracing::warn!(%error, "open operations will meet the new configuration a little later");
        }
        Ok(changed)
    }

    /// Says that this server lives, and draws the consequences if another no longer does.
    pub(crate) async fn beat(&self) -> Result<(), DbError> {
        let mut state = self.state.lock().await;
        let (door, own, beats) = (self.door(), state.own.clone(), state.beats.clone());
        let beat = self.door.db().run(move |connection| beat(connection, &door, &own, &beats)).await?;
        if state.beats.len() == BEATS_REMEMBERED {
            state.beats.pop_front();
        }
        state.beats.push_back((beat.at, beat.stamp));
        drop(state);
        if beat.reload_asked {
            // It reports its own failure.
            let _ = self.reload(Actor::Worker, Vec::new()).await;
        }
        Ok(())
    }

    pub(crate) async fn leave(&self) -> Result<(), DbError> {
        let own = self.state.lock().await.own.server.clone();
        self.door.db().run(move |connection| server_configurations::note_stopped(connection, &own)).await
    }
}

/// A configuration on its way into the database.
struct Loading {
    config: Arc<Config>,
    own: ServerConfiguration,
    /// False if this server had the same workflows and destinations before.
    is_changed: bool,
    confirmed: Vec<String>,
    by: Actor,
    /// A server that was heard after this is live.
    since: Time,
}

impl Loading {
    fn commit(self, connection: &mut PgConnection) -> Result<(ServerConfiguration, Vec<String>), LoadError> {
        let Self { config, mut own, is_changed, confirmed, by, since } = self;
        atomically(connection, |connection| {
            let (known, now) =
                (installation::lock_workflows(connection)?, server_configurations::real_time(connection)?);
            let risks = keys::risks(&known, &config);
            if !risks.iter().all(|risk| risk.is_among(&confirmed)) {
                return Err(LoadError::Keys(risks));
            }
            risks.iter().try_for_each(|risk| risk.audit(connection, &by))?;
            // Otherwise a server whose new files have not arrived yet would undo the others' change.
            if is_changed || !risks.is_empty() {
                keys::record(connection, &known, &config)?;
                own.loaded_at = now;
            }
            server_configurations::take_place(connection, &own.place, now)?;
            server_configurations::keep(connection, &own, now)?;
            let live = server_configurations::seen_after(connection, since.min(now - GONE_AFTER), false)?;
            let changed = versions::publish(connection, &config, &own.server, &live, &[], &by)?;
            definitions::renew_stamp(connection)?;
            Ok((own, changed))
        })
    }
}

struct Beat {
    at: Time,
    stamp: i64,
    reload_asked: bool,
}

fn beat(
    connection: &mut PgConnection,
    door: &Door,
    own: &ServerConfiguration,
    earlier: &VecDeque<(Time, i64)>,
) -> Result<Beat, DbError> {
    let (at, reload_asked, changed) = atomically(connection, |connection| {
        let keys = installation::lock_workflows(connection)?;
        let now = server_configurations::real_time(connection)?;
        let reload_asked = server_configurations::keep(connection, own, now)?;
        // Counted in this server's own heartbeats, so that nobody is taken for dead because the database was away.
        // One that has just stopped may be restarting.
        let since = earlier.iter().map(|(at, _)| *at).fold(now - GONE_AFTER, Time::min);
        let live = server_configurations::seen_after(connection, since, true)?;
        let changed =
            !versions::publish(connection, door.config(), &own.server, &live, &keys, &Actor::Worker)?.is_empty();
        if changed {
            definitions::renew_stamp(connection)?;
        }
        Ok::<_, DbError>((now, reload_asked, changed))
    })?;
    let mut follow = || {
        let stamp = door.refresh_definitions(connection)?;
        // More than once, since a transaction that began before the change may have queued work after it.
        if earlier.iter().any(|(_, earlier)| *earlier != stamp) {
            recall(connection, door, changed)?;
        }
        Ok::<_, DbError>(stamp)
    };
    // The request to reload is already taken, so it must not be lost with this. No stamp is 0, so it is tried again.
    let stamp = follow().inspect_err(|error| tracing::warn!(%error, "the definitions were not read")).unwrap_or(0);
    Ok(Beat { at, stamp, reload_asked })
}

/// Makes due the operations that no server would otherwise look at, and with `approvals` those whose address may differ.
fn recall(connection: &mut PgConnection, door: &Door, approvals: bool) -> Result<(), DbError> {
    door.refresh_definitions(connection)?;
    let current = definitions::latest(connection)?;
    let names = |kind| -> Vec<_> {
        current.iter().filter(|it| it.is(kind) && it.digest.is_some()).map(|it| it.name.as_str()).collect()
    };
    if approvals {
        queue::recall_approved(connection)?;
        queue::recall_without_incident(connection)?;
    }
    let operations =
        queue::recall_strays(connection, &names(DefinitionKind::Workflow), &names(DefinitionKind::Destination))?;
    if operations > 0 {
        tracing::warn!(operations, "open operations lost their workflow or destination, and will be held");
    }
    Ok(())
}
