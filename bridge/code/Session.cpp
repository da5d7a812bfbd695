#include "bridge/code/Session.h"

#include "bridge/r/Lookup.h"
#include "frontend/syntax/Builtin.h"
#include "runtime/offload/Offload.h"

namespace rcc {
namespace {

/// Each redefinition of a callee leaves an old compiled form behind. This many are tolerated.
constexpr std::size_t MostForms = 32;

} // namespace

SEXP Settings::declaration(std::string_view Name) const {
  SEXP Names = Rf_getAttrib(Callbacks, R_NamesSymbol);
  for (R_xlen_t I = 0; I < Rf_xlength(Names); ++I)
    if (Name == Rf_translateChar(STRING_ELT(Names, I)))
      return VECTOR_ELT(Callbacks, I);
  return nullptr;
}

Version::Version(Region Made, const Resolution &Names)
    : Plan(std::move(Made)), Failures(Plan.Guards.size()), CalledBack(Plan.Callbacks.size()),
      Operated(Plan.Operations.size()) {
  if (!Plan.Callbacks.empty())
    Relied.emplace(Plan, Names);
  for (const Input &Each : Plan.Inputs) {
    SEXP &Symbol = Symbols.emplace_back(nullptr);
    if (!Each.Where.Name.empty())
      callR([&] { Symbol = Rf_install(Each.Where.Name.c_str()); });
  }
  for (const Place &Each : Plan.Assigned) {
    SEXP &Symbol = Assigned.emplace_back(Each.Scope, nullptr).second;
    callR([&] { Symbol = Rf_install(Each.Name.c_str()); });
  }
  auto Find = [&](const Builtin &Row) {
    const std::string Name(Row.Name);
    SEXP &Function = FunctionOfRow[&Row];
    callR([&] {
      SEXP Symbol = Rf_install(Name.c_str());
      Function = Row.has(trait::DotInternal) ? Symbol : standardFunction(Symbol, Row.package());
    });
  };
  for (const Operation &Each : Plan.Operations) {
    Find(*Each.Row);
    for (const Operation::Operand &Given : Each.Operands)
      if (Given.Function)
        Find(*Given.Function);
  }
  for (const std::vector<CallTarget> &OfCall : Plan.Targets)
    for (const CallTarget &Each : OfCall)
      if (Each.Row)
        Find(*Each.Row);
}

void Version::attach(std::unique_ptr<LoadedModule> Code) {
  Module = std::move(Code);
  Run = reinterpret_cast<decltype(Run)>(Module->Functions.at(0));
}

bool Version::usesDevice(const Settings &Options) const {
  return Options.Device && llvm::any_of(Plan.Sites, [](const ReportedLoop &Each) {
           return !Each.KernelNames.empty();
         });
}

CompiledFunction::CompiledFunction(Session &Owner, Program::Kind Mode, Scopes &Found, SEXP Frame)
    : Owner(Owner), Names(Owner, Found, Frame),
      Whole(Names, Owner.codeOf(Owner.Formals, Owner.Source), Mode, Owner.Options.IsBlock),
      Versions(function().Points.size()), Results(function().Nodes.size()) {
  Names.detach();
}

SEXP Session::keep(SEXP Object) {
  callR([&] { SETCDR(Kept, Rf_cons(Object, CDR(Kept))); });
  return Object;
}

SEXP Session::codeOf(SEXP TheirFormals, SEXP TheirBody) {
  if (auto Known = Codes.find({TheirFormals, TheirBody}); Known != Codes.end())
    return Known->second;
  SEXP Code = nullptr;
  callR([&] {
    for (const auto &[Parts, Known] : Codes) // The same text may have been parsed again.
      if (!Code && isSameCode(Parts.second, TheirBody) && isSameCode(Parts.first, TheirFormals))
        Code = Known;
  });
  if (Code)
    return Code;
  callR([&] { Code = Rf_cons(TheirFormals, TheirBody); });
  return Codes[{TheirFormals, TheirBody}] = keep(Code);
}

CompiledFunction *Session::find(Program::Kind Mode, Scopes &Found, SEXP Frame, bool TrustsSyntax) {
  CompiledFunction *Match = nullptr;
  callR([&] {
    for (std::size_t Next = Functions.size(); Next > 0 && !Match; --Next)
      if (CompiledFunction &Each = *Functions[Next - 1];
          Each.Whole.kind() == Mode &&
          Each.Names.stillHolds(Found, Frame, TrustsSyntax && Next == Functions.size()))
        Match = &Each;
  });
  return Match;
}

CompiledFunction &Session::resolve(Program::Kind Mode, Scopes &Found, SEXP Frame) {
  requireStackToCompile();
  auto New = std::make_unique<CompiledFunction>(*this, Mode, Found, Frame);
  return *Functions.emplace_back(std::move(New));
}

bool Session::mayResolveAgain() const { return Functions.size() <= 2 * MostForms; }

void Session::beginCall() {
  static unsigned Calls = 0; // Of all sessions, so that theirs can be put in order.
  Call = ++Calls;
  IsTurnedOff = false;
  VersionsRun.clear();
  if (Functions.size() > MostForms && Uses == 0) {
    Refusals.clear();
    Functions.clear();
    Codes.clear();
    SETCDR(Kept, R_NilValue);
  }
}

void Session::record(const CompiledFunction &Function, const std::shared_ptr<Version> &Ran) {
  if (std::exchange(Ran->Call, Call) == Call)
    return;
  Ran->Reached.assign(Ran->Plan.Sites.size(), 0);
  Ran->GuardsFailed.clear();
  Ran->CalledBack.assign(Ran->CalledBack.size(), 0);
  Ran->Operated.assign(Ran->Operated.size(), 0);
  if (Ran->OnDevice)
    Ran->OnDevice->forgetCall();
  VersionsRun.emplace_back(&Function, Ran);
}

} // namespace rcc
