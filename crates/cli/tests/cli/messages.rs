//! Help, notes and warnings.

use crate::support::Shell;

#[test]
fn help_lists_every_command_once_under_a_heading() {
    let shell = Shell::new();
    let help = shell.text("--help");
    let commands = &help[help.find("Start here:").unwrap()..help.find("Options:").unwrap()];
    let rows = commands.lines().filter_map(|line| line.strip_prefix("  "));
    let mut listed: Vec<_> = (rows.filter_map(|row| row.split_once("  ")))
        .map(|(name, _description)| name)
        .filter(|name| !name.is_empty())
        .collect();
    // The script has every command that clap knows.
    let script = shell.text("completions bash");
    let mut known: Vec<_> = (script.lines())
        .filter_map(|line| line.trim().strip_prefix("wasserbed,")?.strip_suffix(')'))
        .filter(|&name| name != "help")
        .collect();
    listed.sort_unstable();
    known.sort_unstable();
    assert_eq!(listed, known);
    assert!(
        help.contains("Make a model:\n  train    Learn a cloud"),
        "{help}"
    );
    assert!(
        help.contains("--quiet") && !help.contains('\u{1b}'),
        "{help}"
    );
    assert_eq!(shell.text("help"), help);
}

#[test]
fn quiet_hides_notes_and_shows_warnings() {
    let shell = Shell::new();
    shell.write("loop.txt", "a b\nb c\nc c\n");
    let said = |more: &str| {
        let output = shell.run(
            &format!("train graph loop.txt -o model --epochs 50{more}"),
            0,
        );
        String::from_utf8(output.stderr).unwrap()
    };
    let (all, quiet) = (said(""), said(" --quiet"));
    assert!(all.contains("3 nodes") && all.contains(&quiet), "{all}");
    assert!(
        quiet.starts_with("warning: loop.txt: 1 self-loop"),
        "{quiet}"
    );
    assert_eq!(quiet.lines().count(), 1, "{quiet}");
}
