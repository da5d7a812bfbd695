// Handles.cpp: the counted vectors of rt_headers/rcc_handle.h.
#include "rt_headers/rcc_handle.h"

#include <atomic>
#include <cstddef>
#include <cstdlib>
#include <new>

namespace {

/// How every vector starts.
struct Header {
  std::atomic<rcc_index> References;
  rcc_index Length;
};
static_assert(sizeof(Header) == offsetof(rcc_double_vector, data) &&
              sizeof(Header) == offsetof(rcc_integer_vector, data));

std::atomic<rcc_index> LiveVectors = 0;

void *allocate(rcc_index Length, std::size_t ElementSize) {
  std::size_t Bytes = 0;
  if (Length < 0 || __builtin_mul_overflow(Length, ElementSize, &Bytes) ||
      __builtin_add_overflow(Bytes, sizeof(Header), &Bytes))
    return nullptr;
  void *Memory = std::calloc(1, Bytes);
  if (!Memory)
    return nullptr;
  ++LiveVectors;
  return new (Memory) Header{1, Length};
}

} // namespace

rcc_doubles rcc_new_doubles(rcc_index Length) {
  return static_cast<rcc_doubles>(allocate(Length, sizeof(double)));
}

rcc_integers rcc_new_integers(rcc_index Length) {
  return static_cast<rcc_integers>(allocate(Length, sizeof(int)));
}

rcc_index rcc_live_vectors() { return LiveVectors; }

void rcc_retain(void *Handle) {
  if (Handle)
    static_cast<Header *>(Handle)->References.fetch_add(1, std::memory_order_relaxed);
}

void rcc_release(void *Handle) {
  if (!Handle || --static_cast<Header *>(Handle)->References > 0)
    return;
  std::free(Handle);
  --LiveVectors;
}
