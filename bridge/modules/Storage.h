// Storage.h: memory that C works on while R waits.
#pragma once

#include "bridge/r/Objects.h"
#include "metadata/Types.h"

#include <memory>

namespace rcc::modules {

/// Items on the heap, aligned for their type and zero at first. It owns the handles among them.
class Block {
public:
  /// `Type` must outlive the block. Its extents are ignored.
  Block(const DataType &Type, std::int64_t Count);
  ~Block();
  Block(const Block &) = delete;
  Block &operator=(const Block &) = delete;

  char *begin() const { return Items; }
  char *end() const { return Items + Count * Type.Size; }

  const DataType &Type;
  const std::int64_t Count;

private:
  void *Allocation = nullptr;
  char *Items = nullptr;
};

/// An array that goes back to R. Where the layouts agree it is an R vector from the start, and its
/// items are then not zero at first.
class ResultArray {
public:
  ResultArray(const DataType &Type, std::int64_t Count);

  char *begin() const { return Heap ? Heap->begin() : writableElementsOf(Vector); }
  /// As loadItems() gives it.
  SEXP toR() const;

private:
  Protected Vector;
  std::optional<Block> Heap;
};

} // namespace rcc::modules
