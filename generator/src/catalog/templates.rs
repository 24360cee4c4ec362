//! Writes templates with other names in their placeholders.

use std::collections::BTreeMap;

use tfgen_runtime::rest::resolved::{Call, Part, Placeholder, Template};

/// An operation without the names of its placeholders, which do not change what it is.
pub fn outline_of(operation: &impl ToString) -> String {
    write(&Template::parse(&operation.to_string()), |_| String::new())
}

/// The attribute that fills each place of a request: a placeholder of its path by its number, and any
/// other parameter by its name.
pub fn sources_by_place(call: &Call) -> BTreeMap<String, String> {
    let in_path = (0..)
        .map(|at: u32| format!("/{at}"))
        .zip(call.path.sources());
    let others = call.parameters();
    let others = others.filter_map(|(name, it)| Some((name.clone(), it.sources().next()?)));
    (in_path
        .chain(others)
        .map(|(place, it)| (place, it.to_owned())))
    .collect()
}

/// The template's text, with `name` for each placeholder.
pub fn respell<'a>(template: &'a Template, name: impl Fn(&'a Placeholder) -> &'a str) -> String {
    write(template, |it| {
        format!("{}{}", name(it), if it.starred { "*" } else { "" })
    })
}

fn write<'a>(template: &'a Template, inside: impl Fn(&'a Placeholder) -> String) -> String {
    let parts = template.parts.iter().map(|part| match part {
        Part::Text(text) => text.clone(),
        Part::Placeholder(placeholder) => format!("{{{}}}", inside(placeholder)),
    });
    parts.collect()
}
