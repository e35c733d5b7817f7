//! The shaders as Direct3D and Metal get them. No compiler of theirs is run.

use naga::back::{hlsl, msl};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use naga::{Expression, Statement, TypeInner};
use wasserbed_ot::{Accuracy, Ground, Settings};

use crate::kernel::Layout;
use crate::testing::{LOSS, problem};
use crate::train::{gather_source, step_source};
use crate::{Program, Update};

/// Translates a shader, and returns the functions in which FXC would meet its error X3500.
fn translate(source: &str, shuffles: bool) -> Vec<String> {
    let module = naga::front::wgsl::parse_str(source).unwrap();
    // wgpu offers subgroups only with DXC, and FXC ends at model 5.1.
    let (capabilities, shader_model) = match shuffles {
        true => (Capabilities::SUBGROUP, hlsl::ShaderModel::V6_0),
        false => (Capabilities::empty(), hlsl::ShaderModel::V5_1),
    };
    let info = Validator::new(ValidationFlags::all(), capabilities)
        .subgroup_stages(naga::valid::ShaderStages::COMPUTE)
        .subgroup_operations(naga::valid::SubgroupOperationSet::all())
        .validate(&module)
        .unwrap();

    let (mut text, options) = (
        String::new(),
        hlsl::Options {
            shader_model,
            ..Default::default()
        },
    );
    let written =
        hlsl::Writer::new(&mut text, &options, &Default::default()).write(&module, &info, None);
    assert!(written.unwrap().entry_point_names.iter().all(Result::is_ok));
    let options = msl::Options {
        lang_version: (2, 2),
        ..Default::default()
    };
    let (_, written) = msl::write_string(&module, &info, &options, &Default::default()).unwrap();
    assert!(written.entry_point_names.iter().all(Result::is_ok));

    let helpers = (module.functions.iter()).map(|(handle, function)| (function, &info[handle]));
    let entries = (module.entry_points.iter().enumerate())
        .map(|(number, entry)| (&entry.function, info.get_entry_point(number)));
    let mut faulty = Vec::new();
    for (function, info) in helpers.chain(entries) {
        let is_variable_lane = |pointer| match function.expressions[pointer] {
            Expression::Access { base, .. } => {
                let indexed = info[base].ty.inner_with(&module.types).pointer_base_type();
                let indexed = indexed.as_ref().map(|ty| ty.inner_with(&module.types));
                matches!(
                    indexed,
                    Some(TypeInner::Vector { .. } | TypeInner::Matrix { .. })
                )
            }
            _ => false,
        };
        if stores(&function.body).into_iter().any(is_variable_lane) {
            faulty.extend(function.name.clone());
        }
    }
    faulty
}

/// Every pointer that a block writes through.
fn stores(block: &naga::Block) -> Vec<naga::Handle<Expression>> {
    let within = |statement: &Statement| match statement {
        Statement::Store { pointer, .. } => vec![*pointer],
        Statement::Block(body) => stores(body),
        Statement::If { accept, reject, .. } => [stores(accept), stores(reject)].concat(),
        Statement::Loop {
            body, continuing, ..
        } => [stores(body), stores(continuing)].concat(),
        Statement::Switch { cases, .. } => {
            cases.iter().flat_map(|case| stores(&case.body)).collect()
        }
        _ => Vec::new(),
    };
    block.iter().flat_map(within).collect()
}

#[test]
fn a_store_to_a_variable_lane_is_found() {
    let source = "fn fill() { var parts: array<vec4f, 2>;
        for (var j = 0u; j < 8u; j++) { parts[j / 4u][j % 4u] = 1.0; } }";
    assert_eq!(translate(source, false), ["fill"]);
}

#[test]
fn every_kind_of_solver_translates() {
    // Closed forms, one thread, and several with loops unrolled wholly, partly and not at all.
    let several = [5, 17, 68]
        .into_iter()
        .flat_map(|points| [(points, false), (points, true)]);
    for (points, shuffles) in [(1, false), (2, false), (3, false)]
        .into_iter()
        .chain(several)
    {
        for (number, ground) in Ground::ALL.into_iter().enumerate() {
            // Each flag is both on and off for each of those.
            let (mut problem, odd) = (problem(points, 2), number % 2 == 1);
            let request = &mut problem.request;
            request.settings.ground = ground;
            (request.settings.bounded, problem.weighted, request.plan) = (odd, number == 2, !odd);
            if number >= 2 {
                (request.settings.p, request.settings.accuracy) = (2.0, Accuracy::Training);
            }
            request.gradient = request.gradient.filter(|_| number != 1);
            let source = problem.source(Layout {
                group_pairs: 1,
                shuffles,
            });
            assert_eq!(translate(&source, shuffles), [""; 0], "{problem:?}");
        }
    }
}

#[test]
fn every_update_translates() {
    for update in [Update::Adam, Update::RowAdagrad, Update::PointAdagrad] {
        let mut program = Program::new(Settings::entropic(0.1), 3, 2, LOSS, 8);
        (program.update, program.learn_scale) = (update, update == Update::Adam);
        for source in [step_source(&program), gather_source(&program)] {
            assert_eq!(translate(&source, false), [""; 0], "{program:?}");
        }
    }
}
