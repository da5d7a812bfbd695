#include "bridge/code/Resolution.h"

#include "bridge/algebra/BlasTrial.h"
#include "bridge/code/DirectCall.h"
#include "bridge/code/Session.h"
#include "bridge/r/Lookup.h"
#include "bridge/r/Methods.h"
#include "bridge/r/Reader.h"
#include "bridge/r/Saved.h"
#include "frontend/syntax/Builtin.h"
#include "frontend/syntax/Keywords.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace rcc {
namespace {

/// What S3 dispatch tries for a vector without a class, and a type that has it.
constexpr std::pair<rcc_type, const char *> ImplicitClasses[] = {
    {RCC_DOUBLE, "matrix"},   {RCC_DOUBLE, "array"},    {RCC_DOUBLE, "double"},
    {RCC_DOUBLE, "numeric"},  {RCC_INTEGER, "integer"}, {RCC_LOGICAL, "logical"},
    {RCC_COMPLEX, "complex"}, {RCC_RAW, "raw"},         {RCC_STRING, "character"},
    {RCC_LIST, "list"},       {RCC_NULL, "NULL"},       {RCC_NULL, "default"}};

bool isWithin(SEXP Environment, SEXP Frame) {
  while (Environment != Frame && Environment != R_GlobalEnv && Environment != R_EmptyEnv)
    Environment = parentOf(Environment);
  return Environment == Frame;
}

constexpr int ExportScope = FrameScope - 1;

/// The value of `package::name`; null if that is no function, or if R would have to load anything.
SEXP exportedFunction(SEXP Call) {
  static SEXP IsLoaded = baseFunction("isNamespaceLoaded");
  SEXP Test = PROTECT(Rf_lang2(IsLoaded, Rf_ScalarString(PRINTNAME(CADR(Call)))));
  SEXP Found = Rf_asLogical(Rf_eval(Test, R_BaseEnv)) == TRUE
                   ? R_tryEvalSilent(Call, R_BaseEnv, nullptr)
                   : nullptr;
  UNPROTECT(1);
  return Found && Rf_isFunction(Found) ? Found : nullptr;
}

SEXP variableIn(llvm::ArrayRef<SEXP> Around, SEXP Frame, int Scope, SEXP Symbol) {
  return quietValue(Scope == FrameScope ? Binding::in(Frame, Symbol)
                                        : Binding::from(Around[Scope], Symbol));
}

/// Compiled code keeps the frame's variables elsewhere, so such a closure does not count. But the
/// frame of a block is its scope 0, and its program looks there for what a closure means.
bool seesFrame(SEXP Function, llvm::ArrayRef<SEXP> Around, SEXP Frame) {
  return Function && TYPEOF(Function) == CLOSXP && Frame != Around[0] &&
         isWithin(environmentOf(Function), Frame);
}

/// As findFunction(), in one of `Around` or in the frame alone.
SEXP functionIn(llvm::ArrayRef<SEXP> Around, SEXP Frame, int Scope, SEXP Symbol,
                const std::optional<ItemPath> &Item, bool IsFamiliar) {
  if (Scope == ExportScope)
    return exportedFunction(Symbol);
  SEXP Found = Item                  ? functionAt(variableIn(Around, Frame, Scope, Symbol), *Item)
               : Scope == FrameScope ? findFunctionIn(Frame, Symbol)
                                     : rcc::findFunction(Around[Scope], Symbol, IsFamiliar);
  return seesFrame(Found, Around, Frame) ? nullptr : Found;
}

} // namespace

bool isOperator(const std::string &Name) {
  return Name[0] == '%' ? hasTrait(Name, trait::Primitive)
                        : Name[0] != '.' && llvm::all_of(Name, llvm::isPunct);
}

const Builtin *rowOf(SEXP Function) {
  if (TYPEOF(Function) == CLOSXP && !R_IsNamespaceEnv(environmentOf(Function)))
    return nullptr;
  for (const Builtin &Row : builtins()) {
    SEXP Name = PROTECT(Rf_mkCharLen(Row.Name.data(), static_cast<int>(Row.Name.size())));
    SEXP Symbol = Rf_installChar(Name);
    UNPROTECT(1);
    if (standardFunction(Symbol, Row.package()) == Function)
      return &Row;
  }
  return nullptr;
}

