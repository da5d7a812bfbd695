// Call.h: what a fast path is given.
//
// A fast path gives R's own result, or null to let R's function run. It changes no argument, and
// runs inside callR(). It need not undo its PROTECT() and R_alloc(): whoever calls it does that.
#pragma once

#include "bridge/r/Reader.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"

#include <array>
#include <optional>

namespace rcc::classes {

struct Operand {
  SEXP Value; ///< R_MissingArg for an empty argument.
  std::string_view Name;
  std::string_view Variable; ///< Set if the function sees that the argument is this variable.
};

struct Call {
  std::string_view Name;
  SEXP Function;
  llvm::ArrayRef<Operand> Given;

  SEXP operator[](std::size_t Position) const { return Given[Position].Value; }
  std::size_t size() const { return Given.size(); }
  bool hasNames() const {
    return llvm::any_of(Given, [](const Operand &Each) { return !Each.Name.empty(); });
  }

  /// The value for each of these formals, or null. Only the first `Positional` are R's first, and
  /// so can be matched by position. It fails for any other argument, and without the first.
  template <std::size_t Count>
  std::optional<std::array<SEXP, Count>> match(const std::string_view (&Formals)[Count],
                                               std::size_t Positional = Count) const {
    std::array<SEXP, Count> Values{};
    return matchInto(Values, Formals, Positional) ? std::optional(Values) : std::nullopt;
  }

  /// The value of its one argument, `x`; R_NilValue if there are others.
  SEXP only() const;

private:
  bool matchInto(llvm::MutableArrayRef<SEXP> Values, llvm::ArrayRef<std::string_view> Formals,
                 std::size_t Positional) const;
};

using FastFunction = SEXP(const Call &C);

/// Runs `Work`, and undoes what it has protected and allocated. Its result is not protected.
template <typename Function> SEXP tidily(Function Work) {
  const void *Mark = vmaxget();
  PROTECT_INDEX Bottom = 0, Top = 0;
  R_ProtectWithIndex(R_NilValue, &Bottom);
  SEXP Result = Work();
  R_ProtectWithIndex(R_NilValue, &Top);
  UNPROTECT(Top - Bottom + 1);
  vmaxset(Mark);
  return Result;
}

/// Memory that lasts until the fast path returns. It is not initialised.
template <typename Item> llvm::MutableArrayRef<Item> scratch(std::size_t Count) {
  return {reinterpret_cast<Item *>(R_alloc(Count + 1, sizeof(Item))), Count};
}

/// The arguments that `do.call()` makes of a list.
llvm::MutableArrayRef<Operand> itemsOf(SEXP List);
/// The call of `Function` with these arguments, which must be protected. It is not protected.
SEXP callOf(SEXP Function, llvm::ArrayRef<Operand> Given);
/// The value of that call.
SEXP askR(SEXP Function, llvm::ArrayRef<Operand> Given);

// What a plain scalar says; nothing for NA, and for any other value.

/// `Default` stands for null.
std::optional<bool> flagOf(SEXP Value, bool Default);
std::optional<int> wholeOf(SEXP Value);
/// Only ASCII.
std::optional<std::string_view> asciiTextOf(SEXP Value);

inline SEXP stringOf(std::string_view Text) {
  return Rf_mkCharLen(Text.empty() ? "" : Text.data(), static_cast<int>(Text.size()));
}
/// A vector of these strings that is never freed.
SEXP constantStrings(std::initializer_list<std::string_view> Texts);

} // namespace rcc::classes
