use crate::support::Shell;

const TRAIN: &str = "train graph ring.txt -o model --points 2 --dim 3 --epochs 4 --device gpu";

#[test]
#[ignore = "needs a GPU adapter"]
fn a_gpu_is_listed_and_trains_and_a_software_one_says_so() {
    let shell = Shell::with_ring(20);
    let adapters = shell.json("devices");
    let mut listed = adapters.as_array().unwrap().iter();
    let chosen = listed.find(|adapter| adapter["chosen"] == true);
    let chosen = chosen.expect("there is an adapter");
    let software = chosen["kind"] == "software";
    let list = shell.text("devices");
    let line = list.lines().find(|line| line.ends_with("chosen")).unwrap();
    assert_eq!(line.contains("software"), software, "{line}");
    let notes = String::from_utf8(shell.run(TRAIN, 0).stderr).unwrap();
    assert_eq!(notes.contains("software adapter"), software, "{notes}");

    let refusal = shell.failure(&format!("{TRAIN} --iterations 5"), 2);
    assert!(
        refusal.contains("iterations cannot be set on a GPU"),
        "{refusal}"
    );
    let mut wrong = shell.command(TRAIN);
    let wrong = wrong.env("WASSERBED_ADAPTER", "99").output().unwrap();
    assert_eq!(wrong.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&wrong.stderr).contains("WASSERBED_ADAPTER must be"));
}

#[test]
#[cfg(target_os = "linux")]
fn without_a_driver_the_gpu_is_refused_and_nothing_is_written() {
    let shell = Shell::with_ring(20);
    let run = |line: &str| {
        let mut command = shell.command(line);
        let nowhere =
            ["VK_ICD_FILENAMES", "VK_DRIVER_FILES"].map(|name| (name, shell.path("none")));
        command.envs(nowhere).output().unwrap()
    };
    assert_eq!(run("devices --json").stdout, b"[]\n");
    let refused = run(TRAIN);
    assert_eq!(refused.status.code(), Some(1));
    for told in [refused.stderr, run("devices").stdout] {
        let told = String::from_utf8(told).unwrap();
        for words in ["no GPU was found", "container", "WSL2"] {
            assert!(told.contains(words), "{told}");
        }
    }
    assert!(!shell.path("model").exists());
}
