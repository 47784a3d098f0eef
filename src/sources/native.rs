//! HCL's own syntax, from the tree that `hcl-edit` gives.

use std::ops::Range;
use std::rc::Rc;

use hcl_edit::Span;
use hcl_edit::expr::{Expression, ForExpr, FuncCall, ObjectKey, Traversal, TraversalOperator};
use hcl_edit::structure::{self, Structure};
use hcl_edit::template::{Directive, Element, Template};

use super::syntax::{Block, Body, SyntaxError, object};
use crate::model::{Call, For, Number, Place, Selector, SourceFile, Step, Term, TermKind, Value};

pub fn parse(file: &Rc<SourceFile>) -> Result<Body, SyntaxError> {
    let body = super::lenient::parse(&file.text).map_err(|error| SyntaxError {
        line: file.line_at(error.location().offset()),
        is_too_deep: error.message().contains("depth"),
    })?;
    Ok(Lowering { file, within: None }.body(&body))
}

/// A string of a `.tf.json` file, which is a template.
pub fn template(text: &str, place: &Place) -> Option<Term> {
    let template = hcl_edit::parser::parse_template(text).ok()?;
    Some(Lowering { file: &place.file, within: Some(&place.bytes) }.template(&template, place.clone()))
}

/// A string of a `.tf.json` file that stands for an expression, as those in `depends_on` do.
pub fn expression(text: &str, place: &Place) -> Option<Term> {
    let expression = hcl_edit::parser::parse_expr(text).ok()?;
    Some(Lowering { file: &place.file, within: Some(&place.bytes) }.term(&expression, place))
}

struct Lowering<'a> {
    file: &'a Rc<SourceFile>,
    /// The JSON string that is being read. Everything in it has its place.
    within: Option<&'a Range<usize>>,
}

