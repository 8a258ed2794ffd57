//! Ids and file names that are made from a name.

use std::hash::{DefaultHasher, Hash, Hasher};

const LONGEST_ID: usize = 40;
const MARK_LENGTH: usize = 6;

/// The words of `name` that are in ASCII. An accent is dropped if it is a character of its own, as after NFKD.
pub fn slug(name: &str) -> String {
    let plain: String = name.chars().filter(|c| !matches!(c, '\u{300}'..='\u{36f}')).collect();
    let words = plain.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-").to_ascii_lowercase()
}

/// An id that every form accepts. Where part of the name is lost, a mark keeps it apart from similar names.
pub fn id_for(name: &str) -> String {
    let name = name.trim();
    let mut id = slug(name);
    let loses_letters = name.chars().any(|c| c.is_alphanumeric() && !c.is_ascii() && c > '\u{36f}');
    if name.is_empty() || (!id.is_empty() && !loses_letters && id.len() <= LONGEST_ID) {
        return id;
    }
    id.truncate(LONGEST_ID - MARK_LENGTH - 1);
    let start = if id.is_empty() { "agent" } else { id.trim_end_matches('-') };
    let mut hasher = DefaultHasher::new();
    name.hash(&mut hasher);
    format!("{start}-{:0MARK_LENGTH$x}", hasher.finish() % (1 << (4 * MARK_LENGTH)))
}

pub fn is_valid_id(id: &str) -> bool {
    !id.is_empty() && id.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_name_gives_a_valid_id_of_its_own() {
        assert_eq!(id_for(" Cafe\u{301} owl 2! "), "cafe-owl-2");
        let long = "word ".repeat(20);
        let names = ["销售 A", "客服 A", "Продажи", "🙂", &long, &format!("{long}more")];
        let ids: std::collections::HashSet<_> = names.iter().map(|name| id_for(name)).collect();
        assert_eq!(ids.len(), names.len());
        assert!(ids.iter().all(|id| is_valid_id(id) && id.len() <= LONGEST_ID), "{ids:?}");
    }
}
