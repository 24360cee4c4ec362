//! Decides how each platform is built on this machine, or says all that is missing.

use std::env;
use std::path::{Path, PathBuf};

use semver::Version;
use tfgen_generator::report::Diagnostic;

use super::Platform;
use super::package::program;

/// The versions that every platform is known to link with, as pip names them.
pub const ZIG_PACKAGES: &str = "cargo-zigbuild==0.24.1 ziglang==0.17.1";
/// Earlier releases of zig fail on framework stubs, and give no reason.
const ZIG_FOR_STUBS: (u64, u64) = (0, 17);

/// The tools that this machine has.
#[derive(Clone, Debug, Default)]
pub struct Toolchain {
    pub sysroot: PathBuf,
    /// The Rust target of the compiler itself.
    host: String,
    /// The targets whose standard library is installed.
    libraries: Vec<String>,
    rust_source: bool,
    rustup: bool,
    c_compiler: bool,
    static_glibc: bool,
    apple_sdk: bool,
    gpg: bool,
    zigbuild: bool,
    zig: Option<(u64, u64)>,
}

/// How one platform is built.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Recipe {
    pub platform: Platform,
    pub triple: String,
    pub linker: Linker,
    pub std_from_source: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Linker {
    Zig,
    /// With lists of symbols in place of Apple's SDK.
    ZigWithStubs,
    /// A Mac's own tools.
    Apple,
    /// This Linux machine's own tools and C library.
    StaticGlibc,
}

impl Toolchain {
    /// Looks for the tools as they would be found from the crate in `folder`.
    pub fn probe(folder: &Path) -> Result<Self, Diagnostic> {
        let ask = |name: &str, arguments: &[&str]| {
            let output = program(folder, name).args(arguments).output().ok()?;
            let answer = String::from_utf8_lossy(&output.stdout).trim().to_owned();
            output.status.success().then_some(answer)
        };
        let named = |variable, default: &str| env::var(variable).unwrap_or(default.to_owned());
        let rustc = |what| {
            let error = Diagnostic::new("missing-tool", "cannot run `rustc`");
            ask(&named("RUSTC", "rustc"), &["--print", what])
                .ok_or(error.hint("install Rust with rustup"))
        };
        let sysroot = PathBuf::from(rustc("sysroot")?);
        let rustlib = sysroot.join("lib/rustlib");
        let targets = rustlib.read_dir().into_iter().flatten().flatten();
        // The same search as cargo-zigbuild makes.
        let python = named("CARGO_ZIGBUILD_PYTHON_PATH", "python3");
        let zig = ask(&python, &["-m", "ziglang", "version"])
            .or_else(|| ask(&named("CARGO_ZIGBUILD_ZIG_PATH", "zig"), &["version"]));
        Ok(Self {
            host: rustc("host-tuple")?,
            libraries: targets
                .filter(|it| it.path().join("lib").is_dir())
                .map(|it| it.file_name().to_string_lossy().into_owned())
                .collect(),
            rust_source: rustlib.join("src/rust/library/Cargo.lock").is_file(),
            rustup: rustlib.join("multirust-config.toml").is_file(),
            c_compiler: cfg!(windows)
                || env::var_os("CC").is_some()
                || ask("cc", &["--version"]).is_some(),
            static_glibc: ask("cc", &["-print-file-name=libc.a"])
                .is_some_and(|path| Path::new(&path).is_absolute()),
            apple_sdk: env::var_os("SDKROOT").is_some_and(|it| Path::new(&it).is_dir()),
            gpg: ask("gpg", &["--version"]).is_some(),
            zigbuild: ask("cargo", &["zigbuild", "--help"]).is_some(),
            zig: zig
                .and_then(|it| Version::parse(&it).ok())
                .map(|it| (it.major, it.minor)),
            sysroot,
        })
    }

    /// A recipe for each platform, or one error that lists what they lack and how to get it.
    pub fn recipes(&self, platforms: &[Platform], signs: bool) -> Result<Vec<Recipe>, Diagnostic> {
        let mut recipes: Vec<_> = platforms.iter().map(|&it| self.recipe(it)).collect();
        let mut missing = self.missing(&recipes);
        // A release for this Linux machine alone can do without the tools for cross-compiling.
        if let [recipe] = &mut recipes[..]
            && !missing.is_empty()
            && self.host == recipe.triple.replace("-musl", "-gnu")
            && self.static_glibc
        {
            recipe.triple.clone_from(&self.host);
            recipe.linker = Linker::StaticGlibc;
            recipe.std_from_source = false;
            missing.clear();
        }
        if signs && !self.gpg {
            let remedy = self.installer("gnupg");
            missing.push(format!("  gpg, for `--sign`:\n    {remedy}"));
        }
        if missing.is_empty() {
            return Ok(recipes);
        }
        let message = "this machine lacks tools for the release, so nothing was built";
        let error = Diagnostic::new("missing-tool", message).details(missing.join("\n"));
        Err(error.hint("`--target` releases fewer platforms"))
    }

    fn recipe(&self, platform: Platform) -> Recipe {
        let linker = match platform.os {
            "darwin" if self.host.ends_with("-apple-darwin") => Linker::Apple,
            "darwin" if !self.apple_sdk => Linker::ZigWithStubs,
            _ => Linker::Zig,
        };
        Recipe {
            platform,
            triple: platform.triple.to_owned(),
            linker,
            std_from_source: !self.libraries.iter().any(|it| it == platform.triple),
        }
    }

