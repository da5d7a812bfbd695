// Program.cpp: decides whether a function can be compiled, and finds what its calls mean.
//
// A function is accepted when nothing that it calls can look at its frame. That is what lets the
// fast version keep variables in registers and forget dead ones. So every call must be syntax, a
// row of the table of builtins, or a closure that is accepted in turn; and an inner function may be
// called or applied, but not used as a value.
#include "frontend/syntax/Program.h"

#include "frontend/syntax/Builtin.h"
#include "frontend/syntax/Flow.h"
#include "frontend/syntax/Matching.h"

#include "llvm/ADT/STLExtras.h"

namespace rcc {
namespace {

constexpr std::size_t MostFunctions = 200;

struct Keyword {
  std::string_view Name;
  Form Is;
  std::size_t Fewest, Most;
};

constexpr std::size_t Any = SIZE_MAX;
constexpr Keyword Keywords[] = {
    {"{", Form::Block, 0, Any},       {"(", Form::Parentheses, 1, 1},
    {"if", Form::If, 2, 3},           {"for", Form::For, 3, 3},
    {"while", Form::While, 2, 2},     {"repeat", Form::Repeat, 1, 1},
    {"break", Form::Break, 0, 0},     {"next", Form::Next, 0, 0},
    {"return", Form::Return, 0, 1},   {"<-", Form::Assign, 2, 2},
    {"=", Form::Assign, 2, 2},        {"<<-", Form::SuperAssign, 2, 2},
    {"&&", Form::And, 2, 2},          {"||", Form::Or, 2, 2},
    {"switch", Form::Switch, 1, Any}, {"stopifnot", Form::StopIfNot, 0, Any},
};

std::string quoted(const std::string &Name) { return "`" + Name + "`"; }

bool isDots(const std::string &Name) { return Name.starts_with(".."); }

/// What may stand at a place in the tree.
struct Context {
  bool MayReturn = false;
  bool MayBreak = false;
  bool IsDiscarded = false;

  Context operand() const { return {MayReturn, MayBreak, false}; }
};

void include(Effects &Total, const Effects &Part) {
  Total.SuperAssigns |= Part.SuperAssigns;
  Total.ReadsShared |= Part.ReadsShared;
  Total.Draws |= Part.Draws;
  Total.Unbounded |= Part.Unbounded;
}

std::vector<const Function *> calleesOf(const Node &N) {
  if (N.Is != Form::Call && !N.IsAppliedFunction)
    return {};
  return N.Callee ? std::vector{N.Callee} : innerFunctionsNamed(N, N.Name);
}

/// Brings `N.Does` up to date with its children and its callees.
void updateEffects(Node &N, const NameSet &Shared) {
  Effects &Does = N.Does;
  Does.Assigns = N.Is == Form::Assign || N.Is == Form::For;
  Does.SuperAssigns = N.Is == Form::SuperAssign;
  Does.ReadsShared = N.Is == Form::Symbol && !N.Owner->IsPrelude && Shared.contains(N.Name);
  Does.Draws = N.Row && N.Row->has(trait::Draws);
  Does.Unbounded = N.Is == Form::While || N.Is == Form::Repeat;
  Does.Jumps = N.Is == Form::Break || N.Is == Form::Next || N.Is == Form::Return;
  for (const Function *Callee : calleesOf(N))
    include(Does, Callee->Does);
  if (N.Is == Form::Literal)
    return;
  for (Argument &Child : N.Arguments) {
    updateEffects(*Child.Value, Shared);
    include(Does, Child.Value->Does);
    Does.Assigns |= Child.Value->Does.Assigns;
    Does.Jumps |= Child.Value->Does.Jumps;
  }
}

bool isRecursive(const Function &Start) {
  std::set<const Function *> Seen;
  for (std::vector Pending = {&Start}; !Pending.empty();) {
    const Function *Caller = Pending.back();
    Pending.pop_back();
    for (const Node *N : Caller->Nodes)
      for (const Function *Callee : calleesOf(*N))
        if (Seen.insert(Callee).second)
          Pending.push_back(Callee);
  }
  return Seen.contains(&Start);
}

} // namespace

std::vector<const Function *> innerFunctionsNamed(const Node &Use, const std::string &Name) {
  std::vector<const Function *> Found;
  for (const Function *F = Use.Owner; F; F = F->Parent) {
    auto [First, Last] = F->InnerFunctions.equal_range(Name);
    for (const auto &Entry : llvm::make_range(First, Last))
      Found.push_back(Entry.second);
  }
  return Found;
}

/// Analyses one function and those inside it. Throws a Refusal.
class Program::Resolver {
public:
  Resolver(Program &Whole, Function &Code, const Node *Caller)
      : Whole(Whole), Code(Code), Caller(Caller) {}

