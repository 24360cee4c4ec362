//! Kubernetes, whose keys lie in `metadata` and whose controllers write to objects after we do.

use reqwest::header::{CONTENT_TYPE, HeaderValue};
use serde_json::Value as Json;

use super::life::live;
use super::server::{Server, Sign};
use crate::support::Client;

pub const SIGN: Sign = |server, request| {
    let patch = HeaderValue::from_static("application/merge-patch+json");
    let request = request.headers([(CONTENT_TYPE, patch)].into_iter().collect());
    request.bearer_auth(server.setting("TOKEN"))
};

#[test]
fn kubernetes_objects_live_their_lives_and_a_namespace_is_gone_when_destroy_ends() {
    let Some(server) = Server::start("kubernetes", SIGN) else {
        return;
    };
    let kinds = include_str!("kubernetes.yaml");
    live(&server, Client::Terraform, kinds, |_, _| {});

    let Some(workspace) = server.workspace(Client::OpenTofu) else {
        return;
    };
    let status = || {
        server
            .try_call("GET /api/v1/namespaces/shop", &Json::Null)
            .0
    };
    workspace.config(r#"resource "kubernetes_namespace" "shop" { name = "shop" }"#);
    workspace.apply();
    workspace.assert_empty_plan();
    assert_eq!(status(), 200);
    workspace.destroy();
    assert_eq!(status(), 404);
    let learned = server.learn(&workspace, &["storageclass"]);
    assert_eq!(
        learned["storageclass"]["attributes"]["parameters"]["replace"],
        true
    );
    server.test(&workspace, &["storageclass"]);
}
