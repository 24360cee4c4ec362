//! Airflow, which serves two descriptions and issues tokens that expire.

use serde_json::{Value as Json, json};

use super::life::{PASSWORDS, live};
use super::server::{Server, answer};
use crate::support::Client;

#[test]
fn airflow_objects_live_their_lives_on_tokens_that_expire() {
    let Some(server) = Server::start("airflow", |server, request| {
        let token = log_in(
            server,
            server.setting("USERNAME"),
            server.setting("PASSWORD"),
        );
        request.bearer_auth(token.as_str().unwrap())
    }) else {
        return;
    };
    live(
        &server,
        Client::Terraform,
        include_str!("airflow.yaml"),
        |_, updates| {
            assert!(log_in(&server, "ann", PASSWORDS[updates]).is_string());
        },
    );
    a_token_that_expires_during_an_apply_is_replaced(&server);
}

fn log_in(server: &Server, username: &str, password: &str) -> Json {
    let credentials = json!({"username": username, "password": password});
    answer(server.request("POST /auth/token", &credentials)).1["access_token"].take()
}

fn a_token_that_expires_during_an_apply_is_replaced(server: &Server) {
    let Some(mut workspace) = server.workspace(Client::OpenTofu) else {
        return;
    };
    // A token lives for one second, and Airflow allows ten more.
    workspace.env("TF_LOG_PROVIDER", "debug").config(&format!(
        r#"
        ephemeral "airflow_oauth2_token" "admin" {{
          username = "{}"
          password = "{}"
        }}
        resource "airflow_connection" "early" {{
          connection_id = "early"
          conn_type     = "http"
          password_wo   = ephemeral.airflow_oauth2_token.admin.access_token
          provisioner "local-exec" {{ command = "sleep 12" }}
        }}
        resource "airflow_variable" "late" {{
          key   = "late"
          value = airflow_connection.early.connection_id
        }}"#,
        server.setting("USERNAME"),
        server.setting("PASSWORD"),
    ));
    workspace.apply().assert_says("/api/v2/variables/late: 401");
    assert_eq!(server.get("/api/v2/connections/early")["password"], "***");
    assert_eq!(server.get("/api/v2/variables/late")["value"], "early");
}
