//! Why two items, or two texts, are as far apart as they are.

use serde::Serialize;
use wasserbed_ot::reference::Problem;

use super::moves::{self, Move, widen};
use super::parts::{self, PlaceMass};
use super::ranks;
use crate::query::meanings::Describer;
use crate::{Geometry, Member, Model, Result};

/// Points count as one if their gap is below this share of the distance that is explained.
pub(super) const COINCIDING: f64 = 0.02;
/// A place is described by this many items.
const DESCRIBERS: usize = 3;

/// One of an item's [meanings](crate::Meaning), with the same fields, or one of its overflow places.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Place<'a> {
    /// Its number among the item's places. The meanings come first.
    pub index: usize,
    /// Its share of the item's points.
    pub share: f64,
    /// From 0 to 1, and 0 for overflow.
    pub evidence: f32,
    /// Whether it only keeps neighbours, and is no meaning.
    pub overflow: bool,
    /// Its points, as indices into the item's cloud.
    pub points: Vec<usize>,
    /// The items that describe it.
    pub neighbors: Vec<&'a str>,
    /// On a map of sets or of documents, the members that are there. If the other item is there too, those
    /// that are nearest to its points come first, and otherwise the most central.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub members: Vec<Member<'a>>,
}

/// Why two items are as far apart as they are.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Explanation<'a> {
    /// The distance: the p-th root of the sum over the moves of mass × lengthᵖ. Where no path joins
    /// the items it is infinite, and between a node's two roles 0; then there are no moves.
    pub distance: f64,
    /// Where the second item comes among the [neighbours](Model::neighbors) of the first, from 1.
    /// At a map's greatest distance, where most items tie, it goes by the gap between their closest
    /// points. `None` if it is not among them, and for texts.
    pub rank: Option<usize>,
    /// How many of the model's items are placed, which is what the rank is out of.
    pub items: usize,
    /// Whether the model shows no relation, though it may have missed one: they share no place and no
    /// region, and neither is in the third of the items, or the ten, that are nearest to the other. It
    /// is never said of texts.
    pub unrelated: bool,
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
    pub places: Option<[Vec<Place<'a>>; 2]>,
    /// On a map, each place that either item is in, once.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<PlaceMass>,
}

impl<'a> Explanation<'a> {
    /// The rank in words, such as "3rd nearest of 60,237".
    pub fn rank_in_words(&self) -> Option<String> {
        Some(ranks::spell(self.rank?, self.items))
    }

    /// "unrelated on this map" or "unrelated in this model", if they are.
    pub fn unrelated_in_words(&self) -> Option<&'static str> {
        self.unrelated.then_some(match self.places {
            Some(_) => "unrelated on this map",
            None => "unrelated in this model",
        })
    }

    pub(crate) fn of_items(model: &'a Model, a: &str, b: &str) -> Result<Self> {
        let (geometry, distance) = (model.geometry(), model.distance(a, b)?);
        let [a, b] = model.ends(a, b)?;
        let rows = [model.placed_index(a)?, model.placed_index(b)?];
        if !model.paths(rows[0] as u32)?.joins(rows[1] as u32) {
            return Ok(Self {
                unrelated: distance.is_infinite(),
                ..Self::at(model, distance)
            });
        }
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
            let describer = Describer::new(model)?;
            let [a, b] = rows.map(|row| places_of(model, row, &describer));
            let own = places.insert([a?, b?]);
            let points = own
                .each_ref()
                .map(|own| Vec::from_iter(own.iter().map(|place| &place.points[..])));
            parts = parts::split(model, rows, &points, &moves)?;
            for ends in parts.iter().filter_map(|it| Some([it.from?, it.to?])) {
                for (side, other) in [(0, 1), (1, 0)] {
                    let cloud = model.cloud(rows[other]).as_chunks().0;
                    let points =
                        Vec::from_iter(own[other][ends[other]].points.iter().map(|&at| cloud[at]));
                    own[side][ends[side]].members =
                        model.members_near(rows[side], ends[side] as u16, &points)?;
                }
            }
        }
        let plain = Self::at(model, distance);
        let rank = ranks::rank(model, rows, distance)?;
        let is_far = |rank: Option<usize>| rank > Some(ranks::last_related(plain.items));
        let is_shared = |part: &PlaceMass| part.from.is_some() && part.to.is_some();
        Ok(Self {
            rank,
            unrelated: is_far(rank)
                && !parts.iter().any(is_shared)
                && is_far(ranks::rank(model, [rows[1], rows[0]], distance)?)
                && !ranks::share_region(model, rows)?,
            main_moves: moves::summarize(&moves, |side, at| groups[side][at]),
            moves,
            places,
            parts,
            ..plain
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
            main_moves: moves::summarize(&moves, |_, point| point - point % points),
            moves,
            words: Some(clouds.map(|cloud| cloud.words.into_iter().flat_map(repeated).collect())),
            ..Self::at(model, distance)
        })
    }

    fn at(model: &Model, distance: f64) -> Self {
        Self {
            distance,
            items: model.len() - model.unplaced().len(),
            ..Self::default()
        }
    }
}

fn places_of<'a>(
    model: &'a Model,
    row: usize,
    describer: &Describer<'a>,
) -> Result<Vec<Place<'a>>> {
    let places = model.places().of(row).into_iter().enumerate();
    let described = places.map(|(index, place)| {
        Ok(Place {
            index,
            share: place.share,
            evidence: place.evidence,
            overflow: place.is_overflow,
            neighbors: describer.describe(row, &place, DESCRIBERS)?,
            members: model.members_in(row, place.number)?,
            points: place.points,
        })
    });
    described.collect()
}
