//! Two kinds of item, directions, and what is recommended from them.

use std::collections::HashSet;

use rand::seq::IteratorRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use wasserbed::eval::{self, EvalOptions, LinkPrediction, SplitOptions};
use wasserbed::io::ReadOptions;
use wasserbed::task::{self, Fit, GraphOptions};
use wasserbed::{Ends, Error, ErrorKind, Geometry, Graph, Ground, Model, TrainOptions, Weights};

use crate::support::{Recorder, brief, graph_of, numbered};

const TASTES: u32 = 4;

fn read(text: &str, ends: Ends) -> Graph {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    Graph::read(&file, &ReadOptions::default(), Weights::Strengths, ends).unwrap()
}

/// Each user has seen 20 of the 30 films of one taste, and one other film.
fn ratings(users: std::ops::Range<u32>) -> String {
    let mut text = String::from("userId,movieId,rating\n");
    for user in users {
        let random = &mut ChaCha8Rng::seed_from_u64(user.into());
        let own = (0..120)
            .filter(|film| film % TASTES == user % TASTES)
            .choose_multiple(random, 20);
        let other =
            TASTES * random.random_range(0..30) + (user + random.random_range(1..TASTES)) % TASTES;
        for film in own.into_iter().chain([other]) {
            text += &format!("{user},{film},{}\n", 3 + (user + film) % 3);
        }
    }
    text
}

fn links() -> GraphOptions {
    GraphOptions {
        fit: Some(Fit::Links),
        budget: None,
    }
}

fn fit(graph: &Graph, options: &TrainOptions) -> Model {
    let trained = task::train_graph(graph, &links(), options, &mut ());
    trained.unwrap().model
}

fn split_and_score(graph: &Graph, options: &TrainOptions) -> LinkPrediction {
    let split = eval::split_edges(graph, &SplitOptions::default(), &mut ()).unwrap();
    let model = fit(&split.train, options);
    let options = EvalOptions::default();
    eval::links(
        &model,
        &wasserbed::GraphOrPairs::Graph(split.test),
        &[wasserbed::GraphOrPairs::Graph(split.train)],
        &options,
        &mut (),
    )
    .unwrap()
}

fn recommended(model: &Model, item: &str, n: usize) -> Vec<String> {
    let found = model.recommend(item, n).unwrap();
    found.iter().map(|near| near.item.into()).collect()
}

fn taste(label: &str) -> u32 {
    label.split_once(':').unwrap().1.parse::<u32>().unwrap() % TASTES
}

#[test]
fn recommendations_are_the_nearest_unseen_items_of_the_other_kind() {
    let graph = read(&ratings(0..80), Ends::default());
    let model = Model::from_bytes(&fit(&graph, &brief(|_| {})).to_bytes()).unwrap();
    assert_eq!(model.len(), 200);
    assert_eq!(model.kinds().unwrap().names, ["userId", "movieId"]);
    for (item, other_kind) in [("userId:5", "movieId:"), ("movieId:5", "userId:")] {
        let seen = graph.neighbors(model.index(item).unwrap() as u32);
        let mut scan: Vec<_> = (model.labels().iter().zip(0..))
            .filter(|(label, row)| label.starts_with(other_kind) && !seen.contains(row))
            .map(|(label, _)| (model.distance(item, label).unwrap(), label))
            .collect();
        scan.sort_by(|a, b| a.0.total_cmp(&b.0));
        let found = model.recommend(item, 1000).unwrap();
        assert!((found.iter().map(|near| (near.distance, near.item))).eq(scan));
        assert!(found[..5].iter().all(|near| taste(near.item) == 1));
    }
    assert_eq!(
        recommended(&model, "100", 3),
        recommended(&model, "movieId:100", 3)
    );
    let Err(Error {
        kind: ErrorKind::UnknownItem(suggestions),
        ..
    }) = model.recommend("5", 3)
    else {
        panic!("both kinds have a 5");
    };
    assert_eq!(suggestions, ["userId:5", "movieId:5"]);
}

#[test]
fn held_out_links_are_found_on_every_ground_and_ranked_across_the_sides_alone() {
    let graph = read(&ratings(0..80), Ends::default());
    for (ground, bounded) in Ground::ALL
        .map(|ground| (ground, false))
        .into_iter()
        .chain([(Ground::Euclidean, true)])
    {
        let options =
            brief(|options| (options.ground, options.bounded) = (Some(ground), Some(bounded)));
        let score = split_and_score(&graph, &options);
        assert!(
            score.recall_at_10 > 0.7 && score.auc > 0.9,
            "{ground}: {score:?}"
        );
        assert_eq!(score.non_edges, 80 * 120 - graph.edge_count());
        assert!(score.ranked_items <= 80 && score.direction.is_none());
    }
}

#[test]
fn each_user_gives_up_the_same_share() {
    let (graph, mut options) = (
        read(&ratings(0..80), Ends::default()),
        SplitOptions::default(),
    );
    options.share = 0.2;
    let test = eval::split_edges(&graph, &options, &mut ()).unwrap().test;
    let users = (0..)
        .zip(test.labels())
        .filter(|(_, label)| label.starts_with("userId:"));
    let held = Vec::from_iter(users.map(|(node, _)| test.neighbors(node).len()));
    assert!(
        held.len() == 80 && held.iter().all(|count| (4..=5).contains(count)),
        "{held:?}"
    );

    let mut text = Vec::new();
    test.write_edges(&mut text).unwrap();
    let back = read(
        str::from_utf8(&text).unwrap(),
        Ends::chosen(Some(true), false).unwrap(),
    );
    assert_eq!(
        (back.labels(), back.kinds()),
        (test.labels(), graph.kinds())
    );
}

