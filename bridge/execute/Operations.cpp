// Operations.cpp: generic operations, and the type profiles of what they and lists give.
#include "bridge/execute/NativeRun.h"
#include "bridge/execute/Symbols.h"
#include "bridge/profile/Survey.h"
#include "bridge/r/Reader.h"
#include "frontend/syntax/Builtin.h"
#include "rt_headers/rcc_list.h"

#include <climits>

using namespace rcc;

namespace {

/// A version that lacks a type goes on for this many objects, so that the next one lacks fewer.
constexpr int ProfiledBeforeLeaving = 256;

/// Whether R would neither dispatch on it nor change it by reference.
bool isPlainData(SEXP Value, int Depth) {
  if (Rf_isObject(Value) || (Value != R_NilValue && !Rf_isVector(Value)))
    return false;
  R_CheckStack();
  for (R_xlen_t I = 0; Depth > 0 && TYPEOF(Value) == VECSXP && I < XLENGTH(Value); ++I)
    if (!isPlainData(VECTOR_ELT(Value, I), Depth - 1))
      return false;
  return true;
}

/// How many levels of lists R's function may look at.
int depthSeen(const Operation &Planned, SEXP Function) {
  if (Planned.Row->applies())
    return Planned.Row->has(trait::GivesList) ? 0 : 1;
  return Planned.Spreads || !Rf_isPrimitive(Function) ? INT_MAX : 0;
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
  for (const auto &[Name, Variable, Given, IsReplayed] : Planned.Operands) {
    Last = SETCDR(Last, Rf_cons(Given ? Reader.build(*Given) : R_MissingArg, R_NilValue));
    MayCall &= !Given || isPlainData(CAR(Last), depthSeen(Planned, Function));
    if (IsReplayed)
      SETCAR(Last, callPackage("replaying", {CAR(Last)}));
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

rcc_reference rcc_operate_and_draw(rcc_task *Task, rcc_index Number, const rcc_slot *Slots) {
  NativeRun &Run = NativeRun::of(*Task);
  bool IsLent = false;
  Run.attempt([&] { IsLent = Run.Random.lend(*Task); });
  return IsLent ? rcc_operate(Task, Number, Slots) : 0;
}

rcc_bool rcc_profile(rcc_task *Task, rcc_index Number, rcc_reference Item) {
  NativeRun &Run = NativeRun::of(*Task);
  Version &Code = *Run.Running;
  const TypeProfile &Expected = Code.Plan.TypeBets[Number].Expected;
  const TypeProfile Seen = typeProfileOf(objectOf(Item));
  TypeProfile &Known = *Code.Types[Number];
  const TypeProfile Before = Known;
  const bool WasGuess = Before.Type == RCC_UNBOUND;
  Known = Known.commonTo(Seen);
  if (Expected.Type != RCC_UNBOUND) {
    // A first guess may never have been right.
    if (const TypeProfile Both = Known.commonTo(Expected); Both.isAtomic() || !WasGuess)
      Known = Both == Expected ? TypeProfile{RCC_LIST} : Both;
  }
  const bool Matters = Known.isAtomic() || Expected.Type != RCC_UNBOUND;
  Code.IsStale |= Matters;
  Code.HasNews |= Matters && Known != Before;
  return !Known.isAtomic() || ++Code.Profiled != ProfiledBeforeLeaving;
}

std::vector<HostSymbol> rcc::operationSymbols() {
  return {RCC_HOST_SYMBOL(rcc_operate), RCC_HOST_SYMBOL(rcc_operate_and_draw),
          RCC_HOST_SYMBOL(rcc_profile)};
}
