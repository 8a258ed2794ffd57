//! A runner's host with a scripted network, and a clock that jumps to the next timer whenever all tasks wait.

use std::cell::{Cell, Ref, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

use futures::channel::{mpsc, oneshot};
use futures::executor::{LocalPool, LocalSpawner};
use futures::future::pending;
use futures::task::LocalSpawnExt;
use futures::{FutureExt, StreamExt};
use runlane::agno::entity::{EntityRef, Kind};
use runlane::agno::error::ApiError;
use runlane::agno::frames::{Frame, FrameDecoder};
use runlane::agno::routes::{Call, SessionRef};
use runlane::agno::socket::SocketOutcome;
use runlane::json::JsonBuf;
use runlane::model::{Conversation, EventLog, TurnId};
use runlane::runner::{Clock, Follower, FrameStream, Host, Network, PauseLock, Report, RunnerState, StreamClaim};

/// Gives the body of the reply to a request, which is named by the last segment of its path.
type Script = Box<dyn FnMut(&str, &Call) -> Result<String, ApiError>>;

/// A line of a scripted stream after which it stays open.
pub const STAYS_OPEN: &str = ": open\n\n";

pub struct FakeIo {
    now: Cell<f64>,
    timers: RefCell<Vec<(f64, oneshot::Sender<()>)>>,
    script: RefCell<Script>,
    /// The time and name of each request.
    pub requests: RefCell<Vec<(f64, String)>>,
    open_streams: RefCell<VecDeque<mpsc::UnboundedSender<String>>>,
}

impl FakeIo {
    fn reply(&self, call: &Call) -> Result<String, ApiError> {
        let path = call.path.split('?').next().unwrap();
        let name = if path.starts_with("/sessions") { "history" } else { path.rsplit('/').next().unwrap() };
        self.requests.borrow_mut().push((self.now.get(), name.into()));
        self.script.borrow_mut()(name, call)
    }

    pub fn times_of(&self, name: &str) -> Vec<f64> {
        self.requests.borrow().iter().filter(|(_, other)| other == name).map(|(time, _)| *time).collect()
    }

    /// Ends the oldest open stream with these frames.
    pub fn end_stream(&self, frames: String) {
        self.open_streams.borrow_mut().pop_front().unwrap().unbounded_send(frames).unwrap();
    }
}

impl Clock for FakeIo {
    fn now(&self) -> f64 {
        self.now.get()
    }

    async fn sleep(&self, ms: u32) {
        let (ring, rung) = oneshot::channel();
        self.timers.borrow_mut().push((self.now.get() + f64::from(ms), ring));
        rung.await.unwrap();
    }

    async fn woken(&self) {
        pending().await
    }
}

impl Network for FakeIo {
    type Stream = FakeStream;

    async fn read<T>(&self, call: &Call, parse: impl FnOnce(&str) -> Option<T>) -> Result<T, ApiError> {
        parse(&self.reply(call)?).ok_or(ApiError::Foreign { status: 200 })
    }

    async fn download(&self, call: &Call) -> Result<Vec<u8>, ApiError> {
        self.reply(call).map(String::into_bytes)
    }

    async fn perform(&self, call: &Call) -> Result<(), ApiError> {
        self.reply(call).map(drop)
    }

    async fn stream(&self, call: &Call, _key: Option<&str>) -> Result<FakeStream, ApiError> {
        let text = self.reply(call)?;
        let (write, chunks) = mpsc::unbounded();
        let stays_open = text.ends_with(STAYS_OPEN);
        write.unbounded_send(text).unwrap();
        self.open_streams.borrow_mut().extend(stays_open.then_some(write));
        Ok(FakeStream(chunks))
    }

    async fn continue_on_socket(&self, _request: &JsonBuf, _run: &Call) -> SocketOutcome {
        SocketOutcome::Unavailable
    }

    fn new_id(&self) -> String {
        format!("id-{}", self.requests.borrow().len())
    }
}

pub struct FakeStream(mpsc::UnboundedReceiver<String>);

impl FrameStream for FakeStream {
    async fn next(&mut self) -> Option<Vec<(f64, Frame)>> {
        let text = self.0.next().await?;
        let mut bytes = text.as_bytes();
        let mut decoder = FrameDecoder::default();
        Some(std::iter::from_fn(|| decoder.next(&mut bytes)).map(|frame| (0.0, frame)).collect())
    }
}

/// A claim or a lock that nobody else wants.
pub struct Granted;

impl StreamClaim for Granted {
    fn allow_detach(&self, _detach: oneshot::Sender<()>) {}
}

impl PauseLock for Granted {
    fn prolong(&self) {}
}

pub struct FakeHost {
    io: FakeIo,
    runner_state: RunnerState,
    conversation: RefCell<Conversation>,
    pool: RefCell<LocalPool>,
    spawner: LocalSpawner,
    pub reports: RefCell<Vec<Report>>,
}

impl FakeHost {
    pub fn new(script: impl FnMut(&str, &Call) -> Result<String, ApiError> + 'static) -> Rc<Self> {
        let pool = LocalPool::new();
        let io = FakeIo {
            now: Cell::new(0.0),
            timers: RefCell::default(),
            script: RefCell::new(Box::new(script)),
            requests: RefCell::default(),
            open_streams: RefCell::default(),
        };
        Rc::new(Self {
            io,
            runner_state: RunnerState::default(),
            conversation: RefCell::default(),
            spawner: pool.spawner(),
            pool: RefCell::new(pool),
            reports: RefCell::default(),
        })
    }

    /// Runs every task for this long, by the fake clock.
    pub fn run_for(&self, ms: f64) {
        let end = self.io.now.get() + ms;
        loop {
            self.pool.borrow_mut().run_until_stalled();
            let mut timers = self.io.timers.borrow_mut();
            timers.sort_by(|one, other| other.0.total_cmp(&one.0));
            let Some((due, ring)) = timers.pop_if(|(due, _)| *due <= end) else { break };
            self.io.now.set(due);
            let _ = ring.send(());
        }
        self.io.now.set(end);
    }

    /// The outcome of a task that takes under a minute.
    pub fn finish<T: 'static>(&self, task: impl Future<Output = T> + 'static) -> T {
        let outcome = self.spawner.spawn_local_with_handle(task).unwrap();
        self.run_for(60_000.0);
        outcome.now_or_never().expect("the task is still waiting")
    }
}

