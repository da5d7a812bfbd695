// Pattern.h: the regular expressions that are so simple that every engine agrees on them.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <array>
#include <bitset>
#include <optional>
#include <vector>

namespace rcc {

class Pattern {
public:
  struct Options {
    bool IsFixed = false, IsPerl = false, IgnoresCase = false;
  };

  static constexpr std::size_t MostGroups = 9;

  struct Match {
    std::size_t Begin = 0, End = 0;
    std::array<std::size_t, 2 * MostGroups> Marks{}; ///< Where each group begins and ends.
  };

  enum class Outcome : std::uint8_t { Absent, Found, Unsure };

  /// Absent unless `Source` is ASCII, and is one of those expressions.
  static std::optional<Pattern> parse(llvm::StringRef Source, Options Given);

  /// The first match that begins at `From` or later. Unless `WantsExtent`, any at that place does.
  Outcome find(llvm::StringRef Text, std::size_t From, bool WantsExtent, Match &Found) const;

  /// Whether it matches only ASCII in any locale, and so may be given the bytes of UTF-8 text.
  bool isBytewise() const { return IsBytewise; }
  /// How many groups have the same extent for every engine: all, or none.
  std::size_t sureGroups() const { return AreGroupsSure ? Groups : 0; }
  bool hasGroups() const { return Groups > 0; }

private:
  using Characters = std::bitset<256>;

  /// A run of characters; or, with a `Mark`, one end of a group.
  struct Item {
    Characters Allowed;
    std::size_t Least = 1, Most = 1;
    std::optional<std::size_t> Mark;
    bool MayYield = false; ///< What follows could use a character that it has taken.
  };

  struct Branch {
    std::vector<Item> Items;
    bool AtStart = false, AtEnd = false;
  };

  class Parser;
  class Search;

  std::vector<Branch> Branches;
  std::string Literal; ///< Set if that is all that it is.
  Characters First;    ///< Those that a match can begin with.
  std::size_t Groups = 0;
  bool IsPerl = false, IsBytewise = true, AreGroupsSure = true;
  bool HasRivalEnds = false; ///< One character could end a match in two ways.
};

} // namespace rcc
