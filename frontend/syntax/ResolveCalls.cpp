// ResolveCalls.cpp: which function a call means.
//
// A call is understood if it has a row (see Library.h), or is of a closure that is understood in
// turn. Nothing else can be kept from looking at the frame, so any other call is refused.
#include "frontend/syntax/Builtin.h"
#include "frontend/syntax/Flow.h"
#include "frontend/syntax/Library.h"
#include "frontend/syntax/Matching.h"
#include "frontend/syntax/NeedsR.h"
#include "frontend/syntax/Resolver.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace rcc {
namespace {

constexpr std::size_t MostFunctions = 200;
/// Open code could lead through a whole package, and every name on the way is checked on entry.
constexpr int DeepestOpenCall = 5;
/// A larger function of a package would have R load much that it may never run.
constexpr std::size_t LargestOfLibrary = 150;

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

bool assigns(const Node &Root, const std::string &Name) {
  bool Found = false;
  forEachNode(Root, [&](const Node &N) {
    Found |= (N.isAssignment() || N.Is == Form::For) && N.assignedVariable().Name == Name;
  });
  return Found;
}

} // namespace

// ---- Functions

/// For one of R's closures that does nothing but dispatch.
bool Program::Resolver::resolveGeneric(Node &Call, const std::string &Package,
                                       const std::string &Name) {
  Call.Callee =
      isPureGeneric(Whole.R, Package, Name) ? Whole.definitionFromR(Package, Name) : nullptr;
  return Call.Callee;
}

void Program::Resolver::adopt(Node &N, const FoundFunction &Found) {
  if (Found.Is == FoundFunction::Closure) {
    N.Callee = resolveClosure(N, Found);
    return;
  }
  if (Found.Is != FoundFunction::Standard)
    refuse(N, {why::FunctionNotFound, N.Name});
  const Builtin *Row = rowFor(Whole.R, Found.Package, Found.Name);
  if (!Row && isOpen() && N.Is == Form::Call && resolveGeneric(N, Found.Package, Found.Name)) {
    Whole.IsExposed = true;
    return;
  }
  if (!Row)
    refuse(N, whyOnlyRCanCall(N.Name));
  if (Row->has(trait::Deparses) && mayDeparseCode(N))
    refuse(N, {why::SeesArgumentCode, N.Name});
  if (Row->has(trait::Generic))
    if (const std::string Method = Whole.R.methodFor(Code.Scope, *Row); !Method.empty())
      refuse(N, {why::MayReachMethod, N.Name, Method});
  N.Row = Row;
}