#[test]
fn a_link_s_direction_is_predicted() {
    // Six layers in a ring, each of which links only to the next.
    let pairs = (0..90).flat_map(|from| (0..90).map(move |to| (from, to)));
    let mut random = ChaCha8Rng::seed_from_u64(0);
    let onward = pairs.filter(|(from, to)| (from + 1) % 6 == to % 6 && random.random_bool(0.7));
    let text: String = onward.map(|(from, to)| format!("{from} {to}\n")).collect();
    let graph = read(&text, Ends::chosen(None, true).unwrap());
    assert!(graph.kinds().unwrap().directed && graph.node_count() == 180);
    let score = split_and_score(&graph, &brief(|_| {}));
    assert!(
        score.direction.unwrap() > 0.95 && score.auc > 0.9,
        "{score:?}"
    );
    assert_eq!(score.non_edges, 90 * 89 - graph.edge_count());

    let model = fit(&graph, &brief(|_| {}));
    let all = recommended(&model, "0", 1000);
    assert_eq!(all.len(), 89 - graph.neighbors(0).len());
    assert!(!all.contains(&"target:0".into()));
    let id = |label: &String| label["target:".len()..].parse::<u32>().unwrap();
    assert!(all[..3].iter().all(|label| id(label) % 6 == 1), "{all:?}");
}

#[test]
fn added_users_and_films_are_read_as_the_model_s_and_keep_every_link() {
    let model = fit(&read(&ratings(0..80), Ends::default()), &brief(|_| {}));
    let by_user = ratings(80..84).replace("userId,movieId,rating\n", "");
    let new_film: String = (0..10).map(|at| format!("{},500,4\n", 4 * at)).collect();
    let more = read(&(by_user + &new_film), Ends::default().for_model(&model));
    let grown = task::add_graph(&model, &more, &TrainOptions::default(), &mut ())
        .unwrap()
        .model;
    assert_eq!((grown.len(), grown.kinds()), (205, model.kinds()));
    let for_new = recommended(&grown, "userId:82", 5);
    assert!(for_new.iter().all(|film| taste(film) == 2), "{for_new:?}");

    let unseen = |model: &Model, user| HashSet::<String>::from_iter(recommended(model, user, 1000));
    assert_eq!(unseen(&grown, "userId:0"), unseen(&model, "userId:0"));
    let rank = |user| {
        recommended(&grown, user, 1000)
            .iter()
            .position(|film| film == "movieId:500")
    };
    assert!(rank("userId:60") < Some(25) && rank("userId:61") > Some(25));

    let plain = read("a,b\nb,c\nc,d\n", Ends::default());
    let refusal = task::add_graph(&model, &plain, &TrainOptions::default(), &mut ()).unwrap_err();
    assert!(refusal.to_string().contains("two kinds of item"));
}

#[test]
fn a_run_on_two_kinds_resumes_to_the_same_bytes_on_other_threads() {
    let (graph, folder) = (
        read(&ratings(0..40), Ends::default()),
        tempfile::tempdir().unwrap(),
    );
    let whole = fit(&graph, &brief(|options| options.threads = Some(1)));
    let mut options = brief(|options| options.checkpoint = Some(folder.path().join("run")));
    let mut stopper = Recorder {
        stop_after: Some(3),
        ..Recorder::default()
    };
    task::train_graph(&graph, &links(), &options, &mut stopper).unwrap_err();
    (options.resume, options.threads) = (true, Some(3));
    assert_eq!(fit(&graph, &options).to_bytes(), whole.to_bytes());
}

#[test]
fn the_smallest_and_most_lopsided_inputs_train() {
    let two = Ends::chosen(Some(true), false).unwrap();
    for (text, ends) in [
        ("a x\n", two),
        ("a x\na y\na z\n", two),
        ("a x\na y\nb x\nb y\n", two),
        ("a x 1e-300\na y 1e300\nb y 1\n", two),
        ("a b\n", Ends::chosen(None, true).unwrap()),
    ] {
        let graph = read(text, ends);
        let model = fit(&graph, &brief(|_| {}));
        let first = &graph.labels()[0];
        assert!(model.recommend(first, 5).unwrap().is_empty(), "{text}");
    }
}

#[test]
fn an_ordinary_graph_recommends_any_node_without_a_link() {
    let path = graph_of(6, (0..5).map(|node| (node, node + 1)));
    let options = TrainOptions::default();
    let model = task::train_graph(&path, &GraphOptions::default(), &options, &mut ())
        .unwrap()
        .model;
    assert_eq!(recommended(&model, "1", 10), ["3", "4", "5"]);

    let bare = Model::new(numbered(2), vec![0.0, 1.0], Geometry::new(1, 1)).unwrap();
    let refusal = bare.recommend("0", 1).unwrap_err().to_string();
    assert!(refusal.contains("no record of which items are linked"));
}

#[test]
fn answers_can_be_limited_either_way() {
    let line = Model::new(
        numbered(6),
        vec![0.0, 1.0, 2.0, 3.0, 4.0, 5.0],
        Geometry::new(1, 1),
    )
    .unwrap();
    let mut searcher = line.searcher();
    assert_eq!(searcher.among(&["5", "0", "9", "2", "3"]).unwrap(), ["9"]);
    assert!(searcher.exclude(&["2"]).is_empty());
    let found = searcher.neighbors("0", 10).unwrap();
    assert!(found.iter().map(|near| near.item).eq(["3", "5"]));
    assert!(line.searcher().among(&["x"]).is_err());
}