  /// Numbers the nodes, and finds the keywords, the variables and the inner functions.
  void declare(Node &Literal) {
    Code.Literal = &Literal;
    for (Argument &Part : Literal.Arguments) {
      if (&Part != &Literal.Arguments.back())
        Code.Formals.insert(Part.Name);
      declareNode(*Part.Value);
    }
  }

  void resolve() {
    for (const Argument &Part : Code.Literal->Arguments) {
      if (isDots(Part.Name) && !Code.IsPrelude)
        refuse(Code.body(), "takes `...`, which is not compiled yet");
      if (Part.Value->Is != Form::Empty)
        resolveNode(*Part.Value, {.MayReturn = &Part == &Code.Literal->Arguments.back()});
    }
    findPoints(Code);
  }

private:
  [[noreturn]] void refuse(const Node &At, std::string Reason) const {
    throw Refusal{&At, Caller ? Caller : &At, std::move(Reason)};
  }

  void declareNode(Node &N) {
    N.Id = static_cast<int>(Code.Nodes.size());
    N.Owner = &Code;
    Code.Nodes.push_back(&N);
    if (N.Is == Form::Literal) {
      Function &Inner = Whole.Functions.emplace_back();
      Inner.Parent = &Code;
      Inner.Scope = Code.Scope;
      Inner.IsPrelude = Code.IsPrelude;
      N.Callee = &Inner;
      Resolver(Whole, Inner, Caller).declare(N);
      return;
    }
    for (Argument &Child : N.Arguments)
      declareNode(*Child.Value);
    for (const Keyword &Word : Keywords)
      if (N.isCallOf(Word.Name) && N.Package.empty() && N.size() >= Word.Fewest &&
          N.size() <= Word.Most)
        N.Is = Word.Is;
    if (N.Is == Form::For)
      Code.Assigned.insert(N[0].Name);
    if (N.Is == Form::Assign)
      Code.Assigned.insert(N.assignedVariable().Name);
    if (N.Is == Form::Assign && N[0].Is == Form::Symbol && N[1].Is == Form::Literal) {
      Code.InnerFunctions.emplace(N[0].Name, N[1].Callee);
      const_cast<Function *>(N[1].Callee)->Name = N[0].Name;
    }
  }

  bool isLocal(const std::string &Name, bool FormalsOnly) const {
    for (const Function *F = &Code; F; F = F->Parent)
      if (FormalsOnly ? F->Formals.contains(Name) : F->hasLocal(Name))
        return true;
    return false;
  }

  /// Syntax, and replacement functions, are only compiled with their meaning in base R.
  void requireBase(const Node &At, const std::string &Name) const {
    if (!Code.IsPrelude &&
        (isLocal(Name, false) || Whole.R.findFunction(Code.Scope, Name).Package != "base"))
      refuse(At, "uses " + quoted(Name) + ", which has been redefined");
  }

  void resolveFunction(Node &N) {
    const Builtin *Row = findBuiltin(N.Name);
    if (Code.IsPrelude) {
      N.Row = Row;
      return;
    }
    if (N.Package.empty() && !innerFunctionsNamed(N, N.Name).empty())
      return;
    FoundFunction Found = N.Package.empty() ? Whole.R.findFunction(Code.Scope, N.Name)
                                            : FoundFunction{FoundFunction::Standard, N.Package};
    if (Found.Is == FoundFunction::Standard) {
      if (!Row || Row->has(trait::Internal) || Row->package() != Found.Package)
        refuse(N, "calls " + quoted(N.Name) + ", which is not compiled yet");
      if (Row->has(trait::Generic) && Whole.R.hasMethodForNumbers(Code.Scope, N.Name))
        refuse(N, "calls " + quoted(N.Name) + ", which has an S3 method for plain numbers");
      N.Row = Row;
    } else if (isLocal(N.Name, Found.Is == FoundFunction::Closure)) {
      refuse(N, "calls the variable " + quoted(N.Name) +
                    "; functions passed as values are not compiled yet");
    } else if (Found.Is == FoundFunction::Nothing || N.Is == Form::String) {
      refuse(N, "calls " + quoted(N.Name) + ", which is not a function that can be found now");
    } else {
      N.Callee = resolveClosure(N, Found);
    }
  }

