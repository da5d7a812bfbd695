// Operations.cpp: generic operations, and the type profiles of what they and lists give.
#include "bridge/classes/FastPaths.h"
#include "bridge/classes/Views.h"
#include "bridge/execute/NativeRun.h"
#include "bridge/execute/Symbols.h"
#include "bridge/profile/Survey.h"
#include "bridge/r/Reader.h"
#include "frontend/syntax/Builtin.h"
#include "rt_headers/rcc_list.h"

#include <climits>

using namespace rcc;
using namespace rcc::classes;

namespace {

/// A version that lacks a type goes on for this many objects, so that the next one lacks fewer.
constexpr int ProfiledBeforeLeaving = 256;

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

bool mayHaveClass(const Operation::Operand &Each) {
  return Each.Given && (Each.Given->Is > Output::Sequence || Each.Given->HasOthers);
}

/// One call. Its functions are for use inside callR(), and leave what they make protected.
class Evaluation {
public:
  Evaluation(NativeRun &Run, rcc_index Number, const OutputReader &Reader)
      : Run(Run), Number(Number), Planned(Run.Running->Plan.Operations[Number]), Row(*Planned.Row),
        Reader(Reader), Function(Run.Running->FunctionOfRow.lookup(&Row)),
        Path(fastPathFor(Row.has(trait::DotInternal) ? "" : Row.Name)) {
    for (const Operation::Operand &Each : Planned.Operands)
      Copied += Each.Given ? Reader.countElements(*Each.Given) : 0;
  }

  /// Whether it is worth trying without a handler for errors, which costs as much as a fast path.
  bool mayBeQuick() const {
    return Path.Function && !Path.has(FastPath::MayFail) && Copied < MayNotFit &&
           (Path.Makes != 0 || llvm::any_of(Planned.Operands, mayHaveClass));
  }

  /// Whether a fast path might read a few elements of operands that would take long to copy.
  bool mayPeek() const {
    return Path.has(FastPath::Peeks) && Copied > RCC_CHEAP_TO_COPY && !Planned.Operands.empty() &&
           mayHaveClass(Planned.Operands[0]);
  }

  /// For a reader that makes views. Null if there is more to do.
  SEXP byPeeking() {
    prepare();
    SEXP Value = byFastPath();
    return Value && !holdsView(PROTECT(Value)) ? Value : nullptr;
  }

  /// Null if there is more to do.
  SEXP quickly() {
    prepare();
    return Seen.Elements < MayNotFit ? byFastPath() : nullptr;
  }

  /// Null if the call is refused.
  SEXP fully() {
    if (!IsPrepared)
      prepare();
    SEXP Value = byFastPath();
    return Value || IsRefused ? Value : byR();
  }

  bool isRefused() const { return IsRefused; }

private:
  /// From here on, R may well lack the memory for a copy.
  static constexpr std::int64_t MayNotFit = 1 << 17;
  static constexpr std::size_t Few = 8;

  SEXP valueOf(const Operation::Operand &Each) const {
    if (Each.Function)
      return Run.Running->FunctionOfRow.lookup(Each.Function);
    return Each.Given ? PROTECT(Reader.build(*Each.Given)) : R_MissingArg;
  }

  void prepare() {
    const std::size_t Count = Planned.Operands.size();
    Given = Count <= Few ? llvm::MutableArrayRef(Inline, Count) : scratch<Operand>(Count);
    for (auto [Built, Each] : llvm::zip(Given, Planned.Operands))
      Built = {valueOf(Each), Each.Name, Each.Variable};
    const int Depth = depthSeen();
    for (auto [Built, Each] : llvm::zip(Given, Planned.Operands))
      if (Each.Given)
        Seen.add(Built.Value, Depth);
    IsPrepared = true;
    MayBeFast = Seen.Classes != 0 || Path.Makes != 0;
    IsRefused =
        (Seen.Classes & own::Foreign) != 0 || wouldBeMisread() || (MayBeFast && mayReachMethod());
  }

  /// How many levels of plain lists R's function may look at.
  int depthSeen() const {
    if (Row.applies())
      return Row.has(trait::GivesList) ? 0 : 1;
    // A primitive dispatches on its first argument, and an operator on either.
    const bool Dispatches =
        llvm::any_of(Given.take_front(Given.size() == 2 ? 2 : 1),
                     [](const Operand &Each) { return Rf_isObject(Each.Value); });
    const bool IsShallow = Rf_isPrimitive(Function) || Path.has(FastPath::Shallow);
    return IsShallow && !Dispatches && !Planned.Spreads ? 0 : INT_MAX;
  }

  /// Whether R would do otherwise with the operands as they were written than with their values.
  bool wouldBeMisread() const {
    if (Planned.Spreads)
      return TYPEOF(Given[0].Value) != VECSXP;
    if (Row.has(trait::Deparses))
      return wouldDeparse({Row.Name, Function, Given});
    // R's methods for stores copy too, but it would change any other long vector in place.
    return Row.has(trait::StoresInPlace) && Rf_xlength(Given[0].Value) > RCC_CHEAP_TO_COPY &&
           (classesOf(Given[0].Value) &
            (own::DataFrame | own::Factor | own::Date | own::Compact)) == 0;
  }

