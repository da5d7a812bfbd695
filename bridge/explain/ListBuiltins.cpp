#include "bridge/explain/ListBuiltins.h"

#include "frontend/syntax/Builtin.h"

#include "llvm/ADT/STLExtras.h"

namespace rcc {
namespace {

std::string_view kindOf(const Builtin &Row) {
  if (!Row.Prelude.empty())
    return "prelude";
  return Row.Lower ? "lowered" : "";
}

std::string_view noteOn(const Builtin &Row) {
  if (Row.routine().InLanes != rt::None)
    return "vector maths";
  if (Row.has(trait::Draws))
    return "draws";
  return Row.mayWarn() ? "one thread" : "";
}

std::string_view labelsOf(const Builtin &Row) {
  using namespace trait;
  if (Row.has(KeepsLabels | MergesLabels | KeepsNames | NamesPosition | ReadsLabels | Holds) ||
      Row.Dimnames[0] || Row.Dimnames[1])
    return "kept";
  return Row.has(DropsLabels) ? "dropped" : Row.has(SeesLabels) ? "left to R" : "";
}

auto cellsOf(const Builtin &Row) {
  auto If = [&](TraitSet Trait, std::string_view Word) { return Row.has(Trait) ? Word : ""; };
  return std::array{Row.Name,
                    Row.package(),
                    Row.Formals,
                    kindOf(Row),
                    noteOn(Row),
                    Row.generics(),
                    labelsOf(Row),
                    If(trait::AnyRank, "arrays"),
                    If(trait::Tables, "tables"),
                    If(trait::Strings, "strings"),
                    If(trait::Complexes, "complex"),
                    If(trait::Bytes, "raw"),
                    If(trait::Lists, "lists")};
}

} // namespace

SEXP listBuiltins() {
  auto IsPublic = [](const Builtin &Row) { return !Row.has(trait::Internal); };
  const auto Cells = static_cast<int>(cellsOf({}).size());
  SEXP Table = PROTECT(
      Rf_allocMatrix(STRSXP, Cells, static_cast<int>(llvm::count_if(builtins(), IsPublic))));
  R_xlen_t Next = 0;
  for (const Builtin &Row : llvm::make_filter_range(builtins(), IsPublic))
    for (std::string_view Cell : cellsOf(Row))
      SET_STRING_ELT(Table, Next++, Rf_mkCharLen(Cell.data(), static_cast<int>(Cell.size())));
  UNPROTECT(1);
  return Table;
}

} // namespace rcc
