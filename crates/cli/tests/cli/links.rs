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
