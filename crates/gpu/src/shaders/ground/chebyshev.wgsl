// With this softness, the largest differences share the gradient equally.
const LEAST_SOFTNESS = 2e-7;

fn ground(x: Point, y: Point) -> f32 {
    var largest = 0.0;
    @unroll(K) for (var axis = 0u; axis < K; axis++) {
        largest = max(largest, abs(x[axis] - y[axis]));
    }
    return largest;
}

fn backprop(x: Point, y: Point, grad: f32, start: Point) -> Point {
    var sum = start;
    let distance = ground(x, y);
    let threshold = distance * (1.0 - max(job.softness, LEAST_SOFTNESS));
    var shares = 0.0;
    @unroll(K) for (var axis = 0u; axis < K; axis++) {
        shares += max(abs(x[axis] - y[axis]) - threshold, 0.0);
    }
    let weight = select(0.0, grad * cost_derivative(distance) / shares, shares > 1e-30);
    @unroll(K) for (var axis = 0u; axis < K; axis++) {
        let gap = x[axis] - y[axis];
        sum[axis] += weight * sign(gap) * max(abs(gap) - threshold, 0.0);
    }
    return sum;
}
