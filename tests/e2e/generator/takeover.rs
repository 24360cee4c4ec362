//! Blocks, and the state that another provider wrote.

use std::fs;

use serde_json::{Value as Json, json};
use tempfile::TempDir;

use crate::support::api::Api;
use crate::support::{Client, Workspace};

const PROVIDER: &str = "tfgen: 1
provider: {name: heir, setting_aliases: {address: endpoint}, ignored_settings: {verbose: bool}}
resources:
  wall:
    create: POST /teams/{team}/walls
    read: GET /teams/{team}/walls/{wall_id}
    update: PATCH /teams/{team}/walls/{wall_id}
    delete: DELETE /teams/{team}/walls/{wall_id}
    identity: [team, wall_id]
    timeouts_block: true
    takeover: {version: 3, types: [elder_firewall], configured: [note, rule]}
    attributes:
      id: {type: string, computed: true, template: '{team}:{wall_id}'}
      wall_id: {type: string, computed: true, field: id}
      team: {type: string, required: true, replace: true, parameter: true, within: metadata}
      metadata: {type: object, block: true, as_list: true, attributes: {label: {type: string}}}
      rule:
        type: set(object)
        field: rules
        block: true
        attributes:
          port: {type: integer, required: true}
          source: {type: object, block: true, as_list: true, attributes: {host: {type: string}}}
      size: {type: integer, replace: true}
      note: {type: string, conflicts_with: [memo]}
      memo: {type: string}
      pin: {type: string, write_only: true, never_stored: true, unreturned: true}
      zone: {type: string, ignored: true, locates: true}
      tenant: {type: string, ignored: true}
      keep: {type: bool, ignored: true, protects: true}
  gate:
    create: POST /teams/{team}/gates
    read: GET /teams/{team}/gates/{id}
    delete: DELETE /teams/{team}/gates/{id}
    identity: [team, id]
    takeover: {version: 3}
    attributes:
      id: {type: string, computed: true}
      team: {type: string, required: true, parameter: true}
      name: {type: string}
  stub:
    create: POST /stubs
    read: GET /stubs/{id}
    unreadable: true
    delete: DELETE /stubs/{id}
    identity: [id]
    attributes: {id: {type: string}, name: {type: string}}
";

const WALL: &str = r#"
resource "heir_wall" "it" {
  metadata {
    team  = "web"
    label = "front"
  }
  rule {
    port = 80
    source { host = "a" }
  }
  rule { port = 22 }
  size = 4
  note = "first"
  timeouts { create = "1m" }
}
output "team" { value = heir_wall.it.metadata[0].team }
"#;
const PATH: &str = "/teams/web/walls/7";

struct Heir {
    user: Workspace,
    api: Api,
    _folder: TempDir,
}

fn held() -> Json {
    json!({
        "id": "7", "metadata": {"label": "front"}, "size": 4, "note": "first",
        "rules": [{"port": 22}, {"port": 80, "source": {"host": "a"}}],
    })
}

fn without_rules(config: &str) -> String {
    let rules = config.find("  rule {").unwrap()..config.find("  size").unwrap();
    config.replace(&config[rules], "")
}

impl Heir {
    fn each() -> impl Iterator<Item = Self> {
        Client::CURRENT.into_iter().filter_map(|client| {
            let (folder, api) = (tempfile::tempdir().unwrap(), Api::plain());
            let spec = folder.path().join("tfgen.yaml");
            fs::write(&spec, PROVIDER).unwrap();
            let user = Workspace::serving(client, "heir", &spec)?;
            let block = format!(
                "provider \"heir\" {{\naddress = {:?}\nverbose = true\n}}",
                api.url
            );
            user.write("provider.tf", &block).config(WALL);
            Some(Self {
                user,
                api,
                _folder: folder,
            })
        })
    }

