use base64::Engine;
use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE};

use super::Scanner;

const KEY: &str = "k7Qm2xVb9Lr4t8WnZp3cH6yDs1Fg5Ja0UeXo4Ni7";

#[test]
fn a_secret_is_hidden_however_it_is_quoted() {
    let scanner = Scanner::new([r#"p@ss "wörd"/<1>🔑"#, "Bearer abcdefgh"]);
    for quoted in [
        r#"p@ss "wörd"/<1>🔑"#,
        r#"p@ss \"wörd\"\/<1>🔑"#,
        r#"p@ss \\\"wörd\\\"/<1>🔑"#,
        r#"p@ss \"w\u00F6rd\"/\u003c1\u003e\ud83d\udd11"#,
        "p%40ss+%22w%C3%B6rd%22%2F%3C1%3E%F0%9F%94%91",
        "p%2540ss%2520%2522w%25c3%25b6rd%2522/<1>🔑",
        "p@ss &quot;w&#246;rd&#x22;/&lt;1&gt;🔑",
        "abcdefgh",
        "6162636465666768",
    ] {
        assert_eq!(scanner.hide(&format!("got {quoted}!")), "got (sensitive)!");
        assert!(scanner.finds(quoted), "{quoted}");
    }
}

#[test]
fn a_secret_is_found_anywhere_in_base64() {
    for secret in ["hunter2", "a?>~long~?>enough?"] {
        for before in ["", "a", "u:", "admin:"] {
            for alphabet in [BASE64_STANDARD, BASE64_URL_SAFE] {
                let text = alphabet.encode(format!("{before}{secret}@host"));
                assert!(Scanner::new([secret]).finds(&text), "{before}{secret}");
            }
        }
    }
}

#[test]
fn a_short_secret_counts_only_on_its_own() {
    let scanner = Scanner::new(["4821"]);
    assert_eq!(
        scanner.hide("100,,4821# x4821"),
        "100,,(sensitive)# x(sensitive)"
    );
    assert!(!scanner.finds("order 948210"));
}

#[test]
fn a_message_hides_fragments_that_state_may_keep() {
    let scanner = Scanner::new([KEY, "db://admin:x@db.example.com/shop"]);
    let cut = format!("{}...{}", &KEY[..12], &KEY[28..]);
    assert_eq!(scanner.hide(&cut), "(sensitive)...(sensitive)");
    assert!(!scanner.finds(&cut) && scanner.finds(&KEY[5..25]));
    let owned = Scanner::new([format!("0f8fad5b-d9cb-469f-a165-70867728950e.{KEY}")]);
    assert!(!owned.finds("0f8fad5b-d9cb-469f-a165-70867728950e") && owned.finds(KEY));
    assert!(!scanner.finds("https://db.example.com/shop"));
    assert_eq!(scanner.hide_whole("db.example.com"), "db.example.com");
}

#[test]
fn what_stands_in_a_secrets_place_is_hidden_unseen() {
    for text in [
        "db://admin:§@host/one",
        "db://admin:ab/§@host/one",
        "https://ghp_0123456789§@host/repo.git",
        "https://host/hook?a=1&access_token=§&b=2",
        "Server=db;Password=§;User=me",
        r#"{"id": 7, "clientSecret": "a §"}"#,
        r#"{\"api_key\":\"§\"}"#,
        "password: §",
        "<Error><ClientSecret>§</ClientSecret>",
        "sent Authorization: Bearer §",
        "next=%2Fcb%3Faccess_token%3D§",
        r#"{"api_keys"=>["a1", "§"]}"#,
        "admin:§@db.example.com",
        "app:§@tcp(db:3306)/shop",
        "app:§@db:5432/shop",
        "psql --user app --password § --quiet",
    ] {
        let hidden = Scanner::default().hide(&text.replace('§', "k7Qm2xVb"));
        assert!(
            !hidden.contains("k7Q") && hidden.contains("(sensitive)"),
            "{hidden}"
        );
    }
    for text in [
        "https://host:8443/a@b ssh://git@host/x mailto:a@b.c user:ann@example.com app:1@sha256:0a1b",
        "db://admin:***@host db://admin:<password>@host",
        "docker://nginx:1.25@sha256:0a1b PWD=/app TOKEN=$CI_TOKEN routing_key=orders",
        "user:johnsmith1@example.com serviceAccount:sa-12345678@p.iam.example.com sip:ann@host:5060",
        "abfss://landing-zone-2024@store.example.net https://contosoengineering1@git.example.com",
        "jdbc:oracle:thin:@db:1521/shop npm:left2pad1x@3.0.0 Basic Plan2024",
        "arn:cloud:vault:eu:1:secret:prod/db-AbC123",
        "password: is too short; next_page_token=abc; has_password=true; token=${TOKEN}",
        r#"{"secret": {"name": "db-1234567"}, "password": ""} é= :é"#,
    ] {
        assert_eq!(Scanner::default().hide(text), text);
    }
}
