// A ground has `ground`, the distance between two points, and `backprop`, which returns
// `start + grad · cost_derivative(distance) · ∂distance/∂x`.

fn squared_distance(x: Point, y: Point) -> f32 {
    // With this, coincident points get a gradient of 0, not NaN.
    var sum = 1e-36;
    @unroll(K) for (var axis = 0u; axis < K; axis++) {
        sum += (x[axis] - y[axis]) * (x[axis] - y[axis]);
    }
    return sum;
}

fn ground(x: Point, y: Point) -> f32 {
    return sqrt(squared_distance(x, y));
}

fn backprop(x: Point, y: Point, grad: f32, start: Point) -> Point {
    var sum = start;
    let squared = squared_distance(x, y);
    let weight = grad * cost_derivative(sqrt(squared)) * inverseSqrt(squared);
    @unroll(K) for (var axis = 0u; axis < K; axis++) {
        sum[axis] += weight * (x[axis] - y[axis]);
    }
    return sum;
}
