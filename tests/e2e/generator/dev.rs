//! `tfgen dev`.

use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use crate::support::api::Api;
use crate::support::{Client, Run, Workspace, repository, tfgen_binary};

const WIDGETS: &str = "examples/widgets/tfgen.yaml";

/// `tfgen dev`, with the workspace's client on PATH and its temporary files under `tmp/`.
fn dev(workspace: &Workspace, spec: &str, words: &[&str]) -> Command {
    let client = workspace.client.executable().unwrap();
    let path = format!("{}:/usr/bin:/bin", client.parent().unwrap().display());
    fs::create_dir_all(workspace.dir().join("tmp")).unwrap();
    let mut command = workspace.program(tfgen_binary());
    command
        .env("PATH", path)
        .env("TMPDIR", workspace.dir().join("tmp"));
    command
        .arg("dev")
        .arg(repository().join(spec))
        .arg("--")
        .args(words);
    command
}

fn run(mut command: Command) -> Run {
    command.output().unwrap().into()
}

#[track_caller]
fn assert_nothing_is_left(workspace: &Workspace) {
    assert_eq!(
        fs::read_dir(workspace.dir().join("tmp")).unwrap().count(),
        0
    );
    assert!(!workspace.dir().join(".terraform.lock.hcl").exists());
}

#[test]
fn init_aliases_and_other_providers_work() {
    for client in Client::ALL {
        let Some(workspace) = Workspace::without_provider(client) else {
            continue;
        };
        let (first, second) = (Api::plain(), Api::plain());
        workspace.config(&format!(
            r#"
            terraform {{
              required_providers {{
                acme     = {{ source = "terraform.local/local/acme" }}
                bookshop = {{ source = "terraform.local/local/bookshop" }}
              }}
            }}
            provider "acme" {{ endpoint = "{0}" }}
            provider "acme" {{
              alias    = "second"
              endpoint = "{1}"
            }}
            provider "bookshop" {{ endpoint = "{1}" }}
            resource "acme_widget" "a" {{
              name   = "a"
              region = "eu"
            }}
            resource "acme_widget" "b" {{
              provider = acme.second
              name     = "b"
              region   = "us"
            }}
            resource "bookshop_shelf" "c" {{ label = acme_widget.b.name }}
            "#,
            first.url, second.url
        ));
        let program = if client == Client::Terraform {
            "terraform"
        } else {
            "tofu"
        };
        let script = format!("{program} init && {program} apply -auto-approve");
        let inner = repository().join("examples/bookshop/openapi.yaml");
        let words = [
            tfgen_binary().to_str().unwrap(),
            "dev",
            inner.to_str().unwrap(),
            "--",
            "sh",
            "-c",
            &script,
        ];
        let outcome = run(dev(&workspace, WIDGETS, &words));
        assert_eq!(outcome.code, Some(0), "{outcome}");
        assert_eq!(first.object("/widgets/1")["displayName"], "a");
        assert_eq!(second.object("/widgets/1")["displayName"], "b");
        assert_eq!(second.object("/shelves/2")["label"], "b");
        assert_nothing_is_left(&workspace);
    }
}

#[test]
fn the_commands_status_is_passed_on() {
    let Some(workspace) = Workspace::without_provider(Client::Terraform) else {
        return;
    };
    assert_eq!(
        run(dev(&workspace, WIDGETS, &["sh", "-c", "exit 7"])).code,
        Some(7)
    );
    assert_eq!(
        run(dev(&workspace, WIDGETS, &["sh", "-c", "kill -s TERM $$"])).code,
        Some(143)
    );
    run(dev(&workspace, WIDGETS, &["no-such-program"])).assert_says("cannot run `no-such-program`");
    let mut shell = dev(&workspace, WIDGETS, &[]);
    shell.env("SHELL", "false");
    assert_eq!(
        run(shell).assert_says("until this shell exits").code,
        Some(1)
    );
    let with_code = dev(
        &workspace,
        "examples/bookshop/terraform-provider-bookshop",
        &["true"],
    );
    run(with_code).assert_says("custom code in src/custom/ is left out");
    assert_nothing_is_left(&workspace);
}

