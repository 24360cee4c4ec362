//! Finds what the descriptions say of a call.

use std::collections::HashMap;

use tfgen_generator::pipeline::Resolved;
use tfgen_generator::spec::{Api, Content, Operation, Response, SchemaId, Status};
use tfgen_runtime::rest::model::Encoding;
use tfgen_runtime::rest::resolved::{Call, Resource};

use crate::values::View;

/// The descriptions' operations, by method and by path in either spelling.
pub struct Operations<'a>(HashMap<(&'a str, &'a str), Described<'a>>);

#[derive(Clone, Copy)]
pub(super) struct Described<'a> {
    pub api: &'a Api,
    pub operation: &'a Operation,
}

impl<'a> Operations<'a> {
    pub fn new(resolved: &'a Resolved) -> Self {
        let mut all = HashMap::new();
        for it in described(resolved) {
            let method = it.operation.method.as_str();
            all.entry((method, it.operation.path.as_str()))
                .or_insert(it);
            all.insert((method, it.operation.key.as_str()), it);
        }
        Self(all)
    }

    pub(super) fn of(&self, call: &Call) -> Option<Described<'a>> {
        let all: &HashMap<(&str, &str), _> = &self.0;
        let path = call.model.path.replace("*}", "}");
        all.get(&(call.model.method.as_str(), &path)).copied()
    }

    /// The schemas of the parameters by which a resource's calls send an attribute.
    pub(crate) fn parameters(&self, resource: &Resource, name: &str) -> Vec<View<'a>> {
        let updates = resource.update.iter().map(|write| &write.call);
        let calls = [resource.first_call(), &resource.read].into_iter();
        let calls = calls.chain(updates).chain(&resource.delete);
        calls.flat_map(|it| self.parameters_of(it, name)).collect()
    }

    /// The same for one call. A parameter that the call does not fill stands for its own name.
    pub(super) fn parameters_of(&self, call: &Call, name: &str) -> Vec<View<'a>> {
        let Some(described) = self.of(call) else {
            return Vec::new();
        };
        let is_wanted = |parameter: &String| {
            let mut others = call.parameters();
            let placeholder = match others.find(|(key, _)| key == parameter) {
                Some((_, template)) => template.placeholders().next(),
                None => call.placeholders().find(|it| it.name == *parameter),
            };
            placeholder.map_or(parameter, |it| &it.source) == name
        };
        let all = described.operation.parameters.iter();
        let wanted = all.filter(|it| is_wanted(&it.name));
        wanted.map(|it| described.view(Some(it.schema))).collect()
    }

    /// The schema of the body that a call writes, if it is an object's.
    pub(crate) fn body(&self, call: &Call) -> Option<View<'a>> {
        let described = self.of(call)?;
        let usual = match call.model.encoding {
            Encoding::Json => "application/json",
            Encoding::MergePatch => "application/merge-patch+json",
            Encoding::Form | Encoding::DeepForm => "application/x-www-form-urlencoded",
            Encoding::Multipart => "multipart/form-data",
            _ => return None,
        };
        let all = &described.operation.body.as_ref()?.content;
        let wanted = call.model.content_type.as_deref().unwrap_or(usual);
        let content = all
            .iter()
            .find(|it| wanted.split(';').next() == Some(&it.media_type));
        Some(described.view(content.or(all.first())?.schema))
    }

    /// The schema of the object in the answer to a read.
    pub(crate) fn object(&self, read: &Call) -> View<'a> {
        let mut view = self.of(read).map(|it| it.answer());
        if let Some(items) = &read.items {
            view = view.and_then(|it| it.at(items)?.below("*"));
        }
        let view = view.and_then(|it| it.at(&read.unwrap));
        view.unwrap_or_default()
    }
}

pub(super) fn described(resolved: &Resolved) -> impl Iterator<Item = Described<'_>> {
    resolved.descriptions.iter().flat_map(|it| {
        let api = &it.api;
        api.operations
            .iter()
            .map(move |operation| Described { api, operation })
    })
}

impl<'a> Described<'a> {
    pub(super) fn view(&self, schema: Option<SchemaId>) -> View<'a> {
        View::new(&self.api.schemas, schema)
    }

    /// The answer to give on success: of the status `favoured`, if it is declared, or the lowest.
    pub(super) fn success(&self, favoured: u16) -> Option<(u16, &'a Response)> {
        let ranked = self.operation.responses.iter().filter_map(|response| {
            let (rank, status) = match response.status {
                // No 204 can carry the body that this one declares.
                Status::Code(204) if favoured == 200 && json_content(response).is_some() => {
                    (204, 200)
                }
                Status::Code(code @ 200..300) => (if code == favoured { 0 } else { code }, code),
                Status::Range(2) => (300, favoured),
                Status::Default => (301, favoured),
                _ => return None,
            };
            Some((rank, (status, response)))
        });
        ranked.min_by_key(|it| it.0).map(|it| it.1)
    }

    /// The schema of a successful answer.
    pub(super) fn answer(&self) -> View<'a> {
        let content = self.success(200).and_then(|it| json_content(it.1));
        self.view(content.and_then(|it| it.schema))
    }
}

pub(super) fn json_content(response: &Response) -> Option<&Content> {
    let is_json = |it: &&Content| it.media_type.ends_with("json") || it.media_type == "*/*";
    response.content.iter().find(is_json)
}
