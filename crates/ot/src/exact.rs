//! Exact transport by successive shortest paths. With equal uniform clouds every path carries one
//! whole point, and this is the Hungarian method.

/// Mass below this share of the total is rounding error.
const DUST: f64 = 1e-15;

/// An exact solver and its memory.
#[derive(Default)]
pub(crate) struct Exact {
    /// The mass moved so far, `[columns, rows]`.
    flow: Vec<f64>,
    demand: Vec<f64>,
    row_potential: Vec<f64>,
    column_potential: Vec<f64>,
    /// The length of the shortest known path to each column, and the row that it comes from.
    length: Vec<f64>,
    previous_row: Vec<usize>,
    /// Infinite for a column whose path is final, and otherwise zero.
    settled: Vec<f64>,
    /// For each row that the search has reached, the column that it came from.
    previous_column: Vec<Option<usize>>,
    reached: Vec<usize>,
}

fn reset<T: Clone>(values: &mut Vec<T>, len: usize, value: T) {
    values.clear();
    values.resize(len, value);
}

impl Exact {
    /// The cheapest plan, **transposed**, for a finite `cost` of `[a.len(), b.len()]` and weights
    /// that each sum to 1.
    pub fn solve(&mut self, cost: &[f64], a: &[f64], b: &[f64]) -> &[f64] {
        reset(&mut self.flow, cost.len(), 0.0);
        reset(&mut self.row_potential, a.len(), 0.0);
        reset(&mut self.column_potential, b.len(), 0.0);
        reset(&mut self.previous_row, b.len(), 0);
        b.clone_into(&mut self.demand);
        for (source, &mass) in a.iter().enumerate() {
            let mut supply = mass;
            while supply > DUST * mass {
                let Some(sink) = self.search(cost, source) else {
                    break;
                };
                supply -= self.augment(source, sink, supply);
            }
        }
        &self.flow
    }

    /// Dijkstra's search on reduced costs, from a row to the nearest column that wants mass.
    fn search(&mut self, cost: &[f64], source: usize) -> Option<usize> {
        let (height, width) = (self.row_potential.len(), self.demand.len());
        reset(&mut self.length, width, f64::INFINITY);
        reset(&mut self.settled, width, 0.0);
        reset(&mut self.previous_column, height, None);
        reset(&mut self.reached, 1, source);
        let (mut scanned, mut radius) = (0, 0.0);
        let sink = loop {
            for &row in &self.reached[scanned..] {
                let offset = radius - self.row_potential[row];
                let columns = cost[row * width..][..width]
                    .iter()
                    .zip(&self.column_potential)
                    .zip(&self.settled);
                let paths = self.length.iter_mut().zip(&mut self.previous_row);
                for (((cost, potential), settled), (length, previous)) in columns.zip(paths) {
                    let candidate = offset + cost - potential + settled;
                    *previous =
                        std::hint::select_unpredictable(candidate < *length, row, *previous);
                    *length = if candidate < *length {
                        candidate
                    } else {
                        *length
                    };
                }
            }
            scanned = self.reached.len();
            let mut nearest = width;
            radius = f64::INFINITY;
            for (column, (length, settled)) in self.length.iter().zip(&self.settled).enumerate() {
                let length = length + settled;
                nearest = std::hint::select_unpredictable(length < radius, column, nearest);
                radius = if length < radius { length } else { radius };
            }
            if *self.demand.get(nearest)? > 0.0 {
                break nearest;
            }
            self.settled[nearest] = f64::INFINITY;
            for (row, &flow) in self.flow[nearest * height..][..height].iter().enumerate() {
                if flow > 0.0 && row != source && self.previous_column[row].is_none() {
                    self.previous_column[row] = Some(nearest);
                    self.reached.push(row);
                }
            }
        };
        for &row in &self.reached {
            self.row_potential[row] +=
                radius - self.previous_column[row].map_or(0.0, |column| self.length[column]);
        }
        for (potential, length) in self.column_potential.iter_mut().zip(&self.length) {
            *potential -= (radius - length).max(0.0);
        }
        Some(sink)
    }

    /// Sends as much mass as the path found can carry, and returns it.
    fn augment(&mut self, source: usize, sink: usize, supply: f64) -> f64 {
        let height = self.row_potential.len();
        let mut mass = supply.min(self.demand[sink]);
        let mut row = self.previous_row[sink];
        while let Some(column) = self.previous_column[row] {
            mass = mass.min(self.flow[column * height + row]);
            row = self.previous_row[column];
        }
        debug_assert_eq!(row, source);
        let take = |held: &mut f64| {
            *held = if *held - mass > DUST * *held {
                *held - mass
            } else {
                0.0
            }
        };
        take(&mut self.demand[sink]);
        let mut column = sink;
        loop {
            let row = self.previous_row[column];
            self.flow[column * height + row] += mass;
            let Some(earlier) = self.previous_column[row] else {
                return mass;
            };
            take(&mut self.flow[earlier * height + row]);
            column = earlier;
        }
    }
}
