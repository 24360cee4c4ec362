//! Measures tfgen on a folder of real descriptions, and prints the table of `docs/corpus.md`.
//!
//! ```text
//! cargo build --bin tfgen --example corpus
//! target/debug/examples/corpus [--test|--digests] SPECS [NAME=FILE]…
//! ```
//!
//! `SPECS/manifest.json` lists each description's `name`, `entry` file and `crud_paths`.
//! `NAME=FILE` supplies one that is not stored there. Other folders hold small example documents.
//!
//! The check fails unless every type has its digest in `digests.txt`, every description generates,
//! the client (`TFGEN_CLIENT`, else `terraform`) loads every schema, and 90% of the paths are
//! resources that can address their object. With `--test` it also runs `tfgen test` on the mock,
//! which 85% of all resources must pass. With `--digests` it checks only the digests.

mod digests;

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde_json::{Value as Json, json};
use tfgen_generator::infer::{self, Inferred};
use tfgen_generator::report::Report;
use tfgen_generator::spec;
use tfgen_generator::text::template_names;
use tfgen_runtime::rest::model::{Attribute, Call, Model, Presence, Resource};

use digests::Digests;

const MANAGED_PERCENT: usize = 90;
const PASSED_PERCENT: usize = 85;
const COLUMNS: [&str; 9] = [
    "Operations",
    "Resources",
    "Data sources",
    "Ephemeral",
    "Actions",
    "CRUD paths",
    "Managed",
    "Pass",
    "With an update",
];
/// How many of the columns need no `--test`.
const QUICK_COLUMNS: usize = 7;

#[derive(Deserialize)]
struct Entry {
    name: String,
    entry: PathBuf,
    #[serde(default)]
    crud_paths: Vec<String>,
}

/// How many of the example documents generate, and how many hold nothing to generate.
#[derive(Default)]
struct Documents {
    generated: usize,
    empty: usize,
}

fn main() -> Result<()> {
    let (flags, arguments): (Vec<_>, Vec<_>) = std::env::args()
        .skip(1)
        .partition(|it| it == "--test" || it == "--digests");
    let has_flag = |flag| flags.iter().any(|it| it == flag);
    let runs_tests = has_flag("--test");
    let (folder, supplied) = arguments
        .split_first()
        .context("usage: corpus [--test|--digests] SPECS [NAME=FILE]…")?;
    let folder = Path::new(folder);
    let manifest: Vec<Entry> =
        serde_json::from_slice(&std::fs::read(folder.join("manifest.json"))?)?;
    let mut digests = Digests::default();
    let mut corpus = Vec::new();
    for entry in &manifest {
        let file = locate(entry, folder, supplied)?;
        let (operations, inferred) = infer_from(&file).context(entry.name.clone())?;
        digests.add(&entry.name, &inferred.model);
        corpus.push((entry, file, operations, inferred));
    }
    digests.check()?;
    if has_flag("--digests") {
        return Ok(());
    }

    let width = if runs_tests {
        COLUMNS.len()
    } else {
        QUICK_COLUMNS
    };
    print_row("Description", &COLUMNS[..width]);
    println!("|---|{}", "--:|".repeat(width));
    let mut totals = [0; COLUMNS.len()];
    for (entry, file, operations, inferred) in corpus {
        let mut row = vec![operations];
        row.extend(measure(entry, &file, &inferred).context(entry.name.clone())?);
        if runs_tests {
            row.extend(test(&file).context(entry.name.clone())?);
        }
        print_row(&entry.name, &row);
        for (total, count) in totals.iter_mut().zip(row) {
            *total += count;
        }
    }
    let mut documents = Documents::default();
    for other in std::fs::read_dir(folder)? {
        let other = other?.path();
        if other.is_dir() && !manifest.iter().any(|entry| other.ends_with(&entry.name)) {
            check_documents(&other, &mut documents)?;
        }
    }
    print_row("**Total**", &totals[..width]);
    conclude(totals, &documents, runs_tests)
}