  const Function *resolveClosure(const Node &Use, const FoundFunction &Found) {
    const Function *&Known = Whole.Closures[{Found.Code, Found.Scope}];
    if (!Known) {
      if (Whole.Functions.size() > MostFunctions)
        refuse(Use, "calls more than " + std::to_string(MostFunctions) + " functions");
      Function &Callee = Whole.add(Whole.R.read(Found.Code), Use.Name, Found.Scope);
      Known = &Callee;
      Resolver(Whole, Callee, Caller ? Caller : &Use).resolve();
    }
    return Known;
  }

  void resolveLiteral(const Node &N) {
    requireBase(N, "function");
    Resolver(Whole, const_cast<Function &>(*N.Callee), Caller).resolve();
  }

  void markAppliedFunction(Node &Call) {
    if (!Call.Row || !Call.Row->takesFunction())
      return;
    const Function &Definition = Whole.definitionOf(*Call.Row);
    std::vector<std::string> Names;
    Names.reserve(Call.size());
    for (const Argument &Actual : Call.Arguments)
      Names.push_back(Actual.Name);
    if (auto Matched = matchArguments(Definition, Names))
      for (auto [Actual, Formal] : llvm::zip(Call.Arguments, *Matched))
        Actual.Value->IsAppliedFunction = Definition.formal(Formal).Name == "FUN";
  }

  void resolveArguments(Node &Call, std::size_t First) {
    for (Argument &Actual : llvm::drop_begin(Call.Arguments, First)) {
      Node &N = *Actual.Value;
      if (N.Is == Form::Empty || (Call.Name == "$" && &Actual == &Call.Arguments.back()))
        continue;
      if (!N.IsAppliedFunction)
        resolveNode(N, {});
      else if (N.Is == Form::Literal)
        resolveLiteral(N);
      else if (N.Is == Form::Symbol || N.Is == Form::String)
        resolveFunction(N);
      else
        refuse(N, "computes the function to apply, which is not compiled yet");
    }
  }

  void resolveTarget(Node &Target, bool IsOutermost) {
    if (Target.Is == Form::Symbol && !isDots(Target.Name))
      return;
    std::string Setter = Target.Name + "<-";
    if (Target.Is != Form::Call || Target.size() == 0 || !Target.Package.empty())
      refuse(Target, "assigns to something that is not a variable");
    if (!findBuiltin(Setter))
      refuse(Target, "calls " + quoted(Setter) + ", which is not compiled yet");
    requireBase(Target, Setter);
    if (!IsOutermost)
      requireBase(Target, Target.Name);
    resolveTarget(*Target.Arguments[0].Value, false);
    resolveArguments(Target, 1);
  }

  void resolveAssignment(Node &N, Context Place) {
    resolveTarget(*N.Arguments[0].Value, true);
    if (N.Is == Form::SuperAssign) {
      const std::string &Name = N.assignedVariable().Name;
      Whole.Shared.insert(Name);
      const Function *Home = Code.Parent;
      while (Home && !Home->hasLocal(Name))
        Home = Home->Parent;
      Whole.WritesOutside |= Home == nullptr;
    }
    if (N.Is == Form::Assign && N[0].Is == Form::Symbol && N[1].Is == Form::Literal &&
        Place.IsDiscarded)
      resolveLiteral(N[1]);
    else
      resolveNode(*N.Arguments[1].Value, Place.operand());
  }

  Context contextOf(const Node &N, std::size_t Child, Context Place) const {
    bool IsLast = Child + 1 == N.size();
    if (N.isLoop())
      return IsLast ? Context{Place.MayReturn, true, true} : Context{Place.MayReturn};
    if (N.Is == Form::Block)
      return {Place.MayReturn, Place.MayBreak, Place.IsDiscarded || !IsLast};
    if (N.Is == Form::StopIfNot)
      return {};
    return (N.Is == Form::If || N.Is == Form::Switch) && Child > 0 ? Place : Place.operand();
  }

