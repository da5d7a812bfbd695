// Redirect.h: the hooks that give sites to the closures that byte code calls.
#pragma once

#include "bridge/r/RApi.h"

namespace rcc {

/// Gives the function for a call.
SEXP redirectCall(SEXP Call, SEXP Operator, SEXP Arguments, SEXP Environment);
/// Gives the value of a function literal, or of a variable.
SEXP redirectValue(SEXP Call, SEXP Operator, SEXP Arguments, SEXP Environment);
/// The same for the value that it is given.
SEXP redirectResult(SEXP Call, SEXP Operator, SEXP Arguments, SEXP Environment);
/// Gives a formula that stands for a function. It is given a named list of closures, each of which
/// finds the function of that name.
SEXP redirectFormula(SEXP Call, SEXP Operator, SEXP Arguments, SEXP Environment);
/// Gives the function for a call of replicate(), which makes a twin of its expression.
SEXP redirectRepeater(SEXP Call, SEXP Operator, SEXP Arguments, SEXP Environment);
/// Comes just before UseMethod().
SEXP offerMethod(SEXP Call, SEXP Operator, SEXP Arguments, SEXP Environment);

} // namespace rcc