    /// The command that installs a system package here.
    fn installer(&self, package: &str) -> String {
        match self.host.split('-').nth(2) {
            Some("darwin") => format!("brew install {package}"),
            Some("windows") => format!("winget install {package}"),
            _ => format!("apt-get install {package}   # or your system's equivalent"),
        }
    }

    /// Each tool that the recipes lack, with the platforms that need it and how to get it.
    fn missing(&self, recipes: &[Recipe]) -> Vec<String> {
        let mut missing = Vec::new();
        let mut need = |what: &str, is_hit: &dyn Fn(&Recipe) -> bool, remedy: &str| {
            let hit = recipes.iter().filter(|it| is_hit(it));
            let names: Vec<_> = hit.map(|it| it.platform.to_string()).collect();
            if !names.is_empty() {
                missing.push(format!("  {what}, for {}:\n    {remedy}", names.join(", ")));
            }
        };
        let gcc = self.installer("gcc");
        need("a C compiler", &|_| !self.c_compiler, &gcc);

        let pip = format!("pip install {ZIG_PACKAGES}");
        let absent = match (self.zigbuild, self.zig) {
            (false, None) => Some("cargo-zigbuild and zig"),
            (false, Some(_)) => Some("cargo-zigbuild"),
            (true, None) => Some("zig"),
            (true, Some(_)) => None,
        };
        if let Some(what) = absent {
            need(what, &|it| it.linker != Linker::Apple, &pip);
        }
        if let Some((major, minor)) = self.zig.filter(|&it| it < ZIG_FOR_STUBS) {
            let what = format!("a newer zig than {major}.{minor}");
            need(&what, &|it| it.linker == Linker::ZigWithStubs, &pip);
        }

        let lacks_std = |it: &Recipe| it.std_from_source && !self.rust_source;
        let remedy = if self.rustup {
            let lacking = recipes.iter().filter(|it| lacks_std(it));
            let triples: Vec<_> = lacking.map(|it| it.triple.as_str()).collect();
            format!("rustup target add {}", triples.join(" "))
        } else {
            "micromamba install rust-src   # or the `rust-src` package that goes with your Rust"
                .to_owned()
        };
        need("Rust's standard library", &lacks_std, &remedy);
        missing
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plain_linux() -> Toolchain {
        Toolchain {
            host: "x86_64-unknown-linux-gnu".into(),
            libraries: vec!["aarch64-apple-darwin".into()],
            rustup: true,
            c_compiler: true,
            static_glibc: true,
            ..Toolchain::default()
        }
    }

    fn equipped() -> Toolchain {
        Toolchain {
            zigbuild: true,
            zig: Some((0, 17)),
            rust_source: true,
            ..plain_linux()
        }
    }

    fn linkers(toolchain: &Toolchain, names: &str) -> Result<Vec<(Linker, bool)>, Diagnostic> {
        let platforms: Vec<_> = names.split(' ').map(|it| it.parse().unwrap()).collect();
        let recipes = toolchain.recipes(&platforms, false)?.into_iter();
        Ok(recipes.map(|it| (it.linker, it.std_from_source)).collect())
    }

    #[test]
    fn one_message_lists_all_that_is_missing() {
        let error = linkers(&plain_linux(), "linux_amd64 darwin_arm64 windows_amd64").unwrap_err();
        insta::assert_snapshot!(error, @r"
        this machine lacks tools for the release, so nothing was built:
          cargo-zigbuild and zig, for linux_amd64, darwin_arm64, windows_amd64:
            pip install cargo-zigbuild==0.24.1 ziglang==0.17.1
          Rust's standard library, for linux_amd64, windows_amd64:
            rustup target add x86_64-unknown-linux-musl x86_64-pc-windows-gnu
          hint: `--target` releases fewer platforms
        ");
    }

    #[test]
    fn gpg_is_listed_with_the_rest() {
        let error = plain_linux().recipes(&Platform::DEFAULT, true).unwrap_err();
        let error = error.to_string();
        assert!(error.contains("pip install") && error.contains("apt-get install gnupg"));
    }

    #[test]
    fn an_installed_standard_library_is_preferred_to_its_source() {
        assert_eq!(
            linkers(&equipped(), "darwin_arm64 linux_amd64").unwrap(),
            [(Linker::ZigWithStubs, false), (Linker::Zig, true)]
        );
    }

    #[test]
    fn an_old_zig_is_refused_only_for_stubs() {
        let mut old = equipped();
        old.zig = Some((0, 15));
        let error = linkers(&old, "linux_arm64 darwin_arm64").unwrap_err();
        assert!(
            error
                .to_string()
                .contains("a newer zig than 0.15, for darwin_arm64:")
        );
        old.apple_sdk = true;
        assert_eq!(
            linkers(&old, "darwin_arm64").unwrap(),
            [(Linker::Zig, false)]
        );
    }

    #[test]
    fn a_machine_needs_no_zig_for_its_own_platform() {
        let mut machine = plain_linux();
        let own = linkers(&machine, "linux_amd64");
        assert_eq!(own.unwrap(), [(Linker::StaticGlibc, false)]);
        assert!(linkers(&machine, "linux_arm64").is_err());
        machine.host = "aarch64-apple-darwin".into();
        let own = linkers(&machine, "darwin_arm64");
        assert_eq!(own.unwrap(), [(Linker::Apple, false)]);
    }

    #[test]
    fn the_script_installs_the_versions_that_are_advised() {
        let script = include_str!("../../scripts/install-toolchain.sh");
        for package in ZIG_PACKAGES.split(' ') {
            let (_, version) = package.split_once("==").unwrap();
            assert!(script.contains(&format!("={version}\n")), "{package}");
        }
    }
}
