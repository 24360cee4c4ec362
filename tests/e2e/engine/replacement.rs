//! An object is replaced when it must be, and at no other time.

use serde_json::{Value as Json, json};

use super::*;

const CREATE_ONLY: &str = "
    attributes:
      region: {type: string, replace: true}
      zone: {type: string, replace: true}
      seed: {type: string, replace: true, unreturned: true}";

#[test]
fn only_a_changed_create_only_argument_replaces() {
    let place = |widget: &mut Json| {
        widget["zone"] = json!("z1");
        widget["region"] = widget["region"].as_str().unwrap().to_lowercase().into();
    };
    setup(widget(CREATE_ONLY), rewriting(place), |t| {
        t.widget(r#"name = "a"; region = "NORTH"; seed = "s""#)
            .settles();
        // An unset one, one as the server spells it, and one that is spelled out are no changes.
        t.widget(r#"name = "b"; region = "NORTH"; seed = "s""#)
            .settles();
        t.widget(r#"name = "b"; region = "north"; seed = "s"; zone = "z1""#)
            .settles();
        t.widget(r#"name = "b"; region = "north""#)
            .apply()
            .assert_says("`seed` cannot be cleared");
        assert_eq!(
            (t.held()["id"].clone(), t.api.store().count("PATCH")),
            (json!("1"), 1)
        );
        t.widget(r#"name = "b"; region = "south""#).settles();
        assert_eq!(
            (t.held()["id"].clone(), t.held()["region"].clone()),
            (json!("2"), json!("south"))
        );
    });
}

#[test]
fn the_first_plan_after_an_import_never_replaces() {
    for client in Client::CURRENT {
        Setup::run(client, widget(CREATE_ONLY), Api::start(crud), |t| {
            t.api
                .store()
                .insert("/widgets", json!({"region": "north", "seed": "s"}));
            t.write("import.tf", "import {\nto = t_widget.w\nid = \"1\"\n}");
            t.widget(r#"region = "south""#)
                .apply_fails("`region` differs from the imported object")
                .assert_says(r#"("north")"#);
            t.widget(r#"region = "north"; seed = "s""#).settles();
            assert!(!t.api.store().log.iter().any(Request::is_write));
            assert_eq!(
                t.widget(r#"region = "north"; seed = "other""#)
                    .planned_action(W),
                "delete,create"
            );
        });
    }
}

#[test]
fn the_remedy_for_an_import_that_differs_works() {
    setup(widget(CREATE_ONLY), crud, |t| {
        t.api.store().insert("/widgets", json!({"region": "north"}));
        t.widget(r#"region = "south""#).import(W, "1");
        t.fail(&["plan", "-replace", W])
            .assert_says("terraform taint");
        t.run(&["taint", W]);
        t.settles();
        assert_eq!(t.held(), json!({"id": "2", "region": "south"}));
    });
}

/// Projects are kept under a slug of their name, and a rename takes their labels along.
fn projects(request: &Request, store: &mut Store) -> Reply {
    let depth = request.path.matches('/').count();
    let Some(name) = request.json["name"].as_str().filter(|_| depth <= 2) else {
        let moved = request
            .path
            .strip_prefix("/projects/old")
            .filter(|_| store.mode == "redirect");
        return moved.map_or_else(
            || store.crud(request),
            |rest| Reply::empty(301).header("Location", format!("/projects/new{rest}")),
        );
    };
    let slug = name.to_lowercase().replace(' ', "-");
    let path = format!("/projects/{slug}");
    if depth == 2 {
        let objects = std::mem::take(&mut store.objects).into_iter();
        store.objects = objects
            .map(|(old, object)| (old.replacen(&request.path, &path, 1), object))
            .collect();
    }
    store
        .objects
        .insert(path.clone(), json!({"name": name, "slug": slug}));
    Reply::new(200, store.objects[&path].clone())
}

fn project_model(key: &str) -> Json {
    let model = widget(
        "
        create: POST /projects/{project}/labels
        read: GET /projects/{project}/labels/{id}
        update: PATCH /projects/{project}/labels/{id}
        delete: DELETE /projects/{project}/labels/{id}
        identity: [project, id]
        attributes: {project: {type: string, required: true}}",
    );
    let project = "
        resources:
          project:
            create: POST /projects
            read: GET /projects/{KEY}
            update: PATCH /projects/{KEY}
            delete: DELETE /projects/{KEY}
            identity: [KEY]
            attributes: {name: {type: string, required: true}, slug: {type: string, computed: true}}";
    with(model, &project.replace("KEY", key))
}

#[test]
fn a_rename_is_an_update_and_keeps_the_children() {
    for (client, key) in Client::CURRENT
        .into_iter()
        .flat_map(|client| [(client, "name"), (client, "slug")])
    {
        Setup::run(client, project_model(key), Api::start(projects), |t| {
            let paths = || t.api.store().objects.keys().cloned().collect::<Vec<_>>();
            let name_it = |name: &str| {
                t.write(
                    "project.tf",
                    &format!("resource \"t_project\" \"p\" {{\nname = \"{name}\"\n}}"),
                )
            };
            name_it("old");
            t.widget(&format!("project = t_project.p.{key}; name = \"bug\""))
                .settles();
            name_it("new");
            assert_eq!(t.planned_action(W), "update");
            t.run(&["apply", "saved.plan"]);
            t.assert_empty_plan();
            assert_eq!(paths(), ["/projects/new", "/projects/new/labels/1"]);

            // Moving to another parent is no rename.
            t.widget(r#"project = "elsewhere"; name = "bug""#).settles();
            assert_eq!(paths(), ["/projects/elsewhere/labels/2", "/projects/new"]);
        });
    }
}

#[test]
fn a_parent_is_followed_though_its_field_is_called_as_a_name() {
    let named = "resources: {widget: {attributes: {project: {field: slug}}}}";
    setup(with(project_model("name"), named), projects, |t| {
        for project in ["old", "new"] {
            let block = format!("resource \"t_project\" \"p\" {{\nname = \"{project}\"\n}}");
            t.write("project.tf", &block);
            t.widget(r#"project = t_project.p.name; name = "bug""#)
                .settles();
        }
        assert_eq!(t.api.store().count("DELETE"), 0);
    });
}

#[test]
fn a_child_whose_update_fails_still_follows_its_renamed_parent() {
    // With nothing of its own to change, the child is only read.
    for (method, label) in [("PATCH", "new"), ("GET", "new"), ("GET", "old")] {
        let refusing = move |request: &Request, store: &mut Store| match store.mode {
            "refuse" if request.is(method, "/projects/new/labels/1") => {
                Reply::new(403, json!({"message": "not now"}))
            }
            _ => projects(request, store),
        };
        setup(project_model("name"), refusing, |t| {
            let name = |project: &str, label: &str| {
                let block = format!("resource \"t_project\" \"p\" {{\nname = \"{project}\"\n}}");
                t.write("project.tf", &block);
                t.widget(&format!("project = t_project.p.name; name = \"{label}\""))
            };
            name("old", "old").settles();
            t.api.store().mode = "refuse";
            name("new", label).apply_fails("not now");
            t.api.store().mode = "";
            t.settles();
            let labels = t.api.store().list("/projects/new/labels");
            assert_eq!(labels, [json!({"id": "1", "name": label})]);
        });
    }
}

#[test]
fn a_child_follows_a_parent_that_was_renamed_outside() {
    setup(project_model("name"), projects, |t| {
        t.widget(r#"project = "old"; name = "bug""#).settles();
        let label = t
            .api
            .store()
            .objects
            .remove("/projects/old/labels/1")
            .unwrap();
        t.api
            .store()
            .objects
            .insert("/projects/new/labels/1".into(), label);
        t.api.store().mode = "redirect";
        t.widget(r#"project = "new"; name = "bug""#).settles();
        assert_eq!(
            (t.held()["id"].clone(), t.api.store().count("DELETE")),
            (json!("1"), 0)
        );
    });
}

#[test]
fn an_id_that_changes_against_the_plan_is_not_lost() {
    let versioning = |request: &Request, store: &mut Store| match &*request.method {
        "PATCH" => {
            store.objects.remove(&request.path);
            Reply::new(200, store.insert("/widgets", request.json.clone()))
        }
        _ => store.crud(request),
    };
    setup(widget(""), versioning, |t| {
        t.widget(r#"name = "a""#).settles();
        t.widget(r#"name = "b""#).settles();
        t.widget(r#"name = "c""#).settles();
        assert_eq!(t.held(), json!({"id": "3", "name": "c"}));
        t.destroy();
        assert!(t.api.store().objects.is_empty());
    });
}

#[test]
fn objects_are_imported_by_id_by_json_and_by_identity() {
    setup(project_model("name"), crud, |t| {
        t.api
            .store()
            .insert("/projects/a%2Fb/labels", json!({"name": "bug"}));
        t.widget(r#"project = "a/b"; name = "bug""#);
        t.fail(&["import", W, "1"])
            .assert_says("Import a t_widget by `project/id`");
        t.import(W, r#"{"project": "a/b", "id": 1}"#);
        t.assert_empty_plan();
        t.forget(W);
        t.write(
            "import.tf",
            "import {\nto = t_widget.w\nidentity = { project = \"a/b\", id = \"1\" }\n}",
        );
        t.settles();
        assert_eq!(
            t.instance(W)["identity"],
            json!({"project": "a/b", "id": "1"})
        );
        assert!(!t.api.store().log.iter().any(Request::is_write));
    });
}

#[test]
fn drift_in_a_create_only_argument_warns_and_reaches_no_dependent() {
    for client in Client::CURRENT {
        Setup::run(client, widget(CREATE_ONLY), Api::start(crud), |t| {
            t.write(
                "other.tf",
                "resource \"t_widget\" \"other\" {\nzone = t_widget.w.region\n}",
            );
            t.widget(r#"region = "north""#).settles();
            t.edit("region", json!("south"));
            t.apply();
            t.assert_empty_plan()
                .assert_says(r#"The configuration has "north", and the server has "south""#);
            assert_eq!(t.api.store().count("DELETE"), 0);
        });
    }
}
