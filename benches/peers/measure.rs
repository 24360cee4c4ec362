//! Runs processes, records what they cost, and prints comparisons.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use crate::support::{Client, Workspace, conda_tool, tools_dir};

/// Names the real program, when this program stands in for it to learn what it costs.
const METERED: &str = "TFGEN_BENCH_METERED";
const METER_FILE: &str = "costs";

#[derive(Clone, Copy, Default)]
pub struct Cost {
    pub seconds: f64,
    pub cpu_seconds: f64,
    /// Peak resident memory.
    pub megabytes: f64,
}

/// Runs a command, which must succeed.
pub fn cost(command: &mut Command) -> Cost {
    let started = Instant::now();
    let pid = command.spawn().map(|child| child.id()).unwrap();
    let mut status = 0;
    // SAFETY: all zeros is a valid `rusage`, and both pointers outlive the call.
    let usage = unsafe {
        let mut usage = std::mem::zeroed::<libc::rusage>();
        libc::wait4(pid as libc::pid_t, &mut status, 0, &mut usage);
        usage
    };
    assert_eq!(status, 0, "{command:?} failed");
    let seconds = |time: libc::timeval| time.tv_sec as f64 + time.tv_usec as f64 / 1e6;
    Cost {
        seconds: started.elapsed().as_secs_f64(),
        cpu_seconds: seconds(usage.ru_utime) + seconds(usage.ru_stime),
        megabytes: usage.ru_maxrss as f64 * 1024.0 / 1e6,
    }
}

pub fn quiet_cost(command: &mut Command) -> Cost {
    cost(command.stdout(Stdio::null()))
}

/// Gives the subjects turns, so that all meet the same machine, and returns each one's medians.
pub fn interleaved<const N: usize>(rounds: usize, subjects: [&dyn Fn() -> Cost; N]) -> [Cost; N] {
    let rounds: Vec<_> = (0..rounds).map(|_| subjects.map(|run| run())).collect();
    std::array::from_fn(|subject| {
        let median = |of: fn(Cost) -> f64| {
            let mut values: Vec<_> = rounds.iter().map(|round| of(round[subject])).collect();
            values.sort_by(f64::total_cmp);
            values[values.len() / 2]
        };
        Cost {
            seconds: median(|cost| cost.seconds),
            cpu_seconds: median(|cost| cost.cpu_seconds),
            megabytes: median(|cost| cost.megabytes),
        }
    })
}

/// Two subjects, of which the first is ours.
pub struct Comparison<'a> {
    pub subject: &'a str,
    pub peer: &'a str,
    pub costs: [Cost; 2],
}

impl Comparison<'_> {
    pub fn time(&self, what: &str, aim: f64) -> &Self {
        self.seconds(what, self.costs.map(|cost| cost.seconds), aim)
    }

    pub fn cpu(&self, what: &str, aim: f64) -> &Self {
        self.seconds(what, self.costs.map(|cost| cost.cpu_seconds), aim)
    }

    pub fn memory(&self, what: &str, aim: f64) -> &Self {
        self.row(what, self.costs.map(|cost| cost.megabytes), "MB", aim)
    }

    fn seconds(&self, what: &str, values: [f64; 2], aim: f64) -> &Self {
        match values[0].min(values[1]) {
            ..0.1 => self.row(what, values.map(|seconds| seconds * 1e3), "ms", aim),
            _ => self.row(what, values, "s", aim),
        }
    }

    /// An infinite `aim` is none.
    pub fn row(&self, what: &str, values: [f64; 2], unit: &str, aim: f64) -> &Self {
        let ratio = values[0] / values[1];
        let aim = match aim {
            f64::INFINITY => String::new(),
            _ if ratio > aim => format!("{aim}×, missed"),
            _ => format!("{aim}×"),
        };
        let [ours, theirs] = values.map(|value| three_digits(value) + " " + unit);
        let (subject, peer, ratio) = (self.subject, self.peer, three_digits(ratio));
        println!("| {subject}: {what} | {ours} | {peer} | {theirs} | {ratio}× | {aim} |");
        self
    }
}

fn three_digits(value: f64) -> String {
    let decimals = (2.0 - value.log10().floor()).clamp(0.0, 3.0) as usize;
    format!("{value:.decimals$}")
}

/// Where crates and their builds are kept between runs.
pub fn work_folder() -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("peers");
    std::fs::create_dir_all(&folder).unwrap();
    folder
}

/// A Go provider from conda-forge.
pub fn go_provider(name: &str, version: &str) -> PathBuf {
    let package = format!("terraform-provider-{name}");
    conda_tool(&format!("{package}={version}"), "").expect("the peer is needed");
    let plugins = tools_dir().join(format!("{package}-{version}/plugins"));
    let platforms = plugins.join(format!("registry.terraform.io/hashicorp/{name}/{version}"));
    let platform = std::fs::read_dir(platforms).unwrap().next().unwrap();
    platform
        .unwrap()
        .path()
        .join(format!("{package}_v{version}"))
}

/// A module whose provider's costs [`provider_cost`] can tell.
pub fn metered_workspace(name: &str, provider: &Path) -> Workspace {
    let meter = std::env::current_exe().unwrap();
    let mut workspace =
        Workspace::new(Client::Terraform, name, &meter).expect("a client is needed");
    workspace.env(METERED, provider);
    workspace
}

/// The client's wall time, with the CPU time and peak memory of the providers that it started.
pub fn provider_cost(workspace: &Workspace, arguments: &[&str]) -> Cost {
    metered(&mut workspace.command(arguments), &workspace.dir())
}

/// A command's cost with its own peak memory. A child of this process would start at our peak.
pub fn isolated_cost(command: &Command) -> Cost {
    let folder = tempfile::tempdir().unwrap();
    let mut meter = Command::new(std::env::current_exe().unwrap());
    meter.env(METERED, command.get_program());
    meter.args(command.get_args()).current_dir(folder.path());
    metered(meter.stderr(Stdio::null()), folder.path())
}

/// Runs a command, and adds up what the meters that it starts record in `folder`.
fn metered(command: &mut Command, folder: &Path) -> Cost {
    let file = folder.join(METER_FILE);
    std::fs::write(&file, "").unwrap();
    let mut total = Cost {
        seconds: quiet_cost(command).seconds,
        ..Cost::default()
    };
    for line in std::fs::read_to_string(file).unwrap().lines() {
        let (cpu_seconds, megabytes) = line.split_once(' ').unwrap();
        total.cpu_seconds += cpu_seconds.parse::<f64>().unwrap();
        total.megabytes = total.megabytes.max(megabytes.parse().unwrap());
    }
    assert!(total.cpu_seconds > 0.0, "nothing was metered");
    total
}

/// When this program has been started as a meter, runs the real one and exits.
pub fn meter_if_asked() {
    let Some(program) = std::env::var_os(METERED) else {
        return;
    };
    let cost = cost(Command::new(program).args(std::env::args_os().skip(1)));
    let mut options = std::fs::File::options();
    let mut file = options.append(true).create(true).open(METER_FILE).unwrap();
    let line = format!("{} {}\n", cost.cpu_seconds, cost.megabytes);
    file.write_all(line.as_bytes()).unwrap();
    std::process::exit(0);
}
