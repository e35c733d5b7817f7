use crate::support::Shell;

#[test]
fn a_generated_graph_is_split_trained_and_scored() {
    let shell = Shell::new();
    assert_eq!(
        shell.json("generate small-world -n 100 -o world")["edges"],
        300
    );
    assert_eq!(
        shell.text("generate small-world -n 100").as_bytes(),
        shell.read("world")
    );
    assert_eq!(
        shell.json("split world --train seen --test hidden")["test"]["edges"],
        30
    );
    shell.run("train graph seen --fit links --epochs 10 -o model", 0);
    let score = shell.json("eval links model hidden seen");
    assert!(score["auc"].as_f64().unwrap() > 0.8, "{score}");
    assert_eq!(score["non_edges"], 100 * 99 / 2 - 300);
    assert!(
        shell
            .text("eval links model hidden seen")
            .contains("mean rank")
    );
}

#[test]
fn pairs_need_no_values_and_take_zero_as_a_non_link() {
    let shell = Shell::with_ring(40);
    shell.run("train pairs ring.txt --fit links --epochs 10 -o model", 0);
    shell.write("labelled.csv", "u,v,r\n1,2,1\n7,8,1\n1,23,0\n");
    let score = shell.json("eval links model labelled.csv ring.txt");
    assert_eq!([&score["edges"], &score["non_edges"]], [2, 1]);
    assert_eq!(score["auc"], 1.0);
}

#[test]
fn no_input_is_overwritten() {
    let shell = Shell::with_ring(40);
    let before = shell.read("ring.txt");
    for (line, option) in [
        ("split ring.txt --train ring.txt --test b", "--train"),
        ("split ring.txt --train a --test a", "--test"),
        ("split ring.txt --train a --test b --share 10", "--share"),
        ("generate fragment ring.txt -n 5 -o ring.txt", "--output"),
    ] {
        assert!(shell.failure(line, 2).contains(option), "{line}");
    }
    assert_eq!(shell.read("ring.txt"), before);
}

#[test]
fn split_writes_no_formula_and_its_files_read_back() {
    let shell = Shell::new();
    let labels = [
        "=SUM(1)", "'=SUM(1)", "@ann", "+1", "1", "-2", "-x", "'tis", "a;=b",
    ];
    let edges = (0..labels.len()).flat_map(|a| (0..a).map(move |b| (labels[a], labels[b])));
    let rows = String::from_iter(edges.skip(1).map(|(a, b)| format!("\"{a}\",\"{b}\"\n")));
    shell.write("all.csv", format!("source,target\n{rows}"));
    shell.run("split all.csv --train a.csv --test b.csv --share 0.3", 0);
    for file in ["a.csv", "b.csv"] {
        let text = String::from_utf8(shell.read(file)).unwrap();
        let mut cells = text.split([',', '\n']).map(|cell| cell.trim_matches('"'));
        assert!(cells.all(|cell| cell == "-2" || !cell.starts_with(['=', '@', '+', '-'])));
    }
    shell.run("train graph a.csv --fit links --epochs 1 -o model", 0);
    let model = wasserbed::Model::load(shell.path("model")).unwrap();
    assert!(model.len() == labels.len() && labels.iter().all(|it| model.index(it).is_ok()));
    assert_eq!(shell.json("eval links model b.csv")["skipped"], 0);
}