  void checkKeyword(const Node &N, Context Place) const {
    requireBase(N, N.Name);
    bool IsJump = N.Is == Form::Break || N.Is == Form::Next;
    if ((N.Is == Form::Return && !Place.MayReturn) || (IsJump && !Place.MayBreak))
      refuse(N, "uses " + quoted(N.Name) + " inside an argument, or outside a loop");
    if (N.Is == Form::For && N[0].Is != Form::Symbol)
      refuse(N, "has a loop variable that is not a name");
    for (auto [Position, Part] : llvm::enumerate(N.Arguments)) {
      bool MayBeNamed =
          N.Is == Form::Switch
              ? Position > 0 || Part.Name == "EXPR"
              : N.Is == Form::StopIfNot && !Part.Name.starts_with("expr") && Part.Name != "local";
      if (!Part.Name.empty() && !MayBeNamed)
        refuse(N, "gives " + quoted(N.Name) + " the argument " + quoted(Part.Name));
    }
  }

  void resolveNode(Node &N, Context Place) {
    switch (N.Is) {
    case Form::Constant:
    case Form::String:
      return;
    case Form::Foreign:
      refuse(N, N.Name);
    case Form::Empty:
      refuse(N, "has an empty argument");
    case Form::Literal:
      refuse(N, "uses a function as a value, which is not compiled yet");
    case Form::Symbol:
      if (isDots(N.Name))
        refuse(N, "uses `...`, which is not compiled yet");
      if (!innerFunctionsNamed(N, N.Name).empty())
        refuse(N, "uses the function " + quoted(N.Name) + " as a value, which is not compiled yet");
      return;
    case Form::Call:
      resolveFunction(N);
      markAppliedFunction(N);
      return resolveArguments(N, 0);
    default:
      checkKeyword(N, Place);
    }
    if (N.isAssignment())
      return resolveAssignment(N, Place);
    for (std::size_t Child = N.Is == Form::For ? 1 : 0; Child < N.size(); ++Child)
      if (N.Is != Form::Switch || N[Child].Is != Form::Empty || N.Arguments[Child].Name.empty())
        resolveNode(*N.Arguments[Child].Value, contextOf(N, Child, Place));
  }

  Program &Whole;
  Function &Code;
  const Node *Caller;
};

Program::Program(Host &R, Handle Code) : R(R) {
  Function &Root = add(R.read(Code), "", 0);
  Closures[{Code, 0}] = &Root;
  try {
    Resolver(*this, Root, nullptr).resolve();
    findEffects();
  } catch (Refusal &Why) {
    Refused = std::move(Why);
  }
}

Function &Program::add(std::unique_ptr<Node> Tree, std::string Name, int Scope) {
  Function &Added = Functions.emplace_back();
  Added.Name = std::move(Name);
  Added.Scope = Scope;
  Added.IsPrelude = Scope < 0;
  Resolver(*this, Added, nullptr).declare(*Trees.emplace_back(std::move(Tree)));
  return Added;
}

const Function &Program::definitionOf(const Builtin &Row) {
  const Function *&Known = Definitions[&Row];
  if (!Known) {
    std::string Body(Row.Prelude.empty() ? "NULL" : Row.Prelude);
    Function &Definition = add(R.parse("function(" + std::string(Row.Formals) + ") " + Body),
                               std::string(Row.Name), -1);
    Known = &Definition;
    Resolver(*this, Definition, nullptr).resolve();
    for (const Argument &Part : Definition.Literal->Arguments)
      updateEffects(*Part.Value, {});
  }
  return *Known;
}

void Program::findEffects() {
  for (Function &F : Functions)
    F.Does.Unbounded = F.IsRecursive = isRecursive(F);
  for (bool Changed = true; std::exchange(Changed, false);)
    for (Function &F : Functions) {
      Effects Before = F.Does;
      for (const Argument &Part : F.Literal->Arguments) {
        updateEffects(*Part.Value, Shared);
        include(F.Does, Part.Value->Does);
      }
      Changed |= F.Does != Before;
    }
}

} // namespace rcc
