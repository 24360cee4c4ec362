//! Text with `{placeholders}`: a path, a query or header value, a server or a lock.

use std::collections::BTreeMap;

use percent_encoding::percent_decode_str;

/// A parsed template.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Template {
    /// Its text and placeholders, in order. No text is empty.
    pub parts: Vec<Part>,
}

/// A piece of a [`Template`].
#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    /// Fixed text.
    Text(String),
    /// A value.
    Placeholder(Placeholder),
}

/// A name between braces.
#[derive(Clone, Debug, PartialEq)]
pub struct Placeholder {
    /// The name, without its star.
    pub name: String,
    /// The attribute or setting that it stands for.
    pub source: String,
    /// In a path it keeps slashes, and in a query it repeats the parameter.
    pub starred: bool,
}

impl Template {
    /// A template whose placeholders stand for what they name.
    pub fn parse(text: &str) -> Self {
        Self::bound(text, &BTreeMap::new())
    }

    /// A template of a call that has these `params`.
    pub fn bound(text: &str, params: &BTreeMap<String, String>) -> Self {
        let mut parts = Vec::new();
        let mut rest = text;
        while let Some((text, tail)) = rest.split_once('{')
            && let Some((written, after)) = tail.split_once('}')
        {
            let name = written.trim_end_matches('*');
            parts.push(Part::Text(text.to_owned()));
            parts.push(Part::Placeholder(Placeholder {
                name: name.to_owned(),
                source: params.get(name).map_or(name, String::as_str).to_owned(),
                starred: written.ends_with('*'),
            }));
            rest = after;
        }
        parts.push(Part::Text(rest.to_owned()));
        parts.retain(|part| !matches!(part, Part::Text(text) if text.is_empty()));
        Self { parts }
    }

    /// Its placeholders, in order.
    pub fn placeholders(&self) -> impl Iterator<Item = &Placeholder> {
        self.parts.iter().filter_map(|part| match part {
            Part::Placeholder(placeholder) => Some(placeholder),
            Part::Text(_) => None,
        })
    }

    /// The attributes and settings that it uses, in order.
    pub fn sources(&self) -> impl Iterator<Item = &str> {
        self.placeholders().map(|it| it.source.as_str())
    }

    /// Its text, with what `value` gives for each placeholder.
    pub fn fill<E>(
        &self,
        mut value: impl FnMut(&Placeholder) -> Result<String, E>,
    ) -> Result<String, E> {
        let filled = self.parts.iter().map(|part| match part {
            Part::Text(text) => Ok(text.clone()),
            Part::Placeholder(placeholder) => value(placeholder),
        });
        filled.collect()
    }

    /// The value of each source in a URL's path, if that ends as this template does.
    pub fn match_path(&self, path: &str) -> Option<BTreeMap<String, String>> {
        let mut actual = path.rsplit('/').filter(|segment| !segment.is_empty());
        let mut found = BTreeMap::new();
        for parts in self.segments().into_iter().rev() {
            let mut rest = actual.next()?;
            for (index, part) in parts.iter().enumerate() {
                match (part, parts.get(index + 1)) {
                    (Part::Text(text), _) => rest = rest.strip_prefix(text.as_str())?,
                    (Part::Placeholder(placeholder), next) => {
                        let end = match next {
                            Some(Part::Text(text)) => rest.rfind(text.as_str())?,
                            _ => rest.len(),
                        };
                        let value = percent_decode_str(&rest[..end]).decode_utf8().ok()?;
                        found.insert(placeholder.source.clone(), value.into_owned());
                        rest = &rest[end..];
                    }
                }
            }
            if !rest.is_empty() {
                return None;
            }
        }
        Some(found)
    }

    /// The parts between the slashes of a path.
    pub fn segments(&self) -> Vec<Vec<Part>> {
        let mut segments = Vec::new();
        let mut segment = Vec::new();
        for part in &self.parts {
            let Part::Text(text) = part else {
                segment.push(part.clone());
                continue;
            };
            for (index, text) in text.split('/').enumerate() {
                if index > 0 {
                    segments.push(std::mem::take(&mut segment));
                }
                segment.extend((!text.is_empty()).then(|| Part::Text(text.to_owned())));
            }
        }
        segments.push(segment);
        segments.retain(|segment| !segment.is_empty());
        segments
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_location_gives_back_the_values_in_it() {
        let params = BTreeMap::from([("Sid".into(), "sid".into())]);
        let template = Template::bound("/p/{project}/keys/{Sid}.json", &params);
        let found = template.match_path("/v1/p/a%20b/keys/k.1.json").unwrap();
        assert_eq!((&*found["project"], &*found["sid"]), ("a b", "k.1"));
        assert_eq!(template.match_path("/v1/p/a/jobs/1.json"), None);
    }
}
