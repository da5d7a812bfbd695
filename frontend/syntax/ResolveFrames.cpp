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

/// A loop inside it is better off as a region of its own.
bool Program::Resolver::resolveCatching(Node &Call) {
  auto IsSettled = [](const Argument &Part) {
    const Form Is = Part.Value->Is;
    return (Is == Form::Literal || Is == Form::Constant || Is == Form::String) &&
           Part.Name != "finally" &&
           (Part.Name.empty() || !std::string_view("expr").starts_with(Part.Name));
  };
  if (Call.size() == 0 || (!Call.Arguments[0].Name.empty() && Call.Arguments[0].Name != "expr") ||
      !llvm::all_of(llvm::drop_begin(Call.Arguments), IsSettled) || Call[0].isDots() ||
      Call[0].Is == Form::Empty || hasOwnLoop(Call))
    return false;
  resolveArguments(Call, 0);
  return true;
}

/// For missing() and match.fun(). Only an open program can take them, since R must be free to run a
/// callee that the fast version has given up on.
bool Program::Resolver::resolveAboutFormal(Node &Call, const Builtin &Row) {
  const bool HasOneName = Call.size() == 1 && Call.Arguments[0].Name.empty() &&
                          Call[0].Is == Form::Symbol && !isDots(Call[0].Name);
  const bool MayTake = Code.IsPrelude || (isOpen() && &Code != &Whole.root());
  if (!HasOneName || !MayTake ||
      (Row.has(trait::SeesStores) && !Code.Formals.contains(Call[0].Name)))
    return false;
  resolveValue(*Call.Arguments[0].Value, {});
  return true;
}

bool Program::Resolver::resolveAboutFrame(Node &Call) {
  const Builtin *Row = findBuiltin(Call.Name);
  const bool Recurs = hasTrait(Call.Name, trait::Recurs) && !Code.Parent && !Code.IsPrelude &&
                      (!isOpen() || &Code != &Whole.root());
  if (!(Recurs || (Row && Row->has(trait::Discreet | trait::Catches | trait::Spreads))) ||
      !meansBase(Call))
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
  else if (Call.Name == "match.arg")
    IsTaken = resolveMatchArg(Call);
  else
    IsTaken = resolveAboutFormal(Call, *Row);
  Call.Row = IsTaken ? Row : nullptr;
  return IsTaken;
}

} // namespace rcc
