//! Postgres's defaults suit a very small machine. Ids are hashes, so a large database writes to scattered pages of its
//! indexes, and needs them in memory and its checkpoints far apart.

use sysinfo::{MemoryRefreshKind, RefreshKind, System};

pub struct Size {
    pub setting: &'static str,
    /// What `postgres -C` prints if nobody has changed it.
    pub untouched: &'static str,
    pub megabytes: u64,
}

/// For this machine, or this container if it has a limit.
pub fn fitting() -> [Size; 2] {
    let system =
        System::new_with_specifics(RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram()));
    let bytes = system.map_or(0, |it| it.cgroup_limits().map_or(it.total_memory(), |limits| limits.total_memory));
    let buffers = (bytes / 8 / (1024 * 1024)).clamp(128, 8192);
    [
        Size { setting: "shared_buffers", untouched: "16384", megabytes: buffers },
        Size { setting: "max_wal_size", untouched: "1024", megabytes: (2 * buffers).clamp(1024, 8192) },
    ]
}
