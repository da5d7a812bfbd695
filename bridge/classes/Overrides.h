// Overrides.h: whether anyone but R has a method for one of R's own classes.
#pragma once

#include "bridge/classes/OwnClasses.h"

#include <array>

namespace rcc {
struct Function;
} // namespace rcc

namespace rcc::classes {

/// What is known of the methods, for as long as none of the user's code runs. For use inside
/// callR().
class Overrides {
public:
  struct Caller {
    std::int64_t Epoch;        ///< It changes whenever the user's code has run.
    std::size_t Place;         ///< A number for the call.
    std::string_view Name;     ///< Of the function.
    bool IsOfBase;             ///< It is in base, and runs no function from elsewhere.
    SEXP Frame, Scope;         ///< Of the function that is running, and around the call.
    const Function *Owners[2]; ///< Whose variables the call sees, although no environment has them.
  };

  /// Whether a call that is given these classes could reach a method that is not R's own.
  bool mayBeReached(ClassSet Given, const Caller &From);

private:
  std::int64_t Epoch = -1;
  ClassSet Found = 0;
  ClassSet Verified = 0; ///< All the methods that are registered for them have been looked at.
  SEXP LatestScope = nullptr;
  std::array<ClassSet, 64> Places{}; ///< For each call, the classes that it has been cleared for.
};

} // namespace rcc::classes
