//! Puts a description's text into a Markdown page so that it cannot change the page around it.

use indexmap::IndexSet;

use crate::text::is_invisible;
use crate::words::capitalised;

/// The text on one line. Emphasis, code spans and web links survive; markup that could open a
/// block, embed HTML or load an image does not.
pub fn inline(text: &str) -> String {
    if text.is_empty() {
        return String::new();
    }
    let line = one_line(&text.replace("```", "`"));
    let has_code = line.matches('`').count().is_multiple_of(2) && !line.contains("``");
    let mut escaped = String::with_capacity(line.len());
    for (index, span) in line.split('`').enumerate() {
        if index > 0 {
            escaped += if has_code { "`" } else { "\\`" };
        }
        if has_code && index % 2 == 1 {
            escaped += span;
        } else {
            push_prose(&mut escaped, span);
        }
    }
    if opens_block(&escaped) {
        escaped.insert(0, '\\');
    }
    escaped
}

/// A description, as the parts of one item of a list.
#[derive(Default)]
pub struct ItemText {
    pub lead: String,
    /// The items of its own lists and the rows of its tables, such as what each allowed value means.
    pub items: Vec<String>,
    /// What follows those.
    pub rest: String,
}

pub fn item_text(text: &str) -> ItemText {
    let (mut parts, mut is_in_item) = (ItemText::default(), false);
    let lines = Vec::from_iter(text.lines().map(str::trim));
    for (at, line) in lines.iter().enumerate() {
        let is_header = line.starts_with('|')
            && lines
                .get(at + 1)
                .is_some_and(|it| !it.is_empty() && is_rule(it));
        let marked = ["* ", "- ", "+ "]
            .iter()
            .find_map(|it| line.strip_prefix(it));
        match (marked, parts.items.last_mut()) {
            _ if is_header || is_rule(line) => is_in_item = false,
            (Some(item), _) => {
                parts.items.push(item.into());
                is_in_item = true;
            }
            _ if line.starts_with('|') && line.ends_with('|') => {
                let cells = line.split('|').map(str::trim).filter(|it| !it.is_empty());
                parts.items.push(Vec::from_iter(cells).join(": "));
            }
            (_, Some(item)) if is_in_item => item.extend([" ", line]),
            (_, Some(_)) => parts.rest.extend([" ", line]),
            (_, None) => parts
                .lead
                .extend([" ", line.trim_start_matches(['#', ' '])]),
        }
    }
    let mut items = IndexSet::<_>::from_iter(parts.items.iter().map(|it| inline(it)));
    // A list that was cut short ends in the middle of an item.
    items.retain(|it| !it.ends_with('…') && !it.is_empty());
    ItemText {
        lead: sentence(inline(&first_telling(&parts.lead))),
        items: items.into_iter().collect(),
        rest: sentence(inline(&parts.rest)),
    }
}

/// An empty line, or the one under a table's header.
fn is_rule(line: &str) -> bool {
    line.is_empty() || (line.contains("--") && line.chars().all(|c| "|-: ".contains(c)))
}

/// A tool that merges schemas puts a bar between their descriptions.
fn first_telling(text: &str) -> String {
    let line = one_line(text);
    line.find(". | ")
        .map_or(line.clone(), |at| line[..=at].to_owned())
}

/// With a capital and a full stop.
pub fn sentence(text: String) -> String {
    let is_open = text.ends_with(|c: char| c.is_alphanumeric() || ")`\"".contains(c));
    let is_list_or_link = text.contains('\n')
        || text
            .rsplit(' ')
            .next()
            .is_some_and(|it| it.starts_with("http"));
    capitalised(&text) + if is_open && !is_list_or_link { "." } else { "" }
}

fn opens_block(line: &str) -> bool {
    let is_break = !line.is_empty() && line.chars().all(|c| "*_ ".contains(c));
    is_break || line.starts_with("* ") || line.starts_with(['#', '>', '-', '+', '=', '~', '|', '!'])
}

fn push_prose(escaped: &mut String, text: &str) {
    let is_web_link = |rest: &str| rest.starts_with("(https://") || rest.starts_with("(http://");
    for (index, c) in text.char_indices() {
        let rest = &text[index + c.len_utf8()..];
        match c {
            '<' => escaped.push_str("&lt;"),
            '\\' => escaped.push_str("\\\\"),
            '!' if rest.starts_with('[') => escaped.push_str("&#33;"),
            ']' if rest.starts_with(['(', ':']) && !is_web_link(rest) => escaped.push_str("\\]"),
            c => escaped.push(c),
        }
    }
}

