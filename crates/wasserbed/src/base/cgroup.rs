//! The limit on memory that Slurm, systemd or a container sets through Linux's control groups.

use std::fs::read_to_string;
use std::path::Path;

/// The lowest limit, in bytes, on this process's group or on any above it. What a group uses is not
/// subtracted, since much of that is page cache, which gives way.
pub(super) fn memory_limit() -> Option<u64> {
    let groups = read_to_string("/proc/self/cgroup").ok()?;
    lowest_limit(&groups, "/sys/fs/cgroup".as_ref())
}

/// `groups` has a line `id:controllers:path` for each hierarchy. That of version 2 names no controller.
fn lowest_limit(groups: &str, mounts: &Path) -> Option<u64> {
    let of_hierarchy = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
        let (mount, file) = match controllers {
            "" => ("", "memory.max"),
            "memory" => ("memory", "memory.limit_in_bytes"),
            _ => return None,
        };
        // A group may lack the file, or say "max". A container sees its own group at the mount.
        let limit = |group: &Path| {
            let text = read_to_string(mounts.join(mount).join(group).join(file)).ok()?;
            text.trim().parse::<u64>().ok()
        };
        Path::new(group).ancestors().filter_map(limit).min()
    };
    groups.lines().filter_map(of_hierarchy).min()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_lowest_limit_of_a_group_and_its_ancestors_counts() {
        let mounts = tempfile::tempdir().unwrap();
        for (file, text) in [
            ("slurm/memory.max", "9000"),
            ("slurm/job/memory.max", "2000"),
            ("slurm/job/memory.current", "1999"),
            ("slurm/job/step/memory.max", "max"),
            ("slurm/job/step/task/cpu.max", "100"),
            ("slurm/job/other/memory.max", "1000"),
            ("user.slice/memory.max", "max"),
            ("memory/memory.limit_in_bytes", "8000"),
            ("memory/job/memory.limit_in_bytes", "3000"),
            ("memory/job/memory.usage_in_bytes", "2999"),
            (
                "memory/job/task/memory.limit_in_bytes",
                "9223372036854771712",
            ),
        ] {
            let path = mounts.path().join(file);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, format!("{text}\n")).unwrap();
        }
        for (groups, limit) in [
            ("0::/slurm/job/step/task\n", Some(2000)),
            ("0::/slurm/job/other\n", Some(1000)),
            ("0::/user.slice\n", None),
            ("5:cpu:/slurm/job\n4:memory:/job/task\n0::/\n", Some(3000)),
            ("4:memory:/docker/1f2e\n", Some(8000)),
            ("", None),
        ] {
            let found = super::lowest_limit(groups, mounts.path());
            assert_eq!(found, limit, "{groups}");
        }
    }
}
