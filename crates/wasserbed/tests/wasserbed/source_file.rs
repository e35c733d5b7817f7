//! A model's input is in a second file, which stays paired with it.

use std::fs;
use std::path::{Path, PathBuf};

use safetensors::SafeTensors;
use wasserbed::eval::{self, EvalOptions};
use wasserbed::task::{self, Fit, GraphOptions, VectorsOptions};
use wasserbed::{Geometry, Graph, GraphOrPairs, Model, PairTable, Result, VectorTable};

use crate::support::{brief, graph_of, numbered};

fn ring(nodes: u32) -> Graph {
    graph_of(nodes as usize, (0..nodes).map(|at| (at, (at + 1) % nodes)))
}

fn links_fit() -> GraphOptions {
    GraphOptions {
        fit: Some(Fit::Links),
        ..GraphOptions::default()
    }
}

fn ring_model(seed: u64) -> Model {
    let options = brief(|options| (options.seed, options.epochs) = (seed, Some(2)));
    let trained = task::train_graph(&ring(12), &links_fit(), &options, &mut ());
    trained.unwrap().model
}

fn bare(model: &Model) -> Model {
    let (labels, points) = (model.labels().iter(), model.points().to_vec());
    Model::new(labels, points, *model.geometry()).unwrap()
}

fn names_in(folder: &Path) -> String {
    let name = |file: std::io::Result<fs::DirEntry>| file.unwrap().file_name().into_string();
    let mut names = Vec::from_iter(folder.read_dir().unwrap().flat_map(name));
    names.sort();
    names.join(" ")
}

fn tensors_of(path: &Path) -> String {
    let bytes = fs::read(path).unwrap();
    let file = SafeTensors::deserialize(&bytes).unwrap();
    let mut names = file.names();
    names.sort();
    names.join(" ")
}

/// A new folder, and the paths of a model, its source and its pending source there.
fn paths() -> (tempfile::TempDir, [PathBuf; 3]) {
    let folder = tempfile::tempdir().unwrap();
    let paths = ["m.st", "m.source.st", "m.source.st.pending"].map(|it| folder.path().join(it));
    (folder, paths)
}

fn assert_whole(path: &Path, model: &Model) {
    assert!(Model::load(path).unwrap().to_bytes() == model.to_bytes());
}

fn refusal<T>(result: Result<T>) -> String {
    result.err().expect("it is refused").to_string()
}

#[test]
fn the_source_goes_before_the_ending() {
    for (model, source) in [
        ("a/map.safetensors", "a/map.source.safetensors"),
        ("v1.2.st", "v1.2.source.st"),
        ("a.b/model", "a.b/model.source"),
        (".hidden", ".hidden.source"),
    ] {
        assert_eq!(Model::source_path(model), Some(source.into()));
    }
    #[cfg(unix)]
    assert_eq!(Model::source_path("/dev/null"), None);
}

#[test]
fn vectors_leave_the_model_and_are_found_again() {
    let (_folder, [path, source, _]) = paths();
    let values = Vec::from_iter((0..60).map(|at| (at * at % 17) as f32));
    let table = VectorTable::dense(numbered(20), values).unwrap();
    let options = brief(|options| options.epochs = Some(2));
    let trained = task::train_vectors(table, &VectorsOptions::default(), &options, &mut ());
    let model = trained.unwrap().model;
    model.save(&path).unwrap();
    assert!(!tensors_of(&path).contains("vector") && tensors_of(&source).contains("vector"));
    let place = |model: &Model| {
        let new = VectorTable::dense(vec!["new".into()], vec![1.0, 2.0, 3.0]).unwrap();
        task::place(model, new, &options, &mut ())
    };
    let loaded = Model::load(&path).unwrap();
    assert_eq!(place(&loaded).unwrap(), place(&model).unwrap());
    fs::remove_file(&source).unwrap();
    let message = refusal(place(&Model::load(&path).unwrap()));
    assert!(message.contains("vectors") && message.contains("m.source.st is missing"));
}

