// Shapes.h: the shapes of R's objects, environments and functions.
#pragma once

#include "bridge/code/Session.h"

namespace rcc {

inline bool isPlain(SEXP Value) { return !Rf_isObject(Value) && TYPEOF(Value) != ENVSXP; }

/// Whether it is an environment or a vector, whose classes and attributes have plain names.
bool hasOrdinaryClass(SEXP Value);
/// For any shape but a closure's. It does not call into R.
bool hasShape(SEXP Value, const ObjectShape &Shape);

/// Null if it has none. `Root` is the environment of the function that is being compiled. Unless it
/// is wanted `InDetail`, all that is plain but functions has one shape.
const ObjectShape *shapeOf(SEXP Value, Session &Owner, SEXP Root, bool InDetail = false);

/// Visits the environments between a closure and the one that its shape leads to. False if there is
/// no such way.
bool forEachEnclosure(SEXP Closure, SEXP Top, llvm::function_ref<void(SEXP)> Visit);
/// Visits the names that may be bound to a function. For use inside callR().
void forEachFunctionName(SEXP Environment, llvm::function_ref<void(SEXP)> Visit);

bool isClassLast(SEXP Value);

} // namespace rcc
