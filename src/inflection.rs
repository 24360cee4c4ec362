//! The singular and plural of the last word of a snake_case name.

/// Nouns with one form, and words whose final `s` is no plural.
const INVARIABLE: &str = "data metadata media series news info dns tls sms os aws gcs sts kms cors https ips saas paas \
    dbaas iaas postgres redis kubernetes k8s nfs ecs eks sks rds mtls ddos qos whois analytics canvas lens oidc jwks \
    sys kerberos thanos chaos cosmos macos ios atlas";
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

fn inflect(name: &str, change: impl Fn(&str) -> String) -> String {
    let word = name.rsplit('_').next().unwrap_or(name);
    format!("{}{}", &name[..name.len() - word.len()], change(word))
}

pub fn singular(name: &str) -> String {
    inflect(name, |word| {
        let ends = |endings: &str| endings.split(' ').any(|ending| word.ends_with(ending));
        if let Some((one, _)) = IRREGULAR
            .iter()
            .find(|(one, many)| word == *many || word == *one)
        {
            (*one).into()
        } else if is_invariable(word) || ends("ss us is") || word.len() < 3 {
            word.into()
        } else if ends("ies") {
            format!("{}y", &word[..word.len() - 3])
        } else if ends("sses xes ches shes") {
            word[..word.len() - 2].into()
        } else {
            word.strip_suffix('s').unwrap_or(word).into()
        }
    })
}

pub fn plural(name: &str) -> String {
    inflect(name, |word| {
        let ends = |endings: &str| endings.split(' ').any(|ending| word.ends_with(ending));
        if let Some((_, many)) = IRREGULAR.iter().find(|(one, _)| word == *one) {
            (*many).into()
        } else if is_invariable(word) || is_plural(word) {
            word.into()
        } else if ends("s x ch sh") {
            format!("{word}es")
        } else if ends("y") && !ends("ay ey oy uy") {
            format!("{}ies", &word[..word.len() - 1])
        } else {
            format!("{word}s")
        }
    })
}

pub fn is_plural(name: &str) -> bool {
    singular(name) != name
}

fn is_invariable(word: &str) -> bool {
    INVARIABLE.contains(word) && INVARIABLE.split_ascii_whitespace().any(|it| it == word)
}