#[test]
fn the_model_alone_answers_queries_and_names_what_it_lacks() {
    let ((folder, [path, source, _]), model) = (paths(), ring_model(0));
    model.save(&path).unwrap();
    assert_eq!(
        tensors_of(&path),
        "checksums counts label_bytes label_offsets points"
    );
    assert_eq!(tensors_of(&source), "checksums link_offsets link_rows");
    assert!(refusal(Model::load(&source)).contains("is the source file of a model"));
    let aside = folder.path().join("aside");
    fs::rename(&source, &aside).unwrap();
    let alone = Model::load(&path).unwrap();
    assert_eq!(alone.neighbors("0", 3).unwrap().len(), 3);
    for message in [
        refusal(alone.recommend("0", 3)),
        refusal(task::add_graph(&alone, &ring(13), &brief(|_| ()), &mut ())),
        alone.info().source.unwrap().missing.unwrap(),
    ] {
        assert!(message.contains("m.source.st is missing"), "{message}");
    }
    let part = Model::from_bytes(&alone.subset(&["1", "2"]).unwrap().to_bytes()).unwrap();
    assert!(refusal(part.recommend("1", 1)).contains("subset"));

    // It can still be reunited with its source after a save without it.
    let copy = Model::from_bytes(&alone.to_bytes()).unwrap();
    copy.save(&path).unwrap();
    fs::rename(&aside, &source).unwrap();
    copy.save(&path).unwrap();
    assert_whole(&path, &model);
}

#[test]
fn the_source_of_another_model_or_a_damaged_one_is_never_used() {
    let (_folder, [path, source, _]) = paths();
    ring_model(1).save(&path).unwrap();
    let other = fs::read(&source).unwrap();
    ring_model(0).save(&path).unwrap();
    let (mut own, earlier) = (fs::read(&source).unwrap(), Model::load(&path).unwrap());
    fs::write(&source, other).unwrap();
    let recommend = || refusal(Model::load(&path).unwrap().recommend("0", 1));
    assert!(recommend().contains("belongs to another model"));
    assert!(refusal(earlier.recommend("0", 1)).contains("written over"));
    *own.last_mut().unwrap() ^= 1;
    fs::write(&source, own).unwrap();
    assert!(recommend().contains("m.source.st is damaged"));
    let loaded = Model::load(&path).unwrap();
    assert!(loaded.distance("0", "1").is_ok() && refusal(loaded.save(&path)).contains("damaged"));
}

#[test]
fn a_loaded_model_outlives_both_files() {
    let ((folder, [path, source, _]), model) = (paths(), ring_model(0));
    model.save(&path).unwrap();
    Model::load(&path).unwrap().save(&path).unwrap();
    let loaded = Model::load(&path).unwrap();
    fs::remove_file(source).unwrap();
    ring_model(1).save(&path).unwrap();
    loaded.save(folder.path().join("copy")).unwrap();
    assert_whole(&folder.path().join("copy"), &model);
}

#[test]
fn a_kill_after_any_rename_leaves_a_whole_pair_and_the_next_save_tidies_up() {
    let [old, new, next] = [0, 1, 2].map(ring_model);
    for (renames, has_old) in (1..=3).flat_map(|renames| [(renames, true), (renames, false)]) {
        for later in [&next, &bare(&next)] {
            let ((folder, [path, source, pending]), (_other, drafts)) = (paths(), paths());
            if has_old {
                old.save(&path).unwrap();
            }
            new.save(&drafts[0]).unwrap();
            let steps = [
                (&drafts[1], &pending),
                (&drafts[0], &path),
                (&pending, &source),
            ];
            for (from, to) in &steps[..renames] {
                fs::rename(from, to).unwrap();
            }
            if has_old || renames > 1 {
                assert_whole(&path, if renames == 1 { &old } else { &new });
            }
            later.save(&path).unwrap();
            assert_whole(&path, later);
            let has_source = later.info().source.is_some();
            let wanted = if has_source {
                "m.source.st m.st"
            } else {
                "m.st"
            };
            assert_eq!(names_in(folder.path()), wanted, "{renames} {has_old}");
        }
    }
}

#[test]
fn saves_at_once_leave_one_pair() {
    let (_folder, [path, ..]) = paths();
    std::thread::scope(|scope| {
        for model in [0, 1, 2].map(ring_model) {
            let path = &path;
            scope.spawn(move || (0..10).for_each(|_| model.save(path).unwrap()));
        }
    });
    assert_eq!(
        Model::load(&path)
            .unwrap()
            .recommend("0", 99)
            .unwrap()
            .len(),
        9
    );
}

