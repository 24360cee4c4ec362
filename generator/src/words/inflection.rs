//! The singular and plural of the last word of a snake_case name.

use super::{among, ends_in, last_word};

/// Nouns with one form, and words whose final `s` is no plural.
const INVARIABLE: &str = "data metadata media series news info dns tls sms os aws gcs sts kms cors \
    https ips saas paas dbaas iaas postgres redis kubernetes k8s nfs ecs eks sks rds mtls ddos qos \
    whois analytics canvas lens oidc jwks sys kerberos thanos chaos cosmos macos ios atlas";
/// Singular and plural. Of two plurals, the first is the one to write.
const IRREGULAR: [(&str, &str); 20] = [
    ("person", "people"),
    ("child", "children"),
    ("index", "indexes"),
    ("index", "indices"),
    ("analysis", "analyses"),
    ("alias", "aliases"),
    ("status", "statuses"),
    ("bus", "buses"),
    ("cache", "caches"),
    ("cookie", "cookies"),
    ("movie", "movies"),
    ("criterion", "criteria"),
    ("shelf", "shelves"),
    ("api", "apis"),
    ("uri", "uris"),
    ("emoji", "emojis"),
    ("wiki", "wikis"),
    ("sku", "skus"),
    ("menu", "menus"),
    ("ip", "ips"),
];

pub fn singular(name: &str) -> String {
    inflect(name, |word| {
        if let Some((one, _)) = IRREGULAR
            .iter()
            .find(|(one, many)| word == *many || word == *one)
        {
            (*one).into()
        } else if !word.ends_with('s')
            || among(word, INVARIABLE)
            || ends_in(word, "ss us is")
            || word.len() < 3
        {
            word.into()
        } else if ends_in(word, "ies") {
            format!("{}y", &word[..word.len() - 3])
        } else if ends_in(word, "sses xes ches shes") {
            word[..word.len() - 2].into()
        } else {
            word[..word.len() - 1].into()
        }
    })
}

pub fn plural(name: &str) -> String {
    inflect(name, |word| {
        if let Some((_, many)) = IRREGULAR.iter().find(|(one, _)| word == *one) {
            (*many).into()
        } else if among(word, INVARIABLE) || is_plural(word) {
            word.into()
        } else if ends_in(word, "s x ch sh") {
            format!("{word}es")
        } else if ends_in(word, "y") && !ends_in(word, "ay ey oy uy") {
            format!("{}ies", &word[..word.len() - 1])
        } else {
            format!("{word}s")
        }
    })
}

pub fn is_plural(name: &str) -> bool {
    singular(name) != name
}

fn inflect(name: &str, change: impl Fn(&str) -> String) -> String {
    let word = last_word(name);
    let mut changed = change(word);
    changed.insert_str(0, &name[..name.len() - word.len()]);
    changed
}
