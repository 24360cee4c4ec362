//! One page: a description, an example, and the schema object by object.

use std::collections::VecDeque;

use askama::Template;
use serde_json::Value as Json;
use tfgen_runtime::{Attribute, Schema};

use super::attribute::{Declared, describe};
use super::markdown::{inline, one_line, paragraphs, terraform_block};
use crate::config::yaml;
use crate::text::dotted;
use crate::words::abridge;

/// The registries refuse a page of 500 KB.
const SCHEMA_BUDGET: usize = 400_000;
const LONGEST_SUMMARY: usize = 300;
/// Ends what tfgen writes of a page.
pub const OWN_TEXT_MARK: &str = "<!-- What you add below this line is yours: tfgen keeps it. -->";

#[derive(Template)]
#[template(path = "docs/page.md.askama", escape = "none")]
pub struct Page {
    title: String,
    /// It and the summary are in YAML.
    subcategory: Option<String>,
    summary: String,
    paragraphs: Vec<String>,
    example: String,
    pub before_schema: String,
    sections: Vec<Section>,
    /// Some nested objects did not fit.
    abridged: bool,
    pub ending: String,
}

/// The attributes of one object.
struct Section {
    heading: String,
    groups: Vec<Group>,
}

struct Group {
    label: &'static str,
    lines: Vec<String>,
}

/// An object that is still to get its section.
struct Object<'a> {
    /// Empty for the block itself.
    path: String,
    attributes: &'a [Attribute],
    declared: Option<Declared<'a>>,
}

impl Page {
    pub fn new(title: String, schema: &Schema, declared: Option<Declared>, example: &str) -> Self {
        let mut paragraphs = paragraphs(&schema.description);
        let first = paragraphs.first().unwrap_or(&title);
        let summary = shortened(one_line(first));
        if let Some(advice) = &schema.deprecation {
            paragraphs.insert(0, format!("~> **Deprecated.** {}", inline(advice)));
        }
        // Breadth first, so that only the deepest objects are lost to the budget.
        let mut queue = VecDeque::from([Object {
            path: String::new(),
            attributes: &schema.attributes,
            declared,
        }]);
        let (mut sections, mut size) = (Vec::new(), 0);
        while size < SCHEMA_BUDGET
            && let Some(object) = queue.pop_front()
        {
            let section = Section::new(&object, &mut queue);
            size += section.size();
            sections.push(section);
        }
        Self {
            title,
            subcategory: None,
            summary: in_yaml(summary),
            paragraphs,
            example: terraform_block(example),
            sections,
            abridged: !queue.is_empty(),
            before_schema: String::new(),
            ending: String::new(),
        }
    }

    pub fn list_under(&mut self, heading: &str) {
        let heading = Some(one_line(heading)).filter(|it| !it.is_empty());
        self.subcategory = heading.map(|it| Json::from(it).to_string());
    }

    pub fn also_called(&mut self, provider: &str, aliases: &[String]) {
        let note =
            |it| format!("-> Its former name, `{provider}_{it}`, still works and is deprecated.");
        self.paragraphs.extend(aliases.iter().map(note));
    }
}

fn in_yaml(text: String) -> String {
    yaml::print(&text.into()).trim_end().to_owned()
}

impl Section {
    /// Describes an object, and queues the objects in it.
    fn new<'a>(object: &Object<'a>, queue: &mut VecDeque<Object<'a>>) -> Self {
        let [mut required, mut optional, mut read_only] = <[Vec<String>; 3]>::default();
        let mut attributes = Vec::from_iter(object.attributes);
        attributes.sort_by_key(|it| &it.name);
        for attribute in attributes {
            let declared = object.declared.and_then(|it| it.child(&attribute.name));
            let (mut line, list) = describe(attribute, declared);
            if let Some((_, attributes)) = attribute.children() {
                let path = dotted(&object.path, &attribute.name);
                line += &format!(" See [below](#{}).", anchor(&path));
                queue.push_back(Object {
                    path,
                    attributes,
                    declared,
                });
            }
            line += &list;
            if attribute.required
                || attribute.min_items > 0
                || declared.is_some_and(|it| it.is_needed_to_create())
            {
                required.push(line);
            } else if attribute.optional || !attribute.computed {
                optional.push(line);
            } else {
                read_only.push(line);
            }
        }
        let groups = [
            ("Required:", required),
            ("Optional:", optional),
            ("Read-only:", read_only),
        ];
        let groups = groups.into_iter().filter(|(_, lines)| !lines.is_empty());
        Self {
            heading: match object.path.as_str() {
                "" => "## Schema".to_owned(),
                path => format!("<a id=\"{}\"></a>\n\n### `{path}`", anchor(path)),
            },
            groups: groups
                .map(|(label, lines)| Group { label, lines })
                .collect(),
        }
    }

    /// About how many bytes it takes, with its labels and bullets.
    fn size(&self) -> usize {
        let lines = self.groups.iter().flat_map(|group| &group.lines);
        self.heading.len() + 40 + lines.map(|line| line.len() + 3).sum::<usize>()
    }
}

fn anchor(path: &str) -> String {
    format!("nested--{}", path.replace('.', "--"))
}

/// As many whole sentences as a summary has room for, or else as many words.
fn shortened(text: String) -> String {
    let end = text.char_indices().nth(LONGEST_SUMMARY);
    abridge(&text, end.map_or(text.len(), |it| it.0))
}

#[cfg(test)]
mod tests {
    use super::shortened;

    #[test]
    fn a_long_summary_ends_with_a_sentence_or_a_word() {
        let long = "größer ".repeat(50);
        assert_eq!(shortened(format!("A disk. {long}")), "A disk.");
        assert!(shortened(long).ends_with(" größer…"));
    }
}