#[test]
fn ctrl_c_is_the_commands_to_handle() {
    let Some(workspace) = Workspace::without_provider(Client::Terraform) else {
        return;
    };
    let script = r#"trap 'test -f "$TF_CLI_CONFIG_FILE" && exit 9' INT
        echo ready; while :; do sleep 0.1; done"#;
    let mut command = dev(&workspace, WIDGETS, &["sh", "-c", script]);
    let mut child = command
        .process_group(0)
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    BufReader::new(child.stdout.take().unwrap())
        .read_line(&mut String::new())
        .unwrap();
    assert_eq!(Workspace::interrupt(child).code, Some(9));
    assert_nothing_is_left(&workspace);
}

/// Starts a shell script under `tfgen dev` as a CI job would, with no terminal. `nohup` would have
/// it ignore SIGHUP. Returns once the script has printed a line.
fn start_detached(workspace: &Workspace, script: &str, on_hang_up: libc::sighandler_t) -> Child {
    let script = format!("{script}; while :; do sleep 0.1; done");
    let mut command = dev(workspace, WIDGETS, &["sh", "-c", &script]);
    // SAFETY: the closure makes two system calls, which take integers.
    unsafe {
        command.pre_exec(move || {
            libc::setsid();
            libc::signal(libc::SIGHUP, on_hang_up);
            Ok(())
        });
    }
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    let mut stdout = BufReader::new(child.stdout.as_mut().unwrap());
    stdout.read_line(&mut String::new()).unwrap();
    child
}

/// A client that got it twice would exit without saving its state.
#[test]
fn a_signal_to_the_whole_group_reaches_the_command_only_through_tfgen() {
    let Some(workspace) = Workspace::without_provider(Client::Terraform) else {
        return;
    };
    // Signals that come together merge, so they cannot be counted. Only a group's leader exits 9.
    let script = "trap 'kill -s 0 -- -$$ && exit 9; exit 8' TERM; kill -s HUP $$; echo ready";
    let child = start_detached(&workspace, script, libc::SIG_IGN);
    assert_eq!(Workspace::signal(child, "TERM").code, Some(9));
    assert_nothing_is_left(&workspace);
}

#[cfg(target_os = "linux")]
#[test]
fn at_a_terminal_a_sigterm_to_the_whole_group_reaches_the_command_once() {
    let Some(workspace) = Workspace::without_provider(Client::Terraform) else {
        return;
    };
    // Python's handler runs at once, so that two signals do not merge.
    let script = "import signal, time\ngot = []\n\
        signal.signal(signal.SIGTERM, lambda *_: got.append(1))\nprint(flush=True)\n\
        while not got: time.sleep(0.01)\ntime.sleep(2)\nraise SystemExit(len(got))";
    let mut command = dev(&workspace, WIDGETS, &["python3", "-c", script]);
    // SAFETY: the closure makes only system calls, into variables of its own.
    unsafe {
        command.pre_exec(|| {
            let (mut outer, mut inner) = (0, 0);
            libc::openpty(
                &mut outer,
                &mut inner,
                std::ptr::null_mut(),
                std::ptr::null(),
                std::ptr::null(),
            );
            libc::setsid();
            libc::ioctl(inner, libc::TIOCSCTTY, 0);
            Ok(())
        });
    }
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    let mut stdout = BufReader::new(child.stdout.as_mut().unwrap());
    stdout.read_line(&mut String::new()).unwrap();
    assert_eq!(Workspace::signal(child, "TERM").code, Some(1));
}

/// A client would die of it at once.
#[test]
fn sighup_reaches_the_command_as_sigterm() {
    let Some(workspace) = Workspace::without_provider(Client::Terraform) else {
        return;
    };
    let script = "trap 'exit 9' TERM; echo ready";
    let child = start_detached(&workspace, script, libc::SIG_DFL);
    assert_eq!(Workspace::signal(child, "HUP").code, Some(9));
    assert_nothing_is_left(&workspace);
}

#[cfg(target_os = "linux")]
#[test]
fn the_command_is_stopped_when_tfgen_is_killed() {
    let Some(workspace) = Workspace::without_provider(Client::Terraform) else {
        return;
    };
    let child = start_detached(
        &workspace,
        "trap 'echo stopped; exit' TERM; echo ready",
        libc::SIG_IGN,
    );
    Workspace::signal(child, "KILL").assert_says("stopped");
}
