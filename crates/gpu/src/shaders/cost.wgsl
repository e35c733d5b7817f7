// From a ground distance `r` to its cost `d^p`, where `d` is `r` or its bound `r / sqrt(1 + r²)`.

// Beyond this distance the bound is 1, and its derivative nearly 0.
const FAR = 1e6;

fn bound(r: f32) -> f32 {
    if BOUNDED {
        let held = min(r, FAR);
        return held * inverseSqrt(1.0 + held * held);
    }
    return r;
}

// `d^(p - 1)`.
fn lesser_power(d: f32) -> f32 {
    if LINEAR {
        return 1.0;
    }
    return select(pow(max(d, 1e-36), job.p - 1.0), d, job.p == 2.0);
}

fn cost_of(r: f32) -> f32 {
    overflowed = overflowed || (BOUNDED && !finite(r));
    let d = bound(r);
    if LINEAR {
        return d;
    }
    return d * lesser_power(d);
}

// The derivative of the cost by `r`, over `p`.
fn cost_derivative(r: f32) -> f32 {
    if BOUNDED {
        let held = min(r, FAR);
        let shrink = inverseSqrt(1.0 + held * held);
        return select(lesser_power(held * shrink) * shrink * shrink * shrink, 0.0, r > FAR);
    }
    return lesser_power(r);
}
