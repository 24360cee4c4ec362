//! A model as lines of text for tests to look in.
//!
//! A type is `KIND name [identity]`. A call is `name.role METHOD /path` and then `name.role.field value` for each
//! field that is set. An attribute is `name.path: type flags`, ending in `;`.

use std::fmt::Write;

use tfgen_runtime::rest::model::{Attribute, Call, Presence};

use crate::infer::Inferred;

/// Each field that differs from its default, with its value as `Debug` writes it, less the quotes and `Some`.
macro_rules! changed {
    ($value:expr, $type:ty: $($field:ident)*) => {
        [$(($value.$field != <$type>::default().$field).then(|| (stringify!($field), plain(&$value.$field)))),*].into_iter().flatten()
    };
}

fn plain(value: &impl std::fmt::Debug) -> String {
    let text = format!("{value:?}").replace('"', "");
    text.strip_prefix("Some(")
        .and_then(|rest| rest.strip_suffix(')'))
        .unwrap_or(&text)
        .into()
}

pub fn of(inferred: &Inferred) -> String {
    let (model, mut text) = (&inferred.model, Summary(String::new()));
    let provider = &model.provider;
    text.line(format!(
        "provider {} endpoint {} oauth2 {}",
        provider.name,
        plain(&provider.endpoint),
        plain(&provider.oauth2)
    ));
    provider.settings.iter().for_each(|(name, setting)| {
        text.line(format!("setting {name} {}", plain(&setting.fallback)))
    });
    provider.api_keys.iter().for_each(|(name, key)| {
        text.line(format!(
            "key {name} {:?} {}: {}…",
            key.place, key.name, key.prefix
        ))
    });
    for (name, it) in &model.resources {
        text.line(format!("resource {name} {}", plain(&it.identity)));
        changed!(it, tfgen_runtime::rest::model::Resource: mutable_identity wait lock)
            .for_each(|(field, value)| text.line(format!("{name}.{field} {value}")));
        let calls = [
            ("create", it.create.as_ref()),
            ("read", Some(&it.read)),
            ("update", it.update.as_ref()),
            ("delete", it.delete.as_ref()),
            ("list", it.list.as_ref()),
        ];
        text.parts(name, &calls, &it.attributes);
    }
    for (name, it) in &model.data_sources {
        text.line(format!("data {name}"));
        text.parts(
            &format!("data.{name}"),
            &[("read", Some(&it.read))],
            &it.attributes,
        );
    }
    for (name, it) in &model.ephemeral_resources {
        text.line(format!("ephemeral {name} expires {}", plain(&it.expires)));
        text.parts(
            name,
            &[
                ("open", Some(&it.open)),
                ("renew", it.renew.as_ref()),
                ("close", it.close.as_ref()),
            ],
            &it.attributes,
        );
    }
    for (name, it) in &model.actions {
        text.line(format!("action {name}"));
        text.parts(name, &[("invoke", Some(&it.invoke))], &it.attributes);
    }
    inferred.skipped.iter().for_each(|skipped| {
        text.line(format!("skipped {}: {}", skipped.operation, skipped.reason))
    });
    text.0
}

struct Summary(String);

impl Summary {
    fn line(&mut self, line: String) {
        writeln!(self.0, "{line}").unwrap();
    }

    fn parts(&mut self, name: &str, calls: &[(&str, Option<&Call>)], attributes: &[Attribute]) {
        for (role, call) in calls
            .iter()
            .filter_map(|(role, call)| Some((role, (*call)?)))
        {
            self.line(format!("{name}.{role} {call}"));
            let fields = changed!(call, Call: server params query headers anonymous encoding content_type wrap constants always
                partial mask idempotency_header if_match unwrap items paging gone gone_when existed);
            fields.for_each(|(field, value)| self.line(format!("{name}.{role}.{field} {value}")));
            if let Some(poll) = &call.poll {
                self.line(format!(
                    "{name}.{role}.poll {} {} until {} id {}",
                    poll.call,
                    plain(&poll.from),
                    plain(&poll.status.ready),
                    plain(&poll.id)
                ));
            }
        }
        for attribute in attributes {
            let mut line = format!("{name}.{}: {}", attribute.name, attribute.kind);
            line += match attribute.presence {
                Presence::Required => " required",
                Presence::Computed => " computed",
                _ => "",
            };
            let fields = changed!(attribute, Attribute: field read_field update_field parameter setting replace update_only unreturned
                volatile sensitive write_only ordered variant constants nullable deprecated default clear values minimum maximum
                min_length max_length min_items max_items pattern);
            for (field, value) in fields {
                line += &if value == "true" {
                    format!(" {field}")
                } else {
                    format!(" {field}={value}")
                };
            }
            self.line(line + ";");
            self.parts(
                &format!("{name}.{}", attribute.name),
                &[],
                &attribute.attributes,
            );
        }
    }
}
