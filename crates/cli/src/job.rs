//! This process among the others that a launcher such as `mpiexec` or `srun` has started.

use wasserbed::{Error, Result, Team};

use crate::console::Console;

/// Starts MPI and gives the team of all ranks, or else a message that says what to install.
pub type Join = fn() -> std::result::Result<Team, String>;

/// The variables in which Open MPI, MPICH and Slurm give a process its rank, and the number of ranks.
const LAUNCHERS: [[&str; 2]; 3] = [
    ["OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"],
    ["PMI_RANK", "PMI_SIZE"],
    ["SLURM_PROCID", "SLURM_STEP_NUM_TASKS"],
];

pub struct Job {
    join: Join,
    pub team: Team,
    pub shards: Option<usize>,
}

impl Job {
    pub fn new(join: Join) -> Self {
        Self {
            join,
            team: Team::default(),
            shards: None,
        }
    }
}

/// The [`Join`] of a program that has no MPI.
pub fn without_mpi() -> std::result::Result<Team, String> {
    Err("--mpi needs the command of the Python package: pip install \"wasserbed[mpi]\"".into())
}

/// This process's rank and the number of ranks, by what a launcher says.
fn launched() -> [usize; 2] {
    let number = |name: &str| std::env::var(name).ok()?.parse().ok();
    let said = |[rank, ranks]: [&str; 2]| Some([number(rank)?, number(ranks)?]);
    LAUNCHERS.into_iter().find_map(said).unwrap_or([0, 1])
}

/// Joins the other ranks if `is_wanted`, and silences all but the first.
pub fn begin(is_wanted: bool, shards: Option<usize>, console: &mut Console) -> Result<()> {
    let [rank, ranks] = launched();
    console.job.shards = shards;
    if !is_wanted {
        if ranks > 1 && rank == 0 {
            console.warn(format!(
                "{ranks} processes were started, and each trains a model of its own; to train one together, add --mpi"
            ));
        }
        return Ok(());
    }
    console.is_silent = rank > 0;
    let team = (console.job.join)().map_err(Error::resources)?;
    if team.ranks() == 1 && ranks > 1 {
        return Err(Error::resources(format!(
            "{ranks} processes were started, but MPI sees only one; use the launcher of the MPI that mpi4py has loaded"
        )));
    }
    console.is_silent = !team.is_leader();
    console.job.team = team;
    Ok(())
}

/// Tells the other ranks of a command line that cannot be parsed, since they may wait for this one.
/// Returns whether this process should print the reason.
pub fn withdraw(reason: &clap::Error, join: Join) -> bool {
    let [rank, ranks] = launched();
    if ranks > 1
        && let Ok(team) = join()
    {
        let reason = reason.to_string();
        let reason = reason
            .lines()
            .next()
            .unwrap_or_default()
            .trim_start_matches("error: ");
        drop(team.together::<()>(|| Err(Error::data(reason))));
    }
    rank == 0
}
