#include "bridge/tiering/Body.h"

#include "bridge/devices/Devices.h"
#include "bridge/r/ByteCode.h"
#include "bridge/tiering/Instrument.h"
#include "bridge/tiering/Trace.h"

namespace rcc {
namespace {

/// The latest bodies stay alive, and only these are found again: R may be about to finalise others.
constexpr std::size_t MostRemembered = 256;
std::array<Body *, MostRemembered> Remembered;
std::size_t Made = 0;
SEXP RememberedHandles = nullptr;

/// R's plain interpreter, which runs a function's first calls, notices any redefinition.
constexpr int CallsThatNotice = 16;

constexpr const char *HookSyntax[] = {"{", "if", "for", "while", "break", "return"};

SEXP optionNamed(SEXP Options, std::string_view Name) {
  SEXP Names = Rf_getAttrib(Options, R_NamesSymbol);
  for (R_xlen_t I = 0; I < XLENGTH(Options); ++I)
    if (CHAR(STRING_ELT(Names, I)) == Name)
      return VECTOR_ELT(Options, I);
  return R_NilValue;
}

Settings settingsFrom(SEXP Options) {
  auto Text = [&](const char *Name) {
    return std::string_view(CHAR(STRING_ELT(optionNamed(Options, Name), 0)));
  };
  const MathMode Math = Text("math") == "exact"  ? MathMode::Exact
                        : Text("math") == "fast" ? MathMode::Fast
                                                 : MathMode::Accurate;
  // No device rounds exactly as R does.
  return {.IsStrict = LOGICAL_ELT(optionNamed(Options, "strict"), 0) == TRUE,
          .IsParallel = LOGICAL_ELT(optionNamed(Options, "parallel"), 0) == TRUE,
          .IsEager = Text("when") == "now",
          .IsBlock = optionNamed(Options, "block") != R_NilValue,
          .Math = Math,
          .Callbacks = optionNamed(Options, "callbacks"),
          .Device = Math == MathMode::Exact ? nullptr : targetOf(optionNamed(Options, "device"))};
}

void destroy(SEXP Handle) {
  delete static_cast<Body *>(R_ExternalPtrAddr(Handle));
  R_ClearExternalPtr(Handle);
}

} // namespace

llvm::SetVector<const Body *> &Body::Living = *new llvm::SetVector<const Body *>;

Body &Body::of(SEXP Formals, SEXP Source, SEXP Options, SEXP SourceReference) {
  constexpr int DefaultFlags = 16;
  for (Body *Known : Remembered)
    if (Known && Known->Native.Source == Source && Known->Native.Formals == Formals &&
        R_compute_identical(Known->Options, Options, DefaultFlags))
      return *Known;
  if (!RememberedHandles)
    R_PreserveObject(RememberedHandles = Rf_allocVector(VECSXP, MostRemembered));
  SEXP Roots = PROTECT(Rf_list5(R_NilValue, Formals, Source, Options, SourceReference));
  SETCAR(Roots, Rf_cons(R_NilValue, R_NilValue));
  SEXP Handle = PROTECT(R_MakeExternalPtr(nullptr, R_NilValue, Roots));
  R_RegisterCFinalizer(Handle, destroy);
  Body *New = nullptr;
  fromR([&] {
    R_SetExternalPtrAddr(Handle,
                         New = new Body(Formals, Source, Options, SourceReference, Handle, Roots));
    return R_NilValue;
  });
  const std::size_t Slot = Made++ % MostRemembered;
  SET_VECTOR_ELT(RememberedHandles, static_cast<R_xlen_t>(Slot), Handle);
  UNPROTECT(2);
  return *(Remembered[Slot] = New);
}

Body::Body(SEXP Formals, SEXP Source, SEXP Options, SEXP SourceReference, SEXP Handle, SEXP Roots)
    : Options(Options), Handle(Handle), Code(Formals, Source),
      Native(settingsFrom(Options), Code.literal(), Formals, Source, SourceReference, CAR(Roots)),
      Roots(Roots), Entry(&site(Site::Function, Code.body())) {
  NameSet Called;
  forEachNode(Code.body(), [&](const Node &N) {
    if (N.needsCode())
      Called.insert(N.Name);
  });
  HasBrowser = Called.contains("browser");
  BaseNames.reserve(std::size(HookSyntax) + Called.size());
  callR([&] {
    Whole.Cell = keep(R_NilValue);
    CalleeOptions = Native.Options.IsStrict || Native.Options.IsBlock
                        ? CAR(keep(callPackage("callee_options", {Options})))
                        : Options;
    for (const char *Name : HookSyntax)
      BaseNames.push_back(Rf_install(Name));
    for (const std::string &Name : Called)
      if (SEXP Symbol = Rf_install(Name.c_str()); R_existsVarInFrame(R_BaseEnv, Symbol))
        BaseNames.push_back(Symbol);
  });
  Living.insert(this);
}

Body::~Body() { Living.remove(this); }

SEXP Body::keep(SEXP Object) { return SETCDR(Roots, Rf_cons(Object, CDR(Roots))); }

Site &Body::site(Site::Kind Is, const Node &At) {
  return Sites.try_emplace({At.Id, Is}, *this, At, Is).first->second;
}

Redirection &Body::redirection(Redirection::Kind Is, const Node &At) {
  Redirection &Found = Redirections.try_emplace({At.Id, Is}, *this, At, Is).first->second;
  Dispatch = Is == Redirection::Method ? &Found : Dispatch;
  return Found;
}

bool Body::hasNativeCode() const {
  return llvm::any_of(llvm::make_second_range(Sites), [](const Site &Each) {
    return Each.Policy.state() == Tier::Compiled || Each.Policy.state() == Tier::Doubted;
  });
}

Hook &Body::check(const Node &At) { return Checks.try_emplace(At.Id, *this, At).first->second; }

SEXP Body::gateOf(Hook &Caller) {
  return Caller.Gate ? Caller.Gate : Caller.Gate = CAR(keep(makeGate(Caller, Handle)));
}

SEXP Body::tickGateOf(Site &Loop) {
  return Loop.TickGate ? Loop.TickGate : Loop.TickGate = CAR(keep(makeGate(Loop.Ticks, Handle)));
}

SEXP Body::markerOf(const Node &Statement) {
  Hook &Marker = Markers.try_emplace(Statement.Id, *this, Statement).first->second;
  Marker.Tag = tagOf(Statement);
  return gateOf(Marker);
}

void Body::addMarkers(Site &Slow) {
  Slow.HasMarkers = true;
  HasNoHooks = false;
  trace(Slow.At, "markers added");
  dropUnits();
}

void Body::noticeCall(SEXP Plain, SEXP Environment) {
  const bool WasInterpreted = isInterpreted();
  Calls += Calls < tuning::CallsBeforeByteCode;
  WasCompiled |= isByteCode(Plain);
  if (WasInterpreted != isInterpreted())
    dropUnits();
  if (Environment != LatestEnvironment || Calls <= CallsThatNotice)
    noticeRedefinitions(Environment);
}

/// R's compiler makes other code where a name of base R's means something else.
bool Body::noticeRedefinitions(SEXP Environment) {
  const bool IsFirst = !std::exchange(LatestEnvironment, Environment);
  SEXP Top = Rf_topenv(R_NilValue, Environment);
  llvm::hash_code Now = llvm::hash_value(Top);
  HasOwnSyntax =
      llvm::any_of(HookSyntax, [&](const char *Name) { return Code.locals().contains(Name); });
  for (SEXP Each = Environment; Each != R_EmptyEnv && Each != R_BaseEnv && Each != R_BaseNamespace;
       Each = Each == Top ? R_EmptyEnv : parentOf(Each))
    for (auto [Position, Symbol] : llvm::enumerate(BaseNames))
      if (R_existsVarInFrame(Each, Symbol)) {
        Now = llvm::hash_combine(Now, Position);
        HasOwnSyntax |= Position < std::size(HookSyntax);
      }
  if (std::exchange(Redefinitions, Now) == Now)
    return false;
  dropUnits();
  return !IsFirst;
}

void Body::dropUnits() {
  SETCAR(Whole.Cell, R_NilValue);
  for (auto &[Key, Each] : Units)
    SETCAR(Each.Cell, R_NilValue);
}

Seconds Body::byteCompilation() const {
  constexpr double NodesForNothing = 20; ///< What R's compiler takes to start.
  return tuning::ByteCompilationOfNode *
         (NodesForNothing + static_cast<double>(Code.sizeOf(Code.body())));
}

// R would itself compile a body that has a loop, so that is free. Doing it again, for a body that
// has byte code, has to be afforded.
SEXP Body::wholeCode(SEXP Plain, SEXP Frame, bool MaySpeculate) {
  const bool IsCompiled = isByteCode(Plain);
  if (!mayBeRewritten() || (IsCompiled && HasNoHooks))
    return Plain;
  if (CAR(Whole.Cell) != R_NilValue)
    return CAR(Whole.Cell);
  const bool IsOwed = !IsCompiled && !isInterpreted();
  const bool IsFree = !IsCompiled || isEager() || hasDeclarations();
  if (!IsOwed && (HasNoHooks || (!IsFree && !Entry->IsTimed)))
    return Plain;
  const Seconds Heat = Entry->Policy.heat();
  const bool IsHot =
      !IsFree && tuning::ByteCodeShare * Heat > byteCompilation() && Overhead::isDue();
  const bool IsWorthTrying = MaySpeculate && (Calls == 1 || Code.hasLoop());
  if (!IsFree && !IsHot && !IsWorthTrying)
    return Plain;
  fromR([&] {
    const Chore Timed(Code.body(), "byte code",
                      IsFree  ? Overhead::Free
                      : IsHot ? Overhead::Earned
                              : Overhead::Speculative);
    Instrumenter Rewriter(*this, {UnitKey::Whole, Code.body().Id}, Frame);
    HasNoHooks = Rewriter.Hooks.empty() && !Rewriter.HasMarkers;
    if (!HasNoHooks || IsOwed)
      Rewriter.compileInto(Whole);
    return R_NilValue;
  });
  return CAR(Whole.Cell) != R_NilValue ? CAR(Whole.Cell) : Plain;
}

bool Body::isPlain(SEXP Code) const { return isByteCode(Code) && HasNoHooks; }

/// Not for use inside callR().
Unit &Body::unit(const UnitKey &Key, SEXP Frame) {
  SEXP Cell = nullptr;
  if (!Units.contains(Key))
    callR([&] { Cell = keep(R_NilValue); });
  Unit &Found = Units.try_emplace(Key, Unit{Cell}).first->second;
  if (CAR(Found.Cell) == R_NilValue) {
    const Chore Timed(Code.node(Key.At), "byte code",
                      WasCompiled && !isEager() ? Overhead::Speculative : Overhead::Free);
    Instrumenter(*this, Key, Frame).compileInto(Found);
  }
  return Found;
}

SEXP Body::code(UnitKey::Kind Is, const Node &At, SEXP Frame, SEXP Operands) {
  return fromR([&] {
    UnitKey Key{Is, At.Id};
    for (SEXP Rest = Operands; Rest != R_NilValue; Rest = CDDR(Rest))
      Key.Operands.push_back(INTEGER_ELT(CADR(Rest), 0));
    return CAR(unit(Key, Frame).Cell);
  });
}

SEXP Body::usualCode(Site &Caller, SEXP Frame) {
  if (!Caller.Usual || CAR(Caller.Usual->Cell) == R_NilValue)
    fromR([&] {
      Caller.Usual = &unit(
          {Caller.Is == Site::Loop ? UnitKey::CountedLoop : UnitKey::Expression, Caller.At.Id},
          Frame);
      return R_NilValue;
    });
  return CAR(Caller.Usual->Cell);
}

void Body::waste(Seconds Time) {
  if ((Wasted += Time) < byteCompilation())
    return;
  Wasted = 0;
  auto Remove = [&](Hook &Each) {
    if (!Each.IsWanted || !Each.isIdle())
      return;
    Each.IsWanted = false;
    trace(Each.At, "hook removed");
    auto Drop = [&](const Unit &Caller) {
      if (llvm::is_contained(Caller.Hooks, &Each))
        SETCAR(Caller.Cell, R_NilValue);
    };
    Drop(Whole);
    llvm::for_each(llvm::make_second_range(Units), Drop);
  };
  llvm::for_each(llvm::make_second_range(Sites), Remove);
  llvm::for_each(llvm::make_second_range(Redirections), Remove);
  Calls = std::max(Calls, tuning::CallsBeforeByteCode);
}

} // namespace rcc