Scopes &Resolution::known() const {
  if (!Known)
    throw std::logic_error("a name was looked up with no call in progress");
  return *Known;
}

int Resolution::numberOf(SEXP Environment, bool &IsNew) {
  const llvm::ArrayRef<SEXP> Used = llvm::ArrayRef(known()).take_front(ScopeCount);
  const auto Number = static_cast<int>(llvm::find(Used, Environment) - Used.begin());
  IsNew = Number == ScopeCount;
  if (std::cmp_equal(Number, MostScopes))
    return -1;
  known()[Number] = Environment;
  ScopeCount += IsNew;
  return Number;
}

int Resolution::scopeOf(Handle Environment) {
  for (const Probe &Each : Probes)
    if (Each.Expects == Probe::Environment && Each.Function == Environment)
      return Each.Home;
  Probe Fixed{Probe::Environment, 0, R_NilValue, Owner.keep(static_cast<SEXP>(Environment))};
  Fixed.Home = numberOf(Fixed.Function, Fixed.IsNewHome);
  if (Fixed.Home >= 0)
    Probes.push_back(Fixed);
  return Fixed.Home;
}

FoundFunction Resolution::findMethod(int Scope, const std::string &Name, int Home,
                                     std::string_view Package) {
  const std::tuple Key(Scope, Name, Home, std::string(Package));
  if (auto Asked = Methods.find(Key); Asked != Methods.end())
    return Asked->second;
  Probe Asked{.Scope = Scope, .Package = *llvm::find(StandardPackages, Package), .Generic = Home};
  callR([&] { Asked.Symbol = Rf_install(Name.c_str()); });
  return Methods[Key] = resolve(Name, Asked);
}

SEXP Resolution::lookUp(const Probe &Asked, const Scopes &Around, SEXP Frame) {
  if (!Asked.Generic)
    return functionIn(Around, Frame, Asked.Scope, Asked.Symbol, Asked.Item,
                      /*IsFamiliar=*/Asked.Function != nullptr);
  auto At = [&](int Scope, std::string_view Package) {
    return Scope == StandardScope ? namespaceOf(Package) : Around[Scope];
  };
  SEXP Found =
      methodNamed(Asked.Symbol, At(Asked.Scope, "base"), At(*Asked.Generic, Asked.Package));
  return seesFrame(Found, Around, Frame) ? nullptr : Found;
}

FoundFunction Resolution::findFunction(int Scope, const std::string &Name) {
  auto Asked = Answers.find({Scope, Name});
  if (Asked != Answers.end())
    return Asked->second;
  SEXP Symbol = nullptr;
  callR([&] { Symbol = Rf_install(Name.c_str()); });
  return Answers[{Scope, Name}] = resolve(Name, {.Scope = Scope, .Symbol = Symbol});
}

FoundFunction Resolution::findExport(const std::string &Package, const std::string &Name) {
  if (Package == "rccjit" || llvm::is_contained(StandardPackages, Package))
    return {FoundFunction::Standard, Package, Name};
  const std::pair Key(ExportScope, Package + "::" + Name);
  if (auto Asked = Answers.find(Key); Asked != Answers.end())
    return Asked->second;
  SEXP Call = nullptr;
  callR([&] {
    Call = Rf_lang3(baseFunction("::"), Rf_install(Package.c_str()), Rf_install(Name.c_str()));
  });
  return Answers[Key] = resolve(Name, {.Scope = ExportScope, .Symbol = Owner.keep(Call)});
}

