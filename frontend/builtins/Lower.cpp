// Lower.cpp: what the lowering functions of several topics share.
#include "frontend/builtins/Lower.h"

namespace rcc {

Val doublesOf(Lowering &L, const Value &V) { return dataOf(L.B, materialized(L, V, RCC_DOUBLE)); }

std::pair<Val, Val> doublesOfBoth(Lowering &L, const Value &X, const Value &Y) {
  Val First = doublesOf(L, X);
  bool AreSame = X.Data == Y.Data && X.Size.Length.Def == Y.Size.Length.Def;
  return {First, AreSame ? First : doublesOf(L, Y)};
}

Value resultOfRoutine(Lowering &L, rt::Symbol Routine, rcc_type Type, const Shape &Size,
                      llvm::ArrayRef<Val> Arguments, const Reason &Failure) {
  ir::Builder &B = L.B;
  Storage *Result = allocate(L, Type, Size.Length);
  llvm::SmallVector<Val> All = {Result->Data};
  llvm::append_range(All, Arguments);
  Val Succeeded = B.effect(Routine, All);
  if (Failure) // A routine that takes long fails when it is interrupted, too.
    B.guard(Succeeded, L.addInterruptGuard(Failure));
  return inMemory(B, Result, B.index(Type), Size);
}

bool isDirect(const Invocation &Call) { return Call.Call.Row == &Call.Row; }

const Node *consumerOf(const Invocation &Call, std::string_view Name, std::size_t Position) {
  const Node &Own = Call.Call;
  for (const Function *Around = Own.Owner; Around; Around = Around->Parent)
    if (Around->hasLocal(std::string(Name)))
      return nullptr;
  auto MeansBase = [&](const Node *Part) {
    return Part->Row ? Part->Row->Name == Name : llvm::any_of(Own.Owner->Nodes, [&](const Node *N) {
      return N->isAssignment() && &(*N)[0] == Part;
    });
  };
  for (const Node *N : Own.Owner->Nodes)
    if (N->isCallOf(Name) && N->size() > Position && &(*N)[Position] == &Own)
      return isDirect(Call) && N->Arguments[Position].Name.empty() && MeansBase(N) ? N : nullptr;
  return nullptr;
}

void requireUnfused(Lowering &L) {
  if (L.Options.IsPortable)
    L.guard(L.B.name(rt::RoundsEachStep), why::FusesInR);
}

Val toInteger(Lowering &L, Val Item) {
  ir::Builder &B = L.B;
  if (Item.type() == ir::Type::Index) {
    L.guard(isWithin(B, Item, Range::integers()), why::TooLargeForInteger);
    return B.narrow(Item, Range::integers());
  }
  if (Item.type() != ir::Type::Double)
    return Item;
  L.guard(B.call(rt::FitsInteger, {Item}), why::TooLargeForInteger);
  return asInt(B, Item);
}

} // namespace rcc