impl Host for FakeHost {
    type Io = FakeIo;
    type Claim = Granted;
    type Lock = Granted;

    fn io(&self) -> &FakeIo {
        &self.io
    }

    fn runner_state(&self) -> &RunnerState {
        &self.runner_state
    }

    fn target(&self) -> SessionRef {
        SessionRef { id: "session".into(), entity: EntityRef { kind: Kind::Agent, id: "agent".into() }, db_id: None }
    }

    fn has_background_runs(&self) -> bool {
        true
    }

    fn conversation(&self) -> Ref<'_, Conversation> {
        self.conversation.borrow()
    }

    fn change<T>(&self, change: impl FnOnce(&mut Conversation) -> T) -> T {
        change(&mut self.conversation.borrow_mut())
    }

    fn log<T>(&self, _turn: TurnId, write: impl FnOnce(&mut EventLog) -> T) -> T {
        write(&mut EventLog::default())
    }

    async fn claim_stream(self: &Rc<Self>, _is_new: bool, _on_wait: impl FnMut()) -> Granted {
        Granted
    }

    async fn lock(&self, _name: &str) -> Option<Granted> {
        Some(Granted)
    }

    fn spawn(self: &Rc<Self>, follower: Follower<Self>) {
        self.spawner.spawn_local(follower.run()).unwrap();
    }

    fn report(self: &Rc<Self>, report: Report) {
        self.reports.borrow_mut().push(report);
    }
}
