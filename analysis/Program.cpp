#include "analysis/Program.h"

#include "llvm/ADT/SCCIterator.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;
using rcc::analysis::Definition;

template <> struct llvm::GraphTraits<Definition *> {
  using NodeRef = Definition *;
  using ChildIteratorType = SetVector<Definition *>::iterator;
  // NOLINTBEGIN(readability-identifier-naming)
  static NodeRef getEntryNode(NodeRef Node) { return Node; }
  static ChildIteratorType child_begin(NodeRef Node) { return Node->Callees.begin(); }
  static ChildIteratorType child_end(NodeRef Node) { return Node->Callees.end(); }
  // NOLINTEND(readability-identifier-naming)
};

namespace rcc::analysis {
namespace {

void promoteVariables(Function &Code) {
  std::vector<AllocaInst *> Slots;
  for (Instruction &Each : Code.getEntryBlock())
    if (auto *Slot = dyn_cast<AllocaInst>(&Each); Slot && isAllocaPromotable(Slot))
      Slots.push_back(Slot);
  if (Slots.empty())
    return;
  DominatorTree Dominators(Code);
  PromoteMemToReg(Slots, Dominators);
}

/// The name in `install("name")`; empty for any other value.
StringRef installedName(const Value *Stored) {
  const auto *Call = dyn_cast<CallBase>(Stored);
  const Function *Callee = Call ? calleeOf(*Call) : nullptr;
  StringRef Name;
  if (Callee && Callee->getName() == "Rf_install" && Call->arg_size() == 1)
    getConstantStringInfo(Call->getArgOperand(0), Name);
  return Name;
}

} // namespace

const Function *calleeOf(const CallBase &Call) {
  return dyn_cast<Function>(Call.getCalledOperand()->stripPointerCastsAndAliases());
}

Program::Program(ArrayRef<Module *> Given) : Modules(Given) {
  for (Module *Each : Modules) {
    for (const GlobalObject &Global : Each->global_objects())
      if (!Global.isDeclarationForLinker() && !Global.hasLocalLinkage())
        if (auto [Entry, IsNew] = Exported.try_emplace(Global.getName(), &Global); !IsNew)
          Entry->second = nullptr;
    for (Function &Code : *Each)
      if (!Code.isDeclaration()) {
        promoteVariables(Code);
        Bodies[&Code] = &Definitions.emplace_back(&Code);
      }
  }
  for (Definition &Each : Definitions)
    findCallees(Each);
  findGroups();
  for (const Module *Each : Modules)
    for (const GlobalVariable &Variable : Each->globals()) {
      findSymbol(Variable);
      if (Variable.hasDefinitiveInitializer() &&
          (Variable.isConstant() || (Variable.hasLocalLinkage() && isOnlyRead(Variable))))
        Unwritten.insert(&Variable);
    }
}

const GlobalObject *Program::resolve(const GlobalObject &Name) const {
  return Name.isDeclaration() || Name.isInterposable() ? Exported.lookup(Name.getName()) : &Name;
}

const ApiFunction *Program::rowOf(const Function &Callee) const {
  const GlobalObject *Defined = resolve(Callee);
  return Defined && !Defined->isDeclarationForLinker() ? nullptr
                                                       : findApiFunction(Callee.getName());
}

const Definition *Program::definitionOf(const Function &Callee) const {
  return rowOf(Callee) ? nullptr : Bodies.lookup(resolve(Callee));
}

void Program::findCallees(Definition &Caller) {
  for (const Instruction &Each : instructions(*Caller.Code)) {
    if (const auto *Load = dyn_cast<LoadInst>(&Each))
      Caller.ConcernsObjects |= isa<GlobalVariable>(Load->getPointerOperand()) &&
                                findApiVariable(Load->getPointerOperand()->getName());
    const auto *Call = dyn_cast<CallBase>(&Each);
    const Function *Callee = Call ? calleeOf(*Call) : nullptr;
    Caller.CallsIndirectly |= Call && !Callee && !Call->isInlineAsm();
    if (!Callee || Callee->isIntrinsic() || !Caller.Mentions.insert(Callee))
      continue;
    if (const ApiFunction *Row = rowOf(*Callee)) {
      Caller.ConcernsObjects |= Row->concernsObjects();
      MayReshape |= Row->Does == Model::SetLength || Row->Does == Model::SetType;
    } else if (Definition *Body = Bodies.lookup(resolve(*Callee))) {
      Caller.Callees.insert(Body);
    }
  }
}

void Program::findGroups() {
  Definition Root;
  for (Definition &Each : Definitions)
    Root.Callees.insert(&Each);
  for (auto Group = scc_begin(&Root); Group->front() != &Root; ++Group) {
    const bool ConcernsObjects = any_of(*Group, [](const Definition *Member) {
      return Member->ConcernsObjects ||
             any_of(Member->Callees, std::mem_fn(&Definition::ConcernsObjects));
    });
    const bool IsRecursive = Group.hasCycle();
    for (Definition *Member : *Group)
      std::tie(Member->ConcernsObjects, Member->IsRecursive) =
          std::pair(ConcernsObjects, IsRecursive);
    Groups.push_back(*Group);
  }
}

void Program::findSymbol(const GlobalVariable &Variable) {
  const GlobalObject *Home = resolve(Variable);
  if (!Home || !Variable.getValueType()->isPointerTy())
    return;
  for (const User *Access : Variable.users()) {
    if (isa<LoadInst>(Access))
      continue;
    const auto *Store = dyn_cast<StoreInst>(Access);
    const StringRef Name = Store ? installedName(Store->getValueOperand()) : "";
    if (auto [Entry, IsNew] = Symbols.try_emplace(Home, Name); Entry->second != Name)
      Entry->second = "";
  }
}

std::optional<StringRef> Program::symbolIn(const GlobalVariable &Variable) const {
  const StringRef Name = Symbols.lookup(resolve(Variable));
  return Name.empty() ? std::nullopt : std::optional(Name);
}

/// `static const char *names[]` is not constant as far as C is concerned.
bool Program::isOnlyRead(const GlobalVariable &Variable) const {
  constexpr std::size_t MostPointers = 64;
  SmallSetVector<const Value *, 8> Pointers;
  Pointers.insert(&Variable);
  auto Reads = [&](const llvm::Use &Access) {
    const User *By = Access.getUser();
    if (isa<GEPOperator, PHINode, SelectInst>(By)) {
      Pointers.insert(By);
      return true;
    }
    const auto *Call = dyn_cast<CallBase>(By);
    const Function *Callee = Call ? calleeOf(*Call) : nullptr;
    if (!Callee)
      return isa<LoadInst, ICmpInst>(By);
    const unsigned Position = Access.getOperandNo();
    if (const Definition *Body = definitionOf(*Callee); Body && Position < Body->Code->arg_size()) {
      Pointers.insert(Body->Code->getArg(Position));
      return true;
    }
    const ApiFunction *Row = rowOf(*Callee);
    return Row ? Row->parameter(Position) == 'r' : isa<MemTransferInst>(Call) && Position == 1;
  };
  for (std::size_t Next = 0; Next < Pointers.size(); ++Next)
    if (Next == MostPointers || !all_of(Pointers[Next]->uses(), Reads))
      return false;
  return true;
}

Constant *Program::contentsOf(const GlobalVariable &Variable) const {
  const GlobalObject *Home = resolve(Variable);
  return Unwritten.contains(Home)
             ? const_cast<Constant *>(cast<GlobalVariable>(Home)->getInitializer())
             : nullptr;
}

} // namespace rcc::analysis
