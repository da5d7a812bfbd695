// Blame.h: finds the code to blame inside a loop, for a reason that is about all of it.
//
// Each gives the first such node, or null. None looks into the functions that are called.
#pragma once

#include "frontend/syntax/Syntax.h"

namespace rcc {

const Node *findAssignment(const Node *Code, std::string_view Variable);
const Node *findSuperAssignment(const Node *Code);
const Node *findCall(const Node *Code, const Builtin &Row);
const Node *findDraw(const Node *Code);
/// A `break` or a `return` that leaves `Loop`.
const Node *findEarlyExit(const Node *Loop);

/// Whether all that `Code` does with a variable is to add to it, as in `s <- s + term`.
bool onlyAddsTo(const Node &Code, std::string_view Variable);
/// Whether the first thing that `Code` does with it is to give it a value, so that it is a
/// temporary.
bool assignsFirst(const Node &Code, std::string_view Variable);

} // namespace rcc
