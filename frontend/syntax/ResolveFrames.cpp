// ResolveFrames.cpp: R's closures that look at their caller's frame or context.
//
// Where a call is written plainly enough, inlining tells what they would see, and it gets a row.
#include "frontend/syntax/Builtin.h"
#include "frontend/syntax/Matching.h"
#include "frontend/syntax/NeedsR.h"
#include "frontend/syntax/Resolver.h"

#include "llvm/ADT/STLExtras.h"

namespace rcc {

bool Program::Resolver::meansBase(const Node &Call) const {
  return Call.Package.empty()
             ? !ownerOf(Call.Name) &&
                   (Code.IsPrelude || Whole.R.findFunction(Code.Scope, Call.Name).Package == "base")
             : Call.Package == "base";
}

/// Between the loops of an open program, R makes the choice.
bool Program::Resolver::resolveMatchArg(Node &Call) {
  const Node *Choices = choicesOf(Call);
  if (!Choices || !meansBase(*Choices) || (isOpen() && &Code == &Whole.root() && Loops == 0))
    return false;
  resolveArguments(Call, 0);
  return true;
}

/// A loop of the root function inside it is better off as a region of its own.
bool Program::Resolver::resolveCatching(Node &Call) {
  auto IsSettled = [&](const Argument &Part) {
    const Form Is = Part.Value->Is;
    if (Part.Name == "finally")
      return Call.Name == "tryCatch" && Is != Form::Empty && &Part == finallyOf(Call);
    return (Is == Form::Literal || Is == Form::Constant || Is == Form::String) &&
           (Part.Name.empty() || !std::string_view("expr").starts_with(Part.Name));
  };
  if (Call.size() == 0 || (!Call.Arguments[0].Name.empty() && Call.Arguments[0].Name != "expr") ||
      !llvm::all_of(llvm::drop_begin(Call.Arguments), IsSettled) || Call[0].isDots() ||
      Call[0].Is == Form::Empty || (&Code == &Whole.root() && hasOwnLoop(Call)))
    return false;
  resolveArguments(Call, 0);
  return true;
}

/// For missing(), nargs() and match.fun(). Only an open program can take them, since R must be free
/// to run a callee that the fast version has given up on.
bool Program::Resolver::resolveAboutFormal(Node &Call, const Builtin &Row) {
  const bool HasOneName = Call.size() == 1 && Call.Arguments[0].Name.empty() &&
                          Call[0].Is == Form::Symbol && !isDots(Call[0].Name);
  const bool MayTake = Code.IsPrelude || (isOpen() && &Code != &Whole.root());
  if (Row.Formals.empty())
    return MayTake && Call.size() == 0;
  if (!HasOneName || !MayTake ||
      (Row.has(trait::SeesStores) && !Code.Formals.contains(Call[0].Name)))
    return false;
  resolveValue(*Call.Arguments[0].Value, {});
  return true;
}

/// R runs the root function's own, since that has to end its call.
bool Program::Resolver::resolveDispatch(Node &Call) {
  const bool IsNamed = Call.size() == 1 && Call.Arguments[0].Name.empty();
  const bool IsPlain =
      hasTrait(Call.Name, trait::Dispatches)
          ? IsNamed && Call[0].Is == Form::String && Code.arity() > 0 && Code.Assigned.empty() &&
                Loops == 0
          : Call.size() == 0 ||
                (IsNamed && (Call[0].Is == Form::String || Call[0].Name == ".Generic"));
  if (!IsPlain || &Code == &Whole.root())
    return false;
  Whole.IsExposed |= !Code.IsPrelude;
  return Code.Dispatches = true;
}

/// For get() and its kind, which have to be told where to look; and for those that give a frame.
bool Program::Resolver::resolveInEnvironment(Node &Call, const Builtin &Row) {
  const Function &Definition = Whole.definitionOf(Row);
  std::vector<std::string> Names;
  Names.reserve(Call.size());
  for (const auto &[Name, Given] : Call.Arguments)
    Names.push_back(Given->isDots() ? "..." : Name);
  const std::optional<std::vector<std::size_t>> Matched = matchArguments(Definition, Names);
  if (!Matched || Code.IsPrelude || llvm::is_contained(Names, "...") ||
      (&Code == &Whole.root() && (isOpen() ? Loops == 0 : Row.has(trait::SeesCaller))))
    return false;
  bool IsTold = !Definition.Formals.contains("envir") ||
                (Call.size() > 0 && Call[0].Is == Form::Symbol && Call[0].Name == ".Generic");
  for (const std::size_t Position : *Matched) {
    const std::string &Formal = Definition.formal(Position).Name;
    if (Formal == "...")
      return false;
    IsTold |= Formal == "envir" || Formal == "pos" || Formal == "where" || Formal == "name";
  }
  if (!IsTold)
    return false;
  Whole.IsExposed = true;
  Call.Row = &Row;
  resolveArguments(Call, 0);
  return true;
}

/// For with(), subset() and local(), whose code becomes an inner function. Its nodes are numbered
/// after all others. A loop in the root function's is better off as a region of its own.
bool Program::Resolver::resolveNewFrame(Node &Call) {
  const bool IsInRoot = &Code == &Whole.root();
  auto IsPlain = [](const Argument &Part) {
    return Part.Name.empty() && !Part.Value->isDots() && Part.Value->Is != Form::Empty;
  };
  if (Code.IsPrelude || Call.size() != (Call.Name == "local" ? 1 : 2) ||
      !llvm::all_of(Call.Arguments, IsPlain) ||
      (IsInRoot && isOpen() && (Loops == 0 || hasOwnLoop(Call))))
    return false;
  if (Call.size() == 2)
    resolveNode(*Call.Arguments[0].Value, {});
  std::unique_ptr<Node> &Last = Call.Arguments.back().Value;
  Whole.Trees.push_back(std::exchange(Last, Whole.R.readAsBody(*Last)));
  declareNode(*Last);
  const_cast<Function *>(Last->Callee)->HasData = Call.size() == 2;
  resolveLiteral(*Last);
  Whole.IsExposed |= IsInRoot;
  return true;
}

bool Program::Resolver::resolveAboutFrame(Node &Call) {
  const Builtin *Row = findBuiltin(Call.Name);
  const bool Recurs = hasTrait(Call.Name, trait::Recurs) && !Code.Parent && !Code.IsPrelude &&
                      (!isOpen() || &Code != &Whole.root());
  constexpr TraitSet AboutFrame = trait::Discreet | trait::Catches | trait::Spreads |
                                  trait::PassesFormals | trait::InEnvironment | trait::MakesFrame;
  if (!(Recurs || (Row && Row->has(AboutFrame))) || !meansBase(Call))
    return false;
  if (Recurs) {
    Call.Callee = &Code;
    resolveArguments(Call, 0);
    return true;
  }
  bool IsTaken = false;
  if (Row->has(trait::Catches))
    IsTaken = resolveCatching(Call);
  else if (Row->has(trait::Spreads))
    IsTaken = !Code.IsPrelude && resolveDoCall(Call);
  else if (Row->has(trait::PassesFormals))
    IsTaken = resolveDispatch(Call);
  else if (Row->has(trait::InEnvironment))
    IsTaken = resolveInEnvironment(Call, *Row);
  else if (Row->has(trait::MakesFrame))
    IsTaken = resolveNewFrame(Call);
  else if (Call.Name == "match.arg")
    IsTaken = resolveMatchArg(Call);
  else
    IsTaken = resolveAboutFormal(Call, *Row);
  Call.Row = IsTaken ? Row : nullptr;
  return IsTaken;
}

} // namespace rcc