fn print_row(name: &str, cells: &[impl ToString]) {
    let cells: Vec<_> = cells.iter().map(ToString::to_string).collect();
    println!("| {name} | {} |", cells.join(" | "));
}

/// Prints the shares, and fails if one is too low.
fn conclude(totals: [usize; COLUMNS.len()], documents: &Documents, ran_tests: bool) -> Result<()> {
    let [_, resources, .., paths, managed, passed, _] = totals;
    let percent = |part: usize, whole: usize| 100.0 * part as f64 / whole as f64;
    let share = percent(managed, paths);
    println!("\n{share:.1}% of the CRUD paths are managed resources.");
    println!(
        "{} example documents generate, and {} say that they hold nothing to generate.",
        documents.generated, documents.empty
    );
    ensure!(
        managed * 100 >= paths * MANAGED_PERCENT,
        "fewer than {MANAGED_PERCENT}% are managed"
    );
    if ran_tests {
        let share = percent(passed, resources);
        println!("{share:.1}% of the resources pass `tfgen test`.");
        ensure!(
            passed * 100 >= resources * PASSED_PERCENT,
            "fewer than {PASSED_PERCENT}% pass"
        );
    }
    Ok(())
}

/// The entry's file: the one supplied as `NAME=FILE`, or else the one in `folder`.
fn locate(entry: &Entry, folder: &Path, supplied: &[String]) -> Result<PathBuf> {
    let prefix = format!("{}=", entry.name);
    let given = supplied.iter().find_map(|pair| pair.strip_prefix(&prefix));
    let file = given.map_or_else(|| folder.join(&entry.entry), PathBuf::from);
    file.canonicalize()
        .with_context(|| format!("{} is missing; give it as {prefix}FILE", file.display()))
}

/// How many resources pass on the mock, and how many of those had a change to make.
fn test(file: &Path) -> Result<[usize; 2]> {
    let mut command = tfgen(&std::env::temp_dir())?;
    let output = command
        .args(["test", "--quiet", "--json"])
        .arg(file)
        .output()?;
    let results: Json = serde_json::from_slice(&output.stdout)
        .with_context(|| String::from_utf8_lossy(&output.stderr).into_owned())?;
    let all = results["resources"].as_array().into_iter().flatten();
    let (passed, others): (Vec<_>, Vec<_>) = all.partition(|it| it["passed"] == true);
    for it in others {
        eprintln!(
            "{}: {} {}: {}",
            it["name"], it["result"], it["failed_step"], it["reason"]
        );
    }
    let updated = passed.iter().filter(|it| {
        it["steps"]
            .as_array()
            .is_some_and(|all| all.contains(&"update".into()))
    });
    Ok([passed.len(), updated.count()])
}

/// How many operations a description has, and what is inferred from them.
fn infer_from(file: &Path) -> Result<(usize, Inferred)> {
    let mut report = Report::default();
    let description = spec::load(
        &file.to_string_lossy(),
        &spec::LoadOptions::default(),
        &mut report,
    )?;
    let inferred = infer::provider(&[&description.api], &infer::Options::default(), &mut report)?;
    Ok((description.api.operations.len(), inferred))
}

/// The columns after the first that need no `--test`. It says why each path that is not managed
/// is not.
fn measure(entry: &Entry, file: &Path, inferred: &Inferred) -> Result<[usize; QUICK_COLUMNS - 1]> {
    let model = &inferred.model;
    let scratch = tempfile::tempdir()?;
    succeeded(tfgen(scratch.path())?.arg("new").arg(file).output()?)?;
    load_schema(file, model, scratch.path())?;
    let mut managed = 0;
    for path in &entry.crud_paths {
        if model.resources.values().any(|it| manages(it, path)) {
            managed += 1;
            continue;
        }
        let delete = format!("DELETE {path}");
        let skipped = inferred.skipped.iter().find(|it| it.operation == delete);
        let reason = skipped.map_or("its resource cannot address it", |it| &it.reason);
        eprintln!("{}: {path}: {reason}", entry.name);
    }
    Ok([
        model.resources.len(),
        model.data_sources.len(),
        model.ephemeral_resources.len(),
        model.actions.len(),
        entry.crud_paths.len(),
        managed,
    ])
}

