//! The page's modules, as an import map of `data:` addresses, so that the browser links them.

use serde_json::{Map, json};

macro_rules! modules {
    ($($name:literal,)*) => { &[$(($name, include_str!(concat!($name, ".js")))),*] };
}

const LIBRARIES: (&str, &str) = ("libraries", include_str!("vendor/libraries.js"));
const MODULES: &[(&str, &str)] = modules![
    "address",
    "app",
    "bands",
    "bridge_list",
    "camera",
    "clouds",
    "coloring",
    "comparison",
    "csv",
    "data",
    "dom",
    "dots",
    "download",
    "fields",
    "filter",
    "format",
    "group",
    "host",
    "item",
    "item_labels",
    "items",
    "keyboard",
    "labels",
    "lasso",
    "lazy",
    "legend",
    "links",
    "long_list",
    "map",
    "matches",
    "math",
    "members",
    "moves",
    "neighbors",
    "overlay",
    "panel",
    "paths",
    "picture",
    "range",
    "rank",
    "reasons",
    "region_labels",
    "region_list",
    "regions",
    "rows",
    "search",
    "selection",
    "set_members",
    "slices",
    "spots",
    "state",
    "transport",
];

/// Maps `#name` to the module `name.js`. A `data:` address has no folder for relative imports.
pub(super) fn import_map() -> String {
    let entry = |(name, code): &(&str, &str)| {
        let code = encode(&format!("{code}//# sourceURL={name}.js"));
        let address = format!("data:text/javascript,{code}");
        (format!("#{name}"), address.into())
    };
    let imports: Map<_, _> = MODULES.iter().chain([&LIBRARIES]).map(entry).collect();
    json!({ "imports": imports }).to_string()
}

/// Escapes only what an address would lose or what could end the element, so licences stay legible.
fn encode(code: &str) -> String {
    let mut encoded = String::with_capacity(code.len());
    for letter in code.chars() {
        match letter {
            '%' | '#' | '<' | '\t' | '\n' | '\r' => encoded += &format!("%{:02X}", letter as u8),
            _ => encoded.push(letter),
        }
    }
    encoded
}
