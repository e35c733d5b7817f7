//! The transport plan between two items, as a table and as a picture.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use wasserbed_ot::reference::{self, Problem};
use wasserbed_plot::{Flow, Layer, Tag};

use super::plot::rounded;
use super::view::View;
use super::{Part, Picture, Place, PlotOptions};
use crate::{Error, Geometry, Model, Result};

/// Points count as one if their gap is below this share of the distance that is explained.
const COINCIDING: f64 = 0.02;
/// A picture numbers the ends of this many of the main moves.
const MOST_NUMBERED: usize = 48;

/// Why two items are as far apart as they are.
#[derive(Clone, Debug, Serialize)]
pub struct Explanation {
    /// The distance: the p-th root of the sum over the moves of mass × lengthᵖ.
    pub distance: f64,
    /// Every part of the plan that has any mass, the costliest first.
    pub moves: Vec<Move>,
    /// For two texts, the word that each point of either belongs to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub words: Option<[Vec<String>; 2]>,
    /// On a map, the places of either item.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub places: Option<[Vec<Place>; 2]>,
    /// On a map, what the items share and what differs, place by place.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<Part>,
    #[serde(skip)]
    main: Vec<Move>,
}

/// Mass that goes from a point of the first cloud to a point of the second.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Move {
    /// The point of the first cloud, from 0.
    pub from: usize,
    /// The point of the second cloud, from 0.
    pub to: usize,
    /// The masses of all moves sum to 1.
    pub mass: f64,
    /// The ground distance between the points, after any bound, in the input's units.
    pub length: f64,
    /// This move's share of the whole cost.
    pub share: f64,
}

impl Explanation {
    /// A summary of the moves: points that coincide, or those of one word of a text, count as the first
    /// of them, and the lightest moves are left out.
    pub fn main_moves(&self) -> impl Iterator<Item = &Move> {
        self.main.iter()
    }

    /// The mass that [`Self::main_moves`] carry, out of 1.
    pub fn main_mass(&self) -> f64 {
        self.main_moves().map(|step| step.mass).sum()
    }

    /// Gives the two layers of a picture the numbers that the table has for their places or points.
    fn number(&self, layers: &mut [Layer]) {
        for (side, Layer { points, tags, .. }) in layers.iter_mut().enumerate() {
            let tag = |(number, point): (usize, usize)| Tag {
                at: points[point],
                lines: vec![number.to_string()],
                ..Tag::default()
            };
            match &self.places {
                Some(places) if tags.is_empty() => {
                    tags.extend(
                        places[side]
                            .iter()
                            .map(|place| place.points[0])
                            .enumerate()
                            .map(tag),
                    );
                }
                Some(_) => (tags.iter_mut().enumerate())
                    .for_each(|(number, tag)| tag.heading.insert_str(0, &format!("{number}: "))),
                None if self.words.is_some() => {}
                None => {
                    let marks = self.main_moves().map(|step| [step.from, step.to][side]);
                    let marks = BTreeSet::from_iter(marks.take(MOST_NUMBERED));
                    tags.extend(marks.into_iter().map(|point| tag((point, point))));
                }
            }
        }
    }
}

impl Model {
    /// What moves where, and at what cost, when the cloud of `a` is carried onto that of `b`.
    pub fn explain(&self, a: &str, b: &str) -> Result<Explanation> {
        let distance = self.distance(a, b)?;
        let rows = [self.index(a)?, self.index(b)?];
        let [x, y] = rows.map(|row| widen(self.cloud(row)));
        let Geometry {
            points,
            dim,
            ground,
            scale,
            ..
        } = *self.geometry();
        let moves = self.moves(Problem::uniform(&x, &y, dim), [a, b])?;
        let places = [&x, &y].map(|cloud| {
            let cloud: Vec<&[f64]> = cloud.chunks(dim).collect();
            let coincide = |a, b| scale * ground.distance(a, b) <= COINCIDING * distance;
            let place = |own: usize| {
                (0..own)
                    .find(|&other| coincide(cloud[other], cloud[own]))
                    .unwrap_or(own)
            };
            (0..points).map(place).collect()
        });
        let main = summarize(&moves, &places);
        let places = match self.is_map() {
            true => Some([self.places(a)?, self.places(b)?]),
            false => None,
        };
        Ok(Explanation {
            distance,
            main,
            parts: (places.iter())
                .flat_map(|places| self.parts(rows, places, &moves))
                .collect(),
            places,
            moves,
            words: None,
        })
    }

