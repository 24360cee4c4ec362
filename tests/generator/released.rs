//! A crate that the released tfgen wrote, under today's.

use crate::support::{Folder, assert_holds, parse, repository};

/// The fixture's crate, in `old`.
fn released() -> Folder {
    let folder = Folder::with(&[]);
    let fixture = repository().join("tests/fixtures/released/crate");
    for (path, bytes) in folder.files(fixture.to_str().unwrap()) {
        let path = format!("old/{}", path.display());
        folder.write(&path, str::from_utf8(&bytes).unwrap());
    }
    folder
}

#[test]
fn regenerating_only_lets_its_data_sources_find_by_name() {
    let folder = released();
    let diff = parse(&folder.run("diff old --json").stdout);
    for change in diff["changes"].as_array().unwrap() {
        assert_eq!(change["kind"], "data source", "{change}");
        assert_ne!(change["impact"], "breaking", "{change}");
    }

    let own = |folder: &Folder| {
        (
            folder.read("old/tfgen.yaml"),
            folder.files("old/src/custom"),
        )
    };
    let modules = |folder: &Folder| Vec::from_iter(folder.files("old/src").into_keys());
    let old_lock = parse(&folder.read("old/tfgen.lock"));
    let before = (own(&folder), modules(&folder));
    folder.run("generate old");
    folder.run("generate old --check");
    assert!((own(&folder), modules(&folder)) == before);
    let lock = parse(&folder.read("old/tfgen.lock"));
    assert_eq!(lock["names"], old_lock["names"]);
    for (name, old) in old_lock["resources"].as_object().unwrap() {
        assert_eq!(lock["resources"][name]["upgrades"], old["upgrades"]);
    }
    // Without the lock, that name would not have been kept.
    assert_holds(
        &folder.run("inspect old/tfgen.yaml").stdout,
        "tracker_project_task",
    );
}

#[test]
fn its_lock_still_shows_a_breaking_change_and_an_edit() {
    let folder = released();
    folder.edit(
        "old/spec/openapi.yaml",
        "        notes: {type: string}\n",
        "",
    );
    assert_holds(&folder.exits(3, "generate old").stderr, "`notes`");
    folder.edit("old/src/generated/resources/project.rs", "notes", "remarks");
    let refusal = folder.exits(1, "generate old --allow-breaking").stderr;
    assert_holds(
        &refusal,
        "[edited-files]:\n  src/generated/resources/project.rs\n  hint",
    );
}
