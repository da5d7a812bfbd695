// Objects.h: R objects and R errors for C++ code that runs outside callR().
//
// Each of these may throw RJump, and none of them jumps.
#pragma once

#include "bridge/r/RApi.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <string>

namespace rcc::modules {

/// R's protection is a stack, so one of these must not outlive another that was made before it.
class Protected {
public:
  explicit Protected(SEXP Object) : Object(PROTECT(Object)) {}
  ~Protected() { UNPROTECT(1); }
  Protected(const Protected &) = delete;
  Protected &operator=(const Protected &) = delete;

  operator SEXP() const { return Object; }

private:
  SEXP Object;
};

// What these return is not protected.
SEXP newVector(SEXPTYPE Type, R_xlen_t Length);
/// Names stay the bytes that they are, and so match those of a stub in any locale.
SEXP newNames(llvm::ArrayRef<std::string> Names);
SEXP newString(llvm::StringRef Text);
SEXP newRaw(llvm::StringRef Bytes);
/// A list of NULLs.
SEXP newList(llvm::ArrayRef<std::string> Names);

SEXP attribute(SEXP Object, SEXP Name);
void setAttribute(SEXP Object, SEXP Name, SEXP Value);
/// Does nothing if there are fewer than two.
void setDimensions(SEXP Object, llvm::ArrayRef<std::int64_t> Dimensions);
/// Gives `To` the names, dim and dimnames of `From`.
void copyShape(SEXP From, SEXP To);

const char *elementsOf(SEXP Vector);
/// Of a vector that was just made.
char *writableElementsOf(SEXP Vector);
llvm::StringRef stringAt(SEXP Strings, R_xlen_t Index);

/// An argument or a part of one, such as `points[[2]]$x`.
struct Place {
  llvm::StringRef Name; ///< Of the argument or the field; empty for an element of a list.
  const Place *Outer = nullptr;
  R_xlen_t Index = 0;

  Place field(llvm::StringRef Member) const { return {Member, this}; }
  Place element(R_xlen_t Position) const { return {"", this, Position}; }
  llvm::StringRef argument() const { return Outer ? Outer->argument() : Name; }
  std::string spell() const;
};

/// Signals an R error of class `Class`, with the call that the user wrote.
[[noreturn]] void signalError(const char *Class, const std::string &Message,
                              llvm::StringRef Argument = "");
/// "`x` PROBLEM."
[[noreturn]] void refuse(const Place &Where, const std::string &Problem);
/// "`x` must be WANTED, not VALUE."
[[noreturn]] void refuse(const Place &Where, const std::string &Wanted, SEXP Value);
/// The same for one element of an atomic vector.
[[noreturn]] void refuseElement(const Place &Where, const std::string &Wanted, SEXP Vector,
                                R_xlen_t Index);

} // namespace rcc::modules
