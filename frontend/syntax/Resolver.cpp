// Resolver.cpp: what each node means, or why only R can evaluate it.
//
// A call is understood if it is syntax, a row of the table of builtins, or a closure that is
// understood in turn. Nothing else can be kept from looking at the frame. A closed program refuses
// such a call. An open one makes it a callback, and notes that the frame is exposed.
#include "frontend/syntax/Resolver.h"

#include "frontend/syntax/Builtin.h"
#include "frontend/syntax/Flow.h"
#include "frontend/syntax/Matching.h"

#include "llvm/ADT/STLExtras.h"

namespace rcc {
namespace {

constexpr std::size_t MostFunctions = 200;
/// Open code could lead through a whole package, and every name on the way is checked on entry.
constexpr int DeepestOpenCall = 5;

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

/// Functions of base R that need their call as it was written, but read no variable of the frame
/// that it does not mention.
constexpr std::string_view Discreet[] = {"missing",    "match.arg", "match.fun", "match.call",
                                         "sys.call",   "nargs",     "...length", "...names",
                                         "substitute", "quote",     "deparse",   "force"};

constexpr std::string_view Prototypes[] = {"logical",   "integer", "double", "numeric", "complex",
                                           "character", "raw",     "list",   "matrix"};

/// Functions that end the frame's own call, which they must be the innermost context of.
bool takesOver(const Node &N) { return N.isCallOf("UseMethod") || N.isCallOf("standardGeneric"); }

/// Whether evaluating `N` may jump to a loop that is around it.
bool needsLoopOfR(const Node &N, bool IsInOwnLoop = false) {
  if (N.Is == Form::Literal)
    return false;
  if (takesOver(N) || (!IsInOwnLoop && (N.Name == "break" || N.Name == "next") && N.needsCode()))
    return true;
  bool IsLoop = N.needsCode() && (N.Name == "for" || N.Name == "while" || N.Name == "repeat");
  return llvm::any_of(N.Arguments, [&](const Argument &Part) {
    return needsLoopOfR(*Part.Value, IsInOwnLoop || (IsLoop && Part.Value.get() == &N.last()));
  });
}

/// From level 2, cbind() and its kind turn arguments that are more than a name into labels.
bool mayDeparseCode(const Node &Call) {
  bool MayRaiseLevel = false, HasCode = false;
  for (const auto &[Name, Given] : Call.Arguments) {
    bool IsLow = Given->Is == Form::Constant && Given->Number < 2;
    MayRaiseLevel |= Given->isDots() || (Name.starts_with("deparse") && !IsLow);
    HasCode |= Given->needsCode();
  }
  return MayRaiseLevel && HasCode;
}

bool hasOwnLoop(const Node &N) {
  return N.isLoop() ||
         (N.Is != Form::Literal && !N.IsDeclared &&
          llvm::any_of(N.Arguments, [](const Argument &Part) { return hasOwnLoop(*Part.Value); }));
}

bool assigns(const Node &Root, const std::string &Name) {
  bool Found = false;
  forEachNode(Root, [&](const Node &N) {
    Found |= (N.isAssignment() || N.Is == Form::For) && N.assignedVariable().Name == Name;
  });
  return Found;
}

} // namespace

void Program::Resolver::refuse(const Node &At, std::string Reason) const {
  throw Refusal{&At, Caller ? Caller : &At, std::move(Reason)};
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
  for (const Keyword &Word : Keywords)
    if (N.isCallOf(Word.Name) && N.Package.empty() && N.size() >= Word.Fewest &&
        N.size() <= Word.Most)
      N.Is = Word.Is;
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

// ---- Functions

/// Syntax, and replacement functions, are only compiled with their meaning in base R.
void Program::Resolver::requireBase(const Node &At, const std::string &Name) const {
  if (!Code.IsPrelude &&
      (ownerOf(Name) || Whole.R.findFunction(Code.Scope, Name).Package != "base"))
    refuse(At, "uses " + quoted(Name) + ", which has been redefined");
}

void Program::Resolver::adopt(Node &N, const FoundFunction &Found) {
  if (Found.Is == FoundFunction::Closure) {
    N.Callee = resolveClosure(N, Found);
    return;
  }
  if (Found.Is != FoundFunction::Standard)
    refuse(N, "calls " + quoted(N.Name) + ", which is not a function that can be found now");
  const Builtin *Row = findBuiltin(Found.Name);
  if (!Row || Row->has(trait::Internal) || Row->package() != Found.Package)
    refuse(N, "calls " + quoted(N.Name) + ", which only R can run");
  if (Row->has(trait::Deparses) && mayDeparseCode(N))
    refuse(N, "lets " + quoted(N.Name) + " see the code of its arguments");
  if (Row->has(trait::Generic) && Whole.R.hasMethodForNumbers(Code.Scope, *Row))
    refuse(N, "calls " + quoted(N.Name) + ", which has an S3 method for plain numbers");
  N.Row = Row;
}

/// Takes a variable of the root function for the function that it holds now, if it cannot change
/// while compiled code runs.
bool Program::Resolver::resolveInFrame(Node &N) {
  const Function &Root = Whole.root();
  bool IsSteady = llvm::none_of(Root.Nodes, [&](const Node *Each) {
    return (isOpen() ? Each->isLoop() : Each == &Root.body()) && assigns(*Each, N.Name);
  });
  if (ownerOf(N.Name) != &Root || !IsSteady || Whole.Mode == Preview)
    return false;
  FoundFunction Found = Whole.R.findFunction(FrameScope, N.Name);
  if (Found.Is == FoundFunction::Nothing)
    return false;
  adopt(N, Found);
  Whole.Named[{FrameScope, N.Name}] = &N;
  Whole.Values.push_back(&N);
  return true;
}

void Program::Resolver::resolveFunction(Node &N) {
  if (Code.IsPrelude) {
    N.Row = findBuiltin(N.Name);
    return;
  }
  if (!N.Package.empty())
    return adopt(N, {FoundFunction::Standard, N.Package, N.Name});
  bool IsInner = !innerFunctionsNamed(N, N.Name).empty();
  const Function *Owner = ownerOf(N.Name);
  N.CallsVariable = Owner && (!IsInner || Owner->Formals.contains(N.Name));
  // Before a region, R may have chosen another function than any that is defined here.
  if (Owner && (!IsInner || isOpen()) && resolveInFrame(N))
    return;
  if (IsInner) {
    Whole.CallsVariables |= N.CallsVariable;
    return;
  }
  FoundFunction Found = Whole.R.findFunction(Code.Scope, N.Name);
  const Builtin *Row = Found.Is == FoundFunction::Standard ? findBuiltin(Found.Name) : nullptr;
  bool IsOnlyVariable =
      Owner && !Row && (Found.Is != FoundFunction::Closure || Owner->Formals.contains(N.Name));
  if (N.Is == Form::String && (Owner || Found.Is != FoundFunction::Standard))
    refuse(N, "applies a function by its name, " + quoted(N.Name));
  if (!IsOnlyVariable)
    return adopt(N, Found);
  Whole.CallsVariables = true;
  Whole.IsExposed |= Owner == &Whole.root();
}

void Program::Resolver::resolvePassed(Node &Symbol) {
  if (const Function *Owner = ownerOf(Symbol.Name)) {
    if (Owner == &Whole.root())
      resolveInFrame(Symbol);
  } else if (FoundFunction Found = Whole.R.findFunction(Code.Scope, Symbol.Name);
             Found.Is != FoundFunction::Nothing) {
    adopt(Symbol, Found);
    Whole.Named[{Code.Scope, Symbol.Name}] = &Symbol;
    Whole.Values.push_back(&Symbol);
  }
}

const Function *Program::Resolver::resolveClosure(const Node &Use, const FoundFunction &Found) {
  if (auto Known = Whole.Closures.find({Found.Code, Found.Scope}); Known != Whole.Closures.end())
    return Known->second;
  if (Whole.Functions.size() > MostFunctions)
    refuse(Use, "calls more than " + std::to_string(MostFunctions) + " functions");
  // Outside the loops, a callee is only looked into to show that it leaves the frame alone.
  bool IsBetweenRegions = &Code == &Whole.root() && Loops == 0 && Use.Is == Form::Call;
  if (isOpen() && (Depth >= DeepestOpenCall || (IsBetweenRegions && Whole.IsExposed)))
    refuse(Use, "calls " + quoted(Use.Name) + ", which is left to R");
  Function &Callee = Whole.add(Whole.R.read(Found.Code), Use.Name, Found.Scope);
  Whole.Closures[{Found.Code, Found.Scope}] = &Callee;
  Resolver(Whole, Callee, Caller ? Caller : &Use, Depth + 1).resolve();
  return &Callee;
}

void Program::Resolver::resolveLiteral(const Node &N) {
  requireBase(N, "function");
  if (N.Callee->Points.empty())
    Resolver(Whole, const_cast<Function &>(*N.Callee), Caller, Depth).resolve();
}

// ---- Callbacks that the user asks for

void Program::Resolver::declareCallback(Node &N) {
  if (needsLoopOfR(N))
    refuse(N, "jumps out of a callback");
  N.Is = Form::Callback;
  N.WhyCallback = "is declared as a callback";
  N.IsDeclared = Whole.IsExposed = true;
}

/// If the prototype is a constant, the call of call_r() itself can be saved.
void Program::Resolver::unwrapCallR(Node &Call) const {
  if (Call.size() != 2)
    return;
  const std::size_t First = Call.Arguments[0].Name == "returns" || Call.Arguments[1].Name == "expr";
  const auto &[ExpressionName, Expression] = Call.Arguments[First];
  const auto &[ReturnsName, Returns] = Call.Arguments[1 - First];
  bool IsConstant = (ExpressionName.empty() || ExpressionName == "expr") &&
                    (ReturnsName.empty() || ReturnsName == "returns") &&
                    Expression->Is != Form::Empty && !Expression->isDots();
  forEachNode(*Returns, [&](const Node &N) {
    IsConstant &= N.Is == Form::Constant || N.Is == Form::String ||
                  (N.Is == Form::Call && llvm::is_contained(Prototypes, N.Name) &&
                   !ownerOf(N.Name) && Whole.R.findFunction(Code.Scope, N.Name).Package == "base");
  });
  Call.Prototype = IsConstant ? Whole.R.valueOf(*Returns) : nullptr;
  Call.Inner = Call.Prototype ? Expression->Source : nullptr;
}

bool Program::Resolver::resolveDeclared(Node &Call) {
  if (Code.IsPrelude)
    return false;
  Call.Prototype = Whole.R.declaration(Call.Name);
  bool IsCallR = Call.Name == "call_r" && !ownerOf(Call.Name) &&
                 (Call.Package.empty() ? Whole.R.findFunction(Code.Scope, Call.Name).Package
                                       : Call.Package) == "rccjit";
  if (IsCallR)
    unwrapCallR(Call);
  if (IsCallR || Call.Prototype)
    declareCallback(Call);
  return Call.IsDeclared;
}

// ---- Calls and assignments

void Program::Resolver::markAppliedFunction(Node &Call) {
  if (!Call.Row || !Call.Row->takesFunction())
    return;
  const Function &Definition = Whole.definitionOf(*Call.Row);
  std::vector<std::string> Names;
  Names.reserve(Call.size());
  for (const Argument &Actual : Call.Arguments)
    Names.push_back(Actual.Name);
  std::optional<std::vector<std::size_t>> Matched = matchArguments(Definition, Names);
  bool IsAfterDots = false;
  for (std::size_t Position = 0; Matched && Position < Call.size(); ++Position) {
    Node &Actual = *Call.Arguments[Position].Value;
    IsAfterDots |= Actual.isDots();
    Actual.IsAppliedFunction =
        Builtin::isFunctionFormal(Definition.formal((*Matched)[Position]).Name);
    if (Actual.IsAppliedFunction && IsAfterDots && Names[Position].empty())
      refuse(Call, "passes `...` before the function to apply");
  }
}

/// Resolves an expression whose value is passed or stored as it is, and so may be a function.
void Program::Resolver::resolveValue(Node &N, Context Place) {
  if (N.Is == Form::Symbol && !Code.IsPrelude)
    Whole.Passed.push_back({&N, Caller, Depth});
  resolveNode(N, Place);
}

void Program::Resolver::resolveArguments(Node &Call, std::size_t First) {
  for (Argument &Actual : llvm::drop_begin(Call.Arguments, First)) {
    Node &N = *Actual.Value;
    if (N.Is == Form::Empty || (Call.Name == "$" && &Actual == &Call.Arguments.back()) ||
        (N.isDots() && ownerOf(N.Name)))
      continue;
    if (N.IsAppliedFunction && N.Is == Form::Literal)
      resolveLiteral(N);
    else if (N.IsAppliedFunction && (N.Is == Form::Symbol || N.Is == Form::String))
      resolveFunction(N);
    else if (N.IsAppliedFunction)
      refuse(N, "computes the function to apply");
    else if (First == 0 && !Call.Row)
      resolveValue(N, {});
    else
      resolveNode(N, {});
  }
}

/// Takes the functions that look at the frame for which inlining a call tells the answer. Only an
/// open program can, since R must be free to run a callee that the fast version has given up on.
bool Program::Resolver::resolveAboutFrame(Node &Call) {
  bool HasOneName =
      Call.size() == 1 && Call.Arguments[0].Name.empty() && Call[0].Is == Form::Symbol;
  bool IsInlined =
      isOpen() && &Code != &Whole.root() && HasOneName && !isDots(Call[0].Name) &&
      (Call.Name == "match.fun" || (Call.Name == "missing" && Code.Formals.contains(Call[0].Name)));
  bool Recurs = Call.Name == "Recall" && !Code.Parent && (!isOpen() || &Code != &Whole.root());
  if (!(IsInlined || Recurs) || !Call.Package.empty() || ownerOf(Call.Name) ||
      Whole.R.findFunction(Code.Scope, Call.Name).Package != "base")
    return false;
  if (Recurs) {
    Call.Callee = &Code;
    resolveArguments(Call, 0);
  } else {
    Call.Row = findBuiltin(Call.Name);
    resolveValue(*Call.Arguments[0].Value, {});
  }
  return true;
}

void Program::Resolver::resolveCall(Node &Call) {
  if (resolveDeclared(Call) || resolveAboutFrame(Call))
    return;
  if (isOpen() && llvm::is_contained(Discreet, Call.Name) && !ownerOf(Call.Name) &&
      Whole.R.findFunction(Code.Scope, Call.Name).Package == "base") {
    resolveArguments(Call, 0);
    // These two would see that compiled code has written a variable back.
    if ((Call.Name == "missing" || Call.Name == "substitute") && &Code == &Whole.root())
      forEachNode(Call, [&](const Node &N) { Whole.Watched.insert(N.Name); });
    return leaveToR(Call, "calls " + quoted(Call.Name) + ", which only R can run");
  }
  resolveFunction(Call);
  markAppliedFunction(Call);
  for (const Argument &Part : Call.Arguments)
    if (Part.Value->IsAppliedFunction && !Code.IsPrelude && Whole.R.declaration(Part.Value->Name))
      return declareCallback(Call);
  resolveArguments(Call, 0);
}

void Program::Resolver::resolveTarget(Node &Target, bool IsOutermost) {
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

void Program::Resolver::resolveAssignment(Node &N, Context Place) {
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

void Program::Resolver::resolveForm(Node &N, Context Place) {
  switch (N.Is) {
  case Form::Constant:
  case Form::String:
  case Form::Callback:
    return;
  case Form::Foreign:
    refuse(N, N.Name);
  case Form::Empty:
    refuse(N, "has an empty argument");
  case Form::Literal:
    resolveLiteral(N);
    N.IsFunctionValue = true;
    return Whole.Values.push_back(&N);
  case Form::Symbol:
    if (isDots(N.Name))
      refuse(N, "uses " + quoted(N.Name) + " other than to pass all of `...` to a function");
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

void Program::Resolver::resolveNode(Node &N, Context Place) {
  if (!isOpen())
    return resolveForm(N, Place);
  const int Outside = std::exchange(Loops, Loops + N.isLoop());
  try {
    resolveForm(N, Place);
    Loops = Outside;
    // A loop in an arm of switch(), say, can only be a region if R evaluates what is around it.
    if (&Code == &Whole.root() && Loops == 0 && !N.isControl() && hasOwnLoop(N))
      leaveToR(N, "has a loop inside an expression");
  } catch (Refusal &Why) {
    Loops = Outside;
    bool CannotStandAlone = N.Is == Form::Empty || N.isDots() || (Loops > 0 && needsLoopOfR(N));
    if (CannotStandAlone)
      throw;
    Whole.IsExposed = true;
    leaveToR(N, std::move(Why.Reason));
  }
}

void Program::Resolver::leaveToR(Node &N, std::string Reason) {
  N.Is = Form::Callback;
  N.WhyCallback = std::move(Reason);
  if (&Code == &Whole.root())
    findIslands(N);
}

/// Resolves the loops below a callback. R evaluates their surroundings, but they can be regions.
void Program::Resolver::findIslands(Node &N) {
  const int Outside = std::exchange(Loops, 0);
  for (Argument &Part : N.Arguments) {
    Node &Child = *Part.Value;
    if (Child.isLoop())
      resolveNode(Child, {.MayReturn = true});
    else if (Child.Is != Form::Literal && Child.Is != Form::Callback)
      findIslands(Child);
  }
  Loops = Outside;
}

void Program::Resolver::resolve() {
  for (const Argument &Part : Code.Literal->Arguments)
    if (Part.Value->Is != Form::Empty)
      resolveNode(*Part.Value, {.MayReturn = &Part == &Code.Literal->Arguments.back()});
  for (const auto &Inner : Code.InnerFunctions) // Those that are defined inside a callback.
    if (Inner.second->Points.empty())
      Resolver(Whole, const_cast<Function &>(*Inner.second), Caller, Depth).resolve();
  if (&Code != &Whole.root())
    findPoints(Code, /*IsExposed=*/false);
}

} // namespace rcc
