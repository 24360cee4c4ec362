//! Reads a value in the style that the description gives it. This shares nothing with the engine's
//! writer, so that a mistake in either shows.

use serde_json::Value as Json;
use tfgen_generator::spec::{Spelling, Style, Type};

use super::form::{Pairs, tree};
use crate::values::View;

/// One parameter or field. An error says what is wrong with its form.
pub(super) struct Styled<'a> {
    pub name: &'a str,
    pub spelling: Spelling,
    pub view: &'a View<'a>,
}

impl Styled<'_> {
    /// Takes it out of a query, a form or cookies. An exploded object takes the pairs that are not
    /// `anothers`.
    pub fn take(
        &self,
        pairs: &mut Pairs,
        anothers: impl Fn(&str) -> bool,
    ) -> Result<Option<Json>, String> {
        let (name, Spelling { style, explode }) = (self.name, self.spelling);
        let is_deep = |key: &str| key.strip_prefix(name).is_some_and(|it| it.starts_with('['));
        let mut take = |is_own: &dyn Fn(&str) -> bool| {
            Vec::from_iter(pairs.extract_if(.., |(key, _)| is_own(key)))
        };
        let (deep, plain) = (
            take(&|it| is_deep(it) && !anothers(it)),
            take(&|it| it == name),
        );
        let kind = self.view.kind();
        if style == Style::DeepObject && !deep.is_empty() {
            let below = deep
                .into_iter()
                .map(|(key, it)| (format!("it{}", &key[name.len()..]), it));
            return Ok(tree(below).get("it").cloned());
        }
        match (&plain[..], kind) {
            // OpenAPI has no form for a list of objects.
            _ if !deep.is_empty() && kind == Some(Type::Array) && self.is_nested() => {
                Ok(tree(deep.into_iter()).get(name).cloned())
            }
            _ if !deep.is_empty() => Err("is not written with brackets".into()),
            ([(_, text)], _) if text.is_empty() && style != Style::Json => Ok(Some("".into())),
            ([_, ..], Some(Type::Object | Type::Array)) if style == Style::DeepObject => {
                Err("is written with brackets".into())
            }
            (_, Some(Type::Object)) if explode && style != Style::DeepObject => {
                let is_key =
                    |key: &str| !self.view.has_properties() || self.view.property(key).is_some();
                let own = take(&|it| !anothers(it) && is_key(it.split('[').next().unwrap_or(it)));
                let all = Vec::from_iter(plain.into_iter().chain(own));
                Ok((!all.is_empty()).then(|| tree(all.into_iter())))
            }
            ([], _) => Ok(None),
            (_, Some(Type::Array)) if explode => {
                Ok(Some(plain.into_iter().map(|it| it.1).collect()))
            }
            ([(_, text)], _) => self.split(text).map(Some),
            (_, None) if explode => Ok(Some(plain.into_iter().map(|it| it.1).collect())),
            _ => Err("is given more than once".into()),
        }
    }

    /// Reads it from a segment of a path, or a header.
    pub fn read(&self, text: &str) -> Result<Json, String> {
        let lacks = |mark: &str| format!("does not start with `{mark}`");
        match self.spelling.style {
            Style::Label => self.split(text.strip_prefix('.').ok_or_else(|| lacks("."))?),
            Style::Matrix => {
                let parts = text.strip_prefix(';').ok_or_else(|| lacks(";"))?.split(';');
                let pairs = parts.map(|it| it.split_once('=').unwrap_or((it, "")));
                let mut pairs = Vec::from_iter(pairs.map(|(key, it)| (key.into(), it.into())));
                let own = self
                    .take(&mut pairs, |_| false)?
                    .filter(|_| pairs.is_empty());
                own.ok_or_else(|| lacks(&format!(";{}=", self.name)))
            }
            _ => self.split(text),
        }
    }

    fn split(&self, text: &str) -> Result<Json, String> {
        let Spelling { style, explode } = self.spelling;
        let parts = text.split(match style {
            Style::Json => return text.parse().map_err(|_| "is not JSON".into()),
            Style::SpaceDelimited => ' ',
            Style::PipeDelimited => '|',
            Style::TabDelimited => '\t',
            Style::Label if explode => '.',
            _ => ',',
        });
        let entries: Option<Json> = match self.view.kind() {
            Some(Type::Array) => return Ok(parts.collect()),
            Some(Type::Object) if explode => parts.map(|it| it.split_once('=')).collect(),
            Some(Type::Object) => (Vec::from_iter(parts).chunks(2))
                .map(|pair| Some((pair[0], *pair.get(1)?)))
                .collect(),
            _ => return Ok(text.into()),
        };
        entries.ok_or_else(|| "has a key without a value".into())
    }

    fn is_nested(&self) -> bool {
        matches!(
            self.view.element().kind(),
            Some(Type::Object | Type::Array) | None
        )
    }
}