std::vector<std::pair<std::string, FoundFunction>>
Resolution::findFunctionsIn(int Scope, const std::string &Variable) {
  constexpr std::size_t MostFound = 24;
  SEXP Symbol = nullptr, Value = nullptr;
  callR([&] {
    Value = variableIn(*Known, FirstFrame, Scope, Symbol = Rf_install(Variable.c_str()));
  });
  std::vector<std::pair<std::string, FoundFunction>> Found;
  bool HasAny = false;
  forEachFunctionIn(Value, [&](SEXP Function, ItemPath Path, const char *Name) {
    HasAny = true;
    if (seesFrame(Function, *Known, FirstFrame) || Found.size() == MostFound)
      return;
    auto [Each, IsNew] = Items.try_emplace(Function);
    if (IsNew)
      Each->second = resolve(Variable, {.Scope = Scope, .Symbol = Symbol, .Item = Path});
    Found.emplace_back(Name, Each->second);
  });
  if (!HasAny && Scope == FrameScope) // It may have some by the time that a later loop begins.
    Probes.push_back({Probe::NoFunctions, Scope, Symbol});
  return Found;
}

bool Resolution::defines(const std::string &Package, const std::string &Name) {
  bool IsDefined = false;
  if (llvm::is_contained(StandardPackages, Package))
    callR([&] { IsDefined = standardFunction(Rf_install(Name.c_str()), Package) != nullptr; });
  return IsDefined;
}

std::unique_ptr<Node> Resolution::readStandard(const std::string &Package,
                                               const std::string &Name) {
  static auto &Read = *new std::map<std::pair<std::string, std::string>, SEXP>;
  SEXP &Function = Read[{Package, Name}];
  if (!Function && defines(Package, Name))
    callR(
        [&] { R_PreserveObject(Function = standardFunction(Rf_install(Name.c_str()), Package)); });
  return Function && TYPEOF(Function) == CLOSXP
             ? readFunction(formalsOf(Function), R_ClosureExpr(Function))
             : nullptr;
}

FoundFunction Resolution::resolve(const std::string &Name, Probe Asked) {
  SEXP Found = nullptr;
  const char *Package = nullptr;
  const Builtin *Renamed = nullptr;
  const Scopes &Around = known();
  callR([&] {
    Found = lookUp(Asked, Around, FirstFrame);
    for (const char *Each : StandardPackages)
      if (Found && !Package && Found == standardFunction(Rf_install(Name.c_str()), Each))
        Package = Each;
    if (Name == "call_r" && Found == packageFunction("call_r"))
      Package = "rccjit";
    if (Found && Found != R_UnboundValue && !Package && !Asked.Generic)
      Renamed = rowOf(Found);
  });
  if (!Asked.Item)
    Symbols.insert(Asked.Symbol);
  const bool IsClosure = Found && !Package && !Renamed && TYPEOF(Found) == CLOSXP;
  Asked.Home = IsClosure ? numberOf(environmentOf(Found), Asked.IsNewHome) : -1;
  if (Asked.Home < 0) {
    Asked.Function = Found ? Owner.keep(Found) : nullptr;
    Asked.Expects = Probe::Exactly;
    Asked.IsNewHome = false;
    Asked.IsStandard = Package != nullptr;
    Asked.Package = Package && !Asked.Generic ? Package : Asked.Package;
    Asked.IsSyntax = Package &&
                     ((isOperator(Name) && Name[0] != '%') || formOf(Name) != Form::Call) &&
                     TYPEOF(Found) != CLOSXP && Name != "switch";
    Probes.push_back(Asked);
    const bool IsFunction =
        Asked.Scope == ExportScope || (Found != R_UnboundValue && (Found || Asked.Generic));
    if (Renamed)
      return {FoundFunction::Standard, std::string(Renamed->package()), std::string(Renamed->Name)};
    return {.Is = IsFunction ? FoundFunction::Standard : FoundFunction::Nothing,
            .Package = Package ? Package : "",
            .Name = Name,
            .IsVariable = !Found && Asked.Scope > 0};
  }
  Asked.Expects = Probe::Closure;
  Asked.Function = Owner.codeOf(formalsOf(Found), sourceBodyOf(Found));
  Probes.push_back(Asked);
  SEXP Home = environmentOf(Found);
  return {.Is = FoundFunction::Closure,
          .Code = Asked.Function,
          .Scope = Asked.Home,
          .IsOfLibrary = R_IsNamespaceEnv(Home) && Home != Rf_topenv(R_NilValue, Around[0])};
}

