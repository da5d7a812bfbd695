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

} // namespace rcc
