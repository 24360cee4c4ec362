//! Objects that HashiCorp's own providers made, taken over with no edit of `tfgen.yaml`.

use serde_json::{Value as Json, json};

use super::server::Server;
use super::{kubernetes, vault};
use crate::support::{Client, Run, Workspace, conda_tool, exits, tfgen, tfgen_binary};

/// A user of the earlier provider.
struct User {
    workspace: Workspace,
    config: &'static str,
}

impl User {
    /// Applies `config` with that version of the server's provider, and generates ours beside it.
    fn new(
        server: &Server,
        version: &str,
        settings: &str,
        config: &'static str,
        flags: &[&str],
    ) -> Option<Self> {
        let name = server.name;
        let binaries = conda_tool(&format!("terraform-provider-{name}={version}"), "")?;
        let mirror = binaries.parent().unwrap().join("plugins");
        let workspace = Workspace::without_provider(Client::Terraform)?;
        workspace.cli_config(&format!("filesystem_mirror {{\npath = {mirror:?}\n}}"));
        workspace.write(
            "provider.tf",
            &format!("provider \"{name}\" {{\n{settings}\n}}\n"),
        );
        workspace.config(config).run(&["init"]);
        workspace.apply();
        let schema = workspace.run(&["providers", "schema", "-json"]).stdout;
        workspace.write("schema.json", &schema);

        let (description, source) = (
            server.description(),
            format!("registry.terraform.io/hashicorp/{name}"),
        );
        let new = [
            "new",
            description.to_str().unwrap(),
            "--replacing",
            "schema.json",
            "--source",
            &source,
            "--out",
            "crate",
        ];
        tfgen(&workspace.dir(), &[&new, flags].concat());
        Some(Self { workspace, config })
    }

    /// Runs the client with our provider.
    #[track_caller]
    fn run(&self, arguments: &[&str]) -> Run {
        let mut command = self.workspace.program(tfgen_binary());
        let client = self.workspace.client.executable().unwrap();
        exits(
            0,
            command
                .args(["dev", "crate", "--"])
                .arg(client)
                .args(arguments),
        )
    }

    #[track_caller]
    fn assert_empty_plan(&self) {
        self.run(&["plan", "-detailed-exitcode"]);
    }

    /// Changes values and removes the marked lines, which must replace nothing and change no id.
    #[track_caller]
    fn update(&self) {
        let ids = self.workspace.output("ids");
        let lines = self.config.lines().filter(|it| !it.ends_with("# removed"));
        let config = Vec::from_iter(lines).join("\n");
        self.workspace
            .config(&config.replace("one", "two").replace("600", "500"));
        let run = self.run(&["apply", "-auto-approve"]);
        run.assert_says("Resources: 0 added")
            .assert_says("0 destroyed");
        assert_eq!(self.workspace.output("ids"), ids);
        self.assert_empty_plan();
    }
}

/// Asserts each object's value at a pointer, and that it is gone after a destroy.
#[track_caller]
fn assert_held_until_destroyed(server: &Server, user: &User, expected: &[(&str, &str, Json)]) {
    for (path, pointer, value) in expected {
        let object = server.get(path);
        assert_eq!(
            object.pointer(pointer).unwrap_or(&Json::Null),
            value,
            "{path}: {object}"
        );
    }
    user.run(&["destroy", "-auto-approve"]);
    for (path, ..) in expected {
        let (status, body) = server.try_call(&format!("GET {path}"), &Json::Null);
        assert!([400, 404].contains(&status), "{path}: {status} {body}");
    }
}