impl Lowering<'_> {
    fn place(&self, item: &impl Span) -> Option<Place> {
        Some(Place { file: Rc::clone(self.file), bytes: self.within.cloned().or_else(|| item.span())? })
    }

    fn body(&self, parsed: &structure::Body) -> Body {
        let mut body = Body::default();
        for structure in parsed {
            let place = self.place(structure).unwrap_or_else(|| Place { file: Rc::clone(self.file), bytes: 0..0 });
            match structure {
                Structure::Attribute(it) => {
                    body.attributes.push((it.key.as_str().into(), self.term(&it.value, &place).into()));
                }
                Structure::Block(it) => body.blocks.push(Block {
                    kind: it.ident.as_str().into(),
                    labels: it.labels.iter().map(|label| label.as_str().into()).collect(),
                    body: self.body(&it.body),
                    place,
                }),
            }
        }
        body
    }

    fn term(&self, expression: &Expression, around: &Place) -> Term {
        let place = self.place(expression).unwrap_or_else(|| around.clone());
        let term = |inner| self.term(inner, &place);
        let kind = match expression {
            Expression::Parenthesis(it) => return term(it.inner()),
            Expression::StringTemplate(it) => return self.template(it, place),
            Expression::HeredocTemplate(it) => return self.template(&it.template, place),
            Expression::Traversal(it) => return self.traversal(it, &place),
            Expression::Null(_) => TermKind::Constant(Value::Null),
            Expression::Bool(it) => TermKind::Constant(Value::Bool(**it)),
            Expression::Number(it) => {
                let written = it.as_repr().and_then(|digits| Number::parse(digits));
                let number = written.or_else(|| Number::parse(&it.value().to_string()));
                TermKind::Constant(number.map_or(Value::NotShown, Value::Number))
            }
            Expression::String(it) => TermKind::Constant(it.as_str().into()),
            Expression::Variable(it) => TermKind::Name(it.as_str().into()),
            Expression::Array(it) => TermKind::Tuple(it.iter().map(|item| term(item).into()).collect()),
            Expression::Object(it) => object(it.iter().map(|(key, value)| [self.key(key, &place), term(value.expr())])),
            Expression::Conditional(it) => {
                TermKind::Conditional([&it.cond_expr, &it.true_expr, &it.false_expr].map(term).into())
            }
            Expression::FuncCall(it) => TermKind::Call(self.call(it, &place)),
            Expression::UnaryOp(it) => TermKind::Operation(it.operator.as_str(), vec![term(&it.expr)]),
            Expression::BinaryOp(it) => {
                TermKind::Operation(it.operator.as_str(), vec![term(&it.lhs_expr), term(&it.rhs_expr)])
            }
            Expression::ForExpr(it) => TermKind::For(self.for_expression(it, &place).into()),
        };
        Term { kind, place }
    }

    fn key(&self, key: &ObjectKey, place: &Place) -> Term {
        let written = key.span().filter(|_| self.within.is_none()).and_then(|span| self.file.text.get(span));
        let name = |name: &str| Term { kind: TermKind::Constant(name.into()), place: place.clone() };
        match (key, written.filter(|text| !text.contains(['\\', '$', '%']))) {
            (ObjectKey::Ident(_) | ObjectKey::Expression(Expression::String(_)), Some(text)) => {
                name(text.trim_matches('"'))
            }
            (ObjectKey::Ident(ident), None) => name(ident.as_str()),
            (ObjectKey::Expression(expression), _) => self.term(expression, place),
        }
    }

    fn call(&self, call: &FuncCall, place: &Place) -> Call {
        let names: Vec<_> = call.name.namespace.iter().chain([&call.name.name]).map(|name| name.as_str()).collect();
        Call {
            function: names.join("::").trim_start_matches("core::").into(),
            arguments: call.args.iter().map(|argument| self.term(argument, place)).collect(),
            expands: call.args.expand_final(),
        }
    }

    fn for_expression(&self, each: &ForExpr, place: &Place) -> For {
        For {
            key_name: each.intro.key_var.as_ref().map(|name| name.as_str().into()),
            value_name: each.intro.value_var.as_str().into(),
            collection: self.term(&each.intro.collection_expr, place),
            key: each.key_expr.as_ref().map(|key| self.term(key, place)),
            value: self.term(&each.value_expr, place),
            groups: each.grouping,
            filter: each.cond.as_ref().map(|filter| self.term(&filter.expr, place)),
        }
    }

    fn traversal(&self, traversal: &Traversal, place: &Place) -> Term {
        let select = |base, selectors| Term { kind: TermKind::Select(Box::new(base), selectors), place: place.clone() };
        let mut base = self.term(&traversal.expr, place);
        if let TermKind::Name(_) = base.kind {
            base.place = place.clone();
        }
        let (mut selectors, mut is_in_legacy_splat, mut has_ended_one) = (Vec::new(), false, false);
        for operator in &traversal.operators {
            selectors.push(match operator.value() {
                TraversalOperator::GetAttr(name) => Selector::Step(Step::Attribute(name.as_str().into())),
                TraversalOperator::LegacyIndex(index) => {
                    Selector::Step(Step::Index(usize::try_from(**index).unwrap_or(usize::MAX)))
                }
                TraversalOperator::FullSplat(_) | TraversalOperator::AttrSplat(_) => Selector::Splat,
                TraversalOperator::Index(key) => index(self.term(key, place)),
            });
            match operator.value() {
                TraversalOperator::AttrSplat(_) => is_in_legacy_splat = true,
                // In `a.*.b[0]`, the index applies to the list, and not to each `b`.
                TraversalOperator::Index(_) if is_in_legacy_splat && !has_ended_one => {
                    let after = selectors.split_off(selectors.len() - 1);
                    base = select(base, std::mem::replace(&mut selectors, after));
                    has_ended_one = true;
                }
                _ => {}
            }
        }
        select(base, selectors)
    }

    fn template<'t>(&self, elements: impl IntoIterator<Item = &'t Element>, place: Place) -> Term {
        let elements: Vec<_> = elements.into_iter().collect();
        let kind = match elements[..] {
            [] => TermKind::Constant("".into()),
            // A lone interpolation gives its value unchanged, and not as a string.
            [lone @ (Element::Literal(_) | Element::Interpolation(_))] => return self.element(lone, &place),
            _ => TermKind::Template(elements.iter().map(|element| self.element(element, &place)).collect()),
        };
        Term { kind, place }
    }

    fn element(&self, element: &Element, place: &Place) -> Term {
        let at = |kind| Term { kind, place: place.clone() };
        let text = |template: &Template| at(TermKind::Template(vec![self.template(template, place.clone())]));
        // What the `~` of a directive or an interpolation strips is not worked out, so the text counts as not known.
        let opaque = |term| at(TermKind::Operation("~", vec![term]));
        match element {
            Element::Literal(text) => at(TermKind::Constant(text.as_str().into())),
            Element::Interpolation(it) if it.strip.strip_start() || it.strip.strip_end() => {
                opaque(self.term(&it.expr, place))
            }
            Element::Interpolation(it) => self.term(&it.expr, place),
            Element::Directive(directive) => opaque(at(match &**directive {
                Directive::If(it) => TermKind::Conditional(Box::new([
                    self.term(&it.if_expr.cond_expr, place),
                    text(&it.if_expr.template),
                    text(it.else_expr.as_ref().map_or(&Template::new(), |otherwise| &otherwise.template)),
                ])),
                Directive::For(it) => TermKind::For(Box::new(For {
                    key_name: it.for_expr.key_var.as_ref().map(|name| name.as_str().into()),
                    value_name: it.for_expr.value_var.as_str().into(),
                    collection: self.term(&it.for_expr.collection_expr, place),
                    key: None,
                    value: text(&it.for_expr.template),
                    groups: false,
                    filter: None,
                })),
            })),
        }
    }
}

fn index(key: Term) -> Selector {
    let step = if let TermKind::Constant(key) = &key.kind { Step::of_key(key) } else { None };
    step.map_or(Selector::Computed(key), Selector::Step)
}
