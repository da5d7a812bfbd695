// Join.h: a place further on where paths meet: after an `if`, a loop, an iteration or a call.
#pragma once

#include "frontend/lower/Phi.h"

namespace rcc {

class Join {
public:
  /// `After` is the point that follows, if the paths meet between statements.
  Join(Lowering &L, const Point *After) : L(L), After(After) {}

  /// The current block ends here, with `Result` if the construct has a value. It takes the
  /// variables with it.
  void arrive(std::optional<Value> Result = {});
  [[noreturn]] void jump(std::optional<Value> Result = {});

  /// Lowers `Body`, from which paths may jump here, and merges them.
  Value enclose(llvm::function_ref<void()> Body);

  /// Merges the paths, then calls `Place` to append the construct that holds them. Control is
  /// after it on return.
  Value merge(llvm::function_ref<void()> Place);

private:
  struct Path {
    ir::Block *End;
    State Brought;
    std::vector<Value> Pending;
  };

  bool onPath(Path &Way, llvm::function_ref<void()> Work);
  void chooseRepresentations();
  void mergeStates();

  Lowering &L;
  const Point *After;
  std::vector<Path> Paths;
  ir::Op *Scope = nullptr;
  std::vector<ir::Op *> Variables;
  std::map<Key, Phi> Phis;
};

/// `Condition ? Then() : Else()`, with R code in the branches. They give no value if `After` is
/// set.
Value branch(Lowering &L, Val Condition, llvm::function_ref<Value()> Then,
             llvm::function_ref<Value()> Else, const Point *After = nullptr);

/// A value crosses a meeting as a hidden variable, together with whether it is visible.
void bindResult(Lowering &L, Value Result);
Value takeResult(Lowering &L);

/// The variables that `A` and `B` do not bind alike.
std::set<Key> differingKeys(const Bindings &A, const Bindings &B);

} // namespace rcc