#[test]
fn a_file_that_is_not_the_replaced_models_source_is_never_removed() {
    let ((folder, [path, source, _]), model) = (paths(), ring_model(0));
    fs::write(&source, "my notes").unwrap();
    assert!(refusal(model.save(&path)).contains("holds something else"));
    assert_eq!(names_in(folder.path()), "m.source.st");
    bare(&model).save(&path).unwrap();
    assert_eq!(fs::read(&source).unwrap(), b"my notes");

    fs::remove_file(&source).unwrap();
    model.save(&path).unwrap();
    fs::rename(&path, folder.path().join("moved")).unwrap();
    bare(&model).save(&path).unwrap();
    assert_eq!(names_in(folder.path()), "m.source.st m.st moved");
    assert!(Model::load(&path).unwrap().info().source.is_none());
}

#[cfg(unix)]
#[test]
fn a_source_follows_its_models_link_and_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let ((folder, [path, source, _]), model) = (paths(), ring_model(0));
    fs::write(&path, "old").unwrap();
    fs::set_permissions(&path, fs::Permissions::from_mode(0o600)).unwrap();
    let link = folder.path().join("latest");
    symlink(&path, &link).unwrap();
    model.save(&link).unwrap();
    assert_eq!(names_in(folder.path()), "latest m.source.st m.st");
    assert_eq!(
        source.metadata().unwrap().permissions().mode() & 0o777,
        0o600
    );
    assert_whole(&link, &model);
}

#[test]
fn a_checkpoint_and_an_old_file_hold_both_until_they_are_saved() {
    let (folder, [path, source, _]) = paths();
    let run = folder.path().join("run");
    let options = brief(|options| options.checkpoint = Some(run.clone()));
    task::train_graph(&ring(12), &links_fit(), &options, &mut ()).unwrap();
    let old =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/wasserbed/formats/links-2.safetensors");
    for file in [run, old] {
        let both = Model::load(file).unwrap();
        assert!(both.info().holds.contains(&"edges".into()) && both.info().source.is_none());
        both.save(&path).unwrap();
        assert!(!tensors_of(&path).contains("link") && source.exists());
        assert_whole(&path, &both);
    }
}

#[test]
fn links_are_scored_against_the_kept_edges_or_not_at_all() {
    let rows = (0..12)
        .map(|at| (at, (at + 1) % 12, 1.0))
        .chain([(0, 6, 0.0)]);
    let table = PairTable::new(numbered(12), rows).unwrap();
    let trained = task::train_pairs(&table, &links_fit(), &brief(|_| ()), &mut ());
    let model = Model::from_bytes(&trained.unwrap().model.to_bytes()).unwrap();
    let held_out = GraphOrPairs::Graph(graph_of(12, [(0, 2), (5, 7)]));
    let score = |model: &Model, known: &[GraphOrPairs]| {
        let score = eval::links(model, &held_out, known, &EvalOptions::default(), &mut ())?;
        Ok((score.non_edges, score.auc, score.mean_rank))
    };
    let known = [GraphOrPairs::Pairs(table)];
    let given = score(&bare(&model), &known).unwrap();
    // The listed non-link is a non-edge, though it is never recommended.
    assert_eq!(given.0, 66 - 12 - 2);
    assert_eq!(model.recommend("0", 99).unwrap().len(), 8);
    assert_eq!(score(&model, &[]).unwrap(), given);
    assert_eq!(score(&model, &known).unwrap(), given);
    assert!(refusal(score(&bare(&model), &[])).contains("give the training graph"));
}

#[test]
fn adding_distances_to_a_graph_keeps_its_edges() {
    let options = brief(|_| ());
    let trained = task::train_graph(&ring(12), &GraphOptions::default(), &options, &mut ());
    let table = PairTable::new(vec!["0".into(), "new".into()], [(0, 1, 2.0)]).unwrap();
    let grown = task::add_pairs(&trained.unwrap().model, &table, &options, &mut ());
    assert_eq!(grown.unwrap().model.recommend("0", 99).unwrap().len(), 10);
}

#[test]
fn a_model_that_keeps_nothing_is_one_file() {
    let (folder, [path, ..]) = paths();
    let model = Model::new(["a"], vec![0.0], Geometry::new(1, 1)).unwrap();
    model.save(&path).unwrap();
    assert_eq!(names_in(folder.path()), "m.st");
}
