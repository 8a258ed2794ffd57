//! Starting a run with a message.

use std::rc::Rc;

use super::follow::{Opening, Purpose};
use super::{Clock, Delivery, Host, Runner};
use crate::agno::options::Need;
use crate::agno::routes::Call;
use crate::agno::stored::is_same_prompt;
use crate::agno::upload::Upload;
use crate::model::TurnId;

pub struct Message {
    pub text: String,
    pub files: Vec<Upload>,
    /// The request that sends them.
    pub call: Call,
    /// The options that it was sent with, which the server does not keep.
    pub needs: Vec<Need>,
    /// Equal for each attempt at one message.
    pub key: String,
    /// An earlier attempt got no reply.
    pub is_repeat: bool,
}

impl<H: Host> Runner<H> {
    /// The turn shows at once, and is taken away again unless the server has it.
    pub fn send(&self, message: Message) -> (TurnId, impl Future<Output = Delivery> + use<H>) {
        let Message { text, files, call, needs, key, is_repeat } = message;
        let host = Rc::clone(&self.0);
        let namesakes = self.namesakes(&text);
        let attachments = files.iter().map(Upload::media).collect();
        let turn = host.change(|conversation| {
            let turn = conversation.begin_turn(host.target().entity, text, attachments, host.io().now());
            conversation.set_needs(turn, needs.clone());
            turn
        });
        let delivery =
            self.launch(turn, None, Opening { call, key, purpose: Purpose::Message { namesakes, needs, is_repeat } });
        let kept_if_accepted = async move {
            let delivery = delivery.await;
            if delivery != Delivery::Accepted {
                host.change(|conversation| conversation.remove_turn(turn));
            }
            delivery
        };
        (turn, kept_if_accepted)
    }

    /// The ids of the runs that had this prompt, and so are no sign that it has arrived again.
    pub fn namesakes(&self, text: &str) -> Vec<String> {
        let conversation = self.0.conversation();
        let same = conversation.turns().iter().filter(|turn| is_same_prompt(&conversation[**turn].prompt, text));
        same.map(|turn| conversation.root(*turn).wire_id.clone()).collect()
    }
}
