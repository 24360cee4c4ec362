//! Help and completions.

use crate::support::{Folder, assert_holds};

const COMMANDS: [&str; 10] = [
    "new",
    "inspect",
    "generate",
    "diff",
    "install",
    "release",
    "dev",
    "mock",
    "test",
    "completions",
];

#[test]
fn every_command_has_examples_and_completes() {
    let folder = Folder::with(&[]);
    let script = folder.run("completions fish").stdout;
    for command in COMMANDS {
        let help = folder.run(&format!("{command} --help")).stdout;
        assert_holds(
            help.split_once("Examples:").unwrap().1,
            &format!("tfgen {command}"),
        );
        assert_holds(&script, &format!("-a \"{command}\""));
    }
    assert_holds(&script, "-l endpoint");
}