#[test]
fn vault_objects_carry_over() {
    let Some(server) = Server::without_provider("vault", vault::SIGN) else {
        return;
    };
    let (endpoint, token) = (server.setting("ENDPOINT"), server.setting("TOKEN"));
    let address = endpoint.strip_suffix("/v1").unwrap();
    let settings = format!("address = {address:?}\ntoken = {token:?}\nskip_child_token = true");
    let Some(user) = User::new(
        &server,
        "5.9.0",
        &settings,
        include_str!("vault-earlier.tf"),
        &[],
    ) else {
        return;
    };
    let block = user.workspace.read("provider.tf");
    user.workspace
        .write("provider.tf", &block.replace(address, endpoint));
    user.assert_empty_plan();

    let by_id = |parent: &str, address: &str| {
        format!(
            "{parent}/{}",
            user.workspace.attributes(address)["id"].as_str().unwrap()
        )
    };
    let alias = by_id(
        "/identity/entity-alias/id",
        "vault_identity_entity_alias.it",
    );
    let totp = by_id("/identity/mfa/method/totp", "vault_identity_mfa_totp.it");
    let secret = server.get("/identity/oidc/client/wiki")["data"]["client_secret"].clone();
    let entity = user.workspace.attributes("vault_identity_entity.it")["id"].clone();
    user.update();
    #[rustfmt::skip]
    let expected = [
        ("/sys/policy/reader", "/data/rules", json!(r#"path "two/*" { capabilities = ["read"] }"#)),
        ("/sys/policies/password/letters", "/data/policy", json!("length = 20\nrule \"charset\" { charset = \"two\" }")),
        ("/sys/mounts/team/notes", "/data/description", json!("two")),
        ("/sys/auth/people", "/data/description", json!("two")),
        ("/auth/approle/role/deploy", "/data/token_policies", json!(["a", "two"])),
        ("/auth/approle/role/deploy", "/data/token_ttl", json!(500)),
        ("/auth/token/roles/ci", "/data/token_period", json!(500)),
        ("/identity/entity/name/ann", "/data/metadata/team", Json::Null),
        (&alias, "/data/name", json!("two")),
        ("/identity/group/name/web", "/data/policies", json!(["two"])),
        ("/identity/group/name/web", "/data/member_entity_ids", json!([entity])),
        ("/identity/oidc/key/signing", "/data/allowed_client_ids", json!(["*"])),
        ("/identity/oidc/role/worker", "/data/ttl", json!(500)),
        ("/identity/oidc/scope/groups", "/data/description", json!("two")),
        ("/identity/oidc/assignment/staff", "/data/entity_ids", json!([entity])),
        ("/identity/oidc/client/wiki", "/data/redirect_uris", json!(["http://127.0.0.1/two"])),
        ("/identity/oidc/client/wiki", "/data/client_secret", secret),
        (&totp, "/data/issuer", json!("two")),
        ("/identity/mfa/login-enforcement/staff", "/data/name", json!("staff")),
        ("/sys/quotas/rate-limit/secrets", "/data/rate", json!(500)),
        ("/sys/config/auditing/request-headers/X-Trace", "/data/X-Trace/hmac", json!(true)),
    ];
    assert_held_until_destroyed(&server, &user, &expected);
}

#[test]
fn a_namespace_and_config_maps_carry_over_with_their_blocks() {
    let Some(server) = Server::without_provider("kubernetes", kubernetes::SIGN) else {
        return;
    };
    let [host, token, authority] =
        ["ENDPOINT", "TOKEN", "CA_CERTIFICATE"].map(|it| server.setting(it));
    let settings =
        format!("host = {host:?}\ntoken = {token:?}\ncluster_ca_certificate = file({authority:?})");
    let only = ["--include", "namespace", "--include", "namespace_configmap"];
    let Some(user) = User::new(
        &server,
        "3.1.0",
        &settings,
        include_str!("kubernetes-earlier.tf"),
        &only,
    ) else {
        return;
    };
    user.assert_empty_plan();
    user.update();
    let settings = "/api/v1/namespaces/shop/configmaps/settings";
    let expected = [
        (
            "/api/v1/namespaces/shop",
            "/metadata/labels/team",
            json!("two"),
        ),
        (settings, "/data", json!({"mode": "two"})),
        (settings, "/metadata/annotations", Json::Null),
        (
            "/api/v1/namespaces/default/configmaps/plain",
            "/data",
            json!({"mode": "two"}),
        ),
    ];
    assert_held_until_destroyed(&server, &user, &expected);
}