std::string Resolution::methodFor(int Scope, const Builtin &Row) {
  for (llvm::StringRef Generic : llvm::split(Row.generics(), ' '))
    for (auto [Kind, Class] : ImplicitClasses)
      if (std::string Name = (Generic + "." + Class).str();
          Row.takes(Kind) && findBuiltin(Generic)->takes(Kind) &&
          probeMethod(Scope, Name, findBuiltin(Generic)->package()))
        return Name;
  return "";
}

bool Resolution::probeMethod(int Scope, const std::string &Name, std::string_view Package) {
  Probe Asked{.Expects = Probe::NoMethod, .Scope = Scope, .Package = Package};
  SEXP Caller = known()[Scope];
  callR([&] {
    Asked.Symbol = Rf_install(Name.c_str());
    if (hasMethod(Caller, Asked.Symbol, Package))
      Asked.Expects = Probe::Method;
  });
  if (llvm::none_of(Probes, [&](const Probe &Old) {
        return Old.Symbol == Asked.Symbol && Old.Scope == Scope && Old.Expects == Asked.Expects;
      }))
    Probes.push_back(Asked);
  Symbols.insert(Asked.Symbol);
  return Asked.Expects == Probe::Method;
}

const std::vector<std::string> &Resolution::formalsInR(const Builtin &Row) {
  static auto &OfRows = *new std::map<const Builtin *, std::vector<std::string>>;
  if (auto Asked = OfRows.find(&Row); Asked != OfRows.end())
    return Asked->second;
  const std::string Name(Row.Name);
  SEXP Formals = nullptr;
  callR([&] {
    Formals =
        callPackage("standard_formals", {Rf_install(Name.c_str()), namespaceOf(Row.package())});
  });
  std::vector<std::string> &Names = OfRows[&Row];
  for (; Formals != R_NilValue; Formals = CDR(Formals))
    Names.emplace_back(CHAR(PRINTNAME(TAG(Formals))));
  return Names;
}

Handle Resolution::declaration(const std::string &Name) {
  SEXP Found = nullptr;
  callR([&] { Found = Owner.Options.declaration(Name); });
  return Found;
}

Routine Resolution::findRoutine(Node &Call) {
  std::unique_ptr<DirectCall> Found = DirectCall::find(Owner, Call, FirstFrame);
  if (!Found)
    return {};
  const DirectCall &Kept = *Routines.emplace_back(std::move(Found));
  return {&Kept, &Kept.Expected};
}

Handle Resolution::valueOf(const Node &Constant) {
  SEXP Value = nullptr;
  callR([&] { Value = R_tryEvalSilent(sourceOf(Constant), R_BaseEnv, nullptr); });
  return Value ? Owner.keep(Value) : nullptr;
}

bool Resolution::isTrueInR(const char *Test) {
  static auto &Verdicts = *new std::map<std::string, std::optional<bool>>;
  std::optional<bool> &IsTrue = Verdicts[Test];
  if (!IsTrue)
    callR([&] { IsTrue = Rf_asLogical(R_ParseEvalString(Test, R_BaseEnv)) == TRUE; });
  return *IsTrue;
}

TermOrder Resolution::termOrderOf(const ProductShape &Product) { return termOrderOfBlas(Product); }

std::unique_ptr<Node> Resolution::read(Handle Code) {
  return readFunction(CAR(static_cast<SEXP>(Code)), CDR(static_cast<SEXP>(Code)));
}

std::vector<Argument> Resolution::readParts(const Node &Call) {
  return readPartsOf(sourceOf(Call));
}

std::unique_ptr<Node> Resolution::readAsBody(const Node &Expression) {
  return readFunction(R_NilValue, sourceOf(Expression));
}

std::unique_ptr<Node> Resolution::parse(std::string_view Text) {
  static auto &Parsed = *new std::map<std::string, SEXP, std::less<>>;
  auto &[Source, Literal] = *Parsed.try_emplace(std::string(Text)).first;
  if (!Literal)
    callR([&Source = Source, &Literal = Literal] {
      SEXP Parser = Rf_install("str2lang");
      SEXP Call = PROTECT(Rf_lang2(Parser, Rf_mkString(Source.c_str())));
      SEXP Code = Rf_eval(Call, R_BaseEnv);
      R_PreserveObject(Code);
      UNPROTECT(1);
      Literal = Code;
    });
  return readFunction(CADR(Literal), CADDR(Literal));
}

