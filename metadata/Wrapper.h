// Wrapper.h: the header of a `.bc` file.
//
// It starts as LLVM's own bitcode wrapper does, so LLVM's tools skip it. LLVM's reader trusts its
// input, so the checksum is compared before a byte is parsed. Later formats keep this layout: that
// is how a newer module is told from a damaged one.
#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/xxhash.h"

#include <cstddef>
#include <string>

namespace rcc {

struct Wrapper {
  using Word = llvm::support::ulittle32_t;
  static constexpr std::uint32_t LLVMMagic = 0x0B17C0DE;
  static constexpr std::uint32_t RccTag = 0x00636372; // "rcc"

  Word Magic, WrapperVersion, Offset, Size, Processor; // LLVM's fields.
  Word Tag, Format, OptimizationLevel;
  llvm::support::ulittle64_t Checksum;
};

/// The hash of a whole file, with its checksum taken as zero.
inline std::uint64_t checksumOf(std::string File) {
  File.replace(offsetof(Wrapper, Checksum), sizeof(Wrapper::Checksum), sizeof(Wrapper::Checksum),
               '\0');
  return llvm::xxh3_64bits(File);
}

} // namespace rcc
