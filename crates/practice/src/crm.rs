//! The practice CRM.
//!
//! `GET /tasks/ID` reads a task. Any other GET, or a POST to a path that ends in `/search`, searches by reference and
//! answers `{"results": [...]}`. Every other request is a write, answered 201 with the task. Ids count from 4711.

use std::{
    collections::HashMap,
    io::{self, BufReader, Write},
    net::TcpStream,
    sync::{Arc, Mutex},
    thread::sleep,
    time::{Duration, Instant},
};

use serde_json::{Value, json};

use super::{
    Answer, Cues, HttpRequest, Listener,
    keys::Keys,
    listener::{Gate, Gauge, hang},
    lock,
};

const FIRST_ID: usize = 4711;

/// What to do with a write.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum CrmMove {
    #[default]
    Ok,
    /// Saves, and answers after this long.
    Delay(Duration),
    /// Saves, and closes the connection.
    LoseReply,
    /// Saves, and closes the connection in the middle of the answer.
    CutReply,
    /// Saves, and never answers.
    Hang,
    /// Saves, and answers after [`Crm::release`].
    HoldReply,
    /// Saves, and gives this answer: a 500, say, or a 200 with no id.
    SaveThen(Answer),
    /// Saves nothing, and gives this answer.
    Refuse(Answer),
    /// Saves nothing, and closes the connection.
    LoseRequest,
    /// Saves nothing, and never answers.
    HangUnsaved,
    /// Closes the connection, and saves after this long.
    CommitLate(Duration),
    /// Saves and answers only after [`Crm::release`], even if the caller has gone.
    HoldRequest,
}

/// What to do with a search.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum SearchMove {
    #[default]
    Ok,
    /// Searches now, and answers after this long.
    Delay(Duration),
    /// Searches now, and answers after [`Crm::release`].
    HoldReply,
    Answer(Answer),
    LoseReply,
    CutReply,
    Hang,
}

/// How the CRM behaves when nothing goes wrong. By default a repeated write makes a second task.
#[derive(Clone, Debug, Default)]
pub struct CrmTraits {
    /// How long after its first use an `Idempotency-Key` gets the same task back.
    pub idempotency_window: Duration,
    /// Refuses a second task with one reference: 400, with `DUPLICATE_VALUE` in the body.
    pub unique_reference: bool,
    /// A write with a known reference gets that task back, as a PUT by reference does.
    pub upserts: bool,
    /// How long a new task stays out of searches.
    pub search_lag: Duration,
    /// A search returns every task.
    pub ignores_filter: bool,
    /// Files a write under the reference of this stage if it carries one anywhere, and under no other.
    pub only_stage: Option<String>,
    /// What it adds to each task, as a service adds an invoice's number. `$ID` in a text stands for the task's id.
    pub added_fields: serde_json::Map<String, Value>,
}

#[derive(Clone, Debug)]
pub struct Task {
    pub id: String,
    pub reference: Option<String>,
    pub body: Value,
    pub at: Instant,
}

impl Task {
    /// The body, with `id` and `ref`.
    pub fn to_json(&self) -> Value {
        let mut fields = self.body.as_object().cloned().unwrap_or_default();
        fields.extend([("id".to_owned(), json!(self.id)), ("ref".to_owned(), json!(self.reference))]);
        Value::Object(fields)
    }
}

pub struct Crm {
    pub on_write: Arc<Cues<HttpRequest, CrmMove>>,
    pub on_search: Arc<Cues<HttpRequest, SearchMove>>,
    pub listener: Listener,
    shared: Arc<Shared>,
}

#[derive(Default)]
struct Shared {
    on_write: Arc<Cues<HttpRequest, CrmMove>>,
    on_search: Arc<Cues<HttpRequest, SearchMove>>,
    books: Mutex<Books>,
    gate: Gate,
    calls: Gauge,
}

#[derive(Default)]
struct Books {
    traits: CrmTraits,
    /// By id. A deleted task leaves a gap.
    tasks: Vec<Option<Task>>,
    gaps: usize,
    by_reference: HashMap<String, Vec<usize>>,
    keys: Keys<Task>,
    writes: Vec<HttpRequest>,
    searches: Vec<HttpRequest>,
}

