//! The operators, and the conditional.

use std::cmp::Ordering;

use super::{Data, Error, Kind, Number, Obstacle, Result, Role, Type, Unknown, Value};
use crate::model::{BinaryOperator, UnaryOperator};

#[inline(never)]
pub fn unary(operator: UnaryOperator, operand: Value) -> Result<Value> {
    let of_type = if operator == UnaryOperator::Not { Type::Bool } else { Type::Number };
    let result = match as_operand(&operand, &of_type)?.data() {
        Data::Bool(flag) => (!flag).into(),
        Data::Number(number) => Number::from(0_i64).subtract(number).into(),
        _ => pending(of_type, &[&operand]),
    };
    Ok(result.made_of([operand]))
}

#[inline(never)]
pub fn binary(operator: BinaryOperator, operands: [Result<Value>; 2]) -> Result<Value> {
    use BinaryOperator as Op;
    if matches!(operator, Op::And | Op::Or) {
        return logical(operator == Op::Or, operands);
    }
    let [left, right] = operands;
    let (left, right) = (left?, right?);
    let result = match operator {
        Op::Equal | Op::NotEqual => match left.equals(&right) {
            Some(are_equal) => (are_equal == (operator == Op::Equal)).into(),
            None if left.is_wholly_known() && right.is_wholly_known() => Value::undetermined(Obstacle::NotShown),
            None => pending(Type::Bool, &[&left, &right]),
        },
        _ => on_numbers(operator, &as_operand(&left, &Type::Number)?, &as_operand(&right, &Type::Number)?),
    };
    // Of a collection that is held against null, only its being there counts.
    let counted = |value: &Value, other: &Value| {
        if other.is_null() && value.kind().is_some() { value.shape() } else { value.clone() }
    };
    let is_sensitive = left.has_sensitive() || right.has_sensitive();
    Ok(result.made_of([counted(&left, &right), counted(&right, &left)]).sensitive_if(is_sensitive))
}

fn on_numbers(operator: BinaryOperator, left: &Value, right: &Value) -> Value {
    use BinaryOperator as Op;
    let numbers = left.as_number().zip(right.as_number());
    let compute = |operation: fn(&Number, &Number) -> Option<Number>| {
        numbers.map_or_else(|| pending(Type::Number, &[left, right]), |(left, right)| operation(left, right).into())
    };
    let compare = |holds: fn(Ordering) -> bool| {
        let order = numbers.map(|(left, right)| left.cmp(right));
        let order = order
            .or(left.exceeds(right).then_some(Ordering::Greater))
            .or(right.exceeds(left).then_some(Ordering::Less));
        order.map_or_else(|| pending(Type::Bool, &[left, right]), |order| holds(order).into())
    };
    match operator {
        Op::Less => compare(Ordering::is_lt),
        Op::LessOrEqual => compare(Ordering::is_le),
        Op::Greater => compare(Ordering::is_gt),
        Op::GreaterOrEqual => compare(Ordering::is_ge),
        Op::Add => compute(Number::add),
        Op::Subtract => compute(Number::subtract),
        Op::Multiply => compute(Number::multiply),
        Op::Divide => compute(Number::divide),
        _ => compute(Number::remainder),
    }
}

/// An operand that is `decisive` settles the result, even if the other is unknown or fails.
fn logical(decisive: bool, [left, right]: [Result<Value>; 2]) -> Result<Value> {
    let converted = |operand: Result<Value>| match operand {
        Ok(value) => value.convert(&Type::Bool).map(Ok),
        failure => Ok(failure),
    };
    let (left, right) = (converted(left)?, converted(right)?);
    let both = || [&left, &right].into_iter().flatten();
    // The engines take null for false here, and refuse it only where nothing is settled.
    let result = if both().any(|operand| operand.is_known() && (operand.as_bool() == Some(true)) == decisive) {
        decisive.into()
    } else {
        match (&left, &right) {
            (Ok(left), Ok(right)) if left.is_known() && right.is_known() => {
                as_operand(left, &Type::Bool).and(as_operand(right, &Type::Bool)).map(|_| (!decisive).into())?
            }
            (Ok(left), Ok(right)) => pending(Type::Bool, &[left, right]),
            (Ok(left), Err(_)) if !left.is_known() => pending(Type::Bool, &[left]),
            (Err(_), Ok(right)) if right.has_undetermined() => pending(Type::Bool, &[right]),
            (Err(error), _) | (_, Err(error)) => return Err(error.clone()),
        }
    };
    Ok(result.made_of(both().cloned()))
}

fn as_operand(value: &Value, of_type: &Type) -> Result<Value> {
    if value.is_null() { Err(Error::new("an operand is null").about([value])) } else { value.convert(of_type) }
}

/// The result of an operator is never null, even while it is unknown.
fn pending(of_type: Type, operands: &[&Value]) -> Value {
    let result = Value::not_known(Type::Any, operands.iter().copied());
    if result.is_unknown() { Value::unknown_not_null(of_type) } else { result }
}

/// `condition ? yes : no`. The branch that is not taken may fail, and still has its say in the type of the result.
///
/// A plan does not give all types. So unless `may_fail`, branches whose types seem to clash are left as they are.
#[inline(never)]
pub fn choose(condition: Value, [yes, no]: [Result<Value>; 2], may_fail: bool) -> Result<Value> {
    let values = || [&yes, &no].into_iter().flatten();
    let types: Vec<_> = values().map(Value::of_type).collect();
    let is_open = values().any(|value| !value.is_known() && value.of_type() == Type::Any);
    let of_type = match Type::unify(&types) {
        None if may_fail => return Err(Error::new("the two results have types that do not fit").about(values())),
        of_type => of_type.filter(|_| !is_open).unwrap_or_default(),
    };
    let is_sensitive = values().any(Value::is_sensitive);
    let result = match condition.as_bool() {
        Some(is_met) => {
            let taken = if is_met { yes } else { no }?;
            taken.convert(&of_type).or_else(|error| if may_fail { Err(error) } else { Ok(taken) })?
        }
        None if condition.is_unknown() => {
            let either =
                if let (Ok(yes), Ok(no)) = (&yes, &no) { either(yes, no, of_type) } else { Value::unknown(of_type) };
            either.standing_for(values().cloned().collect(), Role::MaySupply)
        }
        None => condition.clone().standing_for(values().cloned().collect(), Role::MaySupply),
    };
    Ok(result.sensitive_if(is_sensitive).decided_by([condition]))
}

/// What is sure of a value that will be one of the two.
fn either(yes: &Value, no: &Value, of_type: Type) -> Value {
    let is_not_null = |value: &Value| match value.data() {
        Data::Null(_) | Data::Undetermined(_) => false,
        Data::Unknown(unknown) => unknown.is_not_null,
        _ => true,
    };
    // The engines compare the lengths only of lists, sets and maps of one type.
    let has_length = matches!(yes.kind(), Some(Kind::Uniform(_) | Kind::Set(_))) && yes.kind() == no.kind();
    let lengths = yes.length().zip(no.length()).filter(|_| has_length && yes.is_wholly_known() && no.is_wholly_known());
    if yes.is_null() && no.is_null() {
        Data::Null(of_type).into()
    } else if yes.as_number().is_some() && yes.equals(no) == Some(true) || lengths == Some((0, 0)) {
        yes.convert(&of_type).unwrap_or_else(|_| yes.clone())
    } else {
        let min_length = lengths.map_or(0, |(yes, no)| yes.min(no));
        Unknown { of_type, is_not_null: is_not_null(yes) && is_not_null(no), min_length, prefix: String::new() }.into()
    }
}
