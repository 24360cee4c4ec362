//! The platforms that a provider is released for, under the names that Terraform gives them.

use std::env::consts;
use std::fmt;
use std::str::FromStr;

use tfgen_generator::report::Diagnostic;

/// An operating system and a processor, written `linux_amd64`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Platform {
    pub os: &'static str,
    pub arch: &'static str,
    /// The Rust target that is built for it.
    pub triple: &'static str,
}

impl Platform {
    /// What a release holds unless it is told otherwise.
    pub const DEFAULT: [Self; 6] = [
        Self::new("linux", "amd64", "x86_64-unknown-linux-musl"),
        Self::new("linux", "arm64", "aarch64-unknown-linux-musl"),
        Self::new("darwin", "amd64", "x86_64-apple-darwin"),
        Self::new("darwin", "arm64", "aarch64-apple-darwin"),
        Self::new("windows", "amd64", "x86_64-pc-windows-gnu"),
        Self::new("windows", "arm64", "aarch64-pc-windows-gnullvm"),
    ];
    const ON_REQUEST: [Self; 2] = [
        Self::new("linux", "arm", "armv7-unknown-linux-musleabihf"),
        Self::new("freebsd", "amd64", "x86_64-unknown-freebsd"),
    ];

    const fn new(os: &'static str, arch: &'static str, triple: &'static str) -> Self {
        Self { os, arch, triple }
    }

    /// The name of this machine's platform, which need not be one that can be released for.
    pub fn host_name() -> String {
        let os = match consts::OS {
            "macos" => "darwin",
            other => other,
        };
        let arch = match consts::ARCH {
            "x86_64" => "amd64",
            "aarch64" => "arm64",
            "x86" => "386",
            other => other,
        };
        format!("{os}_{arch}")
    }

    pub fn executable_suffix(self) -> &'static str {
        if self.os == "windows" { ".exe" } else { "" }
    }
}

impl fmt::Display for Platform {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}_{}", self.os, self.arch)
    }
}

impl FromStr for Platform {
    type Err = Diagnostic;

    fn from_str(name: &str) -> Result<Self, Diagnostic> {
        let all = || Self::DEFAULT.into_iter().chain(Self::ON_REQUEST);
        all().find(|it| it.to_string() == name).ok_or_else(|| {
            let names: Vec<_> = all().map(|it| it.to_string()).collect();
            Diagnostic::new("flag", format!("the platforms are {}", names.join(", ")))
        })
    }
}
