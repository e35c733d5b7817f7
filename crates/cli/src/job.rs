//! This process among the others that a launcher such as `mpiexec` or `srun` has started.

use wasserbed::{Error, Result, Team};

/// Starts MPI and gives the team of all ranks, or else a message that says what to install.
pub type Join = fn() -> Result<Team, String>;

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
    /// In every rank but the first.
    pub is_silent: bool,
}

impl Job {
    pub fn new(join: Join) -> Self {
        Self {
            join,
            team: Team::default(),
            shards: None,
            is_silent: false,
        }
    }

    /// Joins the other ranks.
    pub fn join(&mut self) -> Result<()> {
        let [rank, ranks] = launched();
        self.is_silent = rank > 0;
        self.team = (self.join)().map_err(Error::resources)?;
        if self.team.ranks() == 1 && ranks > 1 {
            return Err(Error::resources(format!(
                "{ranks} processes were started, but MPI sees only one; use the launcher of the MPI that mpi4py has loaded"
            )));
        }
        self.is_silent = !self.team.is_leader();
        Ok(())
    }
}

/// This process's rank and the number of ranks, by what a launcher says.
pub fn launched() -> [usize; 2] {
    let number = |name: &str| std::env::var(name).ok()?.parse().ok();
    let said = |[rank, ranks]: [&str; 2]| Some([number(rank)?, number(ranks)?]);
    LAUNCHERS.into_iter().find_map(said).unwrap_or([0, 1])
}

/// Tells the other ranks of a command line that cannot be parsed, since they may wait for this one.
/// Returns whether this process should print the reason.
pub fn withdraw(error: &clap::Error, join: Join) -> bool {
    let [rank, ranks] = launched();
    if ranks > 1
        && let Ok(team) = join()
    {
        let message = error.to_string();
        let reason = message.trim_start_matches("error: ").lines().next();
        drop(team.together::<()>(|| Err(Error::data(reason.unwrap_or_default()))));
    }
    rank == 0
}
