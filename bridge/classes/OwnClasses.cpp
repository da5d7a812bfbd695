#include "bridge/classes/OwnClasses.h"

#include <R_ext/Utils.h>

#include <array>
#include <climits>

namespace rcc::classes {
namespace {

/// No method of R's for one of these looks at a caller's variables.
constexpr OwnClass Classes[] = {
    {"data.frame", own::DataFrame},
    {"factor", own::Factor},
    {"Date", own::Date},
    {"POSIXct", own::Compact},
    {"POSIXt", own::Time},
    {"difftime", own::Span},
    {"table", own::Table},
    {"ordered", own::Ordered},
    {"POSIXlt", own::Fields},
    {"AsIs", own::AsIs},
    {"rle", own::Result},
    {"qr", own::Result},
    {"eigen", own::Result},
    {"det", own::Result},
    {"default", own::Implicit},
    {"numeric", own::Implicit},
    {"double", own::Implicit},
    {"integer", own::Implicit},
    {"logical", own::Implicit},
    {"character", own::Implicit},
    {"complex", own::Implicit},
    {"raw", own::Implicit},
    {"list", own::Implicit},
    {"matrix", own::Implicit},
    {"array", own::Implicit},
    {"NULL", own::Implicit},
};

ClassSet classNamed(SEXP Name) {
  static std::array<SEXP, std::size(Classes)> Names;
  for (std::size_t I = 0; I < Names.size() && Classes[I].Bit != own::Implicit; ++I) {
    if (!Names[I])
      Names[I] = PRINTNAME(Rf_install(Classes[I].Name.data())); // NOLINT: it is a literal.
    if (Names[I] == Name)
      return Classes[I].Bit;
  }
  return own::Foreign;
}

} // namespace

llvm::ArrayRef<OwnClass> ownClasses() { return Classes; }

ClassSet classesNamed(SEXP Class) {
  if (TYPEOF(Class) != STRSXP)
    return own::Foreign;
  ClassSet Found = 0;
  for (R_xlen_t I = 0, Count = XLENGTH(Class); I < Count; ++I)
    Found |= classNamed(STRING_ELT(Class, I));
  return Found;
}

ClassSet classesOf(SEXP Value) {
  if (!Rf_isObject(Value))
    return 0;
  return Rf_isS4(Value) ? own::Foreign : classesNamed(Rf_getAttrib(Value, R_ClassSymbol));
}

void Contents::add(SEXP Value, int Depth) {
  if (!Rf_isVector(Value)) {
    Classes |= Value == R_NilValue ? 0 : own::Foreign;
    return;
  }
  if (const ClassSet Own = classesOf(Value)) {
    Classes |= Own;
    Depth = INT_MAX;
  }
  const R_xlen_t Length = XLENGTH(Value);
  Elements += Length;
  if (Depth == 0 || TYPEOF(Value) != VECSXP)
    return;
  R_CheckStack();
  for (R_xlen_t I = 0; I < Length && (Classes & own::Foreign) == 0; ++I)
    add(VECTOR_ELT(Value, I), Depth - 1);
}

} // namespace rcc::classes
