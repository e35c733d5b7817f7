//! The demo's documents: made-up notes on eight topics, and a few long ones that cover several.

use serde_json::json;

pub const TITLE: &str = "A long document has a place for each of its topics";
/// The long documents: a label, a title, and the topics in order. The first three are drawn.
const LONG: [(&str, &str, &[usize]); 6] = [
    ("sea-to-plate", "From the sea to the plate", &[1, 2]),
    ("observatory", "Notes from the observatory", &[4, 3, 5]),
    ("injuries", "A season of injuries", &[6, 7]),
    ("harvest", "Cooking the harvest", &[5, 2, 5]),
    ("synthesiser", "Programming a synthesiser", &[3, 0]),
    ("anthem", "The anthem before the final", &[0, 6]),
];
pub const SHOWN: [&str; 3] = [LONG[0].0, LONG[1].0, LONG[2].0];
const NOTES_A_TOPIC: usize = 40;

/// Each topic's name, and the subjects, the verbs and the objects of its sentences.
const TOPICS: [[&str; 4]; 8] = [
    [
        "Music",
        "The orchestra|The conductor of the orchestra|A young pianist|The choir|The string quartet|A jazz trio|The violinist",
        "rehearsed|performed|recorded|transposed|sight-read",
        "the slow movement of the symphony|a melody in a minor key|the final chords of the concerto|a fugue for the concert|the melody of an old ballad|a sonata at a quick tempo|the overture to the concert",
    ],
    [
        "Fishing",
        "The trawler|The skipper of the trawler|An inshore boat|The crew of the boat|A harbour fisherman|The fishing fleet|A deckhand",
        "hauled|landed|netted|trawled for|unloaded",
        "a catch of cod at low tide|herring beyond the harbour wall|mackerel off the reef|the nets in a heavy swell|lobster pots along the reef|a poor catch of haddock|herring on the rising tide",
    ],
    [
        "Cooking",
        "The chef|A pastry cook|The head chef of the kitchen|A home cook|The baker|An apprentice in the kitchen|The caterer",
        "simmered|roasted|seasoned|whisked|baked",
        "a sauce of butter and garlic|the onions in a hot oven|a soup with pepper and thyme|the dough for the oven|a stew from an old recipe|eggs and butter for the custard|the sauce with salt and pepper",
    ],
    [
        "Software",
        "The programmer|A compiler engineer|The maintainer of the code|A junior programmer|The database developer|A code reviewer|The developer on call",
        "debugged|refactored|profiled|deployed|patched",
        "a memory leak in the server|the parser of the compiler|a slow database query|the cache of the web server|a recursive function in the parser|the threads of the scheduler|a bug in the query planner",
    ],
    [
        "Astronomy",
        "The astronomer|A space telescope|The radio telescope|An amateur astronomer|The sky survey|An orbiting probe|The observatory",
        "observed|photographed|tracked|catalogued|detected",
        "a faint spiral galaxy|the orbit of a distant comet|a planet around a red star|the spectrum of a dying star|a nebula near the galaxy's core|the moons of a giant planet|a supernova in the night sky",
    ],
    [
        "Gardening",
        "The gardener|A nursery grower|The head gardener|An allotment holder|The orchard keeper|A rose grower|The garden club",
        "pruned|planted|watered|mulched|sowed",
        "the roses along the hedge|seedlings in the greenhouse|tulip bulbs in damp soil|the apple trees in the orchard|beans in fresh compost|the seedlings before the frost|a bed of lavender in sandy soil",
    ],
    [
        "Football",
        "The striker|The goalkeeper|A midfielder of the home team|The captain of the team|A substitute striker|The left winger|A central defender",
        "scored|missed|kicked|headed|blocked",
        "a penalty in the cup match|a goal before half-time|a free kick near the goal|the ball past the referee|a corner late in the match|an equaliser in the league derby|the ball into the penalty area",
    ],
    [
        "Medicine",
        "The surgeon|A hospital doctor|The nurse on the ward|A family doctor|The radiologist at the hospital|An orthopaedic surgeon|The night nurse",
        "diagnosed|treated|examined|scanned|monitored",
        "a patient with a torn ligament|a fracture of the ankle|an infection after surgery|the blood pressure of a patient|a swollen knee in the clinic|a fever with antibiotics|the wound after knee surgery",
    ],
];

/// As JSON lines, with an id, a title and a text.
pub fn documents() -> String {
    let mut state = 1_u64;
    let mut paragraph = |topic: usize, sentences: usize| {
        let mut choose = |phrases: &'static str| {
            // Knuth's linear congruential generator.
            state = state
                .wrapping_mul(6_364_136_223_846_793_005)
                .wrapping_add(1);
            let phrases = Vec::from_iter(phrases.split('|'));
            phrases[(state >> 33) as usize % phrases.len()]
        };
        let [_, parts @ ..] = TOPICS[topic];
        Vec::from_iter((0..sentences).map(|_| parts.map(&mut choose).join(" ") + ".")).join(" ")
    };
    let mut lines = Vec::new();
    for (id, title, topics) in LONG {
        let text = Vec::from_iter(topics.iter().map(|&topic| paragraph(topic, 12))).join("\n\n");
        lines.push(json!({ "id": id, "title": title, "text": text }));
    }
    for (topic, [name, ..]) in TOPICS.iter().enumerate() {
        for number in 1..=NOTES_A_TOPIC {
            let (id, text) = (
                format!("{}-{number}", name.to_lowercase()),
                paragraph(topic, 8),
            );
            let title = text.split('.').next();
            lines.push(json!({ "id": id, "title": title, "text": text }));
        }
    }
    lines.iter().map(|line| format!("{line}\n")).collect()
}