  bool mayReachMethod() const {
    return Run.Methods.mayBeReached(Seen.Classes | Path.Makes,
                                    {Run.Epoch,
                                     static_cast<std::size_t>(Number),
                                     Row.Name,
                                     Row.package() == "base" && !Row.takesFunction(),
                                     Reader.Frame.Environment,
                                     Reader.Around[Planned.Scope],
                                     {Planned.Code->Owner, Planned.Anchor->Owner}});
  }

  SEXP byFastPath() {
    if (IsRefused || !std::exchange(MayBeFast, false))
      return nullptr;
    return Path.run({Row.Name, Function, Planned.Spreads ? itemsOf(Given[0].Value) : Given});
  }

  SEXP byR() const {
    SEXP Home = Reader.Around[Planned.Scope];
    Home = PROTECT(Row.has(trait::Deparses) ? R_NewEnv(Home, FALSE, 0) : Home);
    SEXP Call = PROTECT(Rf_lang1(Function)), Last = Call;
    for (auto [Built, Each] : llvm::zip(Given, Planned.Operands)) {
      Last = SETCDR(Last, Rf_cons(Built.Value, R_NilValue));
      if (Each.IsReplayed)
        SETCAR(Last, callPackage("replaying", {Built.Value}));
      if (!Each.Name.empty())
        SET_TAG(Last, Rf_install(Each.Name.c_str()));
      if (!Each.Variable.empty()) {
        Rf_defineVar(Rf_install(Each.Variable.c_str()), CAR(Last), Home);
        SETCAR(Last, Rf_install(Each.Variable.c_str()));
      }
    }
    if (Planned.Spreads)
      spread(Call);
    static SEXP Internal = baseFunction(".Internal");
    SEXP Value = Rf_eval(PROTECT(Rf_isSymbol(Function) ? Rf_lang2(Internal, Call) : Call), Home);
    for (SEXP Rest = CDR(Call); Rest != R_NilValue; Rest = CDR(Rest))
      SETCAR(Rest, R_NilValue); // So that R no longer counts the reference.
    return Value;
  }

  NativeRun &Run;
  const rcc_index Number;
  const Operation &Planned;
  const Builtin &Row;
  const OutputReader &Reader;
  const SEXP Function;
  const FastPath &Path;

  Operand Inline[Few];
  llvm::MutableArrayRef<Operand> Given;
  Contents Seen;
  std::int64_t Copied = 0; ///< The elements that it may take to build the operands.
  bool IsPrepared = false, IsRefused = false, MayBeFast = false;
};

/// A function that gives little, as class() does, may not have read much either.
void noteCopies(NativeRun &Run, const Operation &Planned, const OutputReader &Reader, SEXP Value) {
  for (const Operation::Operand &Each : Planned.Operands)
    if (const std::int64_t Count = Each.Given ? Reader.countElements(*Each.Given) : 0;
        Count > RCC_CHEAP_TO_COPY && Rf_xlength(Value) <= RCC_SHORT_LENGTH) {
      Run.noteCopy(Count);
      Run.weighCopies();
    }
}

/// Tries the ways from the cheapest on. The value is kept; null if the call is refused, or fails.
SEXP evaluate(NativeRun &Run, rcc_index Number, const OutputReader &Reader) {
  SEXP Value = nullptr;
  auto Keep = [&](SEXP Given) {
    return Value = Given ? Run.Made.keep(Given, bytesIn(Given)) : nullptr;
  };
  auto Quietly = [&](auto Way) {
    return Run.attemptQuietly([&] { tidily([&] { return Keep(Way()); }); });
  };
  Evaluation Call(Run, Number, Reader);
  if (Call.mayPeek()) {
    OutputReader Viewer = Reader;
    Viewer.MakesViews = true;
    if (!Quietly([&] { return Evaluation(Run, Number, Viewer).byPeeking(); }) || Value)
      return Value;
  }
  const bool IsOver = Call.mayBeQuick() &&
                      (!Run.attempt([&] { Keep(Call.quickly()); }) || Value || Call.isRefused());
  if (!IsOver)
    Quietly([&] { return Call.fully(); });
  if (Value)
    noteCopies(Run, Run.Running->Plan.Operations[Number], Reader, Value);
  return Value;
}

} // namespace

rcc_reference rcc_operate(rcc_task *Task, rcc_index Number, const rcc_slot *Slots) {
  NativeRun &Run = NativeRun::of(*Task);
  OutputReader Reader = Run.readerOf(Slots);
  Reader.Memory = nullptr;
  SEXP Value = tidily([&] { return evaluate(Run, Number, Reader); });
  if (!Value || Run.Cover.HasWarned)
    return 0;
  Run.Running->Operated[Number] = 1;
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
  Code.Surprise = Matters ? Code.Plan.TypeBets[Number].Site.At : Code.Surprise;
  Code.HasNews |= Matters && Known != Before;
  return !Known.isAtomic() || ++Code.Profiled != ProfiledBeforeLeaving;
}

std::vector<HostSymbol> rcc::operationSymbols() {
  return {RCC_HOST_SYMBOL(rcc_operate), RCC_HOST_SYMBOL(rcc_operate_and_draw),
          RCC_HOST_SYMBOL(rcc_profile)};
}