/// Takes a variable of the root function for the function that it holds now, if it cannot change
/// while compiled code runs.
bool Program::Resolver::resolveInFrame(Node &N) {
  const Function &Root = Whole.root();
  const bool IsSteady = llvm::none_of(Root.Nodes, [&](const Node *Each) {
    return (isOpen() ? Each->isLoop() : Each == &Root.body()) && assigns(*Each, N.Name);
  });
  if (ownerOf(N.Name) != &Root || !IsSteady)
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
    if (!innerFunctionsNamed(N, N.Name).empty() && isFromR())
      return;
    N.Row = isFromR() ? rowWithin(Whole.R, Code.Package, N) : findBuiltin(N.Name);
    // No probe would notice a method.
    if (isFromR() && N.Row && (N.Row->has(trait::Generic) || N.Row->takesFunction()))
      refuse(N, whyOnlyRCanCall(N.Name));
    if (isFromR() && !N.Row)
      resolveGeneric(N, Whole.R.defines(Code.Package, N.Name) ? Code.Package : "base", N.Name);
    return;
  }
  if (!N.Package.empty())
    return adopt(N, Whole.R.findExport(N.Package, N.Name));
  bool IsInner = !innerFunctionsNamed(N, N.Name).empty();
  const Function *Owner = ownerOf(N.Name);
  N.CallsVariable = Owner && (!IsInner || Owner->Formals.contains(N.Name));
  // Before a region, R may have chosen another function than any that is defined here.
  if (Owner && (!IsInner || (isOpen() && !Whole.IsBlock)) && resolveInFrame(N))
    return;
  if (const NameSet *Captured = Code.outermost().Captured; Captured && Captured->contains(N.Name))
    N.CallsVariable = IsInner = true;
  if (IsInner) {
    Whole.CallsVariables |= N.CallsVariable;
    return;
  }
  FoundFunction Found = Whole.R.findFunction(Code.Scope, N.Name);
  const Builtin *Row = Found.Is == FoundFunction::Standard ? findBuiltin(Found.Name) : nullptr;
  bool IsOnlyVariable =
      Owner && !Row && (Found.Is != FoundFunction::Closure || Owner->Formals.contains(N.Name));
  if (N.Is == Form::String && (Owner || Found.Is != FoundFunction::Standard))
    refuse(N, {why::AppliesByName, N.Name});
  if (IsOnlyVariable || (Owner && !Row)) {
    Whole.CallsVariables = true;
    Whole.IsExposed |= Owner == &Whole.root();
  }
  const bool MayBeField = Code.HasData && !Owner && Found.Is == FoundFunction::Nothing;
  if (((Found.IsVariable && isOpen()) || MayBeField) && N.Is == Form::Call)
    N.CallsVariable = Whole.CallsVariables = Whole.IsExposed = true;
  else if (!IsOnlyVariable)
    adopt(N, Found);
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
    refuse(Use, {why::TooManyFunctions, std::to_string(MostFunctions)});
  // Outside the loops, a callee is only looked into to show that it leaves the frame alone.
  bool IsBetweenRegions = &Code == &Whole.root() && Loops == 0 && Use.Is == Form::Call;
  if (isOpen() && (Depth >= DeepestOpenCall || (IsBetweenRegions && Whole.IsExposed)))
    refuse(Use, {why::CalleeLeftToR, Use.Name});
  std::unique_ptr<Node> Tree = Whole.R.read(Found.Code);
  if (isOpen() && Found.IsOfLibrary && sizeOf(*Tree) > LargestOfLibrary)
    refuse(Use, {why::CalleeLeftToR, Use.Name});
  Function &Callee = Whole.add(std::move(Tree), Use.Name, Found.Scope);
  Whole.Closures[{Found.Code, Found.Scope}] = &Callee;
  Resolver(Whole, Callee, Caller ? Caller : &Use, Depth + 1).resolve();
  return &Callee;
}

// ---- Arguments and calls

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
      refuse(Call, why::DotsBeforeFunction);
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
        (N.isDots() && (ownerOf(N.Name) || !Code.IsPrelude)))
      continue;
    if (N.IsAppliedFunction && N.Is == Form::Literal)
      resolveLiteral(N);
    else if (N.IsAppliedFunction && (N.Is == Form::Symbol || N.Is == Form::String))
      resolveFunction(N);
    else if (N.IsAppliedFunction && (N.isCallOf("$") || N.isCallOf("[[")) && isOpen())
      resolveAppliedItem(Call, N);
    else if (N.IsAppliedFunction)
      refuse(N, why::ComputesFunction);
    else if (First == 0 && (!Call.Row || Call.Row->has(trait::Holds | trait::Derived)))
      resolveValue(N, {});
    else
      resolveNode(N, {});
  }
}

bool Program::Resolver::resolveInternal(Node &Call) {
  if (!isFromR() || Call.Name != ".Internal" || Call.size() != 1 || Call[0].Is != Form::Call)
    return false;
  Node &Inner = *Call.Arguments[0].Value;
  Call.Is = Form::Parentheses;
  Inner.Row = &rowOfInternal(Inner.Name);
  Inner.Package = "base"; // No variable hides it.
  resolveArguments(Inner, 0);
  return true;
}

void Program::Resolver::resolveCall(Node &Call) {
  if (Call.ComputesCallee || resolveDeclared(Call) || resolveRoutine(Call) ||
      resolveAboutFrame(Call) || resolveInternal(Call))
    return;
  if (isOpen() && hasTrait(Call.Name, trait::Discreet) && meansBase(Call)) {
    resolveArguments(Call, 0);
    if (hasTrait(Call.Name, trait::SeesStores) && &Code == &Whole.root())
      forEachNode(Call, [&](const Node &N) { Whole.Watched.insert(N.Name); });
    return leaveToR(Call, whyOnlyRCanCall(Call.Name));
  }
  resolveFunction(Call);
  markAppliedFunction(Call);
  for (const Argument &Part : Call.Arguments)
    if (Part.Value->IsAppliedFunction && !Code.IsPrelude && Whole.R.declaration(Part.Value->Name))
      return declareCallback(Call);
  const llvm::SaveAndRestore Inside(Loops, Loops + (Call.Row && Call.Row->applies()));
  resolveArguments(Call, 0);
}

} // namespace rcc
