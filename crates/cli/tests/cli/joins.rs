use crate::support::Shell;

/// Twelve vectors in two groups, under `header`. `start` gives the cells before a row's numbers.
fn table(header: &str, start: impl Fn(usize) -> String) -> String {
    let row = |at: usize| {
        let (x, y) = ((at / 6 * 9 + at % 3) as f64 + 0.5, at as f64 / 8.0);
        format!("{}{x},{y},own{at}x{}\n", start(at), at % 2)
    };
    format!("{header}\n{}", String::from_iter((0..12).map(row)))
}

/// The last cell of each row that `export` writes with the table `data`.
fn last_cells(shell: &Shell, data: &str) -> Vec<String> {
    shell.run(
        &format!("export map --rows items --data {data} -o out.csv"),
        0,
    );
    let text = String::from_utf8(shell.read("out.csv")).unwrap();
    let last = |line: &str| line.rsplit(',').next().unwrap().to_owned();
    text.lines().skip(1).map(last).collect()
}

#[test]
fn a_training_file_gives_each_item_its_own_row() {
    let shell = Shell::new();
    let name = |at| match at {
        3 | 8 => "Mercury,".to_owned(),
        5 => ",".to_owned(),
        _ => format!("item{at},"),
    };
    for (text, source) in [
        (table("x,y,own", |_| String::new()), "none"),
        (table(",x,y,own", |at| format!("{},", at * 5 % 12)), "1"),
        (table("id,x,y,own", |at| format!("{},", at + 1)), "id"),
        (table("name,x,y,own", name), "name"),
    ] {
        shell.write("rows.csv", &text);
        let train = "train vectors rows.csv --columns x,y --points 1 --epochs 1 -o map";
        shell.run(&format!("{train} --source {source}"), 0);
        let own = Vec::from_iter((0..12).map(|at| format!("own{at}x{}", at % 2)));
        assert_eq!(last_cells(&shell, "rows.csv"), own, "{text}");
    }
}

#[test]
fn ids_that_count_up_are_labels_and_row_numbers_are_not() {
    let shell = Shell::new();
    shell.write("rows.csv", table("id,x,y,own", |at| format!("{at},")));
    shell.write(
        "back.csv",
        table("id,x,y,own", |at| format!("{},", 11 - at)),
    );
    let train = "train vectors rows.csv --columns x,y --points 1 --epochs 1 -o map";
    shell.run(&format!("{train} --source id"), 0);
    assert_eq!(last_cells(&shell, "back.csv")[0], "own11x1");
    shell.run(&format!("{train} --source none"), 0);
    let refusal = shell.failure("plot map --data back.csv --color x -o out.svg", 1);
    assert!(refusal.contains("with --source") && refusal.contains("--source none"));
    assert_eq!(last_cells(&shell, "back.csv --source id")[0], "own11x1");
    assert_eq!(last_cells(&shell, "back.csv --source none")[0], "own0x0");
}

#[test]
fn no_message_quotes_a_column_that_was_not_named() {
    let shell = Shell::with_ring(6);
    shell.run("train graph ring.txt --epochs 1 -o map", 0);
    shell.write("rows.csv", "secret,a\nsecret,b\n");
    for options in ["--color 2", "--color size", "--source 1"] {
        let refusal = shell.failure(&format!("plot map --data rows.csv {options} -o out.svg"), 1);
        assert!(!refusal.contains("secret"), "{refusal}");
    }
}
