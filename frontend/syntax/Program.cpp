// Program.cpp: gathers the functions that a root can reach, and works out their effects.
#include "frontend/syntax/Program.h"

#include "frontend/syntax/Builtin.h"
#include "frontend/syntax/Flow.h"
#include "frontend/syntax/Resolver.h"

#include "llvm/ADT/STLExtras.h"

namespace rcc {
namespace {

void include(Effects &Total, const Effects &Part) {
  Total.SuperAssigns |= Part.SuperAssigns;
  Total.ReadsShared |= Part.ReadsShared;
  Total.Draws |= Part.Draws;
  Total.Loops |= Part.Loops;
  Total.Unbounded |= Part.Unbounded;
  Total.Declares |= Part.Declares;
}

std::vector<const Function *> functionsNamedBy(const Node &N) {
  return N.Callee ? std::vector{N.Callee} : innerFunctionsNamed(N, N.Name);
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

NameSet Program::changingNames() const {
  NameSet Names = Shared;
  for (const Node *N : root().Nodes)
    if (N->Is == Form::For ||
        (N->Is == Form::Assign && (!isOpen() || !N->Before || N->Before->Loop)))
      Names.insert(N->assignedVariable().Name);
  return Names;
}

Program::Program(Host &R, Handle Code, Kind Mode, bool IsBlock)
    : R(R), Mode(Mode), IsBlock(IsBlock), IsExposed(Mode == ClosedExposed || IsBlock) {
  Function &Root = add(R.read(Code), "", 0);
  if (Mode != Open && !IsBlock)
    Closures[{Code, 0}] = &Root;
  try {
    Resolver(*this, Root, nullptr, 0).resolve();
    resolvePassed();
    if (CallsVariables) {
      findTargets();
      resolvePassed();
      addOwnTargets();
    }
    if (FirstComputed && Targets.empty() && !isOpen())
      throw Refusal(*FirstComputed);
    // Dispatch may find a method that nothing else reads.
    IsExposed |=
        llvm::any_of(llvm::make_first_range(Root.InnerFunctions), [](const std::string &Name) {
          return Name.find('.', 1) != std::string::npos;
        });
    findPointsOfRoot(Root, IsExposed);
    findRecursions();
    findEffects();
    IsResolved = true;
  } catch (Refusal &Why) {
    Refused = std::move(Why);
  }
}

/// A variable that is only passed on matters once some function calls a variable.
void Program::resolvePassed() {
  for (; CallsVariables && !Passed.empty(); Passed.pop_front()) {
    auto [Symbol, Caller, Depth] = Passed.front();
    std::size_t Before = Functions.size();
    try {
      if (Symbol->Is == Form::Symbol && !Symbol->IsFunctionValue)
        Resolver(*this, const_cast<Function &>(*Symbol->Owner), Caller, Depth)
            .resolvePassed(*Symbol);
    } catch (const Refusal &) {
      // It may be a number that shares its name with a function of R's, as `data` does. But a
      // closure that was refused half way cannot be left in the program.
      if (!isOpen() && !IsResolved && Functions.size() != Before)
        throw;
    }
  }
}

const Node *Program::functionIn(int Scope, const std::string &Name) const {
  auto Found = Named.find({Scope, Name});
  return Found == Named.end() || Shared.contains(Name) ? nullptr : Found->second;
}

Function &Program::add(std::unique_ptr<Node> Tree, std::string Name, int Scope) {
  Function &Added = Functions.emplace_back();
  Added.Name = std::move(Name);
  Added.Scope = Scope;
  Added.IsPrelude = Scope < 0;
  Resolver(*this, Added, nullptr, 0).declare(*Trees.emplace_back(std::move(Tree)));
  if (IsBlock && &Added != &root() && !Added.IsPrelude)
    forEachNode(*Added.Literal, [&](const Node &N) {
      if (N.Is == Form::Symbol && root().hasLocal(N.Name) && !Added.Formals.contains(N.Name))
        Borrowed.insert(N.Name);
    });
  return Added;
}

Function &Program::addDefinition(std::unique_ptr<Node> Tree, const std::string &Name,
                                 const std::string &Package) {
  const std::size_t First = Functions.size();
  Function &Definition = add(std::move(Tree), Name, StandardScope);
  for (Function &Each : llvm::drop_begin(Functions, First))
    Each.Package = Package;
  if (!Package.empty())
    FromR[{Package, Name}] = &Definition;
  Resolver(*this, Definition, nullptr, 0).resolve();
  for (const Argument &Part : Definition.Literal->Arguments)
    updateEffects(*Part.Value);
  return Definition;
}

const Function &Program::definitionOf(const Builtin &Row) {
  const Function *&Known = Definitions[&Row];
  if (!Known) {
    const std::string Name(Row.Name), Body(Row.Prelude.empty() ? "NULL" : Row.Prelude);
    Known = Row.has(trait::Derived)
                ? definitionFromR(std::string(Row.package()), Name)
                : &addDefinition(R.parse("function(" + std::string(Row.Formals) + ") " + Body),
                                 Name, "");
  }
  return *Known;
}

const Function *Program::definitionFromR(const std::string &Package, const std::string &Name) {
  constexpr std::size_t MostNodes = 400;
  if (const auto [Known, IsNew] = FromR.try_emplace({Package, Name}); !IsNew)
    return Known->second;
  std::unique_ptr<Node> Tree = R.readStandard(Package, Name);
  return Tree && sizeOf(*Tree) <= MostNodes ? &addDefinition(std::move(Tree), Name, Package)
                                            : nullptr;
}

std::vector<const Function *> Program::calleesOf(const Node &N, bool ThroughVariables) const {
  if (N.Is != Form::Call && !N.IsAppliedFunction)
    return N.Reaches;
  std::vector<const Function *> Callees = functionsNamedBy(N);
  llvm::append_range(Callees, N.Reaches);
  if (N.Row && N.Row->has(trait::MakesFrame))
    Callees.push_back(N.last().Callee);
  if (N.Setter)
    Callees.push_back(N.Setter);
  if (N.CallsSetterVariable)
    llvm::append_range(Callees, innerFunctionsNamed(N, N.Name + "<-"));
  if (N.CallsVariable && ThroughVariables)
    for (const Node *Value : Values)
      llvm::append_range(Callees, functionsNamedBy(*Value));
  return Callees;
}

/// Brings `N.Does` up to date with its children and its callees.
void Program::updateEffects(Node &N) const {
  Effects &Does = N.Does;
  Does.Assigns = N.Is == Form::Assign || N.Is == Form::For;
  Does.SuperAssigns = N.Is == Form::SuperAssign || N.WritesHeap;
  Does.ReadsShared =
      N.ReadsHeap || (N.Is == Form::Symbol && !N.Owner->IsPrelude && Shared.contains(N.Name));
  auto Draws = [](const Node *Use) { return Use->Row && Use->Row->has(trait::Draws); };
  Does.Draws = Draws(&N) || (N.CallsVariable && llvm::any_of(Values, Draws));
  Does.Loops = N.isLoop() || (N.Row && N.Row->takesFunction());
  Does.Unbounded = N.Is == Form::While || N.Is == Form::Repeat;
  Does.Jumps = N.Is == Form::Break || N.Is == Form::Next || N.Is == Form::Return;
  Does.Declares = N.IsDeclared;
  for (const Function *Callee : calleesOf(N, true))
    include(Does, Callee->Does);
  if (N.Is == Form::Literal)
    return;
  for (Argument &Child : N.Arguments) {
    updateEffects(*Child.Value);
    include(Does, Child.Value->Does);
    Does.Assigns |= Child.Value->Does.Assigns;
    Does.Jumps |= Child.Value->Does.Jumps;
  }
}

bool Program::isRecursive(const Function &Start, bool ThroughVariables) const {
  std::set<const Function *> Seen;
  for (std::vector Pending = {&Start}; !Pending.empty();) {
    const Function *Caller = Pending.back();
    Pending.pop_back();
    for (const Node *N : Caller->Nodes)
      for (const Function *Callee : calleesOf(*N, ThroughVariables))
        if (Seen.insert(Callee).second)
          Pending.push_back(Callee);
  }
  return Seen.contains(&Start);
}

void Program::findRecursions(std::size_t First) {
  for (Function &F : llvm::drop_begin(Functions, First)) {
    F.IsRecursive = isRecursive(F, true);
    F.CallsItself = F.IsRecursive && isRecursive(F, false);
    F.Does.Loops |= F.CallsItself;
    F.Does.Unbounded |= F.CallsItself;
  }
}

void Program::findEffects(std::size_t First) {
  for (bool Changed = true; std::exchange(Changed, false);)
    for (Function &F : llvm::drop_begin(Functions, First)) {
      Effects Before = F.Does;
      for (const Argument &Part : F.Literal->Arguments) {
        updateEffects(*Part.Value);
        include(F.Does, Part.Value->Does);
      }
      Changed |= F.Does != Before;
    }
}

} // namespace rcc
