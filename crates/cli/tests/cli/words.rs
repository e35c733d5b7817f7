use std::fs::File;

use crate::support::Shell;

const QUICK: &str = "--points 4 --epochs 2";

fn with_prose() -> Shell {
    let shell = Shell::new();
    shell.write(
        "prose.txt",
        "The cat and the dog. Red or blue!\n".repeat(30),
    );
    shell
}

#[test]
fn standard_input_gives_the_same_model_as_a_file() {
    let shell = with_prose();
    let report = shell.json(&format!("train words prose.txt -o a {QUICK}"));
    assert_eq!(
        (&report["items"], &report["tokens"]),
        (&7.into(), &240.into())
    );
    let mut piped = shell.command(&format!("train words - -o b -q {QUICK}"));
    assert!(
        piped
            .stdin(File::open(shell.path("prose.txt")).unwrap())
            .output()
            .unwrap()
            .status
            .success()
    );
    assert_eq!(shell.read("a"), shell.read("b"));
    assert_eq!(
        shell.json(&format!(
            "train words prose.txt -o c --no-lowercase {QUICK}"
        ))["items"],
        8
    );
}

#[test]
fn damaged_bytes_are_counted_but_binary_data_is_refused() {
    let shell = Shell::new();
    let prose = "un café très crème\n".repeat(20_000);
    shell.write(
        "torn.txt",
        [prose.as_bytes(), b"un \xff caf\xc3 \n"].concat(),
    );
    assert_eq!(
        shell.json(&format!("train words torn.txt -o a {QUICK}"))["invalid_bytes"],
        2
    );
    assert!(shell.failure("train words a -o b", 1).contains("binary"));
    assert!(
        shell
            .failure("train words torn.txt -o b --window 0", 2)
            .contains("--window must be")
    );
}

#[test]
fn a_word_model_is_scored_extended_and_studied() {
    let shell = with_prose();
    shell.run(&format!("train words prose.txt -o model {QUICK}"), 0);
    std::fs::create_dir(shell.path("sets")).unwrap();
    shell.write(
        "sets/pets.csv",
        "first,second,score\nCat,dog,9\ncat,red,1\ncat,yak,8\n",
    );
    shell.write("sets/unknown.txt", "x y 1\ny z 2\n");
    let scores = shell.json("eval similarity model sets/pets.csv sets/unknown.txt");
    assert!(scores["mean"].as_f64().unwrap() > 0.999);
    assert_eq!(
        (&scores["files"][0]["found"], &scores["files"][0]["total"]),
        (&2.into(), &3.into())
    );
    assert!(
        shell
            .failure("eval similarity model sets/unknown.txt", 1)
            .contains("0 of the 2 pairs")
    );

    shell.write("more.txt", "The yak and the cat.");
    assert!(
        shell
            .failure("add model words more.txt -o grown", 1)
            .contains("--min-count")
    );
    assert_eq!(
        shell.json("add model words more.txt -o grown --min-count 1")["items"],
        8
    );
    let table = shell.text(&format!(
        "reproduce words prose.txt sets -o study --recipes default --dims 2 {QUICK}"
    ));
    assert!(table.contains("| pairs found | 2/3 | 0/2 |"), "{table}");
}

#[test]
fn a_map_of_vectors_is_scored_and_extended() {
    let shell = Shell::new();
    shell.write(
        "old.txt",
        "east 1 0\nnorth 0 1\nwest -1 -0.1\nsouth -0.2 -1\n",
    );
    shell.write("new.txt", "orient 1 0.1\noccident -1 0\n");
    assert_eq!(shell.json("train vectors old.txt -o map")["dim"], 2);
    assert_eq!(shell.json("eval neighbors map old.txt")["n"], 3);
    assert_eq!(shell.json("add map vectors new.txt -o grown")["added"], 2);
    assert_eq!(
        shell.json("neighbors grown orient")[0]["neighbors"][0]["item"],
        "east"
    );
}

#[test]
fn a_column_of_baskets_trains_grows_and_answers_in_whole_tokens() {
    let shell = Shell::new();
    let orders = |basket: &str| format!("order,basket\n{}", format!("7,\"{basket}\"\n").repeat(6));
    shell.write("old.csv", orders("whole milk, rye bread, tea"));
    shell.write("new.csv", orders("tea, green beans"));
    let train = format!("train words old.csv --text-column basket --tokens commas -o a {QUICK}");
    assert_eq!(shell.json(&train)["items"], 3);
    let grown = shell.json("add a words new.csv --text-column basket -o b --epochs 2");
    assert_eq!(grown["added"], 1);
    assert!(shell.text("neighbors b tea").contains("green beans"));
    let message = shell.failure("train words old.csv --text-column items -o c", 1);
    assert!(
        message.contains("--text-column") && message.contains("\"basket\""),
        "{message}"
    );
}

#[test]
fn tables_of_places_and_neighbours_go_to_files() {
    let shell = with_prose();
    shell.json(&format!("train words prose.txt -o map --dim 2 {QUICK}"));
    for (command, header) in [
        (
            "export map",
            "item,x,y,share,region,evidence,novelty,overflow,region_id,finest_region_id\n",
        ),
        ("export map --rows items", "item,point0_0,point0_1,"),
        ("neighbors map --all -n 2", "item,neighbor,distance\n"),
    ] {
        assert_eq!(shell.json(&format!("{command} -o a.csv"))["items"], 7);
        assert!(
            shell.read("a.csv").starts_with(header.as_bytes()),
            "{command}"
        );
        shell.text(&format!("{command} -o a.parquet"));
        assert!(shell.read("a.parquet").ends_with(b"PAR1"), "{command}");
    }
    assert_eq!(shell.read("a.csv").split(|&byte| byte == b'\n').count(), 16);
    assert!(
        shell
            .failure("neighbors map --all -o a.npz", 2)
            .contains(".parquet")
    );
}
