use wasserbed_plot::{Kernel, Projection};

#[test]
fn a_tilted_plane_is_projected_without_distortion() {
    let flat = [[0.0, 0.0], [3.0, 0.0], [0.0, 1.0], [-2.0, 2.0f32]];
    let tilted: Vec<f32> = flat
        .iter()
        .flat_map(|[u, v]| [0.6 * u, 5.0, *v, -0.8 * u])
        .collect();
    let projection = Projection::fit(&tilted, 4);
    assert!((projection.variance_kept - 1.0).abs() < 1e-9);
    let shown = projection.apply(&tilted);
    for (before, after) in flat.iter().zip(&shown) {
        let distance = (after[0] - shown[0][0]).hypot(after[1] - shown[0][1]);
        assert!((distance - f64::from(before[0].hypot(before[1]))).abs() < 1e-5);
    }
}

#[test]
fn the_projection_drops_the_direction_of_least_variance() {
    let points = [
        3.0, 0., 0., -3.0, 0., 0., 0., 1.0, 0., 0., -1.0, 0., 0., 0., 2.0, 0., 0., -2.0,
    ];
    assert!((Projection::fit(&points, 3).variance_kept - 13.0 / 14.0).abs() < 1e-9);
    assert_eq!(Projection::fit(&[7.0], 1).apply(&[7.0]), [[7.0, 0.0]]);
    assert!(
        Projection::fit(&[1.0; 6], 3).apply(&[1.0; 3])[0]
            .iter()
            .all(|x| x.is_finite())
    );
}

#[test]
fn blobs_are_the_connected_parts_above_the_threshold() {
    let cloud = [
        [10.0, 0.0],
        [0.0, 0.0],
        [1.0, 0.0],
        [20.0, 20.0],
        [2.0, 0.0],
        [10.0, 0.5],
    ];
    let blobs = Kernel {
        bandwidth: 1.0,
        threshold: 0.2,
    }
    .blobs(&cloud);
    let members: Vec<&[usize]> = blobs.iter().map(|blob| &blob.members[..]).collect();
    assert_eq!(members, [&[1, 2, 4][..], &[0, 5]]);
    assert_eq!(blobs[0].peak, [1.0, 0.0]);
}