    /// The object on the server, and in state as an SDK stores it for a type of this name.
    fn inherit(&self, type_name: &str) {
        self.api.put(PATH, held());
        let attributes = json!({
            "id": "web:7", "metadata": [{"team": "web", "label": "front"}], "size": 4, "note": "first", "memo": "",
            "rule": [{"port": 22, "source": []}, {"port": 80, "source": [{"host": "a"}]}],
            "timeouts": {"create": "1m"}, "etag": "only the earlier provider had it",
        });
        let instance = json!({"schema_version": 3, "attributes": attributes, "private": "eyJzY2hlbWFfdmVyc2lvbiI6IjMifQ=="});
        let provider = format!(
            "provider[\"terraform.local/local/{}\"]",
            type_name.split_once('_').unwrap().0
        );
        let resource = json!({"mode": "managed", "type": type_name, "name": "it", "provider": provider, "instances": [instance]});
        let outputs = json!({"team": {"value": "web", "type": "string"}});
        let state = json!({"version": 4, "terraform_version": "1.5.0", "serial": 1, "lineage": "l", "outputs": outputs, "resources": [resource]});
        self.user.write("terraform.tfstate", &state.to_string());
    }

    /// Changes one stored attribute.
    fn store(&self, name: &str, value: Json) {
        let mut state = self.user.state();
        state["resources"][0]["instances"][0]["attributes"][name] = value;
        self.user.write("terraform.tfstate", &state.to_string());
    }
}

#[test]
fn blocks_are_created_changed_imported_and_removed() {
    for Heir { user, api, _folder } in Heir::each() {
        let path = "/teams/web/walls/1";
        user.config(&WALL.replace("size = 4", "size = 4\npin = \"hunter2\""))
            .apply();
        let object = api.object(path);
        assert_eq!(
            [&object["metadata"], &object["pin"]],
            [&json!({"label": "front"}), &json!("hunter2")]
        );
        assert!(
            object["rules"]
                .as_array()
                .unwrap()
                .contains(&held()["rules"][1]),
            "{object}"
        );
        assert_eq!(user.attributes("heir_wall.it")["id"], "web:1");
        assert!(!user.read("terraform.tfstate").contains("hunter2"));
        user.assert_empty_plan();

        let imported = WALL.replace("timeouts { create = \"1m\" }", "");
        user.config(&imported).forget("heir_wall.it");
        user.import("heir_wall.it", "web/1");
        user.assert_empty_plan();

        user.config(&without_rules(&imported)).apply();
        assert_eq!(api.object(path)["rules"], json!([]));
        user.assert_empty_plan();

        user.config(&WALL.replace("\"web\"", "\"ops\""));
        assert_eq!(user.planned_action("heir_wall.it"), "delete,create");
        user.config(&WALL.replace("size = 4", "memo = \"second\""))
            .apply_fails("`memo`");
    }
}

#[test]
fn another_providers_state_gives_an_empty_plan_and_keeps_its_id() {
    for it in Heir::each() {
        it.inherit("heir_wall");
        it.user
            .assert_empty_plan()
            .assert_says("`verbose` is deprecated");
        it.api.assert_no_write();
        it.user
            .config(&WALL.replace("note = \"first\"", "").replace("22", "443"))
            .apply();
        let object = it.api.object(PATH);
        assert!(
            object["note"].as_str().unwrap_or_default().is_empty(),
            "{object}"
        );
        assert!(
            object["rules"]
                .as_array()
                .unwrap()
                .contains(&json!({"port": 443})),
            "{object}"
        );
        assert_eq!(it.user.attributes("heir_wall.it")["id"], "web:7");
        it.user.assert_empty_plan();
        it.user.destroy();
        assert_eq!(it.api.object(PATH), Json::Null);
    }
}

