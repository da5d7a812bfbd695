// OutputFiles.cpp: each file is first written under another name, and all are renamed at the end.
#include "driver/OutputFiles.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;
namespace fs = llvm::sys::fs;

namespace rcc {
namespace {

/// Standard output, a device or a pipe, which cannot be replaced by renaming.
bool isStream(const OutputFile &File) {
  fs::file_status Status;
  return File.Path == "-" || (!fs::status(File.Path, Status) && fs::is_other(Status));
}

Error checkIsOwn(const OutputFile &File) {
  if (!File.IsOwn || !fs::exists(File.Path))
    return Error::success();
  ErrorOr<std::unique_ptr<MemoryBuffer>> Old = MemoryBuffer::getFile(File.Path);
  if (!Old)
    return createFileError(File.Path, Old.getError());
  if (File.IsOwn((*Old)->getBuffer()))
    return Error::success();
  return createStringError("'" + File.Path + "' was not written by rcc, so it is not replaced; " +
                           "move it, or give the module another name with '-o'");
}

Error checkPaths(ArrayRef<OutputFile> Files, ArrayRef<std::string> Inputs) {
  StringSet<> Seen;
  for (const OutputFile &File : make_filter_range(Files, std::not_fn(isStream))) {
    for (const std::string &Input : Inputs)
      if (fs::equivalent(Input, File.Path))
        return createStringError("the output would overwrite '" + Input + "'");
    if (fs::is_directory(File.Path))
      return createFileError(File.Path, make_error_code(std::errc::is_a_directory));
    if (Error Failure = checkIsOwn(File))
      return Failure;
    if (!Seen.insert(absolutePath(File.Path)).second)
      return createStringError("two outputs would both be named '" + File.Path + "'");
  }
  return Error::success();
}

Error write(raw_fd_ostream &Out, const OutputFile &File) {
  Out << File.Contents;
  Out.flush();
  std::error_code Code = Out.error();
  Out.clear_error();
  return Code ? createFileError(File.Path, Code) : Error::success();
}

Error writeStream(const OutputFile &File) {
  std::error_code Code;
  raw_fd_ostream Out(File.Path, Code);
  return Code ? createFileError(File.Path, Code) : write(Out, File);
}

} // namespace

std::string absolutePath(StringRef Path) {
  SmallString<128> Whole(Path);
  if (!fs::make_absolute(Whole))
    sys::path::remove_dots(Whole, /*remove_dot_dot=*/true);
  return std::string(Whole);
}

Error writeFiles(ArrayRef<OutputFile> Files, ArrayRef<std::string> Inputs) {
  if (Error Failure = checkPaths(Files, Inputs))
    return Failure;

  std::vector<std::pair<std::string, StringRef>> Drafts; // Each with its final name.
  auto RemoveDrafts = scope_exit([&] {
    for (const auto &Draft : Drafts)
      std::ignore = fs::remove(Draft.first);
  });
  for (const OutputFile &File : make_filter_range(Files, std::not_fn(isStream))) {
    // The name is made apart from the path, in which a `%` is only a character.
    SmallString<32> Suffix;
    fs::createUniquePath(".%%%%%%%%.tmp", Suffix, /*MakeAbsolute=*/false);
    std::string Draft = File.Path + Suffix.c_str();
    std::error_code Code;
    raw_fd_ostream Out(Draft, Code, fs::CD_CreateNew);
    if (Code)
      return createFileError(File.Path, Code);
    Drafts.emplace_back(Draft, File.Path);
    if (Error Failure = write(Out, File))
      return Failure;
  }
  for (const OutputFile &File : make_filter_range(Files, isStream))
    if (Error Failure = writeStream(File))
      return Failure;
  for (const auto &[Draft, Path] : Drafts)
    if (std::error_code Code = fs::rename(Draft, Path))
      return createFileError(Path, Code);
  return Error::success();
}

} // namespace rcc
