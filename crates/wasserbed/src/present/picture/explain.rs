//! Why two items, or two texts, are as far apart as they are.

use serde::Serialize;
use wasserbed_ot::reference::Problem;

use super::moves::{self, Move, widen};
use super::parts::{self, PlaceMass};
use crate::{Geometry, Meaning, Model, Result};

/// Points count as one if their gap is below this share of the distance that is explained.
const COINCIDING: f64 = 0.02;
/// A place is described by this many items.
const DESCRIBERS: usize = 3;

/// Why two items are as far apart as they are.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Explanation<'a> {
    /// The distance: the p-th root of the sum over the moves of mass × lengthᵖ.
    pub distance: f64,
    /// Every part of the plan that has any mass, the costliest first.
    pub moves: Vec<Move>,
    /// A summary of the moves: points that coincide, or those of one word of a text, count as the first
    /// of them, and the lightest moves are left out.
    #[serde(skip)]
    pub main_moves: Vec<Move>,
    /// For two texts, the word that each point of either belongs to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub words: Option<[Vec<String>; 2]>,
    /// On a map, the places of either item.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub places: Option<[Vec<Meaning<'a>>; 2]>,
    /// On a map, what the items share and what differs, place by place.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<PlaceMass>,
}

impl<'a> Explanation<'a> {
    pub(crate) fn of_items(model: &'a Model, a: &str, b: &str) -> Result<Self> {
        let (geometry, distance) = (model.geometry(), model.distance(a, b)?);
        let rows = [model.index(a)?, model.index(b)?];
        let [x, y] = rows.map(|row| widen(model.cloud(row)));
        let moves = moves::solve(geometry, Problem::uniform(&x, &y, geometry.dim), [a, b])?;
        let coincide =
            |a, b| geometry.scale * geometry.ground.distance(a, b) <= COINCIDING * distance;
        let groups = [&x, &y].map(|cloud| {
            let cloud: Vec<&[f64]> = cloud.chunks(geometry.dim).collect();
            let first = |own: usize| (0..own).find(|&other| coincide(cloud[other], cloud[own]));
            Vec::from_iter((0..cloud.len()).map(|own| first(own).unwrap_or(own)))
        });
        let (mut places, mut parts) = (None, Vec::new());
        if model.is_map() {
            let [a, b] = [a, b].map(|item| model.meanings(item, DESCRIBERS));
            parts = parts::split(model, rows, places.insert([a?, b?]), &moves);
        }
        Ok(Self {
            distance,
            main_moves: moves::summarize(&moves, |side, at| groups[side][at]),
            moves,
            words: None,
            places,
            parts,
        })
    }

    pub(crate) fn of_texts(model: &Model, a: &str, b: &str) -> Result<Self> {
        let (distance, clouds) = (
            model.text_distance(a, b)?,
            [model.embed(a)?, model.embed(b)?],
        );
        let Geometry { points, dim, .. } = *model.geometry();
        let [(x, left), (y, right)] = clouds.each_ref().map(|cloud| cloud.weighted(model));
        let (x, y) = (widen(x), widen(y));
        let problem = Problem {
            a: Some(&left),
            b: Some(&right),
            ..Problem::uniform(&x, &y, dim)
        };
        let moves = moves::solve(model.geometry(), problem, [a, b])?;
        let repeated = |(word, _)| vec![word; points];
        Ok(Self {
            distance,
            main_moves: moves::summarize(&moves, |_, point| point - point % points),
            moves,
            words: Some(clouds.map(|cloud| cloud.words.into_iter().flat_map(repeated).collect())),
            ..Self::default()
        })
    }
}
