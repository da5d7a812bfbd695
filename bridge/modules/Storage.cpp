#include "bridge/modules/Storage.h"

#include "bridge/modules/Handles.h"
#include "bridge/modules/Numbers.h"
#include "bridge/modules/ToR.h"

#include "llvm/Support/Alignment.h"
#include "llvm/Support/CheckedArithmetic.h"

#include <cstdlib>

namespace rcc::modules {

Block::Block(const DataType &Type, std::int64_t Count) : Type(Type), Count(Count) {
  if (std::optional<std::int64_t> Bytes = llvm::checkedMulAdd(Count, Type.Size, Type.Alignment))
    Allocation = std::calloc(*Bytes, 1);
  if (!Allocation)
    signalError("rcc_memory_error", "There is no memory for " + std::to_string(Count) +
                                        " items of " + std::to_string(Type.Size) + " bytes.");
  Items = static_cast<char *>(Allocation) +
          llvm::offsetToAlignedAddr(Allocation, llvm::Align(Type.Alignment));
}

Block::~Block() {
  releaseHandles(Type, Items, Count);
  std::free(Allocation);
}

ResultArray::ResultArray(const DataType &Type, std::int64_t Count)
    : Vector(hasLayoutOfVector(Type) ? newVector(vectorTypeOf(Type), Count) : R_NilValue) {
  if (!hasLayoutOfVector(Type))
    Heap.emplace(Type, Count);
}

SEXP ResultArray::toR() const {
  return Heap ? loadItems(Heap->Type, Heap->begin(), Heap->Count, Heap->Type.Size) : Vector;
}

} // namespace rcc::modules