pub fn one_line(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    let words = text.split(|c: char| c.is_whitespace() || is_invisible(c));
    for word in words.filter(|word| !word.is_empty()) {
        line.extend([word, " "]);
    }
    line.pop();
    line
}

/// The text's paragraphs. Lists and tables keep their shape, a heading becomes a bold line, and a
/// quotation becomes one of the registries' notes.
pub fn paragraphs(text: &str) -> Vec<String> {
    let text = text.replace("\r\n", "\n");
    let mut blocks = Vec::from_iter(
        text.split("\n\n")
            .map(str::trim)
            .filter(|it| !it.is_empty()),
    );
    // A description that was cut short may end in a heading with nothing under it.
    if blocks.len() > 1 {
        blocks.pop_if(|it| heading(it).is_some());
    }
    let blocks = blocks.into_iter().map(block);
    blocks.filter(|it| !it.is_empty()).collect()
}

fn heading(block: &str) -> Option<&str> {
    let title = block.strip_prefix('#')?.trim_start_matches('#');
    title.strip_prefix(' ').filter(|it| !it.contains('\n'))
}

fn block(text: &str) -> String {
    let lines = Vec::from_iter(text.lines().map(str::trim));
    let behind = |mark| Option::<Vec<_>>::from_iter(lines.iter().map(|it| it.strip_prefix(mark)));
    if let Some(title) = heading(text) {
        format!("**{}**", inline(title.trim_matches(['*', ' '])))
    } else if let Some(quoted) = behind('>') {
        note(quoted.join(" ").trim())
    } else if let Some(rows) = behind('|').filter(|it| it.len() > 1) {
        Vec::from_iter(rows.into_iter().map(table_row)).join("\n")
    } else {
        with_list(&lines)
    }
}

fn note(text: &str) -> String {
    let labelled = text.strip_prefix("[!").and_then(|it| it.split_once(']'));
    match labelled.unwrap_or(("", text)) {
        ("WARNING" | "CAUTION", text) => format!("~> {}", inline(text)),
        (_, text) => format!("-> {}", inline(text)),
    }
}

fn table_row(cells: &str) -> String {
    if cells.chars().all(|c| "|-: ".contains(c)) {
        format!("|{cells}")
    } else {
        format!("| {}", inline(cells))
    }
}

/// A paragraph, any list that follows it, or both.
fn with_list(lines: &[&str]) -> String {
    let item = |line: &&str| line.starts_with("- ") || line.starts_with("* ");
    let parts = lines.chunk_by(|_, next| !item(next)).map(|part| {
        let text = part.join(" ");
        if part.first().is_some_and(item) {
            format!("- {}", inline(&text[2..]))
        } else {
            sentence(inline(&text))
        }
    });
    Vec::from_iter(parts).join("\n")
}

/// A code span that holds exactly this text.
pub fn code(text: &str) -> String {
    match one_line(text) {
        text if text.is_empty() => "`\"\"`".to_owned(),
        text if text.contains('`') => format!("{0} {text} {0}", fence(&text, 1)),
        text => format!("`{text}`"),
    }
}

pub fn terraform_block(hcl: &str) -> String {
    format!("{0}terraform\n{hcl}{0}", fence(hcl, 3))
}

fn fence(text: &str, least: usize) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}

#[test]
fn blocks_keep_their_shape_and_their_text_stays_text() {
    let text = "## Use <b>\n\nFirst\nline:\n* one\n  more\n- # two\n\n\
                > [!WARNING]\n> Going <away>.\n\n\
                > Quoted\n\n| A | <i> |\n| --- | :-: |\n| ![x](y) | 2 |\n\n#### Errors";
    insta::assert_snapshot!(paragraphs(text).join("\n\n"), @r"
    **Use &lt;b>**

    First line:
    - one more
    - \# two

    ~> Going &lt;away>.

    -> Quoted

    | A | &lt;i> |
    | --- | :-: |
    | &#33;[x\](y) | 2 |
    ");
}
