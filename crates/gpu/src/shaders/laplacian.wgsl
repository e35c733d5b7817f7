// The linear system behind Newton's step and the implicit gradient.

// Solves `(diag(c + leaks) - QᵀQ) z = right_side`, where `Q = diag(by_row) kernel diag(by_column)`
// and `c` holds the row sums of `QᵀQ`. Each thread holds the four equations of its columns.
//
// Gauss-Jordan elimination needs no pass backwards. A pivot is the sum of the links that are
// left and a leak, so nothing cancels and the diagonal is never formed.
fn solve_laplacian(by_row: vec4f, by_column: vec4f, leaks: vec4f, right_side: vec4f) -> vec4f {
    publish(by_column);
    sync();
    @unroll(SMALL) for (var j = 0u; j < N; j++) {
        matrices[address(j * THREADS + rank())] = kernel[j] * (by_row * number_for(j));
    }
    sync();
    var links: Rows;
    for (var t = 0u; t < THREADS; t++) {
        let own = own_columns(t);
        @unroll(SMALL) for (var j = 0u; j < N; j++) {
            links[j] += matrices[address(j * THREADS + t)] * own;
        }
    }

    var leak = leaks + LEAST_MASS;
    var side = right_side;
    var pivots = vec4f(1.0);
    @unroll(SMALL) for (var k = 0u; k < N; k++) {
        var own_pivot = leak[k % 4u];
        @unroll(SMALL) for (var j = k + 1u; j < N; j++) {
            own_pivot += links[j][k % 4u];
        }
        publish(vec4f(side[k % 4u], leak[k % 4u], own_pivot, 0.0));
        let head = vector_from(k / 4u);
        let pivot = head.z;
        // By symmetry, column `k` stands for the pivot's row.
        publish(links[k]);
        let is_pivot = own_points() == vec4u(k);
        pivots = select(pivots, vec4f(pivot), is_pivot);
        let part = select(links[k] * (1.0 / pivot), vec4f(), is_pivot);
        side += part * head.x;
        leak += part * head.y;
        @unroll(SMALL) for (var j = k + 1u; j < N; j++) {
            links[j] += part * number_for(j);
        }
    }
    return select(vec4f(), side / pivots, b > vec4f());
}
