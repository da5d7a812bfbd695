#include "bridge/Resolution.h"

#include "bridge/Lookup.h"
#include "bridge/Reader.h"
#include "bridge/Session.h"

#include "llvm/ADT/STLExtras.h"

namespace rcc {
namespace {

/// Whether a method is defined, other than base R's own.
bool hasMethod(SEXP Environment, SEXP Symbol) {
  static SEXP Registered = Rf_eval(Rf_install(".__S3MethodsTable__."), R_BaseEnv);
  SEXP Own = standardFunction(Symbol, false);
  SEXP Found = rcc::findFunction(Environment, Symbol, true);
  return Own ? Found != Own : Found != R_UnboundValue || R_existsVarInFrame(Registered, Symbol);
}

} // namespace

FoundFunction Resolution::findFunction(int Scope, const std::string &Name) {
  auto Asked = Answers.find({Scope, Name});
  return Asked != Answers.end() ? Asked->second : Answers[{Scope, Name}] = resolve(Scope, Name);
}

FoundFunction Resolution::resolve(int Scope, const std::string &Name) {
  SEXP Symbol = nullptr, Found = nullptr;
  const char *Package = nullptr;
  callR([&] {
    Symbol = Rf_install(Name.c_str());
    Found = rcc::findFunction(Known[Scope], Symbol, false);
    if (Found)
      Package = Found == standardFunction(Symbol, false)  ? "base"
                : Found == standardFunction(Symbol, true) ? "stats"
                                                          : nullptr;
  });
  bool IsClosure = Found && !Package && TYPEOF(Found) == CLOSXP;
  auto Home = IsClosure ? llvm::find(Known, environmentOf(Found)) - Known.begin() : 0;
  if (!IsClosure || std::cmp_equal(Home, MostScopes)) {
    if (Found)
      Owner.keep(Found);
    Probes.push_back({Probe::Exactly, Scope, Symbol, Found});
    bool IsFunction = Found && Found != R_UnboundValue;
    return {IsFunction ? FoundFunction::Standard : FoundFunction::Nothing, Package ? Package : ""};
  }
  bool IsNew = std::cmp_equal(Home, Known.size());
  if (IsNew)
    Known.push_back(environmentOf(Found));
  SEXP Code = Owner.codeOf(Found);
  Probes.push_back({Probe::Closure, Scope, Symbol, Code, static_cast<int>(Home), IsNew});
  return {FoundFunction::Closure, "", Code, static_cast<int>(Home)};
}

bool Resolution::hasMethodForNumbers(int Scope, const std::string &Generic) {
  for (const char *Class :
       {"matrix", "array", "double", "integer", "numeric", "logical", "default"}) {
    std::string Name = Generic + "." + Class;
    Probe Asked{Probe::NoMethod, Scope, nullptr};
    callR([&] {
      Asked.Symbol = Rf_install(Name.c_str());
      Asked.Expects = hasMethod(Known[Scope], Asked.Symbol) ? Probe::Method : Probe::NoMethod;
    });
    if (llvm::none_of(Probes, [&](const Probe &Old) {
          return Old.Symbol == Asked.Symbol && Old.Scope == Scope && Old.Expects == Asked.Expects;
        }))
      Probes.push_back(Asked);
    if (Asked.Expects == Probe::Method)
      return true;
  }
  return false;
}

std::unique_ptr<Node> Resolution::read(Handle Code) {
  return readFunction(CAR(static_cast<SEXP>(Code)), CDR(static_cast<SEXP>(Code)));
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

bool Resolution::stillHolds(Scopes &Found) const {
  for (const Probe &Each : Probes) {
    if (Each.Expects >= Probe::NoMethod) {
      if (hasMethod(Found[Each.Scope], Each.Symbol) != (Each.Expects == Probe::Method))
        return false;
      continue;
    }
    SEXP Now = rcc::findFunction(Found[Each.Scope], Each.Symbol, Each.Function != nullptr);
    if (Each.Expects == Probe::Exactly) {
      if (Now != Each.Function)
        return false;
      continue;
    }
    if (!Now || TYPEOF(Now) != CLOSXP || formalsOf(Now) != CAR(Each.Function) ||
        sourceBodyOf(Now) != CDR(Each.Function))
      return false;
    if (Each.IsNewHome)
      Found[Each.Home] = environmentOf(Now);
    if (Found[Each.Home] != environmentOf(Now))
      return false;
  }
  return true;
}

} // namespace rcc
