// Task.h: the state of one thread while it runs compiled code, and the memory that it owns.
#pragma once

#include "rt_headers/rcc_region.h"

#include <chrono>
#include <cstddef>
#include <optional>
#include <vector>

namespace rcc {

class Job;

/// Memory behind one buffer number.
struct Buffer {
  void *Data = nullptr;
  std::size_t Bytes = 0;
  /// The embedder's object that holds `Data`, or null if it came from malloc().
  void *Object = nullptr;
  std::size_t Untouched = 0; ///< How many bytes at its end are still as the embedder gave them.
  bool HasGrown = false;     ///< Its contents have been lengthened, and so may well be again.

  /// What the embedder has made of the contents. It is forgotten when they are replaced.
  struct Export {
    void *Object = nullptr;
    int Stamp = 0;
    bool IsHandedOver = false;
  } Exported;
};

/// What the program that calls compiled code does for it. Used on the calling thread only.
/// None of these may throw or jump.
class Embedder {
public:
  /// A vector that can be returned without copying. Empty if there is no memory. One of strings is
  /// only asked for as room to grow into.
  virtual Buffer allocate(rcc_type Type, rcc_index Length) = 0;
  virtual void release(void *Object) = 0;
  /// Undoes a store of a reference, which may be into one of its objects.
  virtual void restore(rcc_reference *Element, rcc_reference Old) { *Element = Old; }
  /// Handles pending interrupts. False if compiled code is to stop.
  virtual bool poll() = 0;

protected:
  ~Embedder() = default;
};

constexpr std::size_t elementSize(rcc_type Type) {
  return Type == RCC_DOUBLE    ? sizeof(double)
         : Type == RCC_COMPLEX ? sizeof(rcc_complex)
         : Type == RCC_RAW     ? 1
         : Type >= RCC_STRING  ? sizeof(rcc_reference)
                               : sizeof(int);
}

/// While it exists, it is what rcc_current_task() yields on the thread that made it.
class Task : public rcc_task {
public:
  /// `Host` is null on a worker thread.
  explicit Task(Embedder *Host);
  ~Task();
  Task(const Task &) = delete;
  Task &operator=(const Task &) = delete;

  static Task *current();

  /// Undoes the stores made since the last checkpoint.
  void rollBack();

  /// The buffer whose memory starts there. Null if there is none.
  Buffer *bufferAt(const void *Data);

  /// Frees the memory of `Old`, and leaves it empty.
  void release(Buffer &Old) const;

  Embedder *const Host;
  std::vector<Buffer> Buffers;
  std::vector<Buffer> Outgrown; ///< See rcc_grow_aside().
  bool KeepsAllInHost = false;  ///< So that the host can be shown any buffer without a copy.
  Job *Running = nullptr;       ///< The launch that this thread is working on.
  /// See rcc_speculate().
  std::optional<std::chrono::steady_clock::time_point> FirstSpeculation, Deadline;

private:
  Task *Outer;
};

} // namespace rcc
