fn ground(x: Point, y: Point) -> f32 {
    var sum = 0.0;
    @unroll(K) for (var axis = 0u; axis < K; axis++) {
        sum += abs(x[axis] - y[axis]);
    }
    return sum;
}

fn backprop(x: Point, y: Point, grad: f32, start: Point) -> Point {
    var sum = start;
    let weight = grad * cost_derivative(ground(x, y));
    @unroll(K) for (var axis = 0u; axis < K; axis++) {
        sum[axis] += weight * sign(x[axis] - y[axis]);
    }
    return sum;
}
