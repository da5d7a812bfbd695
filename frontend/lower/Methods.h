// Methods.h: S3 dispatch, resolved from the shape of the object.
#pragma once

#include "frontend/lower/Calls.h"

namespace rcc {

struct Method {
  enum Kind : std::uint8_t { None, Standard, Closure, Unknown };

  Kind Is = None;
  std::string Name, Class;
  std::string Package; ///< Of a standard one.
  Value Callee;        ///< Any other.
  Dispatch Rest;       ///< For the next.
};

/// That of an internal generic, called from the active frame.
Method findMethod(Lowering &L, std::string_view Generic, const ObjectShape &Shape);

/// Whether one of base R's generic closures finds R's own method for `Class`, given a list of this
/// shape.
bool takesOwnMethod(Lowering &L, const std::string &Generic, const ObjectShape &Shape,
                    std::string_view Class);

/// A call of `Row` with evaluated arguments, whatever their classes. `Plain` is for those with
/// none.
Value callOnObjects(Lowering &L, const Node &Call, const Builtin &Row, std::vector<Actual> Actuals,
                    llvm::function_ref<Value(std::vector<Actual>)> Plain);

/// Whether all that `Code` does is call UseMethod().
bool onlyDispatches(const Function &Code);
/// The call of such a closure, which needs no frame. The argument at `Object` is the one that
/// counts.
Value callMethodOf(Lowering &L, const Node &Call, const Function &Generic,
                   std::vector<Actual> Actuals, std::size_t Object);
/// UseMethod() and NextMethod(), in the active frame.
[[noreturn]] void useMethod(Lowering &L, const Node &Call);
Value nextMethod(Lowering &L, const Node &Call);

/// The function that `Name`, a string that is known, means in the active frame.
Value functionNamed(Lowering &L, const std::string &Name);

} // namespace rcc
