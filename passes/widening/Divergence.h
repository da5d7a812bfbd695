// Divergence.h: how each value of a loop differs from lane to lane.
#pragma once

#include "passes/widening/Route.h"

namespace rcc::widening {

struct Shape {
  /// What each lane adds to the one before, in bytes for a pointer. Absent if lanes are unrelated.
  std::optional<std::int64_t> Stride;
  /// The sums do not wrap around as signed numbers, from one active lane to another.
  bool IsExact = false;

  static Shape uniform() { return {0, true}; }
  bool isUniform() const { return Stride == 0; }
  bool isVarying() const { return !Stride; }
  bool operator==(const Shape &) const = default;
};

class Divergence {
public:
  /// It also tells `Path` which branches diverge.
  Divergence(const Body &Loop, Route &Path);

  Shape operator[](const llvm::Value *Value) const {
    return Loop.defines(Value) ? Shapes.lookup(Value) : Shape::uniform();
  }

private:
  bool update(Route &Path);
  Shape ofPhi(const llvm::PHINode &Phi, const Route &Path) const;
  Shape ofAddress(const llvm::GetElementPtrInst &Address) const;
  Shape ofInteger(const llvm::Instruction &I) const;
  Shape of(const llvm::Instruction &I) const;

  const Body &Loop;
  llvm::DenseMap<const llvm::Value *, Shape> Shapes;
};

/// The value that a branch or a switch tests; null if there is none.
llvm::Value *conditionOf(const llvm::BasicBlock &Block);

} // namespace rcc::widening
