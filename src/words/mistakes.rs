//! What went wrong, in words for the user.

use std::fmt::{Display, Formatter, Result};

use super::figures::plain_number;
use super::t;
use crate::agno::address::AddressMistake;
use crate::agno::component::{Flaw, Loss};
use crate::agno::error::{ApiError, MAX_REPLY_MB};
use crate::agno::input::{Limit, Wanted};
use crate::agno::manage::PasteRefusal;
use crate::agno::upload::{FileRefusal, MAX_FILE_MB, MAX_FILES};
use crate::model::{self, FileFault};

impl Display for ApiError {
    fn fmt(&self, formatter: &mut Formatter) -> Result {
        formatter.write_str(&match self {
            Self::Unreachable => t!(mistakes.unreachable).into(),
            Self::TooLarge => t!(mistakes.reply_too_large, limit = MAX_REPLY_MB),
            Self::TimedOut => t!(mistakes.timed_out).into(),
            Self::Status { status, detail: Some(detail), .. } => {
                t!(mistakes.status_with_detail, detail = detail.trim_end_matches('.'), status)
            }
            Self::Status { status, detail: None, .. } => t!(mistakes.status, status),
            Self::Foreign { status } => t!(mistakes.foreign_reply, status),
        })
    }
}

impl ApiError {
    /// After a refusal the request is known to be `not_done`. After any other failure it is `in_doubt`.
    pub fn explain(&self, not_done: &str, in_doubt: &str) -> String {
        format!("{} {self}", if self.is_refusal() { not_done } else { in_doubt })
    }
}

impl Display for AddressMistake {
    fn fmt(&self, formatter: &mut Formatter) -> Result {
        formatter.write_str(match self {
            Self::HasPassword => t!(mistakes.has_password),
            Self::OtherScheme => t!(mistakes.other_scheme),
            Self::BadPort => t!(mistakes.bad_port),
            Self::BadHost => t!(mistakes.bad_host),
            Self::BadToken => t!(mistakes.bad_token),
        })
    }
}

impl Display for Wanted {
    fn fmt(&self, formatter: &mut Formatter) -> Result {
        formatter.write_str(match self {
            Self::Something => t!(mistakes.wants_something),
            Self::WholeNumber => t!(mistakes.wants_whole_number),
            Self::Number => t!(mistakes.wants_number),
            Self::YesOrNo => t!(mistakes.wants_yes_or_no),
            Self::List => t!(mistakes.wants_list),
            Self::Object => t!(mistakes.wants_object),
            Self::ToolResult => t!(mistakes.wants_result),
            Self::Choice => t!(mistakes.wants_choice),
            Self::Text => t!(mistakes.wants_text),
            Self::Within(limit) => return limit.fmt(formatter),
        })
    }
}

impl Display for Limit {
    fn fmt(&self, formatter: &mut Formatter) -> Result {
        formatter.write_str(&match *self {
            Self::AtLeast(bound) => t!(mistakes.wants_at_least, bound = plain_number(bound)),
            Self::AtMost(bound) => t!(mistakes.wants_at_most, bound = plain_number(bound)),
            Self::Above(bound) => t!(mistakes.wants_above, bound = plain_number(bound)),
            Self::Below(bound) => t!(mistakes.wants_below, bound = plain_number(bound)),
            Self::MinCharacters(count) => t!(mistakes.wants_more_characters, count = count),
            Self::MaxCharacters(count) => t!(mistakes.wants_fewer_characters, count = count),
            Self::MinItems(count) => t!(mistakes.wants_more_items, count = count),
            Self::MaxItems(count) => t!(mistakes.wants_fewer_items, count = count),
        })
    }
}

impl FileRefusal {
    pub fn about(self, name: &str) -> String {
        match self {
            Self::Empty => t!(mistakes.file_empty, name),
            Self::TooLarge => t!(mistakes.file_too_large, name, limit = MAX_FILE_MB),
            Self::NotUtf8 => t!(mistakes.file_not_utf8, name),
            Self::OtherType => t!(mistakes.file_of_other_type, name),
            Self::Unreadable => t!(mistakes.file_unreadable, name),
            Self::TooMany => t!(mistakes.too_many_files, name, limit = MAX_FILES),
            Self::ForWorkflow => t!(mistakes.file_for_workflow, name),
        }
    }
}

impl Display for FileFault {
    fn fmt(&self, formatter: &mut Formatter) -> Result {
        formatter.write_str(&match self {
            Self::Empty => t!(mistakes.recording_empty).into(),
            Self::TooLarge => t!(mistakes.recording_too_large, limit = model::MAX_FILE_MB),
            Self::Foreign => t!(mistakes.recording_foreign).into(),
            Self::Damaged(error) => t!(mistakes.recording_damaged, error),
            Self::NewerVersion(version) => t!(mistakes.recording_newer, version),
            Self::NoVersion => t!(mistakes.recording_without_version).into(),
            Self::NoRun => t!(mistakes.recording_without_run).into(),
        })
    }
}

impl Display for PasteRefusal {
    fn fmt(&self, formatter: &mut Formatter) -> Result {
        formatter.write_str(match self {
            Self::NotJson => t!(mistakes.pasted_no_json),
            Self::NoEntry => t!(mistakes.pasted_no_entry),
            Self::UsesSse => t!(mistakes.pasted_sse),
            Self::RunsCommand => t!(mistakes.pasted_command),
        })
    }
}

impl Display for Flaw {
    fn fmt(&self, formatter: &mut Formatter) -> Result {
        formatter.write_str(match self {
            Self::NoName => t!(mistakes.no_name),
            Self::BadId => t!(mistakes.bad_id),
            Self::NoModel => t!(mistakes.no_model),
            Self::NoProvider => t!(mistakes.no_provider),
            Self::NoMembers => t!(mistakes.no_members),
        })
    }
}

impl Display for Loss {
    fn fmt(&self, formatter: &mut Formatter) -> Result {
        formatter.write_str(&match self {
            Self::Remote => t!(mistakes.lost_remote).into(),
            Self::Factory => t!(mistakes.lost_factory).into(),
            Self::UnregisteredModel(name) => t!(mistakes.lost_model, name),
            Self::UnregisteredMember(name) => t!(mistakes.lost_member, name),
            Self::UnregisteredSchema(name) => t!(mistakes.lost_schema, name),
            Self::UnregisteredTool(name) => t!(mistakes.lost_tool, name),
            Self::AmbiguousTool(name) => t!(mistakes.lost_ambiguous_tool, name),
            Self::Knowledge => t!(mistakes.lost_knowledge).into(),
            Self::MemoryManager => t!(mistakes.lost_memory).into(),
            Self::ReasoningModel => t!(mistakes.lost_reasoning_model).into(),
            Self::ParserModel => t!(mistakes.lost_parser_model).into(),
            Self::Examples => t!(mistakes.lost_examples).into(),
            Self::Introduction => t!(mistakes.lost_introduction).into(),
            Self::Undescribed => t!(mistakes.lost_undescribed).into(),
        })
    }
}
