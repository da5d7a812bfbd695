// CallR.cpp: each expression is parsed and byte-compiled once. Each call evaluates it in a new
// environment, so recursion is safe, and R may keep what it is given.
#include "bridge/modules/CallR.h"

#include "bridge/r/Objects.h"
#include "rt_headers/rcc_call_r.h"
#include "runtime/Task.h"

#include "llvm/Support/SaveAndRestore.h"

#include <algorithm>

namespace rcc::modules {
namespace {

Expressions *Serving = nullptr;

template <typename From, typename To> void copyItems(const rcc_r_variable &Given, To *Items) {
  std::copy_n(static_cast<const From *>(Given.data), Given.length, Items);
}

SEXP vectorOf(const rcc_r_variable &Given) {
  if (Given.length < 0 || (Given.length > 0 && !Given.data))
    Rf_error("rcc_call_r() is given a negative count or a null pointer for `%s`", Given.name);
  constexpr SEXPTYPE Types[] = {LGLSXP, INTSXP, REALSXP, REALSXP, REALSXP, STRSXP};
  SEXP Vector = PROTECT(Rf_allocVector(Types[Given.type], Given.length));
  switch (Given.type) {
  case RCC_C_BOOL:
    copyItems<bool>(Given, LOGICAL(Vector));
    break;
  case RCC_C_INT:
    copyItems<int>(Given, INTEGER(Vector));
    break;
  case RCC_C_INDEX:
    copyItems<rcc_index>(Given, REAL(Vector));
    break;
  case RCC_C_FLOAT:
    copyItems<float>(Given, REAL(Vector));
    break;
  case RCC_C_DOUBLE:
    copyItems<double>(Given, REAL(Vector));
    break;
  case RCC_C_STRING:
    for (R_xlen_t I = 0; I < Given.length; ++I) {
      const char *Text = static_cast<const char *const *>(Given.data)[I];
      SET_STRING_ELT(Vector, I, Text ? Rf_mkCharCE(Text, CE_UTF8) : NA_STRING);
    }
  }
  UNPROTECT(1);
  return Vector;
}

/// The value, held as `Type`, which may be wider than its own. Null inside a kernel.
SEXP evaluate(const char *Text, const rcc_r_variable *Variables, SEXPTYPE Type, bool IsScalar) {
  if (const Task *Self = Task::current(); !Serving || !Self || Self->Running) {
    if (Serving)
      Serving->WasCalledInKernel = true;
    return nullptr;
  }
  SEXP Code = Serving->compiled(Text), Scope = PROTECT(R_NewEnv(Serving->Home, FALSE, 0));
  for (; Variables->name; ++Variables) {
    SEXP Name = Rf_install(Variables->name);
    Rf_defineVar(Name, PROTECT(vectorOf(*Variables)), Scope);
    UNPROTECT(1);
  }
  SEXP Value = PROTECT(Rf_eval(CAR(Code), Scope));
  bool Converts = Rf_isVectorAtomic(Value) && std::cmp_less_equal(TYPEOF(Value), Type) &&
                  !Rf_isObject(Value) && (!IsScalar || XLENGTH(Value) == 1);
  if (Type != NILSXP && (!Converts || (Type == LGLSXP && LOGICAL_ELT(Value, 0) == NA_LOGICAL))) {
    SEXP Prototype = PROTECT(Rf_allocVector(Type, IsScalar ? 1 : 0));
    std::fill_n(static_cast<char *>(const_cast<void *>(DATAPTR_RO(Prototype))),
                IsScalar ? elementSize(Type == REALSXP ? RCC_DOUBLE : RCC_INTEGER) : 0, 0);
    callPackage("stop_mismatch", {Value, Prototype, CDR(Code)});
  }
  Value = Type == NILSXP ? Value : Rf_coerceVector(Value, Type);
  UNPROTECT(2);
  return Value;
}

template <typename Handle> Handle handleOf(SEXP Vector, Handle (*Make)(rcc_index)) {
  if (!Vector)
    return nullptr;
  const void *Data = DATAPTR_RO(PROTECT(Vector));
  UNPROTECT(1);
  Handle Copy = Make(XLENGTH(Vector));
  if (Copy && Copy->length > 0)
    std::memcpy(Copy->data, Data, Copy->length * sizeof Copy->data[0]);
  return Copy;
}

} // namespace

Expressions::~Expressions() {
  if (Kept)
    R_ReleaseObject(Kept);
}

SEXP Expressions::compiled(const char *Text) {
  if (SEXP Found = Known.lookup(Text))
    return Found;
  if (!Kept) {
    SEXP Cell = Rf_cons(R_NilValue, R_NilValue);
    R_PreserveObject(Cell);
    Kept = Cell;
  }
  SEXP String = PROTECT(Rf_ScalarString(Rf_mkCharCE(Text, CE_UTF8)));
  SEXP Code = PROTECT(callPackage("parse_callback", {String}));
  SETCDR(Kept, Rf_cons(Rf_cons(callPackage("byte_code", {Code, Home}), Code), CDR(Kept)));
  UNPROTECT(2);
  return Known[Text] = CADR(Kept);
}

SEXP Expressions::serve(llvm::function_ref<SEXP()> Use) {
  llvm::SaveAndRestore Current(Serving, this);
  WasCalledInKernel = false;
  SEXP Result = Use();
  if (WasCalledInKernel.exchange(false))
    signalError("rcc_launch_error", "A kernel used rcc_call_r(), but R can only be called outside "
                                    "launches. Call it before or after the launch.");
  return Result;
}

std::vector<HostSymbol> expressionSymbols() {
  return {RCC_HOST_SYMBOL(rcc_r_as_void),        RCC_HOST_SYMBOL(rcc_r_as_rcc_bool),
          RCC_HOST_SYMBOL(rcc_r_as_int),         RCC_HOST_SYMBOL(rcc_r_as_double),
          RCC_HOST_SYMBOL(rcc_r_as_rcc_doubles), RCC_HOST_SYMBOL(rcc_r_as_rcc_integers)};
}

} // namespace rcc::modules

using namespace rcc::modules;

void rcc_r_as_void(const char *Code, const rcc_r_variable *Variables) {
  evaluate(Code, Variables, NILSXP, false);
}

rcc_bool rcc_r_as_rcc_bool(const char *Code, const rcc_r_variable *Variables) {
  SEXP Value = evaluate(Code, Variables, LGLSXP, true);
  return Value && LOGICAL_ELT(Value, 0) != 0;
}

int rcc_r_as_int(const char *Code, const rcc_r_variable *Variables) {
  SEXP Value = evaluate(Code, Variables, INTSXP, true);
  return Value ? INTEGER_ELT(Value, 0) : 0;
}

double rcc_r_as_double(const char *Code, const rcc_r_variable *Variables) {
  SEXP Value = evaluate(Code, Variables, REALSXP, true);
  return Value ? REAL_ELT(Value, 0) : 0;
}

rcc_doubles rcc_r_as_rcc_doubles(const char *Code, const rcc_r_variable *Variables) {
  return handleOf(evaluate(Code, Variables, REALSXP, false), rcc_new_doubles);
}

rcc_integers rcc_r_as_rcc_integers(const char *Code, const rcc_r_variable *Variables) {
  return handleOf(evaluate(Code, Variables, INTSXP, false), rcc_new_integers);
}
