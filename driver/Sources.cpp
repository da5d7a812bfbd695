// Sources.cpp: reads input files. An R file goes to the R package. R is started only
// then, so that compiling C neither needs R nor waits for it.
#include "driver/Sources.h"

#include "bridge/embedded/Embedded.h"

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
  const std::string Program = sys::fs::getMainExecutable(nullptr, nullptr);
  const std::string Root = sys::path::parent_path(sys::path::parent_path(Program)).str();
  void *Starter = dlopen((Root + "/lib/rcc/embedded-r.so").c_str(), RTLD_NOW);
  void *Entry = Starter ? dlsym(Starter, "rcc_translate_file") : nullptr;
  if (!Entry)
    return createStringError(Twine("an R file needs R, which did not load: ") + dlerror());
  // Where `cmake --install` puts the package, or else where utils/setup does.
  std::string Library = Root + "/lib/rcc/library";
  if (!sys::fs::exists(Library))
    Library = Root + "/library";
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
