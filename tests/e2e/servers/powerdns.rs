//! PowerDNS, whose one schema serves requests and answers alike.

use super::life::live;
use super::server::Server;
use crate::support::Client;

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
    }
}
