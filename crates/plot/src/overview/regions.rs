//! Regions are the basins of the density's modes. A narrower kernel gives more, and so a finer level.

use super::{Overview, Region};
use crate::palette::COLORS;
use crate::raster::Raster;

/// The bandwidths that are tried: WIDEST · NARROWINGⁿ of the map's width.
const WIDEST: f64 = 1.0 / 8.0;
const NARROWING: f64 = 0.88;
/// A region has at least max(LEAST_ITEMS, LEAST_SQUARES · items · (bandwidth / width)²) items.
const LEAST_ITEMS: f64 = 3.0;
const LEAST_SQUARES: f64 = 10.0;
/// A level may have this many times the regions of the last, if they hold this many items each.
const FINER: usize = 4;
const ITEMS_A_REGION: f64 = 6.0;
/// The first level has at most max(√items / 2, min(items / ITEMS_A_REGION, this)) regions.
const MOST_ON_SMALL_MAP: f64 = 12.0;
const MOST_LEVELS: usize = 4;

/// The modes of the density at one bandwidth.
struct Modes {
    /// For each square, the mode that steepest ascent leads to.
    tops: Vec<usize>,
    /// Those whose basins have enough mass to be regions, the heaviest first.
    kept: Vec<usize>,
}

impl Overview {
    /// Sets [`Self::levels`], whose regions have no names yet.
    pub fn find_regions(&mut self) {
        let (mass, width) = (self.mass(), self.width());
        let cells = (4.0 * mass.sqrt()).clamp(96.0, 320.0);
        let masses = self.masses(cells, 0.0);
        let shares = std::iter::successors(Some(WIDEST), |share| Some(share * NARROWING));
        let modes = |share: f64| {
            let least = (LEAST_SQUARES * mass * share * share).max(LEAST_ITEMS);
            Modes::new(&masses, share * width, least)
        };
        let tried = Vec::from_iter(shares.take_while(|share| share * cells >= 1.0).map(modes));
        let of_small = (mass / ITEMS_A_REGION).min(MOST_ON_SMALL_MAP);
        let mut most = ((mass.sqrt() / 2.0).max(of_small) as usize).clamp(4, COLORS.len());
        let mut levels: Vec<Vec<Region>> = Vec::new();
        for _ in 0..MOST_LEVELS {
            let least = levels.last().map_or(2, |level| 2 * level.len());
            // Prefers a number of modes that persists over many bandwidths.
            let best = (tried.chunk_by(|a, b| a.kept.len() == b.kept.len()))
                .take_while(|run| run[0].kept.len() <= most)
                .filter(|run| run[0].kept.len() >= least)
                .max_by_key(|run| run.len() * run[0].kept.len());
            levels.extend(best.map(|run| self.regions(&masses, &run[0])));
            most *= FINER;
            if most as f64 * ITEMS_A_REGION > mass {
                break;
            }
        }
        for depth in 1..levels.len() {
            let coarser = self.regions_of_spots(&levels[depth - 1]);
            for region in &mut levels[depth] {
                let outside = region.spots.iter().filter(|&&at| coarser[at] == u16::MAX);
                region.is_apart = 2 * outside.count() > region.spots.len();
            }
        }
        self.levels = levels;
    }

    fn regions(&self, masses: &Raster, modes: &Modes) -> Vec<Region> {
        let columns = masses.columns;
        let region = |&top: &usize| Region {
            at: [
                masses.middle(0, top % columns),
                masses.middle(1, top / columns),
            ],
            ..Region::default()
        };
        let mut regions: Vec<Region> = modes.kept.iter().map(region).collect();
        let mut numbers = vec![None; modes.tops.len()];
        (modes.kept.iter().enumerate()).for_each(|(number, &top)| numbers[top] = Some(number));
        for (index, spot) in self.spots.iter().enumerate() {
            let square = masses.square(spot.at);
            if let Some(number) = square.and_then(|at| numbers[modes.tops[at]]) {
                regions[number].spots.push(index);
            }
        }
        regions
    }
}

impl Modes {
    fn new(masses: &Raster, bandwidth: f64, least: f64) -> Self {
        let (columns, rows) = (masses.columns, masses.rows);
        let values = masses.blurred(bandwidth).values;
        let uphill = |square: usize| {
            let near = |at: usize, count: usize| at.saturating_sub(1)..count.min(at + 2);
            let around = near(square / columns, rows)
                .flat_map(|row| near(square % columns, columns).map(move |at| row * columns + at));
            // Ties go to the later square, so that a plateau is one mode.
            let highest = around.max_by(|&a, &b| values[a].total_cmp(&values[b]));
            highest.unwrap_or(square)
        };
        let mut tops: Vec<usize> = (0..values.len()).map(uphill).collect();
        let mut weights = vec![0.0; tops.len()];
        for square in (0..tops.len()).filter(|&square| masses.values[square] > 0.0) {
            while tops[tops[square]] != tops[square] {
                tops[square] = tops[tops[square]];
            }
            weights[tops[square]] += masses.values[square];
        }
        let mut kept = Vec::from_iter((0..tops.len()).filter(|&top| weights[top] >= least));
        kept.sort_by(|&a, &b| weights[b].total_cmp(&weights[a]));
        Self { tops, kept }
    }
}

#[cfg(test)]
mod tests {
    use crate::{Overview, Region, Spot};

    #[test]
    fn clumps_are_regions_and_an_outlier_is_in_none_nor_in_the_frame() {
        let spot = |item: usize| {
            let (turn, radius) = (2.4 * item as f64, (item as f64).sqrt() / 10.0);
            let [x, y] = [[0.0, 0.0], [40.0, 0.0], [20.0, 30.0]][item % 3];
            let at = if item == 300 {
                [1e6, 0.0]
            } else {
                [x + radius * turn.cos(), y + radius * turn.sin()]
            };
            Spot::at_middle(item, &[at])
        };
        let mut overview = Overview::new((0..=300).map(spot).collect());
        overview.find_regions();
        assert!(overview.width() < 45.0 && overview.outliers() == 1);
        assert_eq!(overview.levels[0].len(), 3);
        for Region { spots, .. } in &overview.levels[0] {
            assert!(spots.len() == 100 && spots.iter().all(|spot| spot % 3 == spots[0] % 3));
        }
    }
}
