//! The words that plain layers write into a document or a run. They name a phrase, and `words` supplies its text.

use std::sync::OnceLock;

static WORDING: OnceLock<fn(Phrase) -> String> = OnceLock::new();

#[derive(Clone, Copy, Debug)]
pub enum Phrase<'a> {
    // In rendered markdown.
    Copy,
    Diagram,
    DiagramSource,
    LoadImage { host: &'a str },
    TaskDone,
    TaskOpen,
    Note,
    Tip,
    Important,
    Warning,
    Caution,

    // What a run does, where the server gives it no name.
    UpdateMemory,
    SummariseSession,
    CompactHistory,
    CompressResults,
    Iteration(u64),
    AtMost(u64),
    OutOfRounds(u64),
    ConditionMet,
    ConditionNotMet,
    Chose(&'a str),
    WhichRoute,
    Reference,
    StructuredOutput,
    Reply,

    // What went wrong in a run.
    EventsMissed,
    EventTooLarge,
    EventUnreadable,
    EndedWithConnection,
    FailedWithParent,
    InterruptedEarly,
    AttemptRepeated,
    ApprovedButNotRun { tool: &'a str },

    // In a comparison, an exported document or a quotation.
    You,
    IAsked,
    YouAnswered,
    TaskLabel,
    AttemptLabel,
    ThinkingLabel,
    ToolLabel { tool: &'a str },
    ResultLabel,
    FailureLabel,
    FileLabel,
    FilesLabel,
    WarningLabel,
    Continued { title: &'a str },
    CallRejected,
    CallWithoutResult,
    RunFailedLabel,
    RunStopped,
    RunUnfinished,
    FileFacts { bytes: usize, checksum: u32 },
}

impl Phrase<'_> {
    /// Without it, as in native tests, a phrase reads as its own name.
    pub fn set_wording(wording: fn(Phrase) -> String) {
        let _ = WORDING.set(wording);
    }

    pub fn text(self) -> String {
        WORDING.get().map_or_else(|| self.name(), |wording| wording(self))
    }

    #[cfg(not(target_arch = "wasm32"))]
    fn name(self) -> String {
        format!("{self:?}")
    }

    /// The names would only add to the download.
    #[cfg(target_arch = "wasm32")]
    fn name(self) -> String {
        String::new()
    }
}
