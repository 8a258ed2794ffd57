//! What becomes of an answer that is sent over a workflow's WebSocket.

pub enum SocketOutcome {
    /// With the number of the first event that followed.
    WentOn(Option<u64>),
    /// A rejection ended the run. That is in its row, and in no stream.
    Ended,
    /// Nothing was done, as behind a proxy that passes no sockets.
    Unavailable,
    NoReply,
}
