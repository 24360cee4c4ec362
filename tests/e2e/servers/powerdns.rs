//! PowerDNS, whose one schema serves requests and answers alike.

use std::collections::BTreeSet;

use serde_json::{Value as Json, json};

use super::life::live;
use super::server::Server;
use crate::support::{Client, Workspace};

#[test]
fn powerdns_objects_live_their_lives() {
    let Some(server) = Server::start("powerdns", |server, request| {
        request.header("X-API-Key", server.setting("API_KEY"))
    }) else {
        return;
    };
    for client in Client::CURRENT {
        live(&server, client, include_str!("powerdns.yaml"), |_, _| {
            let zone = server.get("/servers/localhost/zones/example.test.");
            assert!(zone["rrsets"].to_string().contains("ns1.example.test."));
        });
        if let Some(workspace) = server.workspace(client) {
            records_change_and_the_zone_stays(&server, &workspace);
        }
    }
    if let Some(workspace) = server.workspace(Client::Terraform) {
        server.assert_learns_its_corrections(&workspace);
    }
}

fn records_change_and_the_zone_stays(server: &Server, workspace: &Workspace) {
    const ZONE: &str = "/servers/localhost/zones/records.test.";
    let apply = |hosts: &[(&str, &str)]| {
        let rrset = |(host, address): &(&str, &str)| {
            let records = json!([{"content": address}]);
            json!({"name": format!("{host}.records.test."), "type": "A", "ttl": 60, "records": records})
        };
        workspace.config(&format!(
            r#"resource "powerdns_zone" "it" {{
              server_id = "localhost"
              name      = "records.test."
              kind      = "Native"
              rrsets    = {}
            }}"#,
            Json::from_iter(hosts.iter().map(rrset))
        ));
        workspace.apply();
        workspace.assert_empty_plan();
        let zone = server.get(ZONE);
        let (addresses, others): (Vec<_>, Vec<_>) =
            (zone["rrsets"].as_array().unwrap().iter()).partition(|it| it["type"] == "A");
        let held = |it: &&Json| json!([it["name"], it["records"][0]["content"]]).to_string();
        let wanted = hosts.iter().map(rrset).collect::<Vec<_>>();
        assert_eq!(
            BTreeSet::from_iter(addresses.iter().map(held)),
            BTreeSet::from_iter(Vec::from_iter(&wanted).iter().map(held))
        );
        assert_eq!(others[0]["type"], "SOA");
    };
    apply(&[("www", "192.0.2.1"), ("old", "192.0.2.2")]);
    // A new zone would not have this.
    let mark = format!("{ZONE}/metadata/X-MARK");
    server.call(&format!("PUT {mark}"), &json!({"metadata": ["kept"]}));
    apply(&[("www", "192.0.2.3"), ("new", "192.0.2.4")]);
    assert_eq!(server.get(&mark)["metadata"], json!(["kept"]));
    workspace.destroy();
}
