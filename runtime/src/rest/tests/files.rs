//! A file is uploaded from content or from a path, and its digest shows a change.

use std::path::PathBuf;
use std::{env, fs, process};

use serde_json::{Value as Json, json};

use super::{Scenario, widget};
use crate::rest::model::{Call, Change, Encoding, Resource};

/// The SHA-256 of `abc`.
const ABC: &str = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
const MADE: &str = r#"201 {"id": "1"}
    * GET /widgets/1 -> 200 {"id": "1"}"#;

/// A file in a folder of its own, which goes when it is dropped.
struct File(PathBuf);

impl File {
    fn new(test: &str, bytes: &[u8]) -> Self {
        let folder = env::temp_dir().join(format!("tfgen-{}-{test}", process::id()));
        fs::create_dir_all(&folder).unwrap();
        let file = Self(folder.join("logo.png"));
        file.write(bytes);
        file
    }

    fn write(&self, bytes: &[u8]) {
        fs::write(&self.0, bytes).unwrap();
    }

    fn config(&self) -> Json {
        json!({"logo_path": self.0})
    }
}

impl Drop for File {
    fn drop(&mut self) {
        _ = fs::remove_dir_all(self.0.parent().unwrap());
    }
}

/// A widget whose create and setter both take raw bytes.
fn raw() -> Resource {
    let upload = Call::put("/widgets/{id}/logo").encoding(Encoding::Bytes);
    widget(|a| _ = a.string("logo").file())
        .create(Call::post("/widgets").encoding(Encoding::Bytes))
        .change(Change::new().call(upload).attributes(&["logo"]))
}

/// One that was made from `config`, whose file holds `abc`.
fn made(model: Resource, config: &Json) -> Scenario {
    let mut it = Scenario::new(model);
    it.apply(config.clone(), &format!("POST /widgets abc -> {MADE}"))
        .succeeds();
    it
}

#[test]
fn content_is_sent_and_has_its_digest_in_state() {
    let mut it = made(raw(), &json!({"logo": "abc"}));
    assert_eq!(
        it.state(),
        json!({"id": "1", "logo": "abc", "logo_sha256": ABC})
    );
    it.settles(json!({"logo": "abc"}), json!({"id": "1"}));
}

#[test]
fn a_multipart_body_ends_with_the_file() {
    let file = File::new("multipart", b"\xff");
    let script = format!(
        "POST /widgets --B|Content-Disposition: form-data; name=\"name\"||a|\
         --B|Content-Disposition: form-data; name=\"logo\"; filename=\"logo.png\"|\
         Content-Type: image/png||\\xff|--B--| -> {MADE}"
    );
    let mut it = Scenario::new(raw().create(Call::post("/widgets").encoding(Encoding::Multipart)));
    it.apply(json!({"name": "a", "logo_path": file.0}), &script)
        .succeeds();
    assert_eq!(it.state().get("logo"), None);
}

#[test]
fn raw_bytes_are_the_files_whatever_else_is_set() {
    let mut model = raw();
    model.attributes.reverse();
    let it = made(model, &json!({"logo": "abc", "name": "a"}));
    assert_eq!(it.state()["logo_sha256"], ABC);
}

#[test]
fn new_content_at_the_same_path_is_planned_and_sent() {
    let file = File::new("changed", b"abc");
    let mut it = made(raw(), &file.config());
    it.settles(file.config(), json!({"id": "1"}));
    file.write(b"\xfe");
    let call = r"PUT /widgets/1/logo (content-type: image/png) \xfe";
    let outcome = it.changes(file.config(), &[&format!("{call} -> 403")], &[json!({})]);
    outcome.reports("PUT /widgets/1/logo failed with 403 Forbidden");
    assert_eq!(it.state()["logo_sha256"], ABC);
    it.changes(file.config(), &[&format!("{call} -> 204")], &[json!({})])
        .succeeds();
    it.settles(file.config(), json!({"id": "1"}));
}

