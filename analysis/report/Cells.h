// Cells.h: what has been found, in a few words each. Whatever is not known is `unknown`.
#pragma once

#include "analysis/Analyze.h"

namespace rcc::analysis {

constexpr const char *Unknown = "unknown";

std::vector<std::string> namesOf(TypeSet Types);

/// As in `length(arg1) + 1`. With `Names`, those stand for `arg1` and so on.
std::string spell(const Size &Number, llvm::ArrayRef<std::string> Names = {});

/// The alternatives that can be vouched for. One without a type stands for all the others.
Alternatives confirmed(const Alternatives &All);

/// As in `NULL|double`.
std::string typesOf(const Alternatives &All);
/// A literal, `length(argN)` or `value(argN)`.
std::string lengthOf(const Alternatives &All);
/// For each element of the list among the alternatives, its name or its types.
std::string elementNamesOf(const Alternatives &All);
std::string elementTypesOf(const Alternatives &All);
/// Each string or number of an attribute, as in `a,b|c`; empty if it is absent.
std::string attributeOf(const Alternatives &All, const std::string &Name,
                        llvm::ArrayRef<std::string> Names = {});
std::string attributeNamesOf(const Alternatives &All);

/// The types that a routine insists on, or else those that it accesses an argument as.
TypeSet expectedTypes(const Use &Argument);
/// `yes`, `no` or `unknown`.
std::string isWritten(const Use &Argument, const Summary &Found);
/// `always`, `yes`, `indirectly`, `no` or `unknown`.
std::string raisesOf(const Summary &Found);

} // namespace rcc::analysis