/// Whether the resource creates and deletes the object at `path`, and has a value for all that its
/// calls need: from the user for create, and from the user or an answer for the rest.
fn manages(resource: &Resource, path: &str) -> bool {
    let (Some(create), Some(delete)) = (&resource.create, &resource.delete) else {
        return false;
    };
    let can_fill = |call: &Call, test: &dyn Fn(&Attribute) -> bool| {
        template_names(&call.path).all(|placeholder| {
            let name = call
                .params
                .get(placeholder)
                .map_or(placeholder, String::as_str);
            resource.attributes.iter().any(|attribute| {
                attribute.name == name && attribute.kind.is_scalar() && test(attribute)
            })
        })
    };
    let is_given = |attribute: &Attribute| {
        attribute.presence == Presence::Required || attribute.setting.is_some()
    };
    let is_identity = |attribute: &Attribute| resource.identity.contains(&attribute.name);
    let mut later = [&resource.read, delete].into_iter().chain(&resource.update);
    delete.path == path
        && can_fill(create, &is_given)
        && later.all(|call| can_fill(call, &is_identity))
}

/// Has the client load the provider's schema, and counts the types that it saw.
fn load_schema(file: &Path, model: &Model, folder: &Path) -> Result<()> {
    let source = format!("terraform.local/local/{}", model.provider.name);
    let required = json!({&model.provider.name: {"source": source}});
    let requirement = json!({"terraform": {"required_providers": required}});
    std::fs::write(folder.join("main.tf.json"), requirement.to_string())?;
    let client = std::env::var("TFGEN_CLIENT").unwrap_or_else(|_| "terraform".into());
    let output = tfgen(folder)?
        .arg("dev")
        .arg(file)
        .args(["--", &client, "providers", "schema", "-json"])
        .output()?;
    let schema: Json = serde_json::from_slice(&succeeded(output)?)?;
    let count = |kind: &str| {
        schema["provider_schemas"][&source][kind]
            .as_object()
            .map_or(0, serde_json::Map::len)
    };
    let seen = [count("resource_schemas"), count("data_source_schemas")];
    ensure!(
        seen == [model.resources.len(), model.data_sources.len()],
        "the client saw {seen:?} resources and data sources"
    );
    Ok(())
}

/// Each example document must generate, or say that it holds nothing to generate.
fn check_documents(folder: &Path, counts: &mut Documents) -> Result<()> {
    for file in std::fs::read_dir(folder)? {
        let file = file?.path().canonicalize()?;
        if file.is_dir() {
            check_documents(&file, counts)?;
        } else if file
            .extension()
            .is_some_and(|extension| extension == "json" || extension == "yaml")
        {
            let scratch = tempfile::tempdir()?;
            match succeeded(tfgen(scratch.path())?.arg("new").arg(&file).output()?) {
                Ok(_) => counts.generated += 1,
                Err(error) if error.to_string().contains("nothing to generate") => {
                    counts.empty += 1
                }
                Err(error) => return Err(error),
            }
        }
    }
    Ok(())
}

/// The `tfgen` that was built with this example.
fn tfgen(folder: &Path) -> Result<Command> {
    let mut command = Command::new(std::env::current_exe()?.with_file_name("../tfgen"));
    command.current_dir(folder).env("CHECKPOINT_DISABLE", "1");
    Ok(command)
}

fn succeeded(output: Output) -> Result<Vec<u8>> {
    if !output.status.success() {
        bail!("{}", String::from_utf8_lossy(&output.stderr));
    }
    Ok(output.stdout)
}
