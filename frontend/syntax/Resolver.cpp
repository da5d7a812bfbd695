// Resolver.cpp: what a function's syntax means, and which variables it has.
//
// The other Resolve*.cpp have the calls, and what is left to R.
#include "frontend/syntax/Resolver.h"

#include "frontend/syntax/Builtin.h"
#include "frontend/syntax/Flow.h"
#include "frontend/syntax/Keywords.h"

#include "llvm/ADT/STLExtras.h"

namespace rcc {

void Program::Resolver::refuse(const Node &At, Reason Why) const {
  throw Refusal{&At, Caller ? Caller : &At, std::move(Why)};
}

// ---- Declaring

void Program::Resolver::declare(Node &Literal) {
  Code.Literal = &Literal;
  for (Argument &Part : Literal.Arguments) {
    if (&Part != &Literal.Arguments.back())
      Code.Formals.insert(Part.Name);
    declareNode(*Part.Value);
  }
}

void Program::Resolver::declareNode(Node &N) {
  N.Id = static_cast<int>(Code.Nodes.size());
  N.Owner = &Code;
  Code.Nodes.push_back(&N);
  if (N.Is == Form::Literal) {
    Function &Inner = Whole.Functions.emplace_back();
    Inner.Parent = &Code;
    Inner.Scope = Code.Scope;
    Inner.IsPrelude = Code.IsPrelude;
    N.Callee = &Inner;
    Resolver(Whole, Inner, Caller, Depth).declare(N);
    return;
  }
  for (Argument &Child : N.Arguments)
    declareNode(*Child.Value);
  recogniseKeyword(N);
  if (N.Is == Form::For)
    Code.Assigned.insert(N[0].Name);
  if (N.Is == Form::Assign)
    Code.Assigned.insert(N.assignedVariable().Name);
  if (N.Is == Form::Assign && N[0].Is == Form::Symbol && N[1].Is == Form::Literal) {
    if (!Code.IsPrelude && Whole.R.declaration(N[0].Name))
      return declareCallback(N);
    Code.InnerFunctions.emplace(N[0].Name, N[1].Callee);
    const_cast<Function *>(N[1].Callee)->Name = N[0].Name;
  }
}

const Function *Program::Resolver::ownerOf(const std::string &Name) const {
  const Function *Owner = &Code;
  while (Owner && !Owner->hasLocal(Name))
    Owner = Owner->Parent;
  return Owner;
}

/// Syntax, and replacement functions, are only compiled with their meaning in base R.
void Program::Resolver::requireBase(const Node &At, const std::string &Name) const {
  if (!Code.IsPrelude &&
      (ownerOf(Name) || Whole.R.findFunction(Code.Scope, Name).Package != "base"))
    refuse(At, {why::Redefined, Name});
}

void Program::Resolver::resolveLiteral(const Node &N) {
  requireBase(N, "function");
  if (N.Callee->Points.empty())
    Resolver(Whole, const_cast<Function &>(*N.Callee), Caller, Depth).resolve();
}

// ---- Assignments

void Program::Resolver::resolveTarget(Node &Target, bool IsOutermost) {
  if (Target.Is == Form::Symbol && !isDots(Target.Name))
    return;
  std::string Setter = Target.Name + "<-";
  if (Target.Is != Form::Call || Target.size() == 0 || !Target.Package.empty())
    refuse(Target, why::AssignsToNonVariable);
  const bool IsSubscript = Target.Name == "[" || Target.Name == "[[" || Target.Name == "$";
  const FoundFunction Found = Code.IsPrelude || IsSubscript || ownerOf(Setter)
                                  ? FoundFunction()
                                  : Whole.R.findFunction(Code.Scope, Setter);
  Target.CallsSetterVariable = !IsSubscript && !innerFunctionsNamed(Target, Setter).empty();
  if (Found.Is == FoundFunction::Closure)
    Target.Setter = resolveClosure(Target, Found);
  else if (findBuiltin(Setter) && !Target.CallsSetterVariable)
    requireBase(Target, Setter);
  else if (!Target.CallsSetterVariable)
    refuse(Target, {why::SetterNotCompiled, Setter});
  if (!IsOutermost)
    IsSubscript ? requireBase(Target, Target.Name) : resolveFunction(Target);
  resolveTarget(*Target.Arguments[0].Value, false);
  resolveArguments(Target, 1);
}

void Program::Resolver::resolveAssignment(Node &N, Context Place) {
  resolveTarget(*N.Arguments[0].Value, true);
  if (N.Is == Form::SuperAssign && isInBlock())
    refuse(N, why::SuperAssignsInBlock);
  if (N.Is == Form::SuperAssign) {
    const std::string &Name = N.assignedVariable().Name;
    Whole.Shared.insert(Name);
    const Function *Home = Code.Parent;
    while (Home && !Home->hasLocal(Name))
      Home = Home->Parent;
    if (!Home && !Whole.OutsideWrite)
      Whole.OutsideWrite = &N;
  }
  if (N.Is == Form::Assign && N[0].Is == Form::Symbol && N[1].Is == Form::Literal &&
      Place.IsDiscarded)
    resolveLiteral(N[1]);
  else
    resolveValue(*N.Arguments[1].Value, Place.operand());
}

// ---- Syntax

Program::Resolver::Context Program::Resolver::contextOf(const Node &N, std::size_t Child,
                                                        Context Place) {
  bool IsLast = Child + 1 == N.size();
  if (N.isLoop())
    return IsLast ? Context{Place.MayReturn, true, true} : Context{Place.MayReturn};
  if (N.Is == Form::Block)
    return {Place.MayReturn, Place.MayBreak, Place.IsDiscarded || !IsLast};
  if (N.Is == Form::StopIfNot)
    return {};
  return (N.Is == Form::If || N.Is == Form::Switch) && Child > 0 ? Place : Place.operand();
}

void Program::Resolver::checkKeyword(const Node &N, Context Place) const {
  requireBase(N, N.Name);
  bool IsJump = N.Is == Form::Break || N.Is == Form::Next;
  if ((N.Is == Form::Return && (!Place.MayReturn || isInBlock())) || (IsJump && !Place.MayBreak))
    refuse(N, {why::MisplacedJump, N.Name});
  if (N.Is == Form::For && N[0].Is != Form::Symbol)
    refuse(N, why::LoopVariableNotName);
  for (auto [Position, Part] : llvm::enumerate(N.Arguments)) {
    bool MayBeNamed =
        N.Is == Form::Switch
            ? Position > 0 || Part.Name == "EXPR"
            : N.Is == Form::StopIfNot && !Part.Name.starts_with("expr") && Part.Name != "local";
    if (!Part.Name.empty() && !MayBeNamed)
      refuse(N, {why::KeywordArgument, N.Name, Part.Name});
  }
}

void Program::Resolver::resolveForm(Node &N, Context Place) {
  switch (N.Is) {
  case Form::Constant:
  case Form::String:
  case Form::Callback:
    return;
  case Form::Foreign:
    if (!resolveRoutine(N) && !resolveComputed(N))
      refuse(N, N.WhyCallback);
    return;
  case Form::Empty:
    refuse(N, why::EmptyArgument);
  case Form::Literal:
    resolveLiteral(N);
    N.IsFunctionValue = true;
    return Whole.Values.push_back(&N);
  case Form::Symbol:
    if (isDots(N.Name))
      refuse(N, {why::MisplacedDots, N.Name});
    N.IsFunctionValue = !innerFunctionsNamed(N, N.Name).empty();
    if (N.IsFunctionValue)
      Whole.Values.push_back(&N);
    return;
  case Form::Call:
    return resolveCall(N);
  default:
    checkKeyword(N, Place);
  }
  if (N.isAssignment())
    return resolveAssignment(N, Place);
  for (std::size_t Child = N.Is == Form::For ? 1 : 0; Child < N.size(); ++Child)
    if (N.Is != Form::Switch || N[Child].Is != Form::Empty || N.Arguments[Child].Name.empty())
      resolveNode(*N.Arguments[Child].Value, contextOf(N, Child, Place));
}

void Program::Resolver::resolve() {
  for (const Argument &Part : Code.Literal->Arguments)
    if (Part.Value->Is != Form::Empty)
      resolveNode(*Part.Value, {.MayReturn = &Part == &Code.Literal->Arguments.back()});
  for (const auto &Inner : Code.InnerFunctions) // Those that are defined inside a callback.
    if (Inner.second->Points.empty())
      Resolver(Whole, const_cast<Function &>(*Inner.second), Caller, Depth).resolve();
  if (&Code != &Whole.root())
    findPoints(Code);
}

} // namespace rcc
