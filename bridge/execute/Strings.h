// Strings.h: what one run of a fast version needs to work with R's strings.
#pragma once

#include "bridge/profile/Inputs.h"
#include "rt_headers/rcc_region.h"
#include "runtime/Loader.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"

#include <bit>
#include <map>

namespace rcc {

inline SEXP objectOf(rcc_reference Reference) { return std::bit_cast<SEXP>(Reference); }
inline rcc_reference referenceTo(SEXP Object) { return std::bit_cast<rcc_reference>(Object); }

/// Finds the first of some strings that equals another, whatever their encodings.
class StringIndex {
public:
  /// From 1, or 0 if there is none; -1 if only R can tell. The strings must be the same each time.
  std::int64_t find(llvm::ArrayRef<SEXP> Strings, SEXP Wanted);

private:
  void build(llvm::ArrayRef<SEXP> Strings);

  int Searches = 0;
  bool IsBuilt = false, HasForeign = false;
  llvm::DenseMap<SEXP, int> ByAddress;
  llvm::StringMap<int> ByText;
};

struct Strings {
  /// The string being put together.
  struct Draft {
    std::string Text;
    bool HasUtf8 = false, HasNative = false, NeedsR = false;
  };

  /// A place in the latest string that was not ASCII. The next is usually close to it.
  struct Cursor {
    SEXP Text = nullptr;
    std::int64_t Characters = 0, Character = 0, Byte = 0;
  };

  /// Where a short string with this text is, if it was made lately. Null if that is not noted.
  SEXP *recentLike(llvm::StringRef Text);

  /// The strings that a source of rcc_string.h stands for.
  SEXP labelsFrom(llvm::ArrayRef<Snapshot> Inputs, rcc_index Source) const;
  /// The source that stands for `Names`, which must stay alive; -1 if there are too many.
  rcc_index sourceOf(SEXP Names);

  std::vector<SEXP> Met;
  llvm::DenseMap<SEXP, rcc_index> MetSources;
  std::size_t Made = 0;
  std::vector<SEXP> Recent; ///< Finding one here spares a call of R, and a place among the kept.
  Draft Next;
  Cursor Latest;
  std::map<std::int64_t, StringIndex> Labels; ///< By their source.
};

} // namespace rcc
