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
/// Gives a formula that stands for a function. It is given a pairlist with the code that finds each
/// function that the formula calls.
SEXP redirectFormula(SEXP Call, SEXP Operator, SEXP Arguments, SEXP Environment);
/// Gives the function for a call of replicate(), which makes a twin of its expression; or for one
/// of do.call(), which tries the fast path for data frames.
SEXP redirectStandard(SEXP Call, SEXP Operator, SEXP Arguments, SEXP Environment);
/// Comes just before UseMethod().
SEXP offerMethod(SEXP Call, SEXP Operator, SEXP Arguments, SEXP Environment);

} // namespace rcc
