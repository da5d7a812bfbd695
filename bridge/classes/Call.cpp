#include "bridge/classes/Call.h"

#include <cmath>

namespace rcc::classes {
namespace {

bool isScalar(SEXP Value, int Type) {
  return Value && TYPEOF(Value) == Type && XLENGTH(Value) == 1 && !hasAttributes(Value);
}

} // namespace

bool Call::matchInto(llvm::MutableArrayRef<SEXP> Values, llvm::ArrayRef<std::string_view> Formals,
                     std::size_t Positional) const {
  for (const Operand &Each : Given) {
    if (Each.Value == R_MissingArg)
      return false;
    if (Each.Name.empty())
      continue;
    const std::size_t Position = llvm::find(Formals, Each.Name) - Formals.begin();
    if (Position == Formals.size() || Values[Position])
      return false;
    Values[Position] = Each.Value;
  }
  std::size_t Next = 0;
  for (const Operand &Each : Given) {
    if (!Each.Name.empty())
      continue;
    while (Next < Positional && Values[Next])
      ++Next;
    if (Next == Positional)
      return false;
    Values[Next] = Each.Value;
  }
  // A generic dispatches on its first formal, and a primitive on its first argument.
  return !Given.empty() && Values[0] == Given[0].Value;
}

SEXP Call::only() const {
  return size() == 1 && (Given[0].Name.empty() || Given[0].Name == "x") ? Given[0].Value
                                                                        : R_NilValue;
}

llvm::MutableArrayRef<Operand> itemsOf(SEXP List) {
  SEXP Names = PROTECT(Rf_getAttrib(List, R_NamesSymbol));
  const auto Items = scratch<Operand>(XLENGTH(List));
  for (auto [Position, Each] : llvm::enumerate(Items))
    Each = {VECTOR_ELT(List, Position),
            Names == R_NilValue ? "" : textOf(STRING_ELT(Names, Position))};
  UNPROTECT(1);
  return Items;
}

SEXP callOf(SEXP Function, llvm::ArrayRef<Operand> Given) {
  SEXP Whole = PROTECT(Rf_lang1(Function)), Last = Whole;
  for (const Operand &Each : Given) {
    Last = SETCDR(Last, Rf_cons(Each.Value, R_NilValue));
    if (!Each.Name.empty()) {
      SET_TAG(Last, Rf_installChar(PROTECT(stringOf(Each.Name))));
      UNPROTECT(1);
    }
  }
  UNPROTECT(1);
  return Whole;
}

SEXP askR(SEXP Function, llvm::ArrayRef<Operand> Given) {
  SEXP Whole = PROTECT(callOf(Function, Given));
  SEXP Value = Rf_eval(Whole, R_BaseEnv);
  for (SEXP Rest = CDR(Whole); Rest != R_NilValue; Rest = CDR(Rest))
    SETCAR(Rest, R_NilValue); // So that R no longer counts the reference.
  UNPROTECT(1);
  return Value;
}

std::optional<bool> flagOf(SEXP Value, bool Default) {
  if (!Value)
    return Default;
  if (!isScalar(Value, LGLSXP) || LOGICAL_ELT(Value, 0) == NA_LOGICAL)
    return std::nullopt;
  return LOGICAL_ELT(Value, 0) != 0;
}

std::optional<int> wholeOf(SEXP Value) {
  if (!isScalar(Value, INTSXP) && !isScalar(Value, REALSXP))
    return std::nullopt;
  const double Number = Rf_asReal(Value);
  if (Number != std::trunc(Number) || std::fabs(Number) >= INT_MAX)
    return std::nullopt;
  return static_cast<int>(Number);
}

std::optional<std::string_view> asciiTextOf(SEXP Value) {
  SEXP String = isScalar(Value, STRSXP) ? STRING_ELT(Value, 0) : NA_STRING;
  if (String == NA_STRING || !isAscii(String))
    return std::nullopt;
  return textOf(String);
}

SEXP constantStrings(std::initializer_list<std::string_view> Texts) {
  SEXP Strings = Rf_allocVector(STRSXP, std::ssize(Texts));
  R_PreserveObject(Strings);
  for (auto [Position, Text] : llvm::enumerate(Texts))
    SET_STRING_ELT(Strings, Position, stringOf(Text));
  MARK_NOT_MUTABLE(Strings);
  return Strings;
}

} // namespace rcc::classes
