// Cache.cpp: an entry is `KEY.rcc`, which holds a checksum and then the contents.
//
// The entries whose keys start with the same digit share a sixteenth of the limit. Making room
// then takes a look at those files alone.
#include "runtime/Cache.h"

#include "platform/Platform.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/TargetParser/Host.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <vector>

using namespace llvm;

namespace rcc {
namespace {

constexpr std::uint64_t Shares = 16;
constexpr std::size_t HashBytes = 20, HashLength = 2 * HashBytes;
constexpr StringLiteral Suffix = ".rcc";

std::string hashOf(ArrayRef<StringRef> Parts) {
  BLAKE3 Hash;
  for (StringRef Part : Parts) {
    Hash.update(std::to_string(Part.size()) + ":");
    Hash.update(Part);
  }
  return toHex(Hash.final<HashBytes>(), /*LowerCase=*/true);
}

std::string describeMachine() {
  std::vector<std::string> Features;
  for (const auto &Feature : sys::getHostCPUFeatures())
    if (Feature.second)
      Features.push_back(Feature.first().str());
  sort(Features);
  return hashOf({platform::buildIdOf(reinterpret_cast<void *>(sys::getHostCPUName)),
                 sys::getHostCPUName(), join(Features, ",")});
}

/// An open file, and what it was like when opened. False unless it belongs to this user.
struct OwnFile {
  OwnFile(int Directory, const std::string &Name, int Flags)
      : Handle(openat(Directory, Name.c_str(), Flags | O_CLOEXEC | O_NONBLOCK, S_IRUSR | S_IWUSR)) {
  }
  ~OwnFile() { close(Handle); }
  OwnFile(const OwnFile &) = delete;
  OwnFile &operator=(const OwnFile &) = delete;

  explicit operator bool() { return fstat(Handle, &Status) == 0 && Status.st_uid == geteuid(); }
  bool isPrivate() const { return (Status.st_mode & (S_IRWXG | S_IRWXO)) == 0; }

  const int Handle;
  struct stat Status{};
};

/// Whether `Name` is an entry, or one that is being written or was left half written.
bool isEntry(StringRef Name) { return Name.substr(HashLength).starts_with(Suffix); }

/// Removes entries that start with `Digit`, until those that are left take `Room` bytes at most.
void shrink(const OwnFile &Folder, char Digit, std::uint64_t Room) {
  DIR *Listing = fdopendir(openat(Folder.Handle, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!Listing)
    return;
  auto Close = scope_exit([&] { closedir(Listing); });
  std::vector<std::tuple<std::time_t, long, std::uint64_t, std::string>> Entries;
  while (const dirent *Item = readdir(Listing))
    if (struct stat Status{}; Item->d_name[0] == Digit && isEntry(Item->d_name) &&
                              fstatat(Folder.Handle, Item->d_name, &Status, 0) == 0)
      Entries.emplace_back(Status.st_mtim.tv_sec, Status.st_mtim.tv_nsec, Status.st_size,
                           Item->d_name);
  sort(Entries, std::greater());
  std::uint64_t Total = 0;
  for (const auto &[Seconds, Nanoseconds, Size, Name] : Entries)
    if ((Total += Size) > Room)
      unlinkat(Folder.Handle, Name.c_str(), 0);
}

/// Writing past the process's limit on the size of a file would end the process.
bool mayWrite(std::uint64_t Size) {
  rlimit Limit{};
  return getrlimit(RLIMIT_FSIZE, &Limit) == 0 && Size <= Limit.rlim_cur;
}

} // namespace

std::string Cache::keyOf(ArrayRef<StringRef> Input) {
  static const std::string Machine = describeMachine();
  return hashOf({Machine, hashOf(Input)});
}

std::optional<std::string> Cache::find(const std::string &Key) const {
  OwnFile Entry(AT_FDCWD, Directory + "/" + Key + Suffix.str(), O_RDONLY | O_NOFOLLOW);
  if (!Entry || !Entry.isPrivate() || !S_ISREG(Entry.Status.st_mode) ||
      std::cmp_greater(Entry.Status.st_size, Limit / Shares))
    return std::nullopt;
  std::string Bytes(Entry.Status.st_size, '\0');
  if (read(Entry.Handle, Bytes.data(), Bytes.size()) != Entry.Status.st_size)
    return std::nullopt;
  StringRef Contents = StringRef(Bytes).substr(HashLength);
  if (!Bytes.starts_with(hashOf({Key, Contents})))
    return std::nullopt;
  futimens(Entry.Handle, nullptr); // It has been used just now.
  return Contents.str();
}

void Cache::store(const std::string &Key, StringRef Contents) const {
  const std::string Bytes = hashOf({Key, Contents}) + Contents.str();
  if (Bytes.size() > Limit / Shares || !mayWrite(Bytes.size()) ||
      sys::fs::create_directories(Directory, true, sys::fs::owner_all))
    return;
  OwnFile Folder(AT_FDCWD, Directory, O_RDONLY | O_DIRECTORY);
  if (!Folder ||
      (!Folder.isPrivate() && fchmod(Folder.Handle, Folder.Status.st_mode & S_IRWXU) != 0))
    return;
  shrink(Folder, Key.front(), Limit / Shares - Bytes.size());

  const std::string Name = Key + Suffix.str();
  const auto Now = std::chrono::system_clock::now().time_since_epoch().count();
  const std::string Draft = Name + "-" + std::to_string(getpid()) + "-" + std::to_string(Now);
  OwnFile Entry(Folder.Handle, Draft, O_WRONLY | O_CREAT | O_EXCL);
  if (!Entry || write(Entry.Handle, Bytes.data(), Bytes.size()) != std::ssize(Bytes) ||
      renameat(Folder.Handle, Draft.c_str(), Folder.Handle, Name.c_str()) != 0)
    unlinkat(Folder.Handle, Draft.c_str(), 0);
}

} // namespace rcc
