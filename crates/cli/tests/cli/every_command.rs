//! A small run of each command, and the files that those need.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::support::Shell;

/// Each writes in the folder `out`.
pub const WRITERS: &[&str] = &[
    "train graph ring.txt -o out/m.safetensors --epochs 5 --points 4",
    "train graph ring.txt -o out/m.safetensors --epochs 5 --fit links --points 4",
    "train pairs pairs.txt -o out/m.safetensors --epochs 5 --points 4",
    "train words text.txt -o out/m.safetensors --epochs 5 --points 4",
    "train vectors vectors.txt -o out/m.safetensors --epochs 5 --points 4",
    "train vectors members.csv -o out/m.safetensors --group set",
    "train documents notes.txt -o out/m.safetensors --epochs 2",
    "map notes.txt -o out/p.html",
    "dot-map documents -o out/m.safetensors",
    "add small graph ring.txt -o out/m.safetensors --epochs 5",
    "export graph -o out/t.csv",
    "export graph -o out/t.parquet --features 8",
    "export graph -o out/t.npz",
    "neighbors graph --all -o out/t.csv",
    "recommend links --all -o out/t.csv",
    "regions words -o out/t.csv",
    "bridges words -o out/t.csv",
    "plot words a1 b2 -o out/p.svg",
    "explore words -o out/p.html",
    "explain graph 1 2 -o out/p.svg",
    "split ring.txt --train out/a.txt --test out/b.txt",
    "generate tree --nodes 20000 -o out/g.txt",
    "compare pairs.txt -o out --sizes 4 --seeds 1 --epochs 2",
    "demo -o out",
    "reproduce capacity -o out --nodes 24 --sizes 4 --seeds 1 --epochs 1",
    "reproduce words text.txt sets -o out --dims 2 --epochs 1 --recipes paper --sample 0",
    "reproduce pictures words -o out --words a1 --class x=a1,a2 --meanings b1 --association b2",
];

#[cfg(target_os = "linux")]
pub const READERS: &[&str] = &[
    "info graph",
    "distance graph 1 2",
    "meanings words a1",
    "search documents a1",
    "eval distortion graph ring.txt",
    "eval links links held.txt kept.txt",
    "eval similarity words sets/set.txt",
    "eval neighbors graph vectors.txt",
    "completions bash",
];

pub fn prepared() -> Shell {
    let shell = Shell::with_ring(60);
    let table = |row: fn(usize) -> String| (0..60).map(row).collect::<String>();
    let sentences = table(|at| format!("a{} b{} c{}\n", at % 7, at % 5, at % 11));
    shell.write("text.txt", sentences.repeat(5));
    shell.write(
        "pairs.txt",
        table(|at| format!("{at} {} {}\n", (at + 7) % 60, 1 + at % 4)),
    );
    shell.write(
        "vectors.txt",
        table(|at| format!("{at} {}.5 {}.5 {}.5\n", at % 7, at % 5, at % 11)),
    );
    shell.write(
        "notes.txt",
        table(|at| format!("On a{} and b{}, with c{at}.\n", at % 7, at % 5)),
    );
    let members = table(|at| format!("s{},{}.5,{}.5\n", at % 9, at % 7, at % 11));
    shell.write("members.csv", format!("set,x,y\n{members}"));
    shell.write("small.txt", "0 1\n1 2\n");
    for folder in ["sets", "out"] {
        std::fs::create_dir(shell.path(folder)).unwrap();
    }
    shell.write(
        "sets/set.txt",
        "a1 a2 1.5\na1 b2 2.5\nb1 c3 4.5\nc1 c2 3.5\n",
    );
    for line in [
        "split ring.txt --train kept.txt --test held.txt",
        "train graph ring.txt -o graph --epochs 2 --points 4",
        "train graph small.txt -o small --epochs 2 --points 4",
        "train graph kept.txt -o links --epochs 2 --points 4 --fit links",
        "train documents notes.txt -o documents --epochs 2",
        "train words text.txt -o words --epochs 2 --points 4 --dim 2",
    ] {
        shell.run(line, 0);
    }
    shell
}

pub fn files_in(folder: &Path) -> impl Iterator<Item = PathBuf> {
    folder.read_dir().unwrap().map(|file| file.unwrap().path())
}

pub fn is_part(file: &Path) -> bool {
    file.extension().is_some_and(|ending| ending == "part")
}

/// What is in `out`, hidden files too.
pub fn outputs(shell: &Shell) -> BTreeMap<PathBuf, Vec<u8>> {
    let read = |file: PathBuf| (file.clone(), std::fs::read(file).unwrap());
    files_in(&shell.path("out")).map(read).collect()
}

pub fn clear_outputs(shell: &Shell) {
    files_in(&shell.path("out")).for_each(|file| std::fs::remove_file(file).unwrap());
}
