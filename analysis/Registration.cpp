#include "analysis/Registration.h"

#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace rcc::analysis {
namespace {

/// The constant of a type at an offset in a table; null if there is none.
using Contents = std::function<const Constant *(Type *, std::int64_t)>;

/// A table is a global variable, perhaps of another file, or a local one that is copied from one or
/// filled with constants.
Contents tableAt(const Program &Whole, const Value *Table, const Function &In) {
  const DataLayout &Layout = In.getDataLayout();
  std::map<std::int64_t, const Constant *> Stored;
  const Value *Source = Table;
  for (const Instruction &Step : instructions(In)) {
    std::int64_t Offset = 0;
    if (const auto *Copy = dyn_cast<MemCpyInst>(&Step); Copy && Copy->getDest() == Table)
      Source = Copy->getSource();
    if (const auto *Store = dyn_cast<StoreInst>(&Step);
        Store &&
        GetPointerBaseWithConstantOffset(Store->getPointerOperand(), Offset, Layout) == Table)
      Stored[Offset] = dyn_cast<Constant>(Store->getValueOperand());
  }
  const auto *Named = dyn_cast<GlobalVariable>(Source);
  const auto *Variable = Named ? dyn_cast_or_null<GlobalVariable>(Whole.resolve(*Named)) : nullptr;
  return [=, &Layout](Type *Of, std::int64_t Offset) -> const Constant * {
    if (Stored.contains(Offset))
      return Stored.at(Offset);
    if (!Variable || !Variable->hasInitializer())
      return Of->isIntegerTy() ? Constant::getNullValue(Of) : nullptr;
    return ConstantFoldLoadFromConst(const_cast<Constant *>(Variable->getInitializer()), Of,
                                     APInt(64, Offset), Layout);
  };
}

/// A row holds a name, a function and a number of arguments; for .C and .Fortran, their types too.
void addRows(const Program &Whole, const Contents &Table, Interface Through, const Module &In,
             std::vector<std::pair<Registration, const Definition *>> &Rows) {
  Type *Pointer = PointerType::get(In.getContext(), 0), *Int = Type::getInt32Ty(In.getContext());
  const std::int64_t Word = In.getDataLayout().getPointerSize();
  const std::int64_t Words = Through == Interface::C || Through == Interface::Fortran ? 4 : 3;
  for (std::int64_t Row = 0;; Row += Words * Word) {
    const Constant *Label = Table(Pointer, Row);
    const auto *Target = dyn_cast_or_null<Function>(Table(Pointer, Row + Word));
    const auto *Arity = dyn_cast_or_null<ConstantInt>(Table(Int, Row + 2 * Word));
    StringRef Name;
    if (!Label || !Target || !Arity || !getConstantStringInfo(Label, Name))
      return;
    Rows.emplace_back(Registration{Through, Name.str(), Target->getName().str(),
                                   Arity->getSExtValue(), In.getModuleIdentifier()},
                      Whole.definitionOf(*Target));
  }
}

} // namespace

std::vector<std::pair<Registration, const Definition *>> findRegistrations(const Program &Whole) {
  std::vector<std::pair<Registration, const Definition *>> Rows;
  for (const Module *Each : Whole.Modules) {
    const Function *Register = Each->getFunction("R_registerRoutines");
    if (!Register)
      continue;
    for (const User *By : Register->users()) {
      const auto *Call = dyn_cast<CallBase>(By);
      for (unsigned I = 0; Call && I < InterfaceNames.size() && I + 1 < Call->arg_size(); ++I)
        addRows(
            Whole,
            tableAt(Whole, Call->getArgOperand(I + 1)->stripPointerCasts(), *Call->getFunction()),
            static_cast<Interface>(I), *Each, Rows);
    }
  }
  return Rows;
}

} // namespace rcc::analysis