#[test]
fn drift_and_removed_blocks_show_in_the_first_plan() {
    for it in Heir::each() {
        it.inherit("heir_wall");
        it.user.config(&without_rules(WALL));
        assert_eq!(it.user.planned_action("heir_wall.it"), "update");
        it.user.config(WALL);
        let mut drifted = held();
        drifted["rules"][1]["source"]["host"] = "anyone".into();
        it.api.put(PATH, drifted);
        assert_eq!(it.user.planned_action("heir_wall.it"), "update");
    }
}

#[test]
fn the_first_plan_neither_destroys_nor_forgets() {
    for it in Heir::each() {
        it.inherit("heir_wall");
        it.user
            .config(&WALL.replace("size = 4", "size = 5"))
            .apply_fails("-replace");
        it.user
            .config(&WALL.replace("size = 4", "zone = \"north\""))
            .apply_fails("cannot follow `zone`");

        it.inherit("heir_wall");
        it.api.store().objects.remove(PATH);
        it.user
            .config(WALL)
            .apply_fails("was taken over was not found");
        it.user
            .fail(&["destroy", "-auto-approve", "-refresh=false"]);
        assert!(it.user.instance("heir_wall.it").is_object());
        it.api.assert_no_write();
    }
}

#[test]
fn a_moved_block_takes_another_providers_type() {
    for it in Heir::each() {
        let moved =
            |from: &str| format!("{WALL}moved {{\nfrom = {from}.it\nto = heir_wall.it\n}}\n");
        it.inherit("heir_gate");
        it.user.config(&moved("heir_gate")).fail(&["plan"]);

        it.inherit("elder_firewall");
        // The client wants the earlier provider's schema too, which any plugin of that address gives.
        let state = it
            .user
            .read("terraform.tfstate")
            .replace("local/elder", "local/heir");
        it.user.write("terraform.tfstate", &state);
        it.user.config(&moved("elder_firewall")).apply();
        it.api.assert_no_write();
        assert_eq!(it.user.attributes("heir_wall.it")["wall_id"], "7");
        it.user.assert_empty_plan();
    }
}

#[test]
fn what_an_ignored_argument_said_keeps_an_object_from_being_deleted() {
    for it in Heir::each() {
        let refusal = |values: Json| {
            it.inherit("heir_wall");
            for (name, value) in values.as_object().unwrap() {
                it.store(name, value.clone());
            }
            it.user.config("").fail(&["apply", "-auto-approve"])
        };
        refusal(json!({"keep": true})).assert_says("`keep` protects this heir_wall");
        // A place may have the name of a key, and only the id may show that it is one.
        refusal(json!({"zone": "web"})).assert_says("cannot follow `zone`");
        refusal(json!({"id": "web:web:7", "wall_id": "7", "tenant": "web"}))
            .assert_says("cannot follow `tenant`");
        it.api.assert_no_write();
    }
}

#[test]
fn an_id_is_split_only_where_the_whole_means_no_other_object() {
    for it in Heir::each() {
        it.inherit("heir_gate");
        it.store("id", json!("web.front"));
        it.store("team", json!("web"));
        it.api.put(
            "/teams/web/gates/web.front",
            json!({"id": "web.front", "name": "ours"}),
        );
        it.api.put(
            "/teams/web/gates/front",
            json!({"id": "front", "name": "theirs"}),
        );
        it.user.config("").apply_fails("either of two objects");
        it.api.store().objects.remove("/teams/web/gates/web.front");
        it.user.apply();
        assert_eq!(it.api.object("/teams/web/gates/front"), Json::Null);
    }
}

#[test]
fn an_object_that_nothing_reads_keeps_the_id_of_its_create() {
    for Heir { user, api, _folder } in Heir::each() {
        user.config(r#"resource "heir_stub" "it" { name = "a" }"#)
            .apply();
        user.assert_empty_plan();
        user.destroy();
        let calls = api
            .take_requests()
            .into_iter()
            .map(|it| format!("{} {}", it.method, it.path));
        assert_eq!(Vec::from_iter(calls), ["POST /stubs", "DELETE /stubs/1"]);
    }
}
