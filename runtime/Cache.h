// Cache.h: machine code on disk, so that a later process need not compile it again.
//
// An entry is one file, named by a hash of all that shaped it: the input, the builds of rcc and
// LLVM, and the CPU. So no entry is ever out of date; it is only no longer asked for.
//
// Nothing here can fail. What cannot be read, is damaged, or may have been written by another user
// is a miss, and what cannot be written is not kept. Entries appear by renaming, so processes need
// no lock.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <optional>
#include <string>

namespace rcc {

class Cache {
public:
  /// The directory is made when the first entry is stored. A `Limit` of 0 bytes turns it off.
  Cache(std::string Directory, std::uint64_t Limit)
      : Directory(std::move(Directory)), Limit(Limit) {}

  /// The key of what this LLVM makes of `Input` for this CPU. `Input` names the build of rcc.
  static std::string keyOf(llvm::ArrayRef<llvm::StringRef> Input);

  std::optional<std::string> find(const std::string &Key) const;
  /// Removes the entries that were used longest ago, if it needs the room.
  void store(const std::string &Key, llvm::StringRef Contents) const;

private:
  std::string Directory;
  std::uint64_t Limit;
};

} // namespace rcc
