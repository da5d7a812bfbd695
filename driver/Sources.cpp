// Sources.cpp: reads input files. An R file goes to the R package, whose library is opened only
// then, so that compiling C neither needs R nor waits for it.
#include "driver/Sources.h"

#include "bridge/Embedded.h"

#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

#include <dlfcn.h>

using namespace llvm;

namespace rcc {
namespace {

Error checkIsText(StringRef Contents) {
  if (Contents.empty())
    return createStringError("the file is empty");
  if (identify_magic(Contents) == file_magic::bitcode)
    return createStringError("this is bitcode, not source; 'rcc dump' lists its exports");
  // C allows a stray null character, but every source file has a pragma or a function.
  if (Contents.contains('\0') && !Contents.contains("pragma"))
    return createStringError("this is not UTF-8 text");
  return Error::success();
}

Expected<std::optional<std::string>> translate(const std::string &Path, bool ForDevice) {
  SmallString<128> Library(sys::fs::getMainExecutable(nullptr, nullptr));
  sys::path::remove_filename(Library);
  sys::path::append(Library, "..", "library");
  void *Package = dlopen((Library + "/rccjit/libs/rccjit.so").str().c_str(), RTLD_NOW);
  void *Entry = Package ? dlsym(Package, "rcc_translate_file") : nullptr;
  if (!Entry)
    return createStringError(Twine("an R file needs the R package, which did not load: ") +
                             dlerror());
  std::optional<std::string> Text;
  reinterpret_cast<decltype(&rcc_translate_file)>(Entry)(Library.c_str(), Path.c_str(), ForDevice,
                                                         Text);
  return Text;
}

} // namespace

bool isRFile(StringRef Path) { return Path.ends_with_insensitive(".r"); }

Expected<std::optional<std::string>> readSource(const std::string &Path, bool ForDevice) {
  ErrorOr<std::unique_ptr<MemoryBuffer>> File = MemoryBuffer::getFile(Path);
  if (!File)
    return errorCodeToError(File.getError());
  if (Error Failure = checkIsText((*File)->getBuffer()))
    return Failure;
  return isRFile(Path) ? translate(Path, ForDevice) : (*File)->getBuffer().str();
}

} // namespace rcc
