// Points are tangent vectors at the origin. Far from it a tiny angle is a long way, so the
// differences of radii and of directions come from the points' difference, which is exact.

// Beyond this radius `sinh` nears the end of `f32`.
const LARGEST_RADIUS = 80.0;

// The law of cosines: `sinh²(d / 2) = sinh²((r - s) / 2) + across²`.
struct Triangle {
    r: f32,
    // The difference of the directions.
    chord: Point,
    // `sinh` and `cosh` of half the difference of the radii, and of half the distance.
    radial: vec2f,
    halved: vec2f,
    // `sqrt(sinh r · sinh s)`, and that times half the chord's length.
    reach: f32,
    across: f32,
    distance: f32,
    sound: bool,
}

// The built-in functions lose all their digits near zero on some drivers.
fn sinh_cosh(z: f32) -> vec2f {
    let grown = exp(clamp(z, -LARGEST_RADIUS, LARGEST_RADIUS));
    let series = z * (1.0 + z * z / 6.0 * (1.0 + z * z / 20.0 * (1.0 + z * z / 42.0)));
    return vec2f(select(0.5 * (grown - 1.0 / grown), series, abs(z) < 0.5), 0.5 * (grown + 1.0 / grown));
}

fn hypotenuse(first: f32, second: f32) -> f32 {
    let scale = max(max(abs(first), second), 1e-18);
    return scale * max(length(vec2f(first, second) / scale), 1.0);
}

fn triangle(x: Point, y: Point) -> Triangle {
    var squares = vec4f(1e-36, 1e-36, 0.0, 0.0);
    @unroll(K) for (var axis = 0u; axis < K; axis++) {
        let gap = x[axis] - y[axis];
        squares += vec4f(x[axis], y[axis], gap, gap) * vec4f(x[axis], y[axis], x[axis] + y[axis], gap);
    }
    let r = sqrt(squares.x);
    let s = sqrt(squares.y);
    let rise = squares.z / (r + s);
    let outer = max(r, s);

    var found: Triangle;
    var chord = 0.0;
    @unroll(K) for (var axis = 0u; axis < K; axis++) {
        let inner = select(y[axis], x[axis], r < s);
        found.chord[axis] = (x[axis] - y[axis] - inner * (rise / min(r, s))) * (1.0 / outer);
        chord += found.chord[axis] * found.chord[axis];
    }
    found.r = r;
    found.radial = sinh_cosh(0.5 * rise);
    found.reach = sqrt(sinh_cosh(r).x) * sqrt(sinh_cosh(s).x);
    found.across = 0.5 * found.reach * sqrt(chord);
    let z = hypotenuse(found.radial.x, found.across);
    found.halved = vec2f(z, hypotenuse(1.0, z));
    let series = z * (1.0 - z * z * (1.0 / 6.0 - z * z * (3.0 / 40.0 - z * z * (15.0 / 336.0))));
    found.distance = 2.0 * select(log(z + found.halved.y), series, z < 0.2);
    let rounding = 2e-7 * found.reach * (sqrt(squares.w) / outer);
    found.sound = outer < LARGEST_RADIUS && (TRAINING || rounding <= 1e-4 * z);
    return found;
}

fn ground(x: Point, y: Point) -> f32 {
    let found = triangle(x, y);
    doubtful = doubtful || !found.sound;
    return found.distance;
}

fn backprop(x: Point, y: Point, grad: f32, start: Point) -> Point {
    var sum = start;
    var found = triangle(x, y);
    let r = found.r;
    let weight = grad * cost_derivative(found.distance);
    // `coth r - 1 / r`.
    let at_radius = sinh_cosh(r);
    let series = r * (1.0 / 3.0 - r * r * (1.0 / 45.0 - r * r * (2.0 / 945.0)));
    let bend = select(at_radius.y / at_radius.x - 1.0 / r, series, r < 0.3);
    let outward = found.radial / found.halved;
    let bent = found.across / found.halved;
    let along = weight * (outward.x * outward.y + bent.x * bent.y * bend) / r;
    let turning = 0.5 * weight * (found.reach / found.halved.y) / r;
    @unroll(K) for (var axis = 0u; axis < K; axis++) {
        sum[axis] += along * x[axis] + turning * (found.chord[axis] * found.reach / found.halved.x);
    }
    return sum;
}
