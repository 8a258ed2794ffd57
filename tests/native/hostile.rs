//! Seeded input that no sane server or model would send.

use runlane::agno::event::Event;
use runlane::agno::stored::StoredRun;
use runlane::json::{Json, JsonBuf, Shape};
use runlane::markdown::{Node, is_safe_link, render};
use runlane::model::{Conversation, Status, StoredTurn};

use crate::captures::{Played, all_streams, entity, read};
use crate::history::finished_runs;

/// The same value, with a few of the values inside it swapped for ones of another type.
fn garbled(value: Json, random: &mut fastrand::Rng) -> JsonBuf {
    const WRONG: [&str; 8] = ["null", "-1", "1e308", "\"\"", "\"é\"", "[[], 1]", "{\"a\": {}}", "true"];
    match value.shape() {
        _ if random.u8(..25) == 0 => JsonBuf::parse(random.choice(WRONG).unwrap()).unwrap(),
        Shape::Array => JsonBuf::array(value.items().into_iter().map(|item| garbled(item, random))),
        Shape::Object => JsonBuf::record(
            &value.fields().iter().map(|(key, inner)| (key, garbled(inner, random))).collect::<Vec<_>>(),
        ),
        _ => value.into(),
    }
}

/// Nothing spins, and every view can be made.
#[track_caller]
fn check_settled(all: &Conversation) {
    for &turn in all.turns() {
        let root = all[turn].root;
        assert!(all.subtree(root).into_iter().all(|run| !all[run].status.is_active()));
        assert!(all.timeline(root).iter().all(|row| row.status != Status::Running));
        all.artifacts(root).into_iter().for_each(|artifact| drop(all.open_artifact(artifact)));
        drop((
            all.summary(root),
            all.waterfall(turn, &|_, _| None),
            all.digest(turn),
            all.find("e"),
            all.to_markdown(),
        ));
    }
}

#[test]
fn events_of_the_wrong_name_or_with_wrong_types_leave_nothing_running() {
    for (seed, (version, name)) in (0..).zip(all_streams()) {
        let stream = read(version, &format!("{name}.sse"));
        let mut random = fastrand::Rng::with_seed(seed);
        let lines = |prefix| stream.lines().filter_map(|line| line.strip_prefix(prefix)).collect::<Vec<_>>();
        let names = lines("event: ");
        let data = lines("data: ");
        for _ in 0..3 {
            let events = names.iter().zip(&data).map(|(own, data)| {
                let name = if random.u8(..10) == 0 { random.choice(&names).unwrap() } else { own };
                Event::read(name, &garbled(Json::parse(data).unwrap(), &mut random).json().fields())
            });
            check_settled(&Played::new(&name).then(events.collect()).conversation);
        }
    }
}

#[test]
fn stored_rows_with_wrong_types_leave_nothing_running() {
    for (seed, (version, name)) in (0..).zip(finished_runs()) {
        let rows = read(version, &format!("{name}.runs.json"));
        let rows = garbled(Json::parse(&rows).unwrap(), &mut fastrand::Rng::with_seed(seed));
        let mut all = Conversation::default();
        for stored in StoredTurn::group(StoredRun::parse_list(rows.json().raw()).unwrap_or_default()) {
            all.add_stored(stored, &entity(name));
        }
        check_settled(&all);
    }
}

#[track_caller]
fn check_inert(nodes: &[Node], source: &str) {
    const TAGS: &str = "p h1 h2 h3 h4 h5 h6 blockquote b ul ol li div span sup table thead tbody tr th td em strong del a \
        img button input pre code br hr";
    const INERT: &str = "dir class title alt start type disabled checked aria-label tabindex target rel data-alert \
        data-language data-alt data-tex";
    for node in nodes {
        let Node::Element(element) = node else { continue };
        assert!(TAGS.split(' ').any(|tag| tag == element.tag), "{source:?}");
        for (name, value) in &element.attributes {
            let is_inert = match *name {
                "href" | "data-src" => is_safe_link(value),
                "src" => {
                    value.to_lowercase().starts_with("data:image/")
                        && !value.to_lowercase().starts_with("data:image/svg")
                }
                name => INERT.split(' ').any(|known| known == name),
            };
            assert!(is_inert, "{name}={value} in {source:?}");
        }
        check_inert(&element.children, source);
    }
}

#[test]
fn no_markdown_yields_a_script_a_handler_a_forbidden_address_or_a_request() {
    let pieces: Vec<_> = "[x](¦![x](¦)¦<¦>¦\"¦'¦ ¦\n¦\n\n¦[r]: ¦[r]¦![r]¦javascript:a¦JaVa&#115;cript:¦java\tscript:¦data:text/html,¦\
        data:image/svg+xml;¦data:image/png;¦//a.example¦https://a.example/¦<script>¦<img src=x onerror=a>¦ onclick=¦```¦`¦$¦\\(¦\\)¦|¦-¦*"
        .split('¦')
        .collect();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..5_000 {
        let source: String = (0..random.usize(1..12)).map(|_| *random.choice(&pieces).unwrap()).collect();
        check_inert(&render(&source), &source);
    }
}
