use crate::support::Shell;

/// A map of two cliques, whose nodes are `river0`, `money0` and so on, with `bank` in both.
pub fn with_map() -> Shell {
    let pairs = (0..30).flat_map(|a| (0..a).map(move |b| (a, b)));
    let inside = pairs.map(|(a, b)| format!("river{a} river{b}\nmoney{a} money{b}\n"));
    let bridge = (0..30).map(|node| format!("bank river{node}\nbank money{node}\n"));
    let shell = Shell::new();
    shell.write("edges.txt", inside.chain(bridge).collect::<String>());
    shell.run("train graph edges.txt --fit map --epochs 1 -o map", 0);
    shell
}

#[test]
fn a_nodes_meanings_are_its_circles() {
    let shell = with_map();
    let all = shell.json("meanings map --all");
    assert_eq!(
        (&all[0]["item"], all.as_array().unwrap().len()),
        (&"bank".into(), 61)
    );
    assert_eq!(all[0], shell.json("meanings map bank")[0]);
    let meanings = all[0]["meanings"].as_array().unwrap();
    let shares = meanings
        .iter()
        .map(|meaning| meaning["share"].as_f64().unwrap());
    assert_eq!(shares.sum::<f64>(), 1.0);
    for circle in ["river", "money"] {
        let chosen =
            &shell.json(&format!("meanings map bank --context {circle}1,{circle}2"))[0]["meanings"];
        assert!(chosen.as_array().unwrap().len() == 1 && meanings.contains(&chosen[0]));
        assert!(
            chosen[0]["neighbors"][0]
                .as_str()
                .unwrap()
                .starts_with(circle)
        );
    }
    shell.run("train graph edges.txt --epochs 1 -o deep", 0);
    assert!(shell.failure("meanings deep bank", 1).contains("--fit map"));
}

#[test]
fn adding_to_a_map_lists_each_new_items_novelty() {
    let shell = with_map();
    shell.write("new.txt", "brook river1\nbrook river2\nbrook river3\n");
    let added = shell.json("add map graph new.txt --epochs 1 -o more");
    let [only] = &added["novelty"].as_array().unwrap()[..] else {
        panic!("{added}");
    };
    assert!(only["item"] == "brook" && (0.0..=1.0).contains(&only["novelty"].as_f64().unwrap()));
}

#[test]
fn queries_take_text() {
    let (shell, text) = (with_map(), "River1;river2");
    let nearest = &shell.json(&format!("neighbors map --text {text}"))[0];
    assert!(
        nearest["neighbors"][0]["item"]
            .as_str()
            .unwrap()
            .starts_with("river")
    );
    let distance = shell.json(&format!("distance map --text {text} money1"));
    let explained = shell.json(&format!("explain map --text {text} money1 -o plan.svg"));
    assert_eq!(distance["distance"], explained["distance"]);
    assert!(
        shell
            .text(&format!("explain map --text {text} money1"))
            .contains("river2\tmoney1")
    );
    shell.run(&format!("plot map --text {text} -o text.svg"), 0);
    assert!(
        String::from_utf8(shell.read("text.svg"))
            .unwrap()
            .contains(">river1<")
    );
    assert!(
        shell
            .failure("neighbors map --text zzzz", 1)
            .contains("knows no word")
    );
}
