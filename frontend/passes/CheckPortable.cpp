// CheckPortable.cpp: finds what a package's own C could not do, and what the region needs of it.
//
//   for (i in seq_len(n)) out[i] <- nchar(labels[i])    # strings are objects of R's
//
// It changes nothing.
#include "frontend/passes/Passes.h"

namespace rcc {

using ir::Op;
using ir::Type;

namespace {

bool isPortable(Type Ty) {
  const Type Item = ir::isPointer(Ty) ? ir::pointeeOf(Ty) : Ty;
  return Item == Type::Void || Item == Type::Opaque || Item == Type::Extended || ir::isReal(Item);
}

bool isPortable(const Op &Each) {
  const ir::SymbolInfo &Routine = ir::infoOf(Each.Symbol);
  const bool OnlyComputes =
      Routine.has(ir::flag::Pure) && !llvm::is_contained(Routine.parameters(), Type::Opaque);
  return isPortable(Each.Ty) &&
         llvm::all_of(Each.Operands, [](const Op *Used) { return isPortable(Used->Ty); }) &&
         (!Routine.IsRoutine || OnlyComputes || Routine.has(ir::flag::Portable | ir::flag::AsksR));
}

} // namespace

void checkPortable(RegionIR &IR) {
  Region &Result = IR.Result;
  ir::Origin Latest{IR.Start.At, IR.Start.At};
  auto Check = [&](const Op &Each) {
    Latest = Each.Origin.Statement ? Each.Origin : Latest;
    if (!Result.Unportable && !isPortable(Each))
      Result.Unportable = {Latest.Statement, Latest.Anchor, why::NotPortable};
    Result.Draws |= Each.has(ir::flag::Draws);
    Result.Multiplies |=
        Each.Symbol == rt::BlasProduct ||
        llvm::any_of(Each.Operands, [](const Op *Used) { return Used->Symbol == rt::AddsPlainly; });
    if (Each.canFail())
      Result.LiveGuards.push_back(Each.GuardNumber);
  };
  ir::walk(*IR.Code.Body, Check);
  for (ir::Block *Other :
       llvm::concat<ir::Block *const>(IR.Code.Exits, llvm::ArrayRef(IR.Code.Prologue)))
    ir::walk(*Other, Check);
}

} // namespace rcc
