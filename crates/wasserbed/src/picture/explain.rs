//! The transport plan between two items, as a table and as a picture.

use std::collections::BTreeMap;

use serde::Serialize;
use wasserbed_ot::reference::{self, Problem};
use wasserbed_plot::Flow;

use super::plot::rounded;
use super::view::View;
use super::{Picture, PlotOptions};
use crate::{Error, Geometry, Model, Result};

/// Points count as one if their gap is below this share of the distance that is explained.
const COINCIDING: f64 = 0.02;

/// Why two items are as far apart as they are.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Explanation {
    /// The distance: the p-th root of the sum over the moves of mass × lengthᵖ.
    pub distance: f64,
    /// Every part of the plan that has any mass, the costliest first.
    pub moves: Vec<Move>,
    #[serde(skip)]
    main: Vec<Move>,
}

/// Mass that goes from a point of the first cloud to a point of the second.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Move {
    /// The point of the first cloud, from 0.
    pub from: usize,
    /// The point of the second cloud, from 0.
    pub to: usize,
    /// The masses of all moves sum to 1.
    pub mass: f64,
    /// The ground distance between the points, in the input's units.
    pub length: f64,
    /// This move's share of the whole cost.
    pub share: f64,
}

impl Explanation {
    /// A summary of the moves: points that coincide count as the first of them, and the lightest moves
    /// are left out.
    pub fn main_moves(&self) -> impl Iterator<Item = &Move> {
        self.main.iter()
    }

    /// The mass that [`Self::main_moves`] carry, out of 1.
    pub fn main_mass(&self) -> f64 {
        self.main_moves().map(|step| step.mass).sum()
    }
}

impl Model {
    /// What moves where, and at what cost, when the cloud of `a` is carried onto that of `b`.
    pub fn explain(&self, a: &str, b: &str) -> Result<Explanation> {
        let distance = self.distance(a, b)?;
        let Geometry {
            points,
            dim,
            ground,
            p,
            scale,
            ..
        } = *self.geometry();
        let widen = |item| {
            Ok::<Vec<f64>, Error>(
                self.cloud(self.index(item)?)
                    .iter()
                    .map(|&x| x.into())
                    .collect(),
            )
        };
        let (x, y) = (widen(a)?, widen(b)?);
        let solution = reference::solve(
            &self.geometry().settings(),
            Problem::uniform(&x, &y, dim),
            None,
        );
        if !solution.converged {
            return Err(Error::NotFinite(format!(
                "the plan between {a:?} and {b:?} did not converge"
            )));
        }
        let step = |(at, &mass): (usize, &f64)| {
            let (from, to) = (at / points, at % points);
            let gap = ground.distance(&x[from * dim..][..dim], &y[to * dim..][..dim]);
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
        let places = [&x, &y].map(|cloud| {
            let cloud: Vec<&[f64]> = cloud.chunks(dim).collect();
            let coincide = |a, b| ground.distance(a, b) <= COINCIDING * solution.distance;
            let place = |own: usize| {
                (0..own)
                    .find(|&other| coincide(cloud[other], cloud[own]))
                    .unwrap_or(own)
            };
            (0..points).map(place).collect()
        });
        Ok(Explanation {
            distance,
            main: summarize(&moves, &places),
            moves,
        })
    }

    /// Draws the clouds of `a` and `b`, with arrows for the moves of [`Self::explain`].
    pub fn plot_plan(&self, a: &str, b: &str, options: &PlotOptions) -> Result<Picture> {
        if options.side_by_side {
            return Err(Error::option(
                "side_by_side",
                "cannot show a plan, whose arrows join two clouds; leave it out",
            ));
        }
        let explanation = self.explain(a, b)?;
        let view = View::new(self, options.bandwidth, options.threshold)?;
        let layers = view.layers(&[self.index(a)?, self.index(b)?], options.blob_labels)?;
        let flow = |step: &Move| Flow {
            from: layers[0].points[step.from],
            to: layers[1].points[step.to],
            share: step.mass * self.geometry().points as f64,
        };
        let flows = explanation.moves.iter().map(flow).collect();
        let caption = "A thicker arrow carries more mass; the thinnest are left out.";
        let mut figure = view.figure(layers, caption, options);
        figure.panels[0].flows = flows;
        if options.title.is_none() {
            figure.title = format!("{a} → {b}: distance {}", rounded(explanation.distance));
        }
        Ok(Picture(figure.draw()))
    }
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
