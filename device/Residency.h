// Residency.h: which side has the current contents of each array, the host or a device.
//
//   lend(u)  launch(u -> v)  launch(v -> u)  ...  hostUses(u)      one copy each way
//
// Arrays are known by their addresses on the host, and move only when the other side uses them.
// That holds as long as the host announces each access beforehand, and forgets an array before it
// frees it.
#pragma once

#include "device/Device.h"
#include "device/Journal.h"

#include <cstdint>
#include <vector>

namespace rcc::device {

/// What has crossed between the host and a device.
struct Traffic {
  struct Way {
    std::size_t Copies = 0, Bytes = 0;
  };
  Way In, Out; ///< As the device sees them.

  Traffic &operator+=(const Traffic &More);
};

/// A copy on a device of host memory that does not change. Every residency uses it while it lasts.
class Pinned {
public:
  Pinned(Device &Home, const void *Begin, std::size_t Bytes);
  ~Pinned();
  Pinned(const Pinned &) = delete;
  Pinned &operator=(const Pinned &) = delete;

  const void *const Begin;
};

struct Array {
  enum Contents : std::uint8_t {
    Variable,
    Constant,  ///< Neither side writes it.
    Undefined, ///< Nothing has been written yet, so there is nothing to copy.
  };

  char *Begin = nullptr;
  std::size_t Bytes = 0;
  Contents Holds = Variable;
  std::size_t Header = 0; ///< So many bytes at the start are the host's, and are never copied back.

  bool IsOnHost = true, IsOnDevice = false;
  std::shared_ptr<Buffer> Copy;
  std::shared_ptr<Buffer> Spare; ///< For what it held before a launch that may be handed back.
  /// Offsets and sizes of what the host has written since, if it is on the device otherwise.
  std::vector<std::pair<std::size_t, std::size_t>> Patches;
  unsigned Touches = 0; ///< Of single elements by the host, since the latest launch.
};

class Residency {
public:
  /// `Settle` is called before the host relies on what launches have done.
  Residency(Device &Home, std::function<void()> Settle) : Home(Home), Settle(std::move(Settle)) {}

  /// Arrays that overlap the new one are taken to have been freed.
  void lend(const void *Begin, std::size_t Bytes, Array::Contents Holds = Array::Variable,
            std::size_t Header = 0);
  /// Drops the array that starts at `Begin`, if there is one, and copies nothing.
  /// Its memory must not have been freed yet.
  void forget(const void *Begin);
  /// The array that `Pointer` points into, or just past. Null if there is none.
  Array *find(const void *Pointer);

  /// The host is about to use any part of the array that `Pointer` leads to.
  void hostUses(const void *Pointer, bool Writes);
  /// The same for these bytes alone. A few of them move by themselves.
  void hostTouches(const void *Pointer, std::size_t Bytes, bool Writes);
  void hostUsesAll(bool Writes);

  /// Brings the device's copy up to date.
  const Buffer &onDevice(Array &Used);
  static void deviceWrote(Array &Used);
  /// Fills the array at `To` from `From` on the device. False unless that saves a trip to the host.
  bool copyOnDevice(const void *To, const void *From, std::size_t Bytes);

  /// Adds to the journal, before deviceWrote(). `Others` lead to more arrays that `Repeat` reads.
  void record(Journal::Action Repeat, std::vector<rcc_cell> Cells,
              std::vector<std::size_t> Pointers, std::span<const void *const> Others = {});
  void shortenJournal();
  /// Drops all that is on the device. The host computes what the journal has, and keeps the rest.
  void recover();

  Device &Home;
  Traffic Moved;
  bool KeepsJournal = true;

private:
  void toHost(Array &Used, bool Writes);
  void upload(Array &Used, std::size_t Offset, std::size_t Bytes);
  void download(Array &Used, std::size_t Offset, std::size_t Bytes);
  void sendPatches(Array &Used);

  const std::function<void()> Settle;
  std::map<const char *, Array> Arrays;
  Journal History;
};

} // namespace rcc::device
