// Matching.h: R's rules for pairing the arguments of a call with a function's formals.
#pragma once

#include "frontend/syntax/Syntax.h"

#include "llvm/ADT/ArrayRef.h"

#include <optional>

namespace rcc {

/// For each argument, named by `Names` or "", the position of its formal. Several may share that
/// of `...`. Absent if R would raise an error.
std::optional<std::vector<std::size_t>> matchArguments(llvm::ArrayRef<std::string> Formals,
                                                       llvm::ArrayRef<std::string> Names);
std::optional<std::vector<std::size_t>> matchArguments(const Function &Callee,
                                                       llvm::ArrayRef<std::string> Names);

/// The `c("a", "b")` that a call of match.arg() chooses from; null unless that is written so.
const Node *choicesOf(const Node &Call);
/// The `finally` of a call of tryCatch(); null if it has none.
const Argument *finallyOf(const Node &Call);

} // namespace rcc
