//! The self-test, with shaders that are wrong on purpose.

use wasserbed_ot::Accuracy;

use super::*;
use crate::kernel::WORKGROUP;
use crate::testing::{gpu, problem};

/// The kernel that is chosen where every `right` in the source has become `wrong`.
fn spoiled(gpu: &Gpu, problem: Problem, right: &str, wrong: &str) -> Result<Kernel> {
    let edit = |source: String| source.replace(right, wrong);
    choose(gpu, problem, gpu.subgroup(), edit)
}

#[test]
#[ignore = "needs a GPU adapter"]
fn a_wrong_solver_is_refused_with_the_reason() {
    let (gpu, exact, mut training) = (gpu(), problem(2, 2), problem(2, 2));
    training.request.settings.accuracy = Accuracy::Training;
    for (problem, right, wrong, reason) in [
        (
            exact,
            "vec2f(distance,",
            "vec2f(1.01 * distance,",
            "distance of a test pair is off by 1.0%",
        ),
        (
            exact,
            "vec2f(distance,",
            "vec2f(select(distance, 0.0, pair == 31u),",
            "distance",
        ),
        (
            exact,
            "= factor * gradient",
            "= 1.1 * factor * gradient",
            "gradient",
        ),
        (training, "gradient_y(x, y, factor);", "", "gradient"),
        (exact, "= moved[lane]", "= moved.x", "plan"),
        (
            exact,
            "return rest == 1u",
            "return false",
            "solves only 0 of",
        ),
        (
            training,
            "< 0x7f7fffffu",
            "< 0xffffffffu",
            "NaN or an overflow",
        ),
    ] {
        // The second time, the verdict is cached.
        for _ in 0..2 {
            let refusal = spoiled(&gpu, problem, right, wrong)
                .err()
                .expect(right)
                .to_string();
            assert!(refusal.contains("does not agree with the CPU"), "{refusal}");
            assert!(refusal.contains(reason), "{refusal}");
        }
    }
    assert!(tested_kernel(&gpu, exact).is_ok() && tested_kernel(&gpu, training).is_ok());
}

#[test]
#[ignore = "needs a GPU adapter with subgroups"]
fn shuffles_that_fail_give_way_to_the_plain_solver_with_a_note() {
    let (gpu, problem) = (gpu(), problem(5, 2));
    assert!(gpu.subgroup().is_some(), "the adapter has no subgroups");
    // Wider than any subgroup.
    let too_wide = choose(&gpu, problem, Some(256), |source| source);
    let spoil = |right, wrong| spoiled(&gpu, problem, right, wrong);
    for (kernel, reason) in [
        (too_wide, "not one subgroup"),
        // As if the workgroup had been given other lanes than the first.
        (
            spoil("u32(thread.local <", "u32(thread.local + 1u <"),
            "not one subgroup",
        ),
        (
            spoil("address(j / 4u));", "address(j / 4u) ^ 1u);"),
            "test pair",
        ),
        (spoil("subgroupMax", "missing"), "does not compile"),
    ] {
        let kernel = kernel.unwrap();
        assert_eq!(kernel.group_pairs, WORKGROUP / 2);
        let note = kernel.fallback.expect(reason);
        assert!(note.contains(reason), "{note}");
    }
    if gpu.adapter().kind == crate::AdapterKind::Software {
        assert_eq!(tested_kernel(&gpu, problem).unwrap().fallback, None);
    }
}
