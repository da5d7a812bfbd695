// Table.cpp: every R function that compiled code may call, one row each. The rows are in rows/.
//
// A row is a promise that the function sees its caller only through the values of its arguments:
// after an exit, the frame may lack the variables that the rest of the function does not read.
//
// A row's formals need not be all of R's, but those listed must be in R's order: a call that does
// not match them is simply left to R. In a prelude body, `.require(...)` does the same for the
// cases that the body does not cover.
#include "frontend/builtins/Kinds.h"

#include "llvm/ADT/StringMap.h"

namespace rcc {
namespace {

using namespace trait;
using Text = std::string_view;

constexpr Builtin primitive(Text Name, Text Formals, LowerFunction *Lower, rt::Symbol Symbol = {}) {
  return {Name, Formals, Lower, Primitive, Symbol};
}

constexpr Builtin maths(Text Name, rt::Symbol Symbol, rt::Symbol Domain = {}) {
  return {Name, "x", lowerMaths, Primitive, Symbol, Domain};
}

constexpr Builtin rmath(Text Name, Text Formals, rt::Symbol Symbol, unsigned Traits = Stats,
                        rt::Symbol Domain = {}) {
  return {Name, Formals, lowerMaths, Traits, Symbol, Domain};
}

constexpr Builtin draw(Text Name, Text Formals, rt::Symbol Symbol, unsigned Traits = Stats,
                       rt::Symbol Domain = {}) {
  return {Name, Formals, lowerDraw, Draws | Traits, Symbol, Domain};
}

constexpr Builtin prelude(Text Name, Text Formals, Text Body, unsigned Traits = 0) {
  return {.Name = Name, .Formals = Formals, .Traits = Traits, .Prelude = Body};
}

/// Only R's own function runs it: the fast version exits, or calls back.
constexpr Builtin delegated(Text Name, unsigned Traits = 0) {
  return {.Name = Name, .Formals = "...", .Traits = Traits};
}

/// `Row`, whose version in R calls these generics on plain numbers.
constexpr Builtin through(Text Generics, Builtin Row) {
  Row.Traits |= Generic;
  Row.Generics = Generics;
  return Row;
}

constexpr Builtin with(unsigned Traits, Builtin Row) {
  Row.Traits |= Traits;
  return Row;
}

constexpr Builtin Table[] = {
#include "frontend/builtins/rows/Comparisons.def"
#include "frontend/builtins/rows/Delegated.def"
#include "frontend/builtins/rows/Distributions.def"
#include "frontend/builtins/rows/Kinds.def"
#include "frontend/builtins/rows/Matrices.def"
#include "frontend/builtins/rows/Numbers.def"
#include "frontend/builtins/rows/Summaries.def"
#include "frontend/builtins/rows/Vectors.def"
};

} // namespace

llvm::ArrayRef<Builtin> builtins() { return Table; }

const Builtin *findBuiltin(std::string_view Name) {
  static const llvm::StringMap<const Builtin *> ByName = [] {
    llvm::StringMap<const Builtin *> Rows;
    for (const Builtin &Row : Table)
      Rows[Row.Name] = &Row;
    return Rows;
  }();
  return ByName.lookup(Name);
}

} // namespace rcc
