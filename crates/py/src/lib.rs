//! The native module of the Python package. It converts values and nothing more: the public,
//! typed layer is in `python/wasserbed`, where `_native.pyi` describes this module.

mod anndata;
mod documents;
mod encoder;
mod error;
mod eval;
mod graphs;
mod indexed;
mod input;
mod meanings;
mod model;
mod numbers;
mod options;
mod picture;
mod ragged;
mod regions;
mod table;
mod team;
mod train;
mod transport;
mod vectors;
mod watch;

/// For the command, which the package installs too. Until that runs, it is the system's allocator.
#[global_allocator]
static ALLOCATOR: wasserbed_cli::LastResort = wasserbed_cli::LastResort;

#[pyo3::pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        documents::{document_text, fit_documents, place_documents, search, with_encoder},
        eval::{correlations, distortion, links, read_word_pairs, similarity},
        graphs::{Comparison, compare, fragment, generate, split},
        indexed::{solve_indexed, sum_rows},
        input::weight_attribute,
        meanings::{
            average, barycenter, embed, meaning_index, meanings, most_divided, text_distance,
        },
        model::{FeatureMap, Index, Model},
        picture::{Data, Explorer, Picture, export},
        ragged::{pairwise, transport_each},
        regions::{bridges, places, positions, region_items, regions, rename_regions},
        team::Team,
        train::{fit_relations, fit_words},
        transport::transport,
        vectors::{
            cell_vectors, dot_map, fit_vectors, member_map, member_rows, place, recall, with_placed,
        },
    };

    #[pymodule_export]
    const DESCRIBERS: usize = wasserbed::Model::DESCRIBERS;

    #[pymodule_export]
    const MAP_NEIGHBORS: usize = wasserbed::task::MAP_NEIGHBORS;

    #[pymodule_export]
    const NEIGHBORS: usize = wasserbed::Model::NEIGHBORS;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_init]
    fn init(module: &Bound<PyModule>) -> PyResult<()> {
        // The module has its own copy of std, so no other code in the process is affected.
        wasserbed_cli::set_panic_hook();
        <dyn wasserbed::Encoder>::set_loader(crate::encoder::load);
        crate::anndata::READER.register();
        // Nothing imports * from here, and `_native.pyi` would have to repeat the list.
        module.delattr("__all__")
    }

    #[pyfunction]
    fn devices(py: Python) -> String {
        serde_json::json!(py.detach(wasserbed::device::adapters)).to_string()
    }

    #[pyfunction]
    fn unhandled_signals() -> Vec<i32> {
        wasserbed_cli::unhandled_signals().collect()
    }

    #[pyfunction]
    fn main(py: Python, args: Vec<OsString>) -> u8 {
        py.detach(|| wasserbed_cli::run(args, crate::team::join_world, crate::team::leave_world))
    }
}
