// Operations.cpp: generic operations, and the type profiles of what they and lists give.
#include "bridge/execute/NativeRun.h"
#include "bridge/execute/Symbols.h"
#include "bridge/r/Reader.h"
#include "frontend/syntax/Builtin.h"
#include "rt_headers/rcc_list.h"

#include <climits>

using namespace rcc;

namespace {

/// A version that lacks a type goes on for this many objects, so that the next one lacks fewer.
constexpr int ProfiledBeforeLeaving = 256;

/// Whether R would neither dispatch on it nor change it by reference.
bool isPlainData(SEXP Value, bool LooksInside) {
  if (Rf_isObject(Value) || (Value != R_NilValue && !Rf_isVector(Value)))
    return false;
  R_CheckStack();
  for (R_xlen_t I = 0; LooksInside && TYPEOF(Value) == VECSXP && I < XLENGTH(Value); ++I)
    if (!isPlainData(VECTOR_ELT(Value, I), true))
      return false;
  return true;
}

/// Makes the items of the call's one argument its arguments.
void spread(SEXP Call) {
  SEXP List = PROTECT(CADR(Call)), Names = PROTECT(Rf_getAttrib(List, R_NamesSymbol));
  SETCADR(Call, R_NilValue);
  SETCDR(Call, R_NilValue);
  for (R_xlen_t I = XLENGTH(List) - 1; I >= 0; --I) {
    SETCDR(Call, Rf_cons(VECTOR_ELT(List, I), CDR(Call)));
    if (Names != R_NilValue && LENGTH(STRING_ELT(Names, I)) > 0)
      SET_TAG(CDR(Call), Rf_installTrChar(STRING_ELT(Names, I)));
  }
  UNPROTECT(2);
}

/// Null if an operand is not plain, or is long and would be copied where R changes it in place.
SEXP evaluate(const Operation &Planned, SEXP Function, const OutputReader &Reader) {
  SEXP Home = Reader.Around[Planned.Scope];
  Home = PROTECT(Planned.Row->has(trait::Deparses) ? R_NewEnv(Home, FALSE, 0) : Home);
  SEXP Call = PROTECT(Rf_lang1(Function)), Last = Call;
  bool MayCall = true;
  for (const auto &[Name, Variable, Given] : Planned.Operands) {
    Last = SETCDR(Last, Rf_cons(Given ? Reader.build(*Given) : R_MissingArg, R_NilValue));
    MayCall &= !Given || isPlainData(CAR(Last), Planned.Spreads || !Rf_isPrimitive(Function));
    if (!Name.empty())
      SET_TAG(Last, Rf_install(Name.c_str()));
    if (!Variable.empty()) {
      Rf_defineVar(Rf_install(Variable.c_str()), CAR(Last), Home);
      SETCAR(Last, Rf_install(Variable.c_str()));
    }
  }
  MayCall &= !Planned.Spreads || TYPEOF(CADR(Call)) == VECSXP;
  if (MayCall && Planned.Spreads)
    spread(Call);
  MayCall &= !Planned.Row->has(trait::StoresInPlace) || Rf_xlength(CADR(Call)) <= RCC_CHEAP_TO_COPY;
  static SEXP Internal = baseFunction(".Internal");
  SEXP Whole = PROTECT(Rf_isSymbol(Function) ? Rf_lang2(Internal, Call) : Call);
  SEXP Value = MayCall ? Rf_eval(Whole, Home) : nullptr;
  for (SEXP Rest = CDR(Call); Rest != R_NilValue; Rest = CDR(Rest))
    SETCAR(Rest, R_NilValue); // So that R no longer counts the reference.
  UNPROTECT(3);
  return Value;
}

TypeProfile profileOf(SEXP Value) {
  const rcc_type Type = atomicTypeOf(Value);
  if (Type == RCC_NULL)
    return {Type};
  const bool IsMatrix = Rf_isMatrix(Value);
  if (Type == RCC_UNBOUND || XLENGTH(Value) > INT_MAX || !hasPlainLabels(Value) ||
      IsMatrix != static_cast<bool>(Rf_isArray(Value)))
    return {RCC_LIST};
  return {Type, !IsMatrix && !ALTREP(Value) && XLENGTH(Value) == 1, IsMatrix,
          labelsOf(Value) != R_NilValue};
}

} // namespace

rcc_reference rcc_operate(rcc_task *Task, rcc_index Number, const rcc_slot *Slots) {
  NativeRun &Run = NativeRun::of(*Task);
  const Operation &Planned = Run.Running->Plan.Operations[Number];
  OutputReader Reader = Run.readerOf(Slots);
  Reader.Memory = nullptr;
  SEXP Value = nullptr;
  Run.attemptQuietly([&] {
    SEXP Given = evaluate(Planned, Run.Running->FunctionOfRow.lookup(Planned.Row), Reader);
    Value = Given ? Run.Made.keep(Given, bytesIn(Given)) : nullptr;
  });
  if (!Value || Run.Cover.HasWarned)
    return 0;
  Run.Running->Operated[Number] = 1;
  // A function that gives little, as class() does, may not have read much either.
  for (const Operation::Operand &Each : Planned.Operands)
    if (const std::int64_t Count = Each.Given ? Reader.countElements(*Each.Given) : 0;
        Count > RCC_CHEAP_TO_COPY && Rf_xlength(Value) <= RCC_SHORT_LENGTH) {
      Run.noteCopy(Count);
      Run.weighCopies();
    }
  return referenceTo(Value);
}

rcc_bool rcc_profile(rcc_task *Task, rcc_index Number, rcc_reference Item) {
  NativeRun &Run = NativeRun::of(*Task);
  Version &Code = *Run.Running;
  const TypeProfile &Expected = Code.Plan.TypeBets[Number].Expected;
  const TypeProfile Seen = profileOf(objectOf(Item));
  TypeProfile &Known = *Code.Types[Number];
  const bool WasGuess = Known.Type == RCC_UNBOUND;
  Known = Known.commonTo(Seen);
  if (Expected.Type != RCC_UNBOUND) {
    // A first guess may never have been right.
    if (const TypeProfile Both = Known.commonTo(Expected); Both.isAtomic() || !WasGuess)
      Known = Both == Expected ? TypeProfile{RCC_LIST} : Both;
  }
  Code.IsStale |= Known.Type > RCC_NULL;
  return !Known.isAtomic() || ++Code.Profiled != ProfiledBeforeLeaving;
}

std::vector<HostSymbol> rcc::operationSymbols() {
  return {RCC_HOST_SYMBOL(rcc_operate), RCC_HOST_SYMBOL(rcc_profile)};
}
