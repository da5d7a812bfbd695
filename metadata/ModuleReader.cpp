#include "metadata/ModuleReader.h"

#include "metadata/SourceModule.h"
#include "metadata/Wrapper.h"
#include "support/Rehearse.h"

#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/Verifier.h"

#include <algorithm>

using namespace llvm;

namespace rcc {
namespace {

/// Any two marks will do, so that damage to the third is reported as damage.
bool isWrapped(const Wrapper &Header, size_t Length) {
  int Marks = int{Header.Magic == Wrapper::LLVMMagic} + int{Header.Offset == sizeof Header} +
              int{Header.Tag == Wrapper::RccTag};
  return Marks >= (Length < sizeof Header ? 1 : 2);
}

Error checkWrapped(const Wrapper &Header, StringRef File) {
  if (File.size() < sizeof Header)
    return createStringError("truncated module: the file ends within its header");
  if (std::uint64_t Whole = sizeof Header + std::uint64_t{Header.Size}; File.size() < Whole)
    return createStringError("truncated module: the file has " + Twine(File.size()) + " of " +
                             Twine(Whole) + " bytes");
  if (Header.Checksum != checksumOf(File.str()))
    return createStringError("altered module: its checksum does not match its contents");
  return checkFormat(Header.Format);
}

/// With no checksum to go by, only LLVM's reader can tell.
Error checkBare(StringRef File) {
  if (File.empty())
    return createStringError("the file is empty");
  if (identify_magic(File) != file_magic::bitcode)
    return createStringError("not a bitcode file");
  auto Read = [&] {
    LLVMContext Context;
    if (auto Parsed = expectedToOptional(parseBitcodeFile({File, ""}, Context)))
      verifyModule(**Parsed);
  };
  if (!survivesRehearsal(File.size(), Read))
    return createStringError("damaged module: LLVM cannot read it");
  return Error::success();
}

} // namespace

Expected<ParsedModule> readModule(MemoryBufferRef File, LLVMContext &Context) {
  StringRef Bytes = File.getBuffer();
  Wrapper Header{};
  std::copy_n(Bytes.begin(), std::min(Bytes.size(), sizeof Header),
              reinterpret_cast<char *>(&Header));
  const bool IsWrapped = isWrapped(Header, Bytes.size());
  if (Error Failure = IsWrapped ? checkWrapped(Header, Bytes) : checkBare(Bytes))
    return Failure;

  Expected<std::unique_ptr<Module>> Parsed = parseBitcodeFile(File, Context);
  if (!Parsed)
    return createStringError("damaged module: " + toString(Parsed.takeError()));
  Expected<Exports> Records = readExports(**Parsed);
  if (!Records)
    return Records.takeError();
  if (!IsWrapped && Records->Version > 1)
    return createStringError("the module has no checksum: it is not as rcc wrote it");
  if (verifyModule(**Parsed))
    return createStringError("damaged module: its IR is not valid");
  keepOnlySource(*Parsed, *Records); // Earlier releases stored code too.
  ParsedModule Result{std::move(*Parsed), std::move(*Records)};
  if (IsWrapped)
    Result.OptimizationLevel = std::min<unsigned>(Header.OptimizationLevel, 3);
  return Result;
}

} // namespace rcc
