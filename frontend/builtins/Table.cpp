// Table.cpp: every R function that compiled code may call, one row each. The rows are in rows/.
//
// A row is a promise that the function sees its caller only through the values of its arguments:
// after an exit, the frame may lack the variables that the rest of the function does not read.
//
// A row's formals need not be all of R's, but those listed must be in R's order: a call that does
// not match them is simply left to R. In a prelude body, `.require(...)` does the same for the
// cases that the body does not cover.
//
// The functions that break that promise have rows apart, which only hasTrait() reads.
#include "frontend/builtins/Kinds.h"
#include "frontend/builtins/Objects.h"
#include "frontend/builtins/Strings.h"
#include "frontend/lower/Lists.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

namespace rcc {
namespace {

using namespace trait;
using enum Sides::Side;
using enum InternalGeneric::Default;
using Text = std::string_view;

constexpr TraitSet AnyValue = AnyArray | Lists | Tables;

constexpr Builtin primitive(Text Name, Text Formals, LowerFunction *Lower, rt::Symbol Symbol = {}) {
  return {Name, Formals, Lower, Primitive, Symbol};
}

constexpr Builtin maths(Text Name, rt::Symbol Symbol, rt::Symbol Domain = {}) {
  return {Name, "x", lowerMaths, Primitive | AnyRank | KeepsLabels, Symbol, Domain};
}

constexpr Builtin rmath(Text Name, Text Formals, rt::Symbol Symbol, TraitSet Traits = Stats,
                        rt::Symbol Domain = {}) {
  return {Name, Formals, lowerMaths, Traits, Symbol, Domain};
}

constexpr Builtin draw(Text Name, Text Formals, rt::Symbol Symbol, TraitSet Traits = Stats,
                       rt::Symbol Domain = {}) {
  return {Name, Formals, lowerDraw, Draws | Traits, Symbol, Domain};
}

constexpr Builtin prelude(Text Name, Text Formals, Text Body, TraitSet Traits = 0) {
  return {.Name = Name, .Formals = Formals, .Traits = Traits, .Prelude = Body};
}

/// Only R's own function runs it: the fast version exits, or calls back.
constexpr Builtin delegated(Text Name, TraitSet Traits = 0) {
  return {.Name = Name, .Formals = "...", .Traits = Traits};
}

/// `Row`, whose version in R calls these generics on plain numbers.
constexpr Builtin through(Text Generics, Builtin Row) {
  Row.Traits |= Generic;
  Row.Generics = Generics;
  return Row;
}

constexpr Builtin with(TraitSet Traits, Builtin Row) {
  Row.Traits |= Traits;
  return Row;
}

constexpr Builtin onComplexes(LowerFunction *Lower, Builtin Row) {
  Row.OnComplexes = Lower;
  return with(Complexes, Row);
}

constexpr Builtin onBytes(LowerFunction *Lower, Builtin Row) {
  Row.OnBytes = Lower;
  return with(Bytes, Row);
}

constexpr Builtin onStrings(LowerFunction *Lower, Builtin Row) {
  Row.OnStrings = Lower;
  return with(Strings, Row);
}

constexpr Builtin onBoxed(decltype(Builtin::OnBoxed) Lower, Builtin Row) {
  Row.OnBoxed = Lower;
  return Row;
}

constexpr Builtin dimnames(std::size_t Arguments, Sides From, Builtin Row) {
  Row.Dimnames[Arguments - 1] = From;
  return Row;
}

constexpr Builtin operation(Text Name, LowerFunction *Lower) {
  return with(AnyRank | MergesLabels, primitive(Name, "e1, e2", Lower));
}

constexpr Builtin comparison(Text Name) {
  return onStrings(lowerStringCompare, onBytes(lowerRawAsIntegers, operation(Name, lowerCompare)));
}

constexpr Builtin elementwise(Text Name, Text Formals, LowerFunction *Lower,
                              rt::Symbol Symbol = {}) {
  return with(AnyRank | KeepsLabels, primitive(Name, Formals, Lower, Symbol));
}

constexpr Builtin summary(Text Name, LowerFunction *Lower) {
  return with(AnyRank | DropsLabels | NullIsEmpty, primitive(Name, "..., na.rm = FALSE", Lower));
}

constexpr Builtin coercion(Text Name) {
  return onBytes(lowerRawAsIntegers,
                 with(Passes | AnyRank | DropsLabels, primitive(Name, "x", lowerCoerce)));
}

constexpr Builtin question(Text Name) {
  return with(AnyArray | DropsLabels, primitive(Name, "x", lowerIs));
}

constexpr Builtin aboutClass(Text Name, Text Formals, LowerFunction *Lower) {
  return with(AnyArray | Lists | SeesClass, primitive(Name, Formals, Lower));
}

constexpr Builtin method(Text Name, Text Formals, LowerFunction *Lower) {
  return {Name, Formals, Lower, Internal | Passes | AnyArray | Lists | SeesClass};
}

constexpr Builtin inEnvironment(Text Name, Text Formals, LowerFunction *Lower) {
  return {Name, Formals, Lower, Internal | InEnvironment | Passes | AnyValue | Holds};
}

constexpr Builtin catching(Text Name) {
  return {Name, "...", lowerCatching, Internal | Syntactic | Catches};
}

constexpr Builtin reflective(Text Name, TraitSet Traits) {
  return {.Name = Name, .Traits = Traits};
}

constexpr Builtin Table[] = {
#include "frontend/builtins/rows/Classes.def"
#include "frontend/builtins/rows/Comparisons.def"
#include "frontend/builtins/rows/Delegated.def"
#include "frontend/builtins/rows/Distributions.def"
#include "frontend/builtins/rows/Kinds.def"
#include "frontend/builtins/rows/Matrices.def"
#include "frontend/builtins/rows/Numbers.def"
#include "frontend/builtins/rows/Objects.def"
#include "frontend/builtins/rows/Strings.def"
#include "frontend/builtins/rows/Summaries.def"
#include "frontend/builtins/rows/Vectors.def"
};

constexpr Builtin Reflectives[] = {
#include "frontend/builtins/rows/Frames.def"
};

constexpr std::pair<Text, InternalGeneric> InternalGenerics[] = {
#include "frontend/builtins/rows/Generics.def"
};

using Index = llvm::StringMap<const Builtin *>;

Index indexOf(llvm::ArrayRef<Builtin> Rows) {
  Index ByName;
  for (const Builtin &Row : Rows)
    ByName[Row.Name] = &Row;
  return ByName;
}

} // namespace

llvm::ArrayRef<Builtin> builtins() { return Table; }

const Builtin *findBuiltin(std::string_view Name) {
  static const Index ByName = indexOf(Table);
  return ByName.lookup(Name);
}

const InternalGeneric *findInternalGeneric(std::string_view Name) {
  static const auto ByName = [] {
    llvm::StringMap<const InternalGeneric *> All;
    for (const auto &[Names, Row] : InternalGenerics)
      for (const llvm::StringRef Each : llvm::split(Names, ' '))
        All[Each] = &Row;
    return All;
  }();
  return ByName.lookup(Name);
}

bool hasTrait(std::string_view Name, TraitSet Traits) {
  static const Index ByName = indexOf(Reflectives);
  const Builtin *Row = findBuiltin(Name);
  Row = Row ? Row : ByName.lookup(Name);
  return Row && Row->has(Traits);
}

} // namespace rcc
