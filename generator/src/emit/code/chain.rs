//! Chains of builder calls, and how they are laid out as lines of Rust.

use std::collections::BTreeSet;

const WIDTH: usize = 100;
const INDENT: &str = "    ";
const CLOSURE_START: &str = "|a| {";

/// An expression, laid out for a function's body, and the names that it needs from the model.
pub struct Declaration {
    pub expression: String,
    pub imports: String,
}

/// An argument.
pub enum Code {
    /// An expression that is never split, and the name that it needs from the model.
    Atom(String, Option<&'static str>),
    Chain(Chain),
    /// A closure that declares attributes.
    Attributes(Vec<Chain>),
}

/// An expression, and the methods that are called on its result.
pub struct Chain {
    /// The name that its start needs from the model.
    import: Option<&'static str>,
    /// The function that it starts by calling, or without arguments the value that it starts from.
    start: String,
    arguments: Option<Vec<Code>>,
    methods: Vec<(&'static str, Vec<Code>)>,
}

impl Chain {
    /// Starts from a constructor of one of the model's types.
    pub fn new(owner: &'static str, constructor: &str, arguments: Vec<Code>) -> Self {
        Self {
            import: Some(owner),
            ..Self::from_call(format!("{owner}::{constructor}"), arguments)
        }
    }

    pub fn from_call(function: String, arguments: Vec<Code>) -> Self {
        Self {
            import: None,
            start: function,
            arguments: Some(arguments),
            methods: Vec::new(),
        }
    }

    /// Starts from a variant of one of the model's enums.
    pub fn from_variant(owner: &'static str, variant: &str) -> Self {
        Self {
            arguments: None,
            ..Self::new(owner, variant, Vec::new())
        }
    }

    pub fn call(&mut self, method: &'static str, arguments: Vec<Code>) {
        self.methods.push((method, arguments));
    }

    /// Moves these methods to the end, in this order.
    pub fn ending_in(mut self, last: &[&str]) -> Self {
        self.methods
            .sort_by_key(|(method, _)| last.iter().position(|it| it == method));
        self
    }

    /// The chain as a function's body, with each of its own methods on a line.
    pub fn declaration(&self) -> Declaration {
        let mut printer = Printer::default();
        printer.start(self, 2);
        for (method, arguments) in &self.methods {
            printer.new_line(2);
            printer.method(method, arguments, 2);
        }
        let names = Vec::from_iter(printer.imports);
        Declaration {
            expression: printer.code,
            imports: match names[..] {
                [only] => only.to_owned(),
                _ => format!("{{{}}}", names.join(", ")),
            },
        }
    }

    /// Its length on one line.
    fn width(&self) -> usize {
        let methods = self.methods.iter().map(|(name, it)| method_width(name, it));
        self.start.len() + self.arguments.as_deref().map_or(0, list_width) + methods.sum::<usize>()
    }
}

fn method_width(name: &str, arguments: &[Code]) -> usize {
    ".".len() + name.len() + list_width(arguments)
}

/// The length of arguments in their brackets, up to the end of the line that a closure opens on.
fn list_width(arguments: &[Code]) -> usize {
    let widths = arguments.iter().map(|argument| match argument {
        Code::Atom(code, _) => code.len(),
        Code::Chain(chain) => chain.width(),
        Code::Attributes(_) => CLOSURE_START.len() - ")".len(),
    });
    // Each argument brings a comma and a space, or the two brackets.
    widths.sum::<usize>() + 2 * arguments.len().max(1)
}

/// Writes code that starts one level in. A `level` is that of the line which is being written.
#[derive(Default)]
struct Printer {
    code: String,
    imports: BTreeSet<&'static str>,
}

impl Printer {
    /// Fills lines with the chain's methods.
    fn chain(&mut self, chain: &Chain, level: usize) {
        self.start(chain, level);
        let mut line_level = level;
        for (method, arguments) in &chain.methods {
            if self.column() + method_width(method, arguments) >= WIDTH {
                line_level = level + 1;
                self.new_line(line_level);
            }
            self.method(method, arguments, line_level);
        }
    }

    fn start(&mut self, chain: &Chain, level: usize) {
        self.imports.extend(chain.import);
        self.code += &chain.start;
        if let Some(arguments) = &chain.arguments {
            self.arguments(arguments, level);
        }
    }

    fn method(&mut self, name: &str, arguments: &[Code], level: usize) {
        self.code.extend([".", name]);
        self.arguments(arguments, level);
    }

    fn arguments(&mut self, arguments: &[Code], level: usize) {
        self.code.push('(');
        for (index, argument) in arguments.iter().enumerate() {
            let overflows = |it: &Chain| self.column() + ", ".len() + it.width() >= WIDTH;
            match argument {
                _ if index == 0 => {}
                Code::Chain(chain) if overflows(chain) => {
                    self.code.push(',');
                    self.new_line(level + 1);
                }
                _ => self.code += ", ",
            }
            match argument {
                Code::Atom(code, import) => {
                    self.imports.extend(import);
                    self.code += code;
                }
                Code::Chain(chain) => self.chain(chain, level),
                Code::Attributes(chains) => self.closure(chains, level),
            }
        }
        self.code.push(')');
    }

    fn closure(&mut self, statements: &[Chain], level: usize) {
        self.code += CLOSURE_START;
        for statement in statements {
            self.new_line(level + 1);
            self.chain(statement, level + 1);
            self.code.push(';');
        }
        self.new_line(level);
        self.code.push('}');
    }

    fn new_line(&mut self, level: usize) {
        self.code.push('\n');
        self.code.extend(std::iter::repeat_n(INDENT, level));
    }

    fn column(&self) -> usize {
        match self.code.rsplit_once('\n') {
            Some((_, line)) => line.len(),
            None => INDENT.len() + self.code.len(),
        }
    }
}
