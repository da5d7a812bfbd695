// Strings.h: what one run of a fast version needs to work with R's strings.
#pragma once

#include "bridge/profile/Inputs.h"
#include "bridge/r/Reader.h"
#include "rt_headers/rcc_region.h"
#include "runtime/Loader.h"
#include "support/Pattern.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"

#include <bit>
#include <map>

namespace rcc {

inline SEXP objectOf(rcc_reference Reference) { return std::bit_cast<SEXP>(Reference); }
inline rcc_reference referenceTo(SEXP Object) { return std::bit_cast<rcc_reference>(Object); }

class NativeRun;

/// Whether R has no other object for the same text.
inline bool isUnique(SEXP String) { return String == NA_STRING || isAscii(String); }
/// Whether it is valid UTF-8, and is either marked so or native to such a locale.
bool isUtf8(SEXP String);
/// Whether the locale pairs the ASCII letters as English does. Turkish does not.
bool hasPlainCases();

/// Runs `Work`, which allocates with `new`. False if there was no memory.
bool fits(llvm::function_ref<void()> Work);

/// Null if R must take over.
rcc_reference makeString(NativeRun &Run, llvm::StringRef Text, cetype_t Encoding);

/// Finds the first of some strings that equals another, whatever their encodings.
class StringIndex {
public:
  /// From 1, or 0 if there is none; -1 if only R can tell. The strings must be the same each time,
  /// but for more at their end.
  std::int64_t find(llvm::ArrayRef<SEXP> Strings, SEXP Wanted);

private:
  void extend(llvm::ArrayRef<SEXP> Strings);

  int Searches = 0;
  std::size_t Indexed = 0;
  bool HasForeign = false;
  llvm::DenseMap<SEXP, int> ByAddress;
  llvm::StringMap<int> ByText;
};

struct Strings {
  /// The string being put together.
  struct Draft {
    void append(llvm::StringRef More) {
      NeedsR |= !fits([&] { Text += More; });
    }

    std::string Text;
    llvm::StringRef Format; ///< What sprintf() has yet to fill in.
    bool HasUtf8 = false, NeedsR = false;
  };

  /// A place in the latest string that was not ASCII. The next is usually close to it.
  struct Cursor {
    SEXP Text = nullptr;
    std::int64_t Characters = 0, Character = 0, Byte = 0;
  };

  /// What R has said of the order of two strings.
  struct Verdict {
    SEXP First = nullptr, Second = nullptr;
    bool Precedes = false;
  };

  struct LabelSource {
    StringIndex Index;
    std::optional<R_xlen_t> Used; ///< Set if it is the run's own, and has room to grow.
  };

  /// Where a short string with this text is, if it was made lately. Null if that is not noted.
  SEXP *recentLike(llvm::StringRef Text);
  /// For when roots have been released: another string may come to have the same address.
  void forgetAddresses();

  /// The strings that a source of rcc_string.h stands for.
  SEXP labelsFrom(llvm::ArrayRef<Snapshot> Inputs, rcc_index Source) const;
  /// The source that stands for `Names`, which must stay alive; -1 if there are too many.
  rcc_index sourceOf(SEXP Names);

  std::vector<SEXP> Met;
  llvm::DenseMap<SEXP, rcc_index> MetSources;
  llvm::DenseMap<rcc_index, LabelSource> Labels;

  std::size_t Made = 0, Collated = 0;
  std::vector<SEXP> Recent; ///< Finding one here spares a call of R, and a root.
  std::vector<Verdict> Verdicts;
  std::vector<std::int8_t> LetterVerdicts; ///< For each pair of ASCII characters; -1 until known.
  std::optional<bool> SpellsInFull;        ///< What the option `scipen` says of whole numbers.

  Draft Next;
  Cursor Latest;
  std::vector<rcc_reference> Pieces;
  std::vector<std::pair<int, int>> Matches; ///< Where each starts, and its length.
  /// By source, and then by options.
  llvm::StringMap<std::map<rcc_index, std::optional<Pattern>>> Patterns;
};

} // namespace rcc
