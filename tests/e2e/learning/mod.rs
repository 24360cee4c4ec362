//! `tfgen learn`.

mod calls;
mod field;
mod kind;
mod laws;
mod look_alikes;
mod safety;
mod tutorial;

use std::process::Command;

use crate::support::{Run, Workspace, tfgen_binary};

fn command(workspace: &Workspace, endpoint: &str, words: &[&str]) -> Command {
    let mut command = workspace.program(tfgen_binary());
    command.args(["learn", "--endpoint", endpoint]).args(words);
    command
}

fn learn(workspace: &Workspace, endpoint: &str, words: &[&str]) -> Run {
    command(workspace, endpoint, words).output().unwrap().into()
}
