#include "bridge/r/FunctionItems.h"

namespace rcc {
namespace {

/// It is looked into whenever compiled code is entered.
constexpr R_xlen_t MostItems = 24;

int countItems(SEXP Value) {
  const bool IsList = TYPEOF(Value) == VECSXP && !ALTREP(Value);
  return IsList ? static_cast<int>(std::min(XLENGTH(Value), MostItems)) : 0;
}

const char *nameAt(SEXP List, int Position) {
  const char *Name = "";
  allAttributes(List, [&](SEXP Key, SEXP Names) {
    if (Key == R_NamesSymbol && !ALTREP(Names))
      Name = CHAR(STRING_ELT(Names, Position));
    return true;
  });
  return Name;
}

} // namespace

void forEachFunctionIn(SEXP Value, llvm::function_ref<void(SEXP, ItemPath, const char *)> Visit) {
  if (Value && Rf_isFunction(Value))
    return Visit(Value, {-1, -1}, "");
  int Barren = 0; // Records without functions, of which there may be many.
  for (int Outer = 0; Value && Outer < countItems(Value); ++Outer) {
    SEXP Item = VECTOR_ELT(Value, Outer);
    if (Rf_isFunction(Item))
      Visit(Item, {Outer, -1}, nameAt(Value, Outer));
    bool HasAny = false;
    for (int Inner = 0; Barren < 2 && Inner < countItems(Item); ++Inner)
      if (SEXP Part = VECTOR_ELT(Item, Inner); Rf_isFunction(Part)) {
        Visit(Part, {Outer, Inner}, nameAt(Item, Inner));
        HasAny = true;
      }
    Barren += !HasAny && countItems(Item) > 0;
  }
}

SEXP functionAt(SEXP Value, ItemPath Path) {
  for (const int Position : Path)
    if (Value && Position >= 0)
      Value = Position < countItems(Value) ? VECTOR_ELT(Value, Position) : nullptr;
  return Value && Rf_isFunction(Value) ? Value : nullptr;
}

} // namespace rcc
