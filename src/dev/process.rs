//! Runs a command so that signals and its exit status behave as if tfgen were not there.

use std::process::{Command, ExitCode, ExitStatus};

use anyhow::{Context, Result};

#[cfg(unix)]
use unix::Signals;
#[cfg(windows)]
use windows::Signals;

/// Waits for the command whatever happens, so that the caller can clean up after it.
pub fn run(mut command: Command) -> Result<ExitCode> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    let _entered = runtime.enter();
    let mut signals = Signals::catch(&mut command)?;
    let mut child = command.spawn().with_context(|| cannot_run(&command))?;
    let id = child.id();
    let waiting = runtime.spawn_blocking(move || child.wait());
    runtime.block_on(async {
        tokio::select! {
            biased;
            status = waiting => Ok(exit_code(status??)),
            never = signals.forward(id) => match never {},
        }
    })
}

/// Replaces this process with the command, where the system can.
pub fn hand_over(command: Command) -> Result<ExitCode> {
    #[cfg(unix)]
    {
        let mut command = command;
        let error = std::os::unix::process::CommandExt::exec(&mut command);
        Err(error).with_context(|| cannot_run(&command))
    }
    #[cfg(not(unix))]
    run(command)
}

fn cannot_run(command: &Command) -> String {
    format!("cannot run `{}`", command.get_program().display())
}

fn exit_code(status: ExitStatus) -> ExitCode {
    let code = status.code();
    #[cfg(unix)]
    let code = code.or(std::os::unix::process::ExitStatusExt::signal(&status).map(|it| 128 + it));
    code.and_then(|code| u8::try_from(code).ok())
        .map_or(ExitCode::FAILURE, ExitCode::from)
}

#[cfg(unix)]
mod unix {
    use std::convert::Infallible;
    use std::fs::File;
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command, Stdio};
    use std::time::Duration;
    use std::{future, io, mem, ptr};

    use libc::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, c_int};
    use tokio::signal::unix::{Signal, SignalKind, signal};

    /// How long a signal to a group may take to end one of its processes.
    const DELIVERY: Duration = Duration::from_millis(300);

    /// Passes signals on so that the command gets each once: a second makes a client abandon its
    /// work.
    pub struct Signals {
        /// A handler stays for the life of the process, and unlike ignoring is not inherited.
        caught: [Signal; 3],
        /// Not caught under `nohup`, so that the command goes on.
        hang_up: Option<Signal>,
        /// Where there is no terminal to share, the command has a process group of its own, so
        /// nothing that is sent to ours reaches it directly.
        has_own_group: bool,
        /// At a terminal, a process in our group that only a SIGTERM to the whole group ends.
        sentinel: Option<Child>,
    }

    impl Signals {
        pub fn catch(command: &mut Command) -> io::Result<Self> {
            let has_own_group = File::open("/dev/tty").is_err();
            if has_own_group {
                give_own_group(command);
            }
            // A terminal that closes sends this to the command too.
            ignore(command, &[SIGHUP]);
            let catch = |number| signal(SignalKind::from_raw(number));
            Ok(Self {
                caught: [catch(SIGINT)?, catch(SIGQUIT)?, catch(SIGTERM)?],
                hang_up: (!is_ignored(SIGHUP)).then(|| catch(SIGHUP)).transpose()?,
                has_own_group,
                sentinel: (!has_own_group).then(start_sentinel).and_then(Result::ok),
            })
        }

        pub async fn forward(&mut self, child: u32) -> Infallible {
            let [interrupt, quit, terminate] = &mut self.caught;
            let child = child.cast_signed();
            let target = if self.has_own_group { -child } else { child };
            loop {
                let hang_up = async {
                    match &mut self.hang_up {
                        Some(signal) => signal.recv().await,
                        None => future::pending().await,
                    }
                };
                // A terminal sends its keys to the command itself.
                let number = tokio::select! {
                    _ = interrupt.recv(), if self.has_own_group => SIGINT,
                    _ = quit.recv(), if self.has_own_group => SIGQUIT,
                    _ = terminate.recv() => SIGTERM,
                    // A client dies of SIGHUP, and with it the ids of what it has just made.
                    _ = hang_up => SIGTERM,
                };
                if let Some(mut sentinel) = self.sentinel.take_if(|_| number == SIGTERM) {
                    tokio::time::sleep(DELIVERY).await;
                    if sentinel.try_wait().is_ok_and(|ended| ended.is_some()) {
                        continue;
                    }
                }
                // SAFETY: `kill` takes two integers and touches no memory.
                unsafe { libc::kill(target, number) };
            }
        }
    }

    fn give_own_group(command: &mut Command) {
        command.process_group(0);
        // SIGKILL cannot be passed on, so the command is told to stop if that ends tfgen.
        #[cfg(target_os = "linux")]
        // SAFETY: the closure makes one system call, which takes integers.
        unsafe {
            command.pre_exec(|| {
                libc::prctl(libc::PR_SET_PDEATHSIG, SIGTERM as libc::c_ulong);
                Ok(())
            });
        }
    }

    /// It reads a pipe from us, and so ends when we do.
    fn start_sentinel() -> io::Result<Child> {
        let mut command = Command::new("cat");
        ignore(&mut command, &[SIGHUP, SIGINT, SIGQUIT]);
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
    }

    fn ignore(command: &mut Command, signals: &'static [c_int]) {
        // SAFETY: the closure makes only system calls, which take integers.
        unsafe {
            command.pre_exec(move || {
                for number in signals {
                    libc::signal(*number, libc::SIG_IGN);
                }
                Ok(())
            });
        }
    }

    fn is_ignored(number: c_int) -> bool {
        // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only reads.
        unsafe {
            let mut action: libc::sigaction = mem::zeroed();
            libc::sigaction(number, ptr::null(), &mut action) == 0
                && action.sa_sigaction == libc::SIG_IGN
        }
    }
}

#[cfg(windows)]
mod windows {
    use std::convert::Infallible;
    use std::process::Command;
    use std::{future, io};

    use tokio::signal::windows::{CtrlC, ctrl_c};

    /// The console sends Ctrl-C to the command too, so it is only survived.
    pub struct Signals {
        _interrupt: CtrlC,
    }

    impl Signals {
        pub fn catch(_: &mut Command) -> io::Result<Self> {
            Ok(Self {
                _interrupt: ctrl_c()?,
            })
        }

        pub async fn forward(&mut self, _child: u32) -> Infallible {
            future::pending().await
        }
    }
}