impl Crm {
    /// Port 0 takes any free one.
    pub fn start(port: u16) -> io::Result<Self> {
        let shared = Arc::<Shared>::default();
        let served = shared.clone();
        let listener = Listener::start(port, move |stream| served.converse(stream))?;
        Ok(Self { on_write: shared.on_write.clone(), on_search: shared.on_search.clone(), listener, shared })
    }

    pub fn address(&self) -> std::net::SocketAddr {
        ([127, 0, 0, 1], self.listener.port()).into()
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.address())
    }

    pub fn set(&self, change: impl FnOnce(&mut CrmTraits)) {
        change(&mut lock(&self.shared.books).traits);
    }

    /// The effects.
    pub fn tasks(&self) -> Vec<Task> {
        lock(&self.shared.books).tasks.iter().flatten().cloned().collect()
    }

    pub fn task_count(&self) -> usize {
        let books = lock(&self.shared.books);
        books.tasks.len() - books.gaps
    }

    pub fn tasks_with(&self, reference: &str) -> Vec<Task> {
        lock(&self.shared.books).with(reference).cloned().collect()
    }

    /// Every write that arrived whole, saved or not.
    pub fn writes(&self) -> Vec<HttpRequest> {
        lock(&self.shared.books).writes.clone()
    }

    pub fn searches(&self) -> Vec<HttpRequest> {
        lock(&self.shared.books).searches.clone()
    }

    /// The most writes and searches that were in progress at once.
    pub fn peak_concurrency(&self) -> usize {
        self.shared.calls.peak()
    }

    /// Adds a task as somebody else would.
    pub fn insert(&self, reference: &str, body: Value) -> Task {
        lock(&self.shared.books).add(Some(reference.to_owned()), body)
    }

    pub fn delete(&self, id: &str) {
        let mut books = lock(&self.shared.books);
        books.gaps += books.tasks.iter_mut().filter_map(|slot| slot.take_if(|task| task.id == id)).count();
    }

    /// As if the idempotency window had passed.
    pub fn forget_keys(&self) {
        lock(&self.shared.books).keys = Keys::default();
    }

    /// Ages the idempotency keys, to keep up with a clock that was moved on.
    pub fn pass_time(&self, time: Duration) {
        lock(&self.shared.books).keys.pass_time(time);
    }

    /// Lets held requests go on, and later ones too until [`Self::hold_again`].
    pub fn release(&self) {
        self.shared.gate.set_open(true);
    }

    pub fn hold_again(&self) {
        self.shared.gate.set_open(false);
    }
}

impl Drop for Crm {
    fn drop(&mut self) {
        self.release();
    }
}

/// How a request ends.
enum Ending {
    Answer(Answer),
    Cut(Answer),
    Close,
}

impl Shared {
    fn converse(&self, mut stream: &TcpStream) -> io::Result<()> {
        let mut reader = BufReader::new(stream);
        while let Some(request) = HttpRequest::read(&mut reader)? {
            let is_search = request.method == "GET" || request.path().ends_with("/search");
            let handle = if is_search { Self::search } else { Self::write };
            match self.calls.during(|| handle(self, &request, stream)) {
                Ending::Answer(answer) => stream.write_all(&answer.to_bytes())?,
                Ending::Cut(answer) => return stream.write_all(&answer.cut_off()),
                Ending::Close => break,
            }
        }
        Ok(())
    }

    fn write(&self, request: &HttpRequest, stream: &TcpStream) -> Ending {
        let chosen = self.on_write.take(request);
        lock(&self.books).writes.push(request.clone());
        match &chosen {
            CrmMove::Refuse(answer) => return Ending::Answer(answer.clone()),
            CrmMove::LoseRequest => return Ending::Close,
            CrmMove::HangUnsaved => {
                hang(stream);
                return Ending::Close;
            }
            CrmMove::CommitLate(wait) => {
                let _ = stream.shutdown(std::net::Shutdown::Both);
                sleep(*wait);
            }
            CrmMove::HoldRequest => self.gate.wait(),
            _ => {}
        }
        let answer = lock(&self.books).save(request);
        match chosen {
            CrmMove::Delay(wait) => sleep(wait),
            CrmMove::HoldReply => self.gate.wait(),
            CrmMove::SaveThen(other) => return Ending::Answer(other),
            CrmMove::CutReply => return Ending::Cut(answer),
            CrmMove::LoseReply | CrmMove::CommitLate(_) => return Ending::Close,
            CrmMove::Hang => {
                hang(stream);
                return Ending::Close;
            }
            _ => {}
        }
        Ending::Answer(answer)
    }

