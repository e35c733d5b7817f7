//! The points of a model in the plane, by the square that each is in.

use wasserbed_map::{Point, middle_range, squared_distance};

/// About this many points are in a square, where they are spread evenly.
const POINTS_A_SQUARE: usize = 8;
/// The squares cover the middle of this many points.
const SAMPLED: usize = 1 << 16;

/// Finds the points around a place without visiting the others.
#[derive(Debug)]
pub(crate) struct Grid {
    corner: Point,
    side: f32,
    squares: [usize; 2],
    /// Where each square's points begin, row by row, and the last one's end.
    starts: Vec<u32>,
    /// Each with the row of its item.
    points: Vec<(Point, u32)>,
}

impl Grid {
    /// For these `rows` of clouds of `size` points, of which there are fewer than 2³² in all.
    pub fn new(points: &[Point], size: usize, rows: impl Iterator<Item = u32> + Clone) -> Self {
        let count = rows.clone().count() * size;
        let cloud =
            |row: u32| (points[row as usize * size..][..size].iter()).map(move |&at| (at, row));
        let points = rows.flat_map(cloud);
        let sample = points.clone().step_by(count.div_ceil(SAMPLED));
        let sample = Vec::from_iter(sample.map(|(point, _)| point));
        let [across, up] = [0, 1].map(|axis| middle_range(&sample, axis));
        let extents = [across[1] - across[0], up[1] - up[0]].map(|extent| extent.min(f32::MAX));
        let along = (count / POINTS_A_SQUARE).isqrt().max(1);
        let side = (extents[0].max(extents[1]) / along as f32).max(f32::MIN_POSITIVE);
        let mut grid = Self {
            corner: [across[0], up[0]],
            side,
            squares: extents.map(|extent| (extent / side) as usize + 1),
            starts: Vec::new(),
            points: vec![([0.0; 2], 0); count],
        };
        let square =
            |point: Point| grid.step(1, point[1]) * grid.squares[0] + grid.step(0, point[0]);
        let squares: Vec<_> = points.clone().map(|(at, _)| square(at) as u32).collect();
        let mut starts = vec![0; grid.squares[0] * grid.squares[1] + 1];
        squares
            .iter()
            .for_each(|&square| starts[square as usize + 1] += 1);
        (1..starts.len()).for_each(|square| starts[square] += starts[square - 1]);
        grid.starts.clone_from(&starts);
        for (point, square) in points.zip(squares) {
            let next = &mut starts[square as usize];
            grid.points[*next as usize] = point;
            *next += 1;
        }
        grid
    }

    /// The outer squares also hold all that is beyond them.
    fn step(&self, axis: usize, coordinate: f32) -> usize {
        (((coordinate - self.corner[axis]) / self.side) as usize).min(self.squares[axis] - 1)
    }

    /// `(row, squared distance)` of each point within `radius` of `centre`.
    pub fn around(&self, centre: Point, radius: f32) -> impl Iterator<Item = (u32, f32)> {
        let span =
            move |axis: usize| [-radius, radius].map(|gap| self.step(axis, centre[axis] + gap));
        let ([left, right], [bottom, top]) = (span(0), span(1));
        let lines = (bottom..=top).flat_map(move |line| {
            let starts = &self.starts[line * self.squares[0]..];
            &self.points[starts[left] as usize..starts[right + 1] as usize]
        });
        lines
            .map(move |&(point, row)| (row, squared_distance(point, centre)))
            .filter(move |&(_, square)| square <= radius * radius)
    }

    /// `(row, squared distance of its nearest point)` for the `count` rows that are nearest to `centre`,
    /// any that tie with those, and perhaps more, in no order.
    pub fn nearest(&self, centre: Point, count: usize) -> Vec<(u32, f32)> {
        let mut radius = self.side;
        loop {
            let mut found: Vec<_> = self.around(centre, radius).collect();
            let has_all = found.len() == self.points.len() || radius.is_infinite();
            found.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
            found.dedup_by_key(|&mut (row, _)| row);
            if found.len() >= count || has_all {
                return found;
            }
            radius *= 2.0;
        }
    }
}
