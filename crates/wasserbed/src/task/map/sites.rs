//! The sites of a new map, and who is seated at them.

use rayon::prelude::*;
use wasserbed_stats::Affinities;

use super::choose::{Choosers, Claim, ITEMS_AT_ONCE, Wishes};
use super::ranked::Ranked;
use super::seats::Seats;
use super::wanted::Wanted;
use crate::Result;
use crate::base::run::Run;
use crate::model::grid::{self, Point, squared_distance};
use crate::query::places::GAP;

/// Before it chooses, an item has this share of its points at the sites of its nearest neighbours.
const FIRST_AWAY: f32 = 0.8;
/// Items choose in this many groups, each seeing what those before it chose.
const TURNS: usize = 8;
const ITEMS_A_RUN: usize = 32;
/// The second layout starts this wide, in t-SNE's units, times the square root of the sites.
const SECOND_WIDTH: f32 = 1.5;
const SECOND_EXAGGERATION: f32 = 1.2;
const SECOND_STEPS: usize = 200;
/// In it, an item ties its own site as if it had this many more points there.
const HOME_POINTS: u32 = 2;

/// Lays out one site for each item, and seats `points(item)` points of each.
pub(super) fn seat(
    ranked: &Ranked,
    points: impl Fn(usize) -> usize + Sync,
    spread: f64,
    seed: u64,
    run: &Run,
) -> Result<Seats> {
    let mut sites = (ranked.ties()).lay_out(seed, &run.team, &mut |done| {
        run.progress("laying out", done)
    })?;
    space_out(&mut sites);
    let first = |item: usize| {
        let away = if spread > 0.0 {
            (FIRST_AWAY * points(item) as f32) as usize
        } else {
            0
        };
        let nearest = ranked.related(item).iter().copied().take(away);
        nearest
            .chain(std::iter::repeat(item as u32))
            .take(points(item))
    };
    let mut seats = Seats::new(sites, (0..ranked.len()).map(first));
    if spread > 0.0 {
        let wishes = Wishes::new(spread, ranked, &seats);
        choose_in_turns(&mut seats, ranked, |_| None, &wishes, run)?;
        lay_out_again(&mut seats, run)?;
        // Not before, or the layout would draw an item's meanings together.
        let wishes = Wishes::new(spread, ranked, &seats);
        let overlooked = |item| ranked.overlooked(item);
        choose_in_turns(&mut seats, ranked, overlooked, &wishes, run)?;
    }
    Ok(seats)
}

fn choose_in_turns(
    seats: &mut Seats,
    ranked: &Ranked,
    overlooked: impl Fn(usize) -> Option<u32> + Sync,
    wishes: &Wishes,
    run: &Run,
) -> Result<()> {
    let (wanted, choosers) = (Wanted::new(ranked, wishes), Choosers::new(seats));
    for turn in 0..TURNS {
        let mut items: Vec<_> = (turn..seats.items()).step_by(TURNS).collect();
        // Crowded regions are slow, so every process gets some of each.
        items.sort_by_key(|item| item / (TURNS * ITEMS_A_RUN) % run.team.ranks());
        let choose = |some: std::ops::Range<usize>| {
            let claims = items[some].par_iter().map(|&item| Claim {
                item: Some(item),
                points: seats.of(item).len(),
                wanted: wanted.of(item),
                overlooked: overlooked(item),
            });
            Ok(choosers.choose(claims, wishes, seats))
        };
        let (mut chosen, share) = (Vec::new(), 1.0 / TURNS as f64);
        let stage = (
            "choosing places",
            turn as f64 * share..(turn + 1) as f64 * share,
        );
        run.share_out(stage, (items.len(), ITEMS_AT_ONCE), choose, |some| {
            chosen.extend(some)
        })?;
        seats.change(items.into_iter().zip(chosen));
    }
    Ok(())
}

/// Moves sites that have the same guests together. A site now stands for what its guests share, no
/// longer for the item that it was made for.
fn lay_out_again(seats: &mut Seats, run: &Run) -> Result<()> {
    let tied = |site: usize| {
        let guests = seats
            .at(site as u32)
            .iter()
            .map(|guest| (guest.item, guest.points));
        let mut ties = Vec::new();
        for (item, here) in guests.chain([(site as u32, HOME_POINTS)]) {
            let pairs_of_points = seats.of(item as usize).len().pow(2) as f32;
            let runs = seats.runs(item as usize).chain([(item, HOME_POINTS)]);
            let others = runs.filter(|run| run.0 as usize != site);
            ties.extend(
                others.map(|(other, there)| (other, (here * there) as f32 / pairs_of_points)),
            );
        }
        ties
    };
    let (ties, sites) = (
        Affinities::from_rows(seats.sites.len(), &run.team, tied)?,
        &mut seats.sites,
    );
    scale(
        SECOND_WIDTH * (sites.len() as f32).sqrt() / grid::width(sites).max(GAP),
        sites,
    );
    let watch = &mut |done| run.progress("laying out again", done);
    ties.descend(sites, SECOND_EXAGGERATION, SECOND_STEPS, &run.team, watch)?;
    space_out(sites);
    Ok(())
}

/// Scales a layout to the [`GAP`].
fn space_out(sites: &mut [Point]) {
    const SAMPLE: usize = 256;
    /// Sites of equal items all but coincide, and say nothing of the gaps between the others.
    const LEAST_SHARE_OF_EVEN: f32 = 0.2;
    /// In t-SNE's units.
    const COLLAPSED: f32 = 1e-3;
    // A layout draws together a few items that have only each other, and no scale parts them.
    if (sites.iter()).all(|&site| squared_distance(site, sites[0]) < COLLAPSED.powi(2)) {
        for (site, turn) in sites.iter_mut().zip((0..).map(|at| at as f32)) {
            *site = [(2.4 * turn).cos(), (2.4 * turn).sin()].map(|x| x * turn.sqrt());
        }
    }
    let rank = 5.min(sites.len() - 1);
    let gap_of = |&site: &Point| {
        let mut squares: Vec<_> = sites
            .iter()
            .map(|&other| squared_distance(site, other))
            .collect();
        squares
            .select_nth_unstable_by(rank, f32::total_cmp)
            .1
            .sqrt()
    };
    let sample = sites.par_iter().step_by(sites.len().div_ceil(SAMPLE));
    let mut gaps: Vec<_> = sample.map(gap_of).collect();
    gaps.sort_unstable_by(f32::total_cmp);
    let even = grid::width(sites) / (sites.len() as f32).sqrt();
    scale(
        GAP / gaps[gaps.len() / 2]
            .max(LEAST_SHARE_OF_EVEN * even)
            .max(1e-6),
        sites,
    );
}

fn scale(factor: f32, sites: &mut [Point]) {
    (sites.as_flattened_mut().iter_mut()).for_each(|coordinate| *coordinate *= factor);
}
