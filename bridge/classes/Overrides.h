// Overrides.h: whether anyone but R has a method for one of R's own classes.
#pragma once

#include "bridge/classes/OwnClasses.h"

#include <bitset>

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
    SEXP Frame, Scope;         ///< Of the function that is running, and around the call.
    const Function *Owners[2]; ///< Whose variables the call sees, although no environment has them.
  };

  /// Whether a call that is given these classes could reach a method that is not R's own.
  bool mayBeReached(ClassSet Given, const Caller &From);

private:
  std::int64_t Epoch = -1;
  ClassSet Found = 0;
  ClassSet Verified = 0; ///< Their registered methods have been looked at.
  SEXP LatestScope = nullptr;
  std::bitset<256> Places; ///< Those whose variables have been looked at.
};

} // namespace rcc::classes
