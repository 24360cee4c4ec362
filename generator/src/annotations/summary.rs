//! Which marks of the known conventions a provider's descriptions have, and which of them count.

use std::collections::BTreeMap;

use serde_json::{Value as Json, json};

use super::marks::{is_of_convention, is_understood};
use crate::spec::Api;

/// How often each key occurs.
#[derive(Default)]
pub struct Summary {
    understood: BTreeMap<String, usize>,
    not_understood: BTreeMap<String, usize>,
}

impl Summary {
    pub fn of<'a>(apis: impl Iterator<Item = &'a Api>) -> Self {
        let mut summary = Self::default();
        for api in apis {
            let operations = api.operations.iter();
            let parameters = operations.clone().flat_map(|it| &it.parameters);
            let marked = (api.schemas.iter().map(|it| &it.extensions))
                .chain(operations.map(|it| &it.extensions))
                .chain(parameters.map(|it| &it.extensions))
                .chain([&api.extensions]);
            for key in marked
                .flat_map(|it| it.keys())
                .filter(|it| is_of_convention(it))
            {
                let counts = match is_understood(key) {
                    true => &mut summary.understood,
                    false => &mut summary.not_understood,
                };
                *counts.entry(key.clone()).or_default() += 1;
            }
        }
        summary
    }

    /// Nothing, where there are no marks.
    pub fn to_json(&self) -> Option<Json> {
        let has_any = !self.understood.is_empty() || !self.not_understood.is_empty();
        has_any
            .then(|| json!({"understood": self.understood, "not_understood": self.not_understood}))
    }

    /// A line for each of the two groups that has any.
    pub fn to_text(&self) -> String {
        let groups = [
            ("understood", &self.understood),
            ("not understood, and left unused", &self.not_understood),
        ];
        let line = |(label, counts): (&str, &BTreeMap<String, usize>)| {
            let each = Vec::from_iter(counts.iter().map(|(key, count)| format!("{key} ({count})")));
            format!("Annotations {label}: {}.\n", each.join(", "))
        };
        groups
            .into_iter()
            .filter(|it| !it.1.is_empty())
            .map(line)
            .collect()
    }
}
