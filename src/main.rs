//! The `tfgen` command.

mod cli;

/// A large description is millions of small values, and glibc spends a third of the run on them.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    cli::run()
}
