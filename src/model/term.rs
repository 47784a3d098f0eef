//! Expressions as the sources write them, cut down to what decides where a value comes from.

use std::rc::Rc;

use super::{ListKind, ObjectKind, Place, Step, Value};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Term {
    pub kind: TermKind,
    pub place: Place,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum TermKind {
    /// Null, a bool, a number or a string.
    Constant(Value),
    /// The first word of a reference, such as `var` or `aws_vpc`, or a loop's variable.
    Name(String),
    Select(Box<Term>, Vec<Selector>),
    Tuple(Vec<Rc<Term>>),
    Object {
        /// Sorted by name.
        named: Vec<(String, Term)>,
        /// Those whose key is an expression.
        computed: Vec<[Term; 2]>,
    },
    Call(Call),
    /// The condition, and the two results.
    Conditional(Box<[Term; 3]>),
    For(Box<For>),
    /// The parts of a string.
    Template(Vec<Term>),
    /// The strings of a list, one after the other. It is what `%{ for }` gives.
    Join(Box<Term>),
    Unary(UnaryOperator, Box<Term>),
    Binary(BinaryOperator, Box<[Term; 2]>),
    /// An argument in the content of a `dynamic` block.
    Dynamic {
        iterator: String,
        collection: Rc<Term>,
        content: Rc<Term>,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum UnaryOperator {
    Not,
    Negate,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BinaryOperator {
    Or,
    And,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

impl UnaryOperator {
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Not => "!",
            Self::Negate => "-",
        }
    }
}

impl BinaryOperator {
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Or => "||",
            Self::And => "&&",
            Self::Equal => "==",
            Self::NotEqual => "!=",
            Self::Less => "<",
            Self::LessOrEqual => "<=",
            Self::Greater => ">",
            Self::GreaterOrEqual => ">=",
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Remainder => "%",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Selector {
    Step(Step),
    Computed(Term),
    /// The selectors after it apply to each element.
    Splat,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Call {
    pub function: Rc<str>,
    pub arguments: Vec<Term>,
    /// The last argument is a list of further arguments: `merge(maps...)`.
    pub expands: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct For {
    pub key_name: Option<String>,
    pub value_name: String,
    pub collection: Term,
    /// Only where the result is an object.
    pub key: Option<Term>,
    pub value: Term,
    /// Values with the same key are gathered in a list.
    pub groups: bool,
    pub filter: Option<Term>,
}

impl Term {
    /// The value, if the term is nothing but literals.
    pub fn literal(&self) -> Option<Value> {
        match &self.kind {
            TermKind::Constant(value) => Some(value.clone()),
            TermKind::Tuple(items) => Some(Value::list(
                ListKind::Unspecified,
                items.iter().map(|item| item.literal()).collect::<Option<Vec<_>>>()?,
            )),
            TermKind::Object { named, computed } if computed.is_empty() => {
                let entries = named.iter().map(|(name, term)| Some((name.clone(), term.literal()?)));
                Some(Value::object(ObjectKind::Unspecified, entries.collect::<Option<Vec<_>>>()?))
            }
            _ => None,
        }
    }

    /// The term as plan JSON spells a reference, if it is one. A splat or a computed key is `[*]`.
    pub fn reference(&self) -> Option<String> {
        match &self.kind {
            TermKind::Name(name) => Some(name.clone()),
            TermKind::Select(base, selectors) => Some(selectors.iter().fold(base.reference()?, |text, selector| {
                if let Selector::Step(step) = selector { text + &step.to_string() } else { text + "[*]" }
            })),
            _ => None,
        }
    }

    /// Visits this term and all those in it. The start of a reference is no term of its own.
    pub fn for_each<'a>(&'a self, visit: &mut dyn FnMut(&'a Self)) {
        visit(self);
        let mut descend = |term: &'a Self| term.for_each(visit);
        match &self.kind {
            TermKind::Constant(_) | TermKind::Name(_) => {}
            TermKind::Select(base, selectors) => {
                if !matches!(base.kind, TermKind::Name(_)) {
                    descend(base);
                }
                for selector in selectors {
                    if let Selector::Computed(key) = selector {
                        descend(key);
                    }
                }
            }
            TermKind::Tuple(items) => items.iter().for_each(|item| descend(item)),
            TermKind::Template(terms) | TermKind::Call(Call { arguments: terms, .. }) => terms.iter().for_each(descend),
            TermKind::Object { named, computed } => {
                named.iter().map(|(_, term)| term).chain(computed.iter().flatten()).for_each(descend);
            }
            TermKind::Join(term) | TermKind::Unary(_, term) => descend(term),
            TermKind::Binary(_, terms) => terms.iter().for_each(descend),
            TermKind::Conditional(terms) => terms.iter().for_each(descend),
            TermKind::For(each) => {
                [&each.collection, &each.value].into_iter().chain(&each.key).chain(&each.filter).for_each(descend);
            }
            TermKind::Dynamic { collection, content, .. } => [&**collection, content].into_iter().for_each(descend),
        }
    }
}