    fn search(&self, request: &HttpRequest, stream: &TcpStream) -> Ending {
        let chosen = self.on_search.take(request);
        let answer = lock(&self.books).find(request);
        match chosen {
            SearchMove::Ok => {}
            SearchMove::Delay(wait) => sleep(wait),
            SearchMove::HoldReply => self.gate.wait(),
            SearchMove::Answer(other) => return Ending::Answer(other),
            SearchMove::CutReply => return Ending::Cut(answer),
            SearchMove::LoseReply => return Ending::Close,
            SearchMove::Hang => {
                hang(stream);
                return Ending::Close;
            }
        }
        Ending::Answer(answer)
    }
}

impl Books {
    fn with(&self, reference: &str) -> impl Iterator<Item = &Task> {
        self.by_reference.get(reference).into_iter().flatten().filter_map(|at| self.tasks[*at].as_ref())
    }

    fn add(&mut self, reference: Option<String>, mut body: Value) -> Task {
        let at = self.tasks.len();
        if let Some(fields) = body.as_object_mut() {
            let with_id = |value: &Value| {
                value.as_str().map_or(value.clone(), |it| it.replace("$ID", &(FIRST_ID + at).to_string()).into())
            };
            fields.extend(self.traits.added_fields.iter().map(|(name, value)| (name.clone(), with_id(value))));
        }
        if let Some(reference) = &reference {
            self.by_reference.entry(reference.clone()).or_default().push(at);
        }
        let task = Task { id: (FIRST_ID + at).to_string(), reference, body, at: Instant::now() };
        self.tasks.push(Some(task.clone()));
        task
    }

    fn save(&mut self, request: &HttpRequest) -> Answer {
        let key = request.header("idempotency-key");
        if let Some(task) = key.and_then(|key| self.keys.recall(key, self.traits.idempotency_window)) {
            return Answer::json(201, &task.to_json());
        }
        let reference = match &self.traits.only_stage {
            Some(stage) => request.reference_of(stage),
            None => request.reference(),
        };
        if let Some(task) = reference.as_ref().filter(|_| self.traits.upserts).and_then(|it| self.with(it).next()) {
            return Answer::json(200, &task.to_json());
        }
        if self.traits.unique_reference && reference.as_ref().is_some_and(|it| self.with(it).next().is_some()) {
            return Answer::json(400, &json!({ "error": "DUPLICATE_VALUE" }));
        }
        let task = self.add(reference, request.json());
        if let Some(key) = key {
            self.keys.remember(key, task.clone());
        }
        Answer::json(201, &task.to_json())
    }

    fn find(&mut self, request: &HttpRequest) -> Answer {
        self.searches.push(request.clone());
        if let Some(id) = request.path().strip_prefix("/tasks/").filter(|_| request.method == "GET") {
            let at = id.parse::<usize>().ok().and_then(|id| id.checked_sub(FIRST_ID));
            let task = at.and_then(|at| self.tasks.get(at)?.as_ref());
            return task.map_or_else(|| Answer::status(404), |task| Answer::json(200, &task.to_json()));
        }
        let matching: Vec<_> = match request.reference() {
            Some(reference) if !self.traits.ignores_filter => self.with(&reference).collect(),
            _ => self.tasks.iter().flatten().collect(),
        };
        let indexed = matching.into_iter().filter(|task| task.at.elapsed() >= self.traits.search_lag);
        Answer::json(200, &json!({ "results": indexed.map(Task::to_json).collect::<Vec<_>>() }))
    }
}
