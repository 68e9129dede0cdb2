//! A faulty network between the product and its Postgres.

use std::{
    io::{self, Read, Write},
    net::{Shutdown, TcpListener, TcpStream},
    sync::{Arc, Mutex, MutexGuard, Weak},
    thread,
};

use super::{Database, Port, Postgres, Rig};

/// Stops when dropped. A silent connection still acknowledges TCP, so that no keepalive can tell.
pub struct Proxy {
    port: Port,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    target: u16,
    links: Vec<Weak<Link>>,
    /// What new connections begin as.
    fresh: Flow,
    /// A connection that sends these bytes passes them on, and falls silent.
    silent_after: Option<&'static [u8]>,
    lose_every: Option<usize>,
    open: usize,
    commits: usize,
    lost_replies: usize,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Flow {
    #[default]
    Passing,
    Silent,
    CutAtReply,
}

struct Link {
    client: TcpStream,
    server: TcpStream,
    flow: Mutex<Flow>,
}

impl Proxy {
    /// The rig's later commands and servers go through it. `rig.db` stays direct.
    pub fn before(rig: &Rig) -> Self {
        let port = Port::reserve();
        let listener = TcpListener::bind(("127.0.0.1", port.number)).unwrap();
        let state = Arc::new(Mutex::new(State { target: rig.db.postgres.port.number, ..State::default() }));
        let weak = Arc::downgrade(&state);
        thread::spawn(move || {
            for client in listener.incoming().flatten() {
                let Some(state) = weak.upgrade() else { return };
                // While Postgres is down, the client is hung up on.
                let _ = Link::open(client, &state);
            }
        });
        let proxy = Self { port, state };
        rig.reconfigure(|setup| setup.env("DATABASE_URL", &proxy.url(&rig.db)));
        proxy
    }

    pub fn url(&self, database: &Database) -> String {
        format!("postgres://postgres@127.0.0.1:{}/{}?sslmode=disable", self.port.number, database.name)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    fn links(&self) -> Vec<Arc<Link>> {
        self.state().links.iter().filter_map(Weak::upgrade).collect()
    }

    /// Those that the product has not closed.
    pub fn open_connections(&self) -> usize {
        self.state().open
    }

    /// The open connections pass nothing more, for good. New ones work.
    pub fn fall_silent(&self) {
        self.links().iter().for_each(|link| *link.flow.lock().unwrap() = Flow::Silent);
    }

    /// New connections are silent too, until [`Self::come_back`].
    pub fn stay_silent(&self) {
        self.state().fresh = Flow::Silent;
        self.fall_silent();
    }

    pub fn come_back(&self) {
        self.state().fresh = Flow::Passing;
    }

    /// The next connection to send `text` gets it through to Postgres, and then falls silent.
    pub fn fall_silent_after(&self, text: &'static str) {
        self.state().silent_after = Some(text.as_bytes());
    }

    /// Every such COMMIT takes effect, and its connection is cut before the reply. `None` ends that.
    pub fn lose_commit_replies(&self, every: Option<usize>) {
        self.state().lose_every = every;
    }

    pub fn lost_replies(&self) -> usize {
        self.state().lost_replies
    }

    /// Closes the silent connections at both ends.
    pub fn cut_silent(&self) {
        self.links().iter().filter(|link| link.flow() == Flow::Silent).for_each(|link| link.cut());
    }

    /// Cuts the open connections, and sends new ones to another Postgres.
    pub fn switch_to(&self, postgres: &Postgres) {
        self.state().target = postgres.port.number;
        self.links().iter().for_each(|link| link.cut());
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        self.links().iter().for_each(|link| link.cut());
        self.state = Arc::default();
        // Wakes the thread that accepts.
        self.port.is_open();
    }
}

impl State {
    /// What becomes of the connection that sends `bytes`.
    fn flow_after(&mut self, bytes: &[u8]) -> Flow {
        let holds = |text: &[u8]| bytes.windows(text.len()).any(|window| window == text);
        if self.silent_after.take_if(|text| holds(text)).is_some() {
            return Flow::Silent;
        }
        let Some(every) = self.lose_every.filter(|_| holds(b"COMMIT\0")) else { return Flow::Passing };
        self.commits += 1;
        if !self.commits.is_multiple_of(every) {
            return Flow::Passing;
        }
        self.lost_replies += 1;
        Flow::CutAtReply
    }
}

impl Link {
    fn open(client: TcpStream, shared: &Arc<Mutex<State>>) -> io::Result<()> {
        let mut state = shared.lock().unwrap();
        let server = TcpStream::connect(("127.0.0.1", state.target))?;
        client.set_nodelay(true)?;
        server.set_nodelay(true)?;
        let link = Arc::new(Self { client, server, flow: Mutex::new(state.fresh) });
        state.open += 1;
        state.links.push(Arc::downgrade(&link));
        let (other, shared) = (link.clone(), Arc::downgrade(shared));
        thread::spawn(move || other.pass_requests(&shared));
        thread::spawn(move || link.pass_replies());
        Ok(())
    }

    fn flow(&self) -> Flow {
        *self.flow.lock().unwrap()
    }

    fn cut(&self) {
        let _ = (self.client.shutdown(Shutdown::Both), self.server.shutdown(Shutdown::Both));
    }

    fn pass_requests(&self, state: &Weak<Mutex<State>>) {
        let mut buffer = vec![0; 65536];
        while let (Ok(count @ 1..), Some(state)) = ((&self.client).read(&mut buffer), state.upgrade()) {
            if self.flow() != Flow::Passing {
                continue;
            }
            let next = state.lock().unwrap().flow_after(&buffer[..count]);
            if next != Flow::Passing {
                *self.flow.lock().unwrap() = next;
            }
            let _ = (&self.server).write_all(&buffer[..count]);
        }
        if let Some(state) = state.upgrade() {
            state.lock().unwrap().open -= 1;
        }
        // Through a silent connection, Postgres does not learn that its client has gone, and keeps its locks.
        if self.flow() != Flow::Silent {
            self.cut();
        }
    }

    fn pass_replies(&self) {
        let mut buffer = vec![0; 65536];
        while let Ok(count @ 1..) = (&self.server).read(&mut buffer) {
            match self.flow() {
                Flow::Passing => drop((&self.client).write_all(&buffer[..count])),
                Flow::Silent => {}
                Flow::CutAtReply => break,
            }
        }
        if self.flow() != Flow::Silent {
            self.cut();
        }
    }
}