#[test]
fn only_new_content_replaces_an_object_whose_file_is_fixed() {
    let (file, mut model) = (File::new("fixed", b"abc"), raw());
    model.attributes[2].replace();
    let mut it = made(model, &json!({"logo": "abc"}));
    it.changes(file.config(), &[], &[json!({})]).succeeds();
    file.write(b"new");
    assert_eq!(it.plan(&file.config()).0.replace, ["logo_sha256".into()]);
}

#[test]
fn a_missing_file_is_an_error_before_any_request() {
    let file = File::new("missing", b"abc");
    let existing = made(raw(), &file.config());
    fs::remove_file(&file.0).unwrap();
    for mut it in [existing, Scenario::new(raw())] {
        let error = it
            .apply(file.config(), "")
            .reports("The file in `logo_path` cannot be read");
        assert!(error.detail.contains("logo.png"), "{error:?}");
    }
}

#[test]
fn a_file_that_has_changed_since_the_plan_is_not_sent() {
    let (file, mut it) = (File::new("stale", b"abc"), Scenario::new(raw()));
    let (plan, _) = it.plan(&file.config());
    file.write(b"new");
    let outcome = it.run("", async |block, context| {
        block.change(context, &file.config(), plan).await;
        Ok(())
    });
    outcome.reports("The file in `logo_path` has changed since the plan");
}

#[test]
fn content_whose_changes_are_ignored_does_not_stop_an_update() {
    let mut it = made(raw(), &json!({"logo": "abc"}));
    let (plan, _) = it.plan(&json!({"logo": "abc", "name": "b"}));
    let script = r#"
        GET /widgets/1 -> 200 {"id": "1"}
        PATCH /widgets/1 {"name": "b"} -> 204
        GET /widgets/1 -> 200 {"id": "1", "name": "b"}"#;
    let outcome = it.run(script, async |block, context| {
        block
            .change(context, &json!({"logo": "new", "name": "b"}), plan)
            .await;
        Ok(())
    });
    outcome.succeeds();
}

#[test]
fn content_and_a_path_conflict() {
    let config = json!({"logo": "abc", "logo_path": "logo.png"});
    let outcome = Scenario::new(raw()).run("", async |block, it| block.validate(it, &config));
    outcome.reports("Conflicting arguments");
}

#[test]
fn a_json_body_takes_a_file_as_text_or_not_at_all() {
    let (file, mut model) = (File::new("json", b"\xff"), raw());
    model.changes.clear();
    let mut it = made(model, &json!({"logo": "abc"}));
    let call = r#"PATCH /widgets/1 {"logo": "new"} -> 204"#;
    it.changes(json!({"logo": "new"}), &[call], &[json!({})])
        .succeeds();
    let outcome = it.changes(file.config(), &[], &[json!({})]);
    outcome.reports("PATCH /widgets/{id} cannot take this file");
}

#[test]
fn an_error_does_not_quote_a_secret_file() {
    let (file, mut model) = (File::new("secret", b"k7Qm2xVb9Lr4"), raw());
    model.attributes[2].sensitive();
    let script = r#"POST /widgets k7Qm2xVb9Lr4 -> 400 {"message": "k7Qm2xVb9Lr4 is no key"}"#;
    let outcome = Scenario::new(model).apply(file.config(), script);
    let error = outcome.reports("POST /widgets failed with 400 Bad Request");
    assert!(!error.detail.contains("k7Qm2xVb9Lr4"), "{error:?}");
}

#[test]
fn an_upload_that_fails_after_the_create_is_made_by_the_next_run() {
    let (file, mut model) = (
        File::new("late", b"abc"),
        raw().create(Call::post("/widgets")),
    );
    model.attributes[2].update_only();
    let mut it = Scenario::new(model);
    let script = format!("POST /widgets {{}} -> {MADE}\nPUT /widgets/1/logo abc -> 403");
    it.apply(file.config(), &script)
        .reports("The t_widget was made, but lacks `logo`");
    it.sees(json!({"id": "1"}));
    it.changes(
        file.config(),
        &["PUT /widgets/1/logo abc -> 204"],
        &[json!({})],
    )
    .succeeds();
}
