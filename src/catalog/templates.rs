//! Writes templates with other names in their placeholders.

use tfgen_runtime::rest::resolved::{Part, Placeholder, Template};

/// An operation without the names of its placeholders, which do not change what it is.
pub fn outline_of(operation: &impl ToString) -> String {
    write(&Template::parse(&operation.to_string()), |_| String::new())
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
