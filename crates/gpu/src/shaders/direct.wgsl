// Plans that need no iteration: one point a side, or two of equal mass.

// Beyond these log-odds, the worse matching of two points gets no mass.
const MOST_ODDS = 60.0;

// Replaces the cost in the shared matrix by `∂<C, P>/∂C`.
fn couple(largest: f32) -> Solved {
    let first = matrices[0];
    if N == 1u {
        matrices[0] = vec4f(1.0);
        keep_plan(0u, vec4f(1.0));
        return Solved(first.x, CONVERGED);
    }
    // The two matchings mix by a logistic function of their costs.
    let straight = first.x + matrices[N - 1u].y;
    let crossed = first.y + matrices[N - 1u].x;
    let gap = 0.5 * abs(crossed - straight);
    let settled = gap >= MOST_ODDS * job.reg;
    let odds = select(gap / job.reg, 0.0, settled);
    let ratio = select(exp(-odds), 0.0, settled);
    let masses = vec2f(0.5, 0.5 * ratio) / (1.0 + ratio);
    let total = dot(masses, vec2f(min(straight, crossed), max(straight, crossed)));
    let plan = select(masses.yx, masses, straight <= crossed);
    keep_plan(0u, plan.xyxy);
    keep_plan(1u, plan.yxyx);
    let shift = select(0.0, 2.0 * odds * masses.x * masses.y, THROUGH_PLAN);
    let grads = plan + select(vec2f(-shift, shift), vec2f(shift, -shift), straight <= crossed);
    matrices[0] = grads.xyxy;
    matrices[N - 1u] = grads.yxyx;
    let resolved = TRAINING || !(GRADIENT || PLAN) || job.reg == 0.0 || largest <= job.reg * SHARPEST;
    return Solved(total, select(ROUGH, CONVERGED, resolved));
}
