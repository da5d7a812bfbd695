// Device.h: the OpenCL devices of this machine, their memory and the programs built for them.
//
// A device lasts as long as the process. It has one queue, which runs in order, and is used by one
// thread at a time. What was made before it was reset is stale, and of no use.
#pragma once

#include "device/OpenCL.h"

#include <array>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>

namespace rcc::device {

class Device;

/// Memory on a device. Copying to or from the host waits for all that is queued.
class Buffer {
public:
  Buffer(Device &Home, std::size_t Bytes);
  ~Buffer();
  Buffer(const Buffer &) = delete;
  Buffer &operator=(const Buffer &) = delete;

  void write(const void *From, std::size_t Offset, std::size_t Count) const;
  void read(void *To, std::size_t Offset, std::size_t Count) const;
  /// Fills the start of this from `Source`.
  void copy(const Buffer &Source, std::size_t Offset, std::size_t Count) const;
  cl_mem handle() const { return Memory.get(); }
  bool isStale() const;

  Device &Home;
  const std::size_t Bytes;

private:
  const unsigned Life;
  Owned<cl_mem> Memory;
};

/// An entry point of a built program.
struct Entry {
  Owned<cl_kernel> Handle;
  std::size_t LargestGroup = 1;
  std::size_t Room = 0; ///< The scratch memory that a work-item has been seen to need.
};

/// Sets an entry point's arguments, one after the other.
struct Binder {
  void bytes(const void *Value, std::size_t Size);
  void buffer(const Buffer *Memory);

  const Entry &Code;
  cl_uint Next = 0;
};

class Executable {
public:
  Executable(Device &Home, Owned<cl_program> Code);

  Entry &entry(const std::string &Name);
  bool isStale() const;

  Device &Home;

private:
  const unsigned Life;
  Owned<cl_program> Code;
  std::map<std::string, Entry> Entries;
};

/// Where built programs are kept from one process to the next. Either part may be empty.
struct BinaryStore {
  std::function<std::optional<std::string>(const std::string &Key)> Find;
  std::function<void(const std::string &Key, const std::string &Binary)> Keep;
};

class Device {
public:
  using Sizes = std::array<std::size_t, 3>;

  /// Those of every platform. Throws if there is no loader.
  static std::span<Device *const> all();
  /// `Id` is one device's, or "opencl" for the best.
  static Device &named(std::string_view Id);

  /// Builds `Source`, unless this process or `Store` has it. A refusal is remembered too.
  std::shared_ptr<Executable> build(const std::string &Source, const BinaryStore &Store = {});
  /// Queues `Groups` groups of `Group` work-items.
  void run(const Entry &Code, Sizes Groups, Sizes Group);
  void finish();
  /// Gives up a context in which something has failed. The next use makes another.
  void reset();
  /// The bytes that no buffer has taken.
  std::size_t room() const { return Memory - std::min(Memory, InUse); }
  /// Throws unless it could hold `Bytes` more in one buffer.
  void requireRoom(std::size_t Bytes) const;
  /// Its driver keeps what it has built on disk, and would compile all over again to give a binary.
  bool cachesBuilds() const;
  bool isCpu() const { return Type == "cpu"; }
  /// It starts with an rcc_device_status.
  const Buffer &status();
  std::string label() const { return Id + " (" + Name + ")"; }

  const std::string Id, Name;
  const std::string Type; ///< "gpu", "accelerator" or "cpu".
  const std::size_t Memory, LargestBuffer, Units, ArgumentBytes;
  const unsigned Features; ///< See Trait.
  const bool IsDiscrete, HasWideAddresses;

  // What launches keep from one call to the next. Scratch memory gives way to any other buffer.
  std::unique_ptr<Buffer> Scratch, Partials;
  bool IsStatusClear = false;
  std::optional<std::string> FaultInDoubles; ///< See Trial.h.

private:
  friend class Buffer;
  friend class Executable;

  Device(cl_device_id Handle, std::size_t Number);
  void open();
  Owned<cl_program> fromBinary(const std::string &Binary) const;
  Owned<cl_program> fromSource(const std::string &Source) const;

  struct Build {
    std::shared_ptr<Executable> Code;
    std::string Complaint;
  };

  cl_device_id Handle;
  cl_context Context = nullptr;
  cl_command_queue Queue = nullptr;
  std::size_t InUse = 0;
  unsigned Life = 0; ///< How often it has been reset.
  std::unique_ptr<Buffer> Status;
  std::map<std::string, Build> Builds;
};

} // namespace rcc::device
