//! Trained points often coincide. Drawn one by one they would hide each other's mass.

use super::layer::Flow;
use crate::{Point, squared_distance};

/// Whether two pixels are too close to tell apart.
fn coincide(a: Point, b: Point) -> bool {
    squared_distance(a, b) < 9.0
}

/// The distinct places among `pixels`, each with its number of points.
pub(crate) fn marks(pixels: &[Point]) -> Vec<(Point, f64)> {
    let mut marks: Vec<(Point, f64)> = Vec::new();
    for &at in pixels {
        match marks.iter_mut().find(|(other, _)| coincide(*other, at)) {
            Some((_, count)) => *count += 1.0,
            None => marks.push((at, 1.0)),
        }
    }
    marks
}

/// One flow for each two places, without those that are too thin to matter. Ends are in pixels.
pub(crate) fn flows(flows: impl Iterator<Item = Flow>) -> Vec<Flow> {
    let mut merged: Vec<Flow> = Vec::new();
    // An entropic plan moves a trace of mass between every two points.
    for flow in flows.filter(|flow| flow.share > 1e-3) {
        let is_parallel =
            |other: &&mut Flow| coincide(other.from, flow.from) && coincide(other.to, flow.to);
        match merged.iter_mut().find(is_parallel) {
            Some(other) => other.share += flow.share,
            None => merged.push(flow),
        }
    }
    let largest = merged.iter().map(|flow| flow.share).fold(0.0, f64::max);
    merged.retain(|flow| flow.share >= Flow::LEAST * largest.min(2.0));
    merged
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn coinciding_points_and_flows_add_up() {
        let (here, beside, there) = ([0.0, 0.0], [1.0, 0.0], [50.0, 0.0]);
        assert_eq!(marks(&[here, there, beside]), [(here, 2.0), (there, 1.0)]);
        let given = [
            (here, there, 0.5),
            (beside, there, 0.25),
            (there, here, 0.01),
        ];
        let merged = flows(
            given
                .into_iter()
                .map(|(from, to, share)| Flow { from, to, share }),
        );
        assert_eq!(
            merged.iter().map(|flow| flow.share).collect::<Vec<_>>(),
            [0.75]
        );
    }
}
