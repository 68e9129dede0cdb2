//! A loopback port with a thread for each connection.

use std::{
    collections::HashMap,
    io,
    net::{Ipv4Addr, Shutdown, TcpListener, TcpStream},
    sync::{
        Arc, Condvar, Mutex,
        atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst},
    },
    thread::{self, JoinHandle},
};

use super::lock;

type Handler = dyn Fn(&TcpStream) -> io::Result<()> + Send + Sync;

/// Serves until dropped.
pub struct Listener {
    port: u16,
    shared: Arc<Shared>,
    acceptor: Mutex<Option<JoinHandle<()>>>,
}

struct Shared {
    handler: Box<Handler>,
    open: Mutex<HashMap<usize, Arc<TcpStream>>>,
    accepted: AtomicUsize,
    closing: AtomicBool,
}

impl Listener {
    /// Port 0 takes any free one. A connection closes when `handler` returns.
    pub fn start(
        port: u16,
        handler: impl Fn(&TcpStream) -> io::Result<()> + Send + Sync + 'static,
    ) -> io::Result<Self> {
        let socket = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        let shared = Arc::new(Shared {
            handler: Box::new(handler),
            open: Mutex::default(),
            accepted: AtomicUsize::new(0),
            closing: AtomicBool::new(false),
        });
        Ok(Self { port: socket.local_addr()?.port(), acceptor: Mutex::new(Some(accept(socket, &shared))), shared })
    }

    pub fn port(&self) -> u16 {
        self.port
    }

    /// How many connections there have been.
    pub fn connections(&self) -> usize {
        self.shared.accepted.load(SeqCst)
    }

    pub fn cut_connections(&self) {
        for stream in lock(&self.shared.open).values() {
            let _ = stream.shutdown(Shutdown::Both);
        }
    }

    /// Cuts every connection and refuses new ones.
    pub fn go_down(&self) {
        if let Some(acceptor) = lock(&self.acceptor).take() {
            self.shared.closing.store(true, SeqCst);
            // Only a connection wakes a thread that waits in `accept`.
            let _ = TcpStream::connect((Ipv4Addr::LOCALHOST, self.port));
            let _ = acceptor.join();
            self.cut_connections();
        }
    }

    pub fn come_back(&self) -> io::Result<()> {
        let mut acceptor = lock(&self.acceptor);
        if acceptor.is_none() {
            self.shared.closing.store(false, SeqCst);
            *acceptor = Some(accept(TcpListener::bind((Ipv4Addr::LOCALHOST, self.port))?, &self.shared));
        }
        Ok(())
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.go_down();
    }
}

fn accept(socket: TcpListener, shared: &Arc<Shared>) -> JoinHandle<()> {
    let shared = shared.clone();
    thread::spawn(move || {
        for stream in socket.incoming().take_while(|_| !shared.closing.load(SeqCst)).flatten() {
            let (stream, shared) = (Arc::new(stream), shared.clone());
            let number = shared.accepted.fetch_add(1, SeqCst);
            lock(&shared.open).insert(number, stream.clone());
            thread::spawn(move || {
                // A caller that has gone away is part of the exercise.
                let _ = stream.set_nodelay(true).and_then(|()| (shared.handler)(&stream));
                lock(&shared.open).remove(&number);
            });
        }
    })
}

/// Says nothing until the caller gives up.
pub(super) fn hang(mut stream: &TcpStream) {
    let _ = io::copy(&mut stream, &mut io::sink());
}

/// Where held requests wait. Once opened it stays open, so a release cannot come too early.
#[derive(Default)]
pub(super) struct Gate {
    is_open: Mutex<bool>,
    opened: Condvar,
}

impl Gate {
    pub fn wait(&self) {
        drop(self.opened.wait_while(lock(&self.is_open), |is_open| !*is_open));
    }

    pub fn set_open(&self, open: bool) {
        *lock(&self.is_open) = open;
        self.opened.notify_all();
    }
}

/// The most calls that were ever in progress at once.
#[derive(Default)]
pub(super) struct Gauge {
    now: AtomicUsize,
    peak: AtomicUsize,
}

impl Gauge {
    pub fn during<T>(&self, work: impl FnOnce() -> T) -> T {
        self.peak.fetch_max(self.now.fetch_add(1, SeqCst) + 1, SeqCst);
        let done = work();
        self.now.fetch_sub(1, SeqCst);
        done
    }

    pub fn peak(&self) -> usize {
        self.peak.load(SeqCst)
    }
}
