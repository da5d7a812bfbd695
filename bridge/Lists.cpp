// Lists.cpp: the host's side of rt_headers/rcc_list.h.
#include "bridge/Compiler.h"
#include "bridge/FastRun.h"
#include "bridge/Reader.h"
#include "rt_headers/rcc_list.h"

#include <cstring>

using namespace rcc;

namespace {

SEXP &listOf(rcc_task *Task, rcc_index List) { return FastRun::of(*Task).Inputs[List].Object; }

SEXP makeItem(rcc_type Type, const void *Data, rcc_index Length, rcc_index Rows) {
  SEXP Item = Rows < 0 ? Rf_allocVector(sexpTypeOf(Type), Length)
                       : Rf_allocMatrix(sexpTypeOf(Type), static_cast<int>(Rows),
                                        static_cast<int>(Length / Rows));
  if (Length > 0)
    std::memcpy(const_cast<void *>(DATAPTR_RO(Item)), Data, Length * elementSize(Type));
  return Item;
}

} // namespace

rcc_index rcc_list_length(rcc_task *Task, rcc_index List) { return XLENGTH(listOf(Task, List)); }

rcc_index rcc_item_length(rcc_task *Task, rcc_index List, rcc_index Index, rcc_type Type) {
  if (Index < 0 || Index >= rcc_list_length(Task, List))
    return -1;
  SEXP Item = VECTOR_ELT(listOf(Task, List), Index);
  return typeOf(Item) == Type && attributesOf(Item) == R_NilValue ? XLENGTH(Item) : -1;
}

void *rcc_item_data(rcc_task *Task, rcc_index List, rcc_index Index) {
  SEXP Item = VECTOR_ELT(listOf(Task, List), Index);
  const void *Data = DATAPTR_OR_NULL(Item);
  if (!Data) // A compact sequence.
    FastRun::of(*Task).attempt([&] { Data = DATAPTR_RO(Item); });
  return const_cast<void *>(Data);
}

rcc_bool rcc_set_item(rcc_task *Task, rcc_index List, rcc_index Index, rcc_type Type,
                      const void *Data, rcc_index Length, rcc_index Rows) {
  FastRun &Run = FastRun::of(*Task);
  Sight &Target = Run.Inputs[List];
  return Run.attempt([&] {
    SEXP Item = PROTECT(makeItem(Type, Data, Length, Rows));
    if (Target.IsUnshared && Index < XLENGTH(Target.Object)) {
      SET_VECTOR_ELT(Target.Object, Index, Item);
    } else { // R copies the list, or makes it longer.
      SEXP Position = PROTECT(Rf_ScalarReal(static_cast<double>(Index + 1)));
      SEXP Place = PROTECT(Rf_lang3(R_Bracket2Symbol, Target.Symbol, Position));
      SEXP Assignment = PROTECT(Rf_lang3(Rf_install("<-"), Place, Item));
      Rf_eval(Assignment, Target.Home);
      SETCADDR(Assignment, R_NilValue);
      Target.Object = bindingIn(Target.Home, Target.Symbol);
      Target.IsUnshared = !MAYBE_SHARED(Target.Object);
      UNPROTECT(3);
    }
    UNPROTECT(1);
  });
}

std::vector<HostSymbol> rcc::listSymbols() {
  std::vector<HostSymbol> Symbols = {RCC_HOST_SYMBOL(rcc_list_length),
                                     RCC_HOST_SYMBOL(rcc_item_length),
                                     RCC_HOST_SYMBOL(rcc_item_data), RCC_HOST_SYMBOL(rcc_set_item)};
  llvm::append_range(Symbols, stringSymbols());
  return Symbols;
}