    /// [`Self::explain`] for the clouds that [`Self::embed`] gives two texts. A move from or to a
    /// point that has copies stands for those too.
    pub fn explain_text(&self, a: &str, b: &str) -> Result<Explanation> {
        let (distance, clouds) = (self.text_distance(a, b)?, [self.embed(a)?, self.embed(b)?]);
        let Geometry { points, dim, .. } = *self.geometry();
        let [(x, left), (y, right)] = clouds.each_ref().map(|cloud| cloud.weighted(self));
        let (x, y) = (widen(x), widen(y));
        let problem = Problem {
            a: Some(&left),
            b: Some(&right),
            ..Problem::uniform(&x, &y, dim)
        };
        let moves = self.moves(problem, [a, b])?;
        let places = [&left, &right].map(|masses| {
            (0..masses.len())
                .map(|point| point - point % points)
                .collect()
        });
        let words = clouds.map(|cloud| {
            cloud
                .words
                .into_iter()
                .flat_map(|(word, _)| vec![word; points])
                .collect()
        });
        Ok(Explanation {
            distance,
            main: summarize(&moves, &places),
            moves,
            words: Some(words),
            places: None,
            parts: Vec::new(),
        })
    }

    /// The plan's moves, the costliest first.
    fn moves(&self, problem: Problem, [a, b]: [&str; 2]) -> Result<Vec<Move>> {
        let Geometry { dim, p, scale, .. } = *self.geometry();
        let (x, y, points) = (problem.x, problem.y, problem.y.len() / dim);
        let solution = reference::solve(&self.geometry().settings(), problem, None);
        if !solution.converged {
            return Err(Error::not_finite(format!(
                "the plan between {} and {} did not converge",
                wasserbed_io::quote(a),
                wasserbed_io::quote(b)
            )));
        }
        let step = |(at, &mass): (usize, &f64)| {
            let (from, to) = (at / points, at % points);
            let gap = self
                .geometry()
                .between(&x[from * dim..][..dim], &y[to * dim..][..dim]);
            let share = if solution.distance > 0.0 {
                (mass.powf(1.0 / p) * gap / solution.distance).powf(p)
            } else {
                0.0
            };
            Move {
                from,
                to,
                mass,
                length: scale * gap,
                share,
            }
        };
        let mut moves: Vec<Move> = solution
            .plan
            .iter()
            .enumerate()
            .filter(|(_, mass)| **mass > 0.0)
            .map(step)
            .collect();
        moves.sort_by(|first, second| second.share.total_cmp(&first.share));
        Ok(moves)
    }

    /// Draws the clouds of `a` and `b`, with arrows for the moves of [`Self::explain`].
    pub fn plot_plan(&self, a: &str, b: &str, options: &PlotOptions) -> Result<Picture> {
        if options.side_by_side {
            return Err(Error::option(
                "side_by_side",
                "cannot show a plan, whose arrows join two clouds; leave it out",
            ));
        }
        let explanation = if options.text {
            self.explain_text(a, b)?
        } else {
            self.explain(a, b)?
        };
        let mut view = View::new(self, options.bandwidth, options.threshold)?;
        let mut layers = view.layers(&[a, b], options)?;
        explanation.number(&mut layers);
        let sources = explanation
            .moves
            .iter()
            .map(|step| step.from + 1)
            .max()
            .unwrap_or(1);
        let flow = |step: &Move| Flow {
            from: layers[0].points[step.from],
            to: layers[1].points[step.to],
            share: step.mass * sources as f64,
        };
        let flows = explanation.moves.iter().map(flow).collect();
        let caption = "A thicker arrow carries more mass; the thinnest are left out.";
        let mut figure = view.figure(layers, caption, options);
        figure.panels[0].flows = flows;
        if options.title.is_none() {
            figure.title = format!("{a} → {b}: distance {}", rounded(explanation.distance));
        }
        view.draw(figure, options.data.as_ref())
    }
}

fn widen(cloud: &[f32]) -> Vec<f64> {
    cloud.iter().copied().map(f64::from).collect()
}

/// Joins the moves between the same two `places`, which give each point's stand-in in either cloud.
fn summarize(moves: &[Move], places: &[Vec<usize>; 2]) -> Vec<Move> {
    let mut joined: BTreeMap<_, Move> = BTreeMap::new();
    for step in moves {
        let (from, to) = (places[0][step.from], places[1][step.to]);
        let sum = joined.entry((from, to)).or_insert(Move {
            from,
            to,
            mass: 0.0,
            length: 0.0,
            share: 0.0,
        });
        sum.mass += step.mass;
        sum.share += step.share;
        sum.length += (step.length - sum.length) * (step.mass / sum.mass);
    }
    let largest = moves.iter().map(|step| step.mass).fold(0.0, f64::max);
    let mut main: Vec<Move> = joined
        .into_values()
        .filter(|step| step.mass >= Flow::LEAST * largest)
        .collect();
    main.sort_by(|first, second| second.share.total_cmp(&first.share));
    main
}
