//! A coloring, as the page takes it.

use serde_json::{Value, json};

use super::pack::pack;
use crate::Coloring;

pub(super) fn packed(coloring: &Coloring) -> Value {
    let counts = coloring.offsets.windows(2).map(|ends| ends[1] - ends[0]);
    let scale = coloring.scale.as_ref().map(|scale| {
        json!({
            "ends": scale.ends,
            "are_dates": scale.are_dates,
            "numbers": pack(scale.numbers.iter().map(|x| x.to_le_bytes())),
        })
    });
    json!({
        "name": coloring.name,
        "colors": coloring.colors,
        "categories": coloring.categories,
        "counts": pack(counts.map(|x| (x as u32).to_le_bytes())),
        "codes": pack(coloring.codes.iter().map(|x| x.to_le_bytes())),
        "scale": scale,
    })
}
