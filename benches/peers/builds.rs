//! Generates and compiles the two providers, as their users would, and compares what that costs.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use crate::generating::github_description;
use crate::measure::{Comparison, Cost, cost, work_folder};
use crate::support::tfgen;

/// The small provider. `members`, `rules` and `secrets` are there to be made long.
const SMALL: &str = "
tfgen: 1
resources:
  widget:
    create: POST /widgets
    read: GET /widgets/{id}
    update: PUT /widgets/{id}
    delete: DELETE /widgets/{id}
    identity: [id]
    attributes:
      id: {type: string, computed: true}
      name: {type: string, required: true}
      size: {type: integer}
      tags: {type: list(string)}
      members: {type: set(string)}
      rules: {type: list(object), attributes: {port: {type: integer}, action: {type: string}}}
      secrets: {type: map(string), sensitive: true}
";

#[derive(Clone, Copy)]
pub enum Provider {
    Small,
    GitHub,
}

impl Provider {
    pub fn name(self) -> &'static str {
        match self {
            Self::Small => "small",
            Self::GitHub => "github",
        }
    }

    /// The release build, with the generated crate's own profile.
    pub fn executable(self) -> PathBuf {
        self.generate();
        self.cargo(&["build", "--release"]);
        let name = format!("target/release/terraform-provider-{}", self.name());
        self.folder().join(name)
    }

    fn folder(self) -> PathBuf {
        work_folder().join(self.name())
    }

    /// An earlier run's crate is brought up to date, so that its builds can be used again.
    fn generate(self) {
        if self.folder().exists() {
            if matches!(self, Self::Small) {
                let config = format!("{SMALL}provider: {{name: small}}\n");
                fs::write(self.folder().join("tfgen.yaml"), config).unwrap();
            }
            tfgen(&self.folder(), &["generate", "--allow-breaking", "--force"]);
            return;
        }
        let spec = match self {
            Self::Small => work_folder().join("small.yaml"),
            Self::GitHub => github_description(),
        };
        fs::write(work_folder().join("small.yaml"), SMALL).unwrap();
        let (spec, name) = (spec.to_str().unwrap(), self.name());
        tfgen(
            &work_folder(),
            &["new", spec, "--name", name, "--out", name],
        );
    }

    fn cargo(self, arguments: &[&str]) -> Cost {
        cost(cargo(arguments).current_dir(self.folder()))
    }

    fn cold_release(self) -> Cost {
        let _ = fs::remove_dir_all(self.folder());
        self.generate();
        self.cargo(&["fetch"]);
        self.cargo(&["build", "--release"])
    }
}

/// The release build of a provider called `part`, which has only these of GitHub's types.
pub fn part_of_github(types: &[String]) -> PathBuf {
    let (folder, description) = (work_folder().join("part"), github_description());
    let _ = fs::remove_dir_all(&folder);
    let mut words = vec![
        "new",
        description.to_str().unwrap(),
        "--name",
        "part",
        "--out",
        "part",
    ];
    words.extend(types.iter().flat_map(|it| ["--include", it]));
    tfgen(&work_folder(), &words);
    let target = Provider::GitHub.folder().join("target");
    cost(
        cargo(&["build", "--release"])
            .arg("--target-dir")
            .arg(&target)
            .current_dir(folder),
    );
    target.join("release/terraform-provider-part")
}

/// Cargo as a user runs it, without what it has told this program.
pub fn cargo(arguments: &[&str]) -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    for (name, _) in std::env::vars() {
        if name.starts_with("CARGO_") && name != "CARGO_HOME" {
            cargo.env_remove(name);
        }
    }
    cargo.args(arguments).args(["--quiet", "--locked"]);
    cargo
}

pub fn compare() {
    let releases = Comparison {
        subject: "GitHub provider",
        peer: "The small provider's",
        costs: [Provider::GitHub, Provider::Small].map(Provider::cold_release),
    };
    releases.time("cold release build", 1.5);

    let github = Provider::GitHub;
    let cold = github.cargo(&["build"]);
    let config = github.folder().join("tfgen.yaml");
    let before = fs::read_to_string(&config).unwrap();
    let change = "\nresources: {organization_team: {attributes: {motto: {type: string}}}}\n";
    fs::write(&config, format!("{before}{change}")).unwrap();
    github.generate();
    let rebuilds = Comparison {
        peer: "Its cold debug build",
        costs: [github.cargo(&["build"]), cold],
        ..releases
    };
    rebuilds.time("debug rebuild after one resource changes", 0.1);
    fs::write(&config, before).unwrap();
}
