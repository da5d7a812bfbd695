#include "bridge/classes/Views.h"

#include "llvm/ADT/STLExtras.h"

#include <R_ext/Altrep.h>
#include <R_ext/Utils.h>

namespace rcc::classes {
namespace {

struct Extent {
  const void *Elements;
  R_xlen_t Length;
};

const Extent &extentOf(SEXP View) {
  return *reinterpret_cast<const Extent *>(RAW(R_altrep_data1(View)));
}

constexpr SEXPTYPE Types[] = {LGLSXP, INTSXP, REALSXP, STRSXP};
R_altrep_class_t Classes[std::size(Types)];

void defineClasses() {
  const R_altrep_class_t New[] = {R_make_altlogical_class("logical_view", "rccjit", nullptr),
                                  R_make_altinteger_class("integer_view", "rccjit", nullptr),
                                  R_make_altreal_class("double_view", "rccjit", nullptr),
                                  R_make_altstring_class("string_view", "rccjit", nullptr)};
  for (const R_altrep_class_t Each : New) {
    R_set_altrep_Length_method(Each, [](SEXP View) { return extentOf(View).Length; });
    R_set_altvec_Dataptr_or_null_method(Each, [](SEXP View) { return extentOf(View).Elements; });
    R_set_altvec_Dataptr_method(
        Each, [](SEXP View, Rboolean) { return const_cast<void *>(extentOf(View).Elements); });
  }
  R_set_altstring_Elt_method(std::end(New)[-1], [](SEXP View, R_xlen_t Index) {
    return static_cast<const SEXP *>(extentOf(View).Elements)[Index];
  });
  llvm::copy(New, Classes);
}

} // namespace

SEXP makeView(SEXPTYPE Type, const void *Elements, R_xlen_t Length) {
  const SEXPTYPE *Found = llvm::find(Types, Type);
  if (Found == std::end(Types))
    return nullptr;
  if (!Classes[0].ptr)
    defineClasses();
  SEXP Where = PROTECT(Rf_allocVector(RAWSXP, sizeof(Extent)));
  *reinterpret_cast<Extent *>(RAW(Where)) = {Elements, Length};
  SEXP View = R_new_altrep(Classes[Found - Types], Where, R_NilValue);
  UNPROTECT(1);
  return View;
}

bool holdsView(SEXP Value) {
  if (!Rf_isVector(Value) || !Classes[0].ptr)
    return false;
  if (llvm::any_of(Classes, [&](R_altrep_class_t Each) { return R_altrep_inherits(Value, Each); }))
    return true;
  R_CheckStack();
  for (R_xlen_t I = 0; TYPEOF(Value) == VECSXP && I < XLENGTH(Value); ++I)
    if (holdsView(VECTOR_ELT(Value, I)))
      return true;
  return !allAttributes(Value, [](SEXP, SEXP Attribute) { return !holdsView(Attribute); });
}

} // namespace rcc::classes
