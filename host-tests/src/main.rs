//! The `raytrace` command.

use std::io::Write;
use std::process::ExitCode;

use clap::Parser;
use embedded_raytracer_host::command::Command;

fn main() -> ExitCode {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    spare_address_space();
    Command::parse().run().unwrap_or_else(|error| {
        // Unlike `eprintln!`, this does not panic when standard error is closed.
        let _ = writeln!(std::io::stderr(), "error: {error:#}");
        ExitCode::from(2)
    })
}

/// glibc reserves 64 MiB of address space for each thread's heap. Under `ulimit -v`, a dozen threads
/// would leave none for the picture, so there they share one heap.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn spare_address_space() {
    let mut limit = libc::rlimit {
        rlim_cur: 0,
        rlim_max: 0,
    };
    // SAFETY: `limit` is valid to write to, and no other thread is running yet.
    unsafe {
        if libc::getrlimit(libc::RLIMIT_AS, &mut limit) == 0
            && limit.rlim_cur != libc::RLIM_INFINITY
        {
            libc::mallopt(libc::M_ARENA_MAX, 1);
        }
    }
}
