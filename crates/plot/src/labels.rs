//! Places labels near what they name, clear of each other and of the marks.

use crate::svg::Rect;
use crate::{Point, squared_distance};

const DIRECTIONS: usize = 16;
const GAPS: [f64; 7] = [11.0, 18.0, 28.0, 44.0, 64.0, 90.0, 125.0];

/// The free space of one panel.
pub(crate) struct Placer {
    frame: Rect,
    /// Places to keep clear, each with the cost of covering it, in pixels of leader line.
    obstacles: Vec<(Point, f64)>,
    placed: Vec<Rect>,
}

impl Placer {
    pub fn new(frame: Rect) -> Placer {
        Placer {
            frame,
            obstacles: Vec::new(),
            placed: Vec::new(),
        }
    }

    pub fn avoid(&mut self, points: impl IntoIterator<Item = Point>, cost: f64) {
        self.obstacles
            .extend(points.into_iter().map(|point| (point, cost)));
    }

    /// Reserves the best box of this size for a label of `anchor`.
    pub fn place(&mut self, anchor: Point, width: f64, height: f64) -> Rect {
        let mut best = (f64::INFINITY, Rect::around(anchor, width, height));
        for gap in GAPS {
            for direction in 0..DIRECTIONS {
                let turn = direction as f64 / DIRECTIONS as f64 - 0.25;
                let (sin, cos) = (turn * std::f64::consts::TAU).sin_cos();
                let edge = (width / 2.0 / cos.abs()).min(height / 2.0 / sin.abs());
                let radius = edge + gap;
                let center = [anchor[0] + radius * cos, anchor[1] + radius * sin];
                let rect = self.inside(Rect::around(center, width, height));
                let cost = self.cost(rect, anchor);
                if cost < best.0 {
                    best = (cost, rect);
                }
            }
        }
        let rect = best.1;
        self.placed.push(rect);
        self.avoid(leader(rect, anchor), 25.0);
        rect
    }

    fn inside(&self, rect: Rect) -> Rect {
        let frame = self.frame;
        let left = (rect.left.min(frame.right() - 3.0 - rect.width)).max(frame.left + 3.0);
        let top = (rect.top.min(frame.bottom() - 3.0 - rect.height)).max(frame.top + 3.0);
        Rect { left, top, ..rect }
    }

    /// The leader line's length, plus penalties for what the label covers and the line crosses.
    fn cost(&self, rect: Rect, anchor: Point) -> f64 {
        let padded = Rect::around(rect.center(), rect.width + 6.0, rect.height + 6.0);
        let covered = self.obstacles.iter().filter(|(at, _)| padded.contains(*at));
        let overlap: f64 = self.placed.iter().map(|&other| other.overlap(padded)).sum();
        let is_taken = |&at: &Point| self.placed.iter().any(|other| other.contains(at));
        squared_distance(rect.nearest(anchor), anchor).sqrt()
            + covered.map(|(_, cost)| cost).sum::<f64>()
            + 25.0 * leader(rect, anchor).filter(is_taken).count() as f64
            + 5.0 * overlap
    }
}

/// Points along the line from a label to its anchor.
fn leader(rect: Rect, anchor: Point) -> impl Iterator<Item = Point> {
    let end = rect.nearest(anchor);
    (0..6).map(move |step| {
        [0, 1].map(|axis| anchor[axis] + (end[axis] - anchor[axis]) * f64::from(step) / 6.0)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_of_one_spot_stay_apart_and_in_the_frame() {
        let frame = Rect {
            left: 0.0,
            top: 0.0,
            width: 400.0,
            height: 400.0,
        };
        let mut placer = Placer::new(frame);
        let boxes: Vec<Rect> = (0..8)
            .map(|_| placer.place([390.0, 200.0], 60.0, 18.0))
            .collect();
        for (i, rect) in boxes.iter().enumerate() {
            assert!((rect.overlap(frame) - 60.0 * 18.0).abs() < 1e-6);
            assert!(boxes[..i].iter().all(|other| other.overlap(*rect) == 0.0));
        }
    }
}
