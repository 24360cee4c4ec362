//! RPCs on provider functions.

use super::{Client, Session, pb, reporting, wire};
use crate::framework::{Diagnostic, Function, FunctionError, Result};
use crate::schema::Signature;
use crate::value::Value;

pub(super) async fn call_function<C: Client>(
    session: &Session<C>,
    request: pb::call_function::Request,
) -> pb::call_function::Response {
    let context = session.context();
    let calling = async {
        let (function, signature) = session.catalog.function(&request.name)?;
        Ok(Some(call(&*function, &signature, request.arguments)))
    };
    // A function has no diagnostics, so a panic or an unknown name becomes its error.
    let outcome = reporting(&context, calling).await.unwrap_or_else(|| {
        let texts = context.diagnostics().into_iter().map(|it| it.to_string());
        Err(FunctionError::new(String::from_iter(texts)))
    });
    pb::call_function::Response {
        result: outcome.as_ref().ok().and_then(wire::encode),
        error: outcome.err().map(|error| pb::FunctionError {
            text: error.text,
            function_argument: error.argument.map(|position| position as i64),
        }),
    }
}

fn call(
    function: &dyn Function,
    signature: &Signature,
    encoded: Vec<pb::DynamicValue>,
) -> Result<Value, FunctionError> {
    if encoded.len() < signature.parameters.len() {
        return Err(FunctionError::new("too few arguments"));
    }
    let further = signature.variadic.iter().cycle();
    let mut parameters = signature.parameters.iter().chain(further);
    let mut arguments = Vec::new();
    for (position, argument) in encoded.into_iter().enumerate() {
        let parameter = parameters
            .next()
            .ok_or_else(|| FunctionError::new("too many arguments"))?;
        let argument = wire::decode(Some(argument), &parameter.ty)
            .map_err(|error| FunctionError::new(error).argument(position))?;
        if argument.is_null() && !parameter.allow_null {
            return Err(FunctionError::new("must not be null").argument(position));
        }
        // The client itself holds back only an argument that is unknown as a whole.
        if !argument.is_known() && !parameter.allow_unknown {
            return Ok(Value::Unknown);
        }
        arguments.push(argument);
    }

    let mut result = function.call(&arguments)?;
    let invalid = |fault: &dyn std::fmt::Display| {
        FunctionError::new(Diagnostic::bug("Invalid result", fault))
    };
    if let Some(error) = result.conform(&signature.returns).first() {
        return Err(invalid(error));
    }
    if !result.is_known() && arguments.iter().all(Value::is_known) {
        return Err(invalid(&"It is unknown, although every argument is known."));
    }
    Ok(result)
}