bool Resolution::holds(const Probe &Asked, const Scopes &Around, SEXP Frame, SEXP &Home) {
  if (Asked.Expects >= Probe::NoMethod)
    return hasMethod(Around[Asked.Scope], Asked.Symbol, Asked.Package) ==
           (Asked.Expects == Probe::Method);
  if (Asked.Expects == Probe::NoFunctions) {
    bool HasAny = false;
    forEachFunctionIn(variableIn(Around, Frame, Asked.Scope, Asked.Symbol),
                      [&](SEXP, ItemPath, const char *) { HasAny = true; });
    return !HasAny;
  }
  if (Asked.Expects == Probe::Environment)
    return (Home = Asked.Function);
  SEXP Now = lookUp(Asked, Around, Frame);
  if (Asked.Expects == Probe::Exactly)
    return Now == Asked.Function;
  if (!Now || TYPEOF(Now) != CLOSXP)
    return false;
  Home = environmentOf(Now);
  return isSameCode(formalsOf(Now), CAR(Asked.Function)) &&
         isSameCode(sourceBodyOf(Now), CDR(Asked.Function));
}

bool Resolution::stillHolds(Scopes &Found, SEXP Frame, bool TrustsSyntax) const {
  return llvm::all_of(Probes, [&](const Probe &Each) {
    SEXP Home = nullptr;
    if (TrustsSyntax && Each.IsSyntax && Each.Scope == 0)
      return true;
    if (!holds(Each, Found, Frame, Home))
      return false;
    if (Each.IsNewHome)
      Found[Each.Home] = Home;
    return !Home || Found[Each.Home] == Home;
  });
}

bool Resolution::stillHold(llvm::ArrayRef<std::size_t> Some, const Scopes &Around,
                           SEXP Frame) const {
  return llvm::all_of(Some, [&](std::size_t Number) {
    SEXP Home = nullptr;
    return holds(Probes[Number], Around, Frame, Home) &&
           (!Home || Around[Probes[Number].Home] == Home);
  });
}

std::vector<Resolution::Answer> Resolution::answers() const {
  std::vector<Answer> Found;
  for (const Probe &Each : Probes) {
    const bool IsAbsent = !Each.Function || Each.Function == R_UnboundValue;
    const bool LacksMethod = Each.Expects == Probe::NoMethod ||
                             (Each.Generic == StandardScope && (IsAbsent || Each.IsStandard));
    if ((IsAbsent && !LacksMethod && !Each.Generic) || Each.Expects == Probe::Environment)
      continue;
    const bool IsPlain = Each.Scope == 0 && !Each.Generic && (!Each.Item || (*Each.Item)[0] < 0);
    Found.push_back({LacksMethod                                        ? Answer::NoMethod
                     : !IsPlain                                         ? Answer::Other
                     : Each.IsStandard                                  ? Answer::Standard
                     : Each.Expects == Probe::Closure && Each.Home == 0 ? Answer::OfScope
                                                                        : Answer::Other,
                     CHAR(PRINTNAME(Each.Scope == ExportScope ? CADDR(Each.Symbol) : Each.Symbol)),
                     Each.Package, Each.Function});
  }
  return Found;
}

std::vector<std::size_t> Resolution::probesOf(
    llvm::function_ref<bool(const std::string &Name, bool IsStandard)> Test) const {
  std::vector<std::size_t> Chosen;
  for (auto [Number, Each] : llvm::enumerate(Probes)) {
    if (Each.Item || Each.Expects == Probe::NoFunctions ||
        Each.Expects == Probe::Environment) // Each call asks for itself.
      continue;
    llvm::StringRef Name =
        CHAR(PRINTNAME(Each.Scope == ExportScope ? CADDR(Each.Symbol) : Each.Symbol));
    if (Test((Each.Expects >= Probe::NoMethod ? Name.rsplit('.').first : Name).str(),
             Each.IsStandard))
      Chosen.push_back(Number);
  }
  return Chosen;
}

} // namespace rcc
