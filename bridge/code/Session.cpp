#include "bridge/code/Session.h"

#include "bridge/compiler/Compiler.h"
#include "bridge/r/Lookup.h"
#include "bridge/r/Reader.h"
#include "frontend/syntax/Worth.h"
#include "runtime/offload/Offload.h"

namespace rcc {
namespace {

/// Each redefinition of a callee leaves an old compiled form behind. This many are tolerated.
constexpr std::size_t MostSuperseded = 32;

} // namespace

Version::Version(Region Made, const Resolution &Names)
    : Plan(std::move(Made)), Failures(Plan.Guards.size()), CalledBack(Plan.Callbacks.size()) {
  if (!Plan.Callbacks.empty())
    Relied.emplace(Plan, Names);
  for (const Input &Each : Plan.Inputs) {
    SEXP &Symbol = Symbols.emplace_back(nullptr);
    if (!Each.Where.Name.empty())
      callR([&] { Symbol = Rf_install(Each.Where.Name.c_str()); });
  }
}

void Version::attach(std::shared_ptr<LoadedModule> Code, std::size_t Position) {
  Module = std::move(Code);
  Run = reinterpret_cast<decltype(Run)>(Module->Functions.at(Position));
}

CompiledFunction::CompiledFunction(Session &Owner, SEXP Code, Program::Kind Mode, SEXP Environment,
                                   SEXP Frame)
    : Owner(Owner), Source(Code), Names(Owner, Environment, Frame), Whole(Names, Code, Mode),
      Versions(function().Points.size()), Results(function().Nodes.size()),
      WasTakenWhole(Results.size()), RanGeneral(function().Points.size()) {
  if (!Whole.refusal() && Mode == Program::Closed)
    WhyNotWhole = whyNotWhole(function());
  for (SEXP *Table : {&Calls, &ByteCode}) {
    callR([&] { *Table = Rf_allocVector(VECSXP, std::ssize(function().Nodes)); });
    Owner.keep(*Table);
  }
  callR([&] { Pointer = R_MakeExternalPtr(this, R_NilValue, Owner.Handle); });
  Owner.keep(Pointer);
}

CompiledFunction::~CompiledFunction() { R_ClearExternalPtr(Pointer); }

SEXP Session::keep(SEXP Object) {
  callR([&] { SETCDR(Kept, Rf_cons(Object, CDR(Kept))); });
  return Object;
}

SEXP Session::codeOf(SEXP Closure) {
  SEXP Formals = formalsOf(Closure), Body = sourceBodyOf(Closure);
  if (auto Known = Codes.find({Formals, Body}); Known != Codes.end())
    return Known->second;
  SEXP Code = nullptr;
  callR([&] {
    for (const auto &[Parts, Known] : Codes) // The same text may have been parsed again.
      if (!Code && isSameCode(Parts.second, Body) && isSameCode(Parts.first, Formals))
        Code = Known;
  });
  if (Code)
    return Code;
  callR([&] { Code = Rf_cons(Formals, Body); });
  return Codes[{Formals, Body}] = keep(Code);
}

CompiledFunction &Session::resolve(SEXP Code, Program::Kind Mode, Scopes &Found, SEXP Frame) {
  auto [First, Last] = Functions.equal_range({Code, Mode});
  CompiledFunction *Match = nullptr;
  callR([&, First = First, Last = Last] {
    for (auto Each = Last; Each != First && !Match;)
      if (CompiledFunction *Newest = (--Each)->second.get(); Newest->Names.stillHolds(Found, Frame))
        Match = Newest;
  });
  if (Match)
    return *Match;
  Superseded += First != Last;
  requireStackToCompile();
  Match = Functions
              .emplace(std::pair(Code, Mode),
                       std::make_unique<CompiledFunction>(*this, Code, Mode, Found[0], Frame))
              ->second.get();
  callR([&] { Match->Names.stillHolds(Found, Frame); });
  return *Match;
}

void Session::beginCall() {
  static unsigned Calls = 0; // Of all sessions, so that theirs can be put in order.
  Call = ++Calls;
  Root = nullptr;
  Anchor = nullptr;
  Interpreted.reset();
  IsTurnedOff = false;
  FunctionsRun.clear();
  VersionsRun.clear();
  if (Superseded > MostSuperseded) {
    Regions.clear();
    Functions.clear();
    Codes.clear();
    SETCDR(Kept, R_NilValue);
    Superseded = 0;
  }
}

bool Session::mayResolveAgain() const { return Superseded <= 2 * MostSuperseded; }

RegionRecord &Session::region(int Number) {
  RegionRecord &Record = Regions[Number];
  if (std::exchange(Record.Call, Call) != Call) {
    Record.IsRefused = false;
    Record.Entered = nullptr;
  }
  return Record;
}

void Session::record(CompiledFunction &Function) {
  if (std::exchange(Function.Call, Call) == Call)
    return;
  Function.RanGeneral.assign(Function.RanGeneral.size(), false);
  Function.Anchor = Root && Function.Source == Root->Source ? nullptr : Anchor;
  FunctionsRun.push_back(&Function);
}

void Session::record(CompiledFunction &Function, const std::shared_ptr<Version> &Ran) {
  if (std::exchange(Ran->Call, Call) == Call)
    return;
  Ran->Reached.assign(Ran->Plan.Sites.size(), 0);
  Ran->GuardsFailed.clear();
  Ran->CalledBack.assign(Ran->CalledBack.size(), 0);
  if (Ran->OnDevice)
    Ran->OnDevice->forgetCall();
  VersionsRun.emplace_back(&Function, Ran);
}

} // namespace rcc
