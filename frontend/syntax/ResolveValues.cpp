// ResolveValues.cpp: the calls whose function is only known from a value.
//
//   model$loglik(theta)
//   for (f in steps) x <- f(x)
//   do.call(f, arguments)
//
// The program takes in the functions that its variables hold now, in lists too. Compiled code asks
// at each call which of these *targets* it has, and leaves any other function to R.
#include "frontend/syntax/Builtin.h"
#include "frontend/syntax/Keywords.h"
#include "frontend/syntax/Resolver.h"

#include "llvm/ADT/STLExtras.h"

namespace rcc {
namespace {

constexpr std::size_t MostTargets = 12;
constexpr int MostTwins = 3;

bool selectsItem(const Node &N) { return (N.isCallOf("$") || N.isCallOf("[[")) && N.size() == 2; }

/// The `m` of `m$a[[i]]`.
const Node &baseOf(const Node &N) {
  const Node *Base = &N;
  while (selectsItem(*Base))
    Base = &(*Base)[0];
  return *Base;
}

/// The `a` of `m$a` or `m[["a"]]`, or "".
std::string itemIn(const Node &N) {
  return selectsItem(N) && (N.Name == "$" || N[1].Is == Form::String) ? N[1].Name : "";
}

/// Keeps those that pass `Test`, unless none does.
void narrow(std::vector<CallTarget> &Some, llvm::function_ref<bool(const CallTarget &)> Test) {
  if (llvm::any_of(Some, Test))
    llvm::erase_if(Some, std::not_fn(Test));
}

} // namespace

/// For `head(...)`, where `head` is no name. Its parts are numbered after all other nodes, and R is
/// only ever given the whole call.
bool Program::Resolver::resolveComputed(Node &Call) {
  if (Code.IsPrelude || Call.WhyCallback.Id != ReasonId::CallsNameless)
    return false;
  std::vector<Argument> Parts = Whole.R.readParts(Call);
  bool IsPlain = (isOpen() && Parts[0].Value->Is >= Form::Foreign) ||
                 (selectsItem(*Parts[0].Value) && baseOf(*Parts[0].Value).Is == Form::Symbol);
  for (const Argument &Part : Parts)
    forEachNode(*Part.Value, [&](const Node &N) {
      const Form Written = N.needsCode() ? formOf(N.Name) : N.Is;
      IsPlain &= !isLoop(Written) && Written != Form::Assign && Written != Form::SuperAssign &&
                 Written != Form::Break && Written != Form::Next;
    });
  if (!IsPlain)
    return false;
  if (!Whole.FirstComputed)
    Whole.FirstComputed = {&Call, Caller ? Caller : &Call, Call.WhyCallback};
  Call.Is = Form::Call;
  Call.Arguments = std::move(Parts);
  for (Argument &Part : Call.Arguments)
    declareNode(*Part.Value);
  Call.ComputesCallee = Call.CallsVariable = Whole.CallsVariables = Whole.IsExposed = true;
  resolveArguments(Call, 0);
  return true;
}

/// For the `m$f` of `sapply(x, m$f)`. If that is no function, the call is left to R.
void Program::Resolver::resolveAppliedItem(Node &Call, Node &Item) {
  Item.IsAppliedFunction = false;
  Call.CallsVariable = Whole.CallsVariables = Whole.IsExposed = true;
  resolveNode(Item, {});
}

/// Its list may hold code, which R evaluates in the caller's frame.
bool Program::Resolver::resolveDoCall(Node &Call) {
  const bool IsInRoot = &Code == &Whole.root();
  if (Call.size() != 2 || (IsInRoot && (!isOpen() || Loops == 0)) ||
      (!Call.Arguments[0].Name.empty() && Call.Arguments[0].Name != "what") ||
      (!Call.Arguments[1].Name.empty() && Call.Arguments[1].Name != "args"))
    return false;
  Node &What = *Call.Arguments[0].Value;
  What.IsAppliedFunction = What.Is == Form::String;
  if (What.IsAppliedFunction)
    resolveFunction(What);
  else
    resolveValue(What, {});
  resolveNode(*Call.Arguments[1].Value, {});
  Whole.IsExposed |= IsInRoot;
  Whole.CallsVariables |= Call.CallsVariable = !What.IsAppliedFunction;
  return true;
}

/// Only for a variable of the root's, or one outside it.
void Program::Resolver::findTargetsIn(const std::string &Variable) {
  const Function *Owner = ownerOf(Variable);
  if (Code.IsPrelude || isDots(Variable) || (Owner && Owner != &Whole.root()))
    return;
  const int Scope = Owner ? FrameScope : Code.Scope;
  if (!Whole.Searched.emplace(Scope, Variable).second || Whole.Named.contains({Scope, Variable}))
    return;
  for (const auto &[Item, Found] : Whole.R.findFunctionsIn(Scope, Variable)) {
    Node &Use = *Whole.Trees.emplace_back(std::make_unique<Node>());
    Use = {.Is = Form::Symbol, .Name = Item.empty() ? Variable : Item, .Owner = &Code};
    const std::size_t Before = Whole.Functions.size();
    try {
      adopt(Use, Found);
    } catch (const Refusal &Refused) { // As in resolvePassed().
      if (!isOpen() && Whole.Functions.size() != Before)
        refuse(Code.body(), Refused.Why);
      continue;
    }
    Whole.Values.push_back(&Use);
    Whole.Targets.push_back({Use.Callee, Use.Row, Variable, Item});
  }
}

/// A loop's variable is passed over, since it soon holds another function of the same list.
void Program::findTargets() {
  for (std::size_t Next = 0; Next < Functions.size(); ++Next) { // Each target adds one.
    Function &Code = Functions[Next];
    if (Next > 0 && Code.Points.empty()) // It has not been resolved.
      continue;
    NameSet Counters;
    for (const Node *N : Code.Nodes)
      if (N->Is == Form::For)
        Counters.insert((*N)[0].Name);
    for (const bool AreCalled : {false, true})
      for (const Node *N : Code.Nodes)
        if ((AreCalled ? N->CallsVariable && !N->ComputesCallee : N->Is == Form::Symbol) &&
            !Counters.contains(N->Name))
          Resolver(*this, Code, nullptr, 1).findTargetsIn(N->Name);
  }
}

void Program::addOwnTargets() {
  for (const Node *Holder : root().Nodes)
    for (const auto &[Item, Part] : Holder->Arguments)
      if (Part->IsFunctionValue && Holder->Is != Form::Literal &&
          !(Holder->Row && Holder->Row->has(trait::Catches)))
        for (const Function *Inner : Part->Is == Form::Literal
                                         ? std::vector{Part->Callee}
                                         : innerFunctionsNamed(*Part, Part->Name))
          Targets.push_back({Inner, nullptr, "", Item});
}

std::vector<CallTarget> Program::targetsOf(const Node &Callee) const {
  std::vector<CallTarget> Some = Targets;
  const std::string Item = itemIn(Callee), &Variable = baseOf(Callee).Name;
  narrow(Some, [&](const CallTarget &Each) { return !Item.empty() && Each.Item == Item; });
  if (selectsItem(Callee))
    narrow(Some, [&](const CallTarget &Each) { return Each.Variable == Variable; });
  std::set<std::pair<const Function *, const Builtin *>> Seen;
  llvm::erase_if(Some,
                 [&](const CallTarget &Each) { return !Seen.emplace(Each.Code, Each.Row).second; });
  // Many closures of one body are better off with their environment as a value.
  auto HasTwins = [All = Some](const CallTarget &Each) {
    return Each.Code && llvm::count_if(All, [&](const CallTarget &Other) {
                          return Other.Code &&
                                 Other.Code->body().Source == Each.Code->body().Source;
                        }) > MostTwins;
  };
  llvm::erase_if(Some, HasTwins);
  Some.resize(std::min(Some.size(), MostTargets));
  return Some;
}

} // namespace rcc
