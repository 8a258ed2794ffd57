//! Who gets one of the streams that a browser may keep open to a server.
//!
//! A browser allows six HTTP/1.1 connections to a server, for all its tabs together, and silently holds back a seventh,
//! Stop included. Four are for streams. Runs that can be resumed take turns; others wait.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

const STREAMS: usize = 4;
const TURN_MS: u64 = 2_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Urgency {
    OutOfSight,
    OnScreen,
    /// The run has not started, so the user is waiting for it.
    New,
}

/// A place in the queue, and then a stream. Times are milliseconds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Claim {
    pub id: String,
    pub origin: String,
    pub urgency: Urgency,
    pub asked_at: u64,
    pub granted_at: Option<u64>,
    pub can_resume: bool,
}

impl Claim {
    /// `all` has the claims of every tab, this one included.
    pub fn may_open(&self, all: &[Self]) -> bool {
        let free = STREAMS.saturating_sub(self.holders(all).count());
        self.queue(all).iter().take(free).any(|claim| claim.id == self.id)
    }

    pub fn must_give_way(&self, all: &[Self], now: u64) -> bool {
        let holders = self.holders(all).count();
        let next = self.queue(all).first().copied();
        let may_be_asked = |holder: &&Self| {
            let has_had_its_turn = holder.granted_at.is_some_and(|since| now.saturating_sub(since) >= TURN_MS);
            let is_outranked =
                |next: &Self| next.urgency > holder.urgency || (next.urgency == holder.urgency && has_had_its_turn);
            // Two tabs can take the last stream at the same moment.
            holder.can_resume && (holders > STREAMS || (holders == STREAMS && next.is_some_and(is_outranked)))
        };
        let chosen = self.holders(all).filter(may_be_asked).min_by_key(|it| (it.urgency, it.granted_at, &it.id));
        chosen.is_some_and(|chosen| chosen.id == self.id)
    }

    fn holders<'a>(&self, all: &'a [Self]) -> impl Iterator<Item = &'a Self> {
        all.iter().filter(|claim| claim.origin == self.origin && claim.granted_at.is_some())
    }

    fn queue<'a>(&self, all: &'a [Self]) -> Vec<&'a Self> {
        let mut waiting: Vec<_> = all.iter().filter(|it| it.origin == self.origin && it.granted_at.is_none()).collect();
        waiting.sort_by_key(|claim| (Reverse(claim.urgency), claim.asked_at, &claim.id));
        waiting
    }
}

#[cfg(test)]
mod tests {
    use super::Urgency::*;
    use super::*;

    fn claims(held: &[Urgency], waiting: &[Urgency]) -> Vec<Claim> {
        let claim = |(at, urgency): (usize, &Urgency)| Claim {
            id: at.to_string(),
            origin: "server".into(),
            urgency: *urgency,
            asked_at: at as u64,
            granted_at: (at < held.len()).then_some(at as u64),
            can_resume: *urgency != New,
        };
        held.iter().chain(waiting).enumerate().map(claim).collect()
    }

    fn giving_way(all: &[Claim], now: u64) -> Vec<&str> {
        all.iter().filter(|claim| claim.must_give_way(all, now)).map(|claim| claim.id.as_str()).collect()
    }

    #[test]
    fn the_last_stream_goes_to_the_most_urgent() {
        let all = claims(&[OnScreen; 3], &[OutOfSight, New, OnScreen]);
        assert_eq!(all[3..].iter().map(|claim| claim.may_open(&all)).collect::<Vec<_>>(), [false, true, false]);
        assert!(giving_way(&all, 9_000).is_empty());
    }

    #[test]
    fn one_run_out_of_sight_makes_room_for_a_new_one() {
        let all = claims(&[OnScreen, New, OutOfSight, OutOfSight], &[New]);
        assert!(!all[4].may_open(&all));
        assert_eq!(giving_way(&all, 10), ["2"]);
    }

    #[test]
    fn equals_take_turns_and_what_is_on_screen_does_not_yield_to_what_is_not() {
        let all = claims(&[OnScreen; 4], &[OnScreen]);
        assert!(giving_way(&all, 10).is_empty());
        assert_eq!(giving_way(&all, 9_000), ["0"]);
        assert!(giving_way(&claims(&[OnScreen; 4], &[OutOfSight]), 9_000).is_empty());
    }

    #[test]
    fn a_fifth_stream_is_given_back_and_other_servers_do_not_count() {
        let mut all = claims(&[OnScreen; 5], &[]);
        assert_eq!(giving_way(&all, 10), ["0"]);
        all[0].origin = "other".into();
        assert!(giving_way(&all, 10).is_empty());
    }
}
