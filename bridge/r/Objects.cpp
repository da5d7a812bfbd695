#include "bridge/r/Objects.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/JSON.h"

#include <stdexcept>

using namespace llvm;

namespace rcc::modules {
namespace {

SEXP make(function_ref<SEXP()> Work) {
  SEXP Made = nullptr;
  callR([&] { Made = Work(); });
  return Made;
}

SEXP newCharacters(StringRef Text, cetype_t Encoding) {
  return make([&] {
    return Rf_mkCharLenCE(Text.empty() ? "" : Text.data(), static_cast<int>(Text.size()), Encoding);
  });
}

SEXP askPackage(const char *Function, std::initializer_list<SEXP> Arguments) {
  return make([&] { return callPackage(Function, Arguments); });
}

/// `Index` counts from 1, and is 0 for the whole of `Value`.
[[noreturn]] void refuseValue(const Place &Where, const std::string &Wanted, SEXP Value,
                              R_xlen_t Index) {
  Protected Position(make([&] { return Rf_ScalarReal(static_cast<double>(Index)); }));
  Protected Found(askPackage("describe_argument", {Value, Position}));
  std::string Name = Where.spell();
  if (Index > 0 && XLENGTH(Value) > 1)
    Name += "[" + std::to_string(Index) + "]";
  signalError("rcc_argument_error",
              "`" + Name + "` must be " + Wanted + ", not " + stringAt(Found, 0).str() + ".",
              Where.argument());
}

} // namespace

SEXP newVector(SEXPTYPE Type, R_xlen_t Length) {
  return make([&] { return Rf_allocVector(Type, Length); });
}

SEXP newNames(ArrayRef<std::string> Names) {
  Protected Strings(newVector(STRSXP, std::ssize(Names)));
  for (auto [Position, Name] : enumerate(Names))
    SET_STRING_ELT(Strings, Position, newCharacters(Name, CE_NATIVE));
  return Strings;
}

SEXP newString(StringRef Text) {
  Protected Strings(newVector(STRSXP, 1));
  SET_STRING_ELT(Strings, 0, newCharacters(Text, json::isUTF8(Text) ? CE_UTF8 : CE_NATIVE));
  return Strings;
}

SEXP newRaw(StringRef Bytes) {
  SEXP Raw = newVector(RAWSXP, std::ssize(Bytes));
  copy(Bytes, RAW(Raw));
  return Raw;
}

SEXP newList(ArrayRef<std::string> Names) {
  Protected List(newVector(VECSXP, std::ssize(Names)));
  setAttribute(List, R_NamesSymbol, newNames(Names));
  return List;
}

SEXP attribute(SEXP Object, SEXP Name) {
  if (!hasAttributes(Object))
    return R_NilValue;
  return make([&] { return Rf_getAttrib(Object, Name); });
}

void setAttribute(SEXP Object, SEXP Name, SEXP Value) {
  Protected Kept(Value);
  callR([&] { Rf_setAttrib(Object, Name, Value); });
}

void setDimensions(SEXP Object, ArrayRef<std::int64_t> Dimensions) {
  if (Dimensions.size() < 2)
    return;
  SEXP Lengths = newVector(REALSXP, std::ssize(Dimensions)); // R checks that they are integers.
  copy(Dimensions, REAL(Lengths));
  setAttribute(Object, R_DimSymbol, Lengths);
}

void copyShape(SEXP From, SEXP To) {
  for (SEXP Name : {R_DimSymbol, R_DimNamesSymbol, R_NamesSymbol})
    if (SEXP Value = attribute(From, Name); Value != R_NilValue)
      setAttribute(To, Name, Value);
}

const char *elementsOf(SEXP Vector) {
  const void *Elements = DATAPTR_OR_NULL(Vector);
  if (!Elements) // It is not in memory yet, as with 1:n.
    callR([&] { Elements = DATAPTR_RO(Vector); });
  return static_cast<const char *>(Elements);
}

char *writableElementsOf(SEXP Vector) { return const_cast<char *>(elementsOf(Vector)); }

StringRef stringAt(SEXP Strings, R_xlen_t Index) {
  return CHAR(make([&] { return STRING_ELT(Strings, Index); }));
}

std::string Place::spell() const {
  if (!Outer)
    return Name.str();
  return Outer->spell() +
         (Name.empty() ? "[[" + std::to_string(Index + 1) + "]]" : "$" + Name.str());
}

void signalError(const char *Class, const std::string &Message, StringRef Argument) {
  Protected Kind(newString(Class)), Text(newString(Message));
  Protected Name(Argument.empty() ? R_NilValue : newString(Argument));
  askPackage("stop_module", {Kind, Text, Name});
  throw std::runtime_error(Message);
}

void refuse(const Place &Where, const std::string &Problem) {
  signalError("rcc_argument_error", "`" + Where.spell() + "` " + Problem + ".", Where.argument());
}

void refuse(const Place &Where, const std::string &Wanted, SEXP Value) {
  refuseValue(Where, Wanted, Value, 0);
}

void refuseElement(const Place &Where, const std::string &Wanted, SEXP Vector, R_xlen_t Index) {
  refuseValue(Where, Wanted, Vector, Index + 1);
}

} // namespace rcc::modules
