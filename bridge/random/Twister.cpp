#include "bridge/random/Twister.h"

#include "support/Clones.h"

#include <algorithm>

namespace rcc {
namespace {

constexpr std::size_t Words = Twister::Words;

// Each word comes from those 624, 623 and 227 places before it, so the loops run in SIMD lanes.
RCC_CLONED void twist(const std::uint32_t *__restrict Old, std::uint32_t *__restrict New) {
  constexpr std::size_t Middle = 397, Lag = Words - Middle;
  auto Twist = [](std::uint32_t High, std::uint32_t Low) {
    return ((High & 0x80000000U) | (Low & 0x7fffffffU)) >> 1U ^ (-(Low & 1U) & 0x9908b0dfU);
  };
  for (std::size_t I = 0; I < Lag; ++I)
    New[I] = Old[I + Middle] ^ Twist(Old[I], Old[I + 1]);
  for (std::size_t I = Lag; I < Words - 1; ++I)
    New[I] = New[I - Lag] ^ Twist(Old[I], Old[I + 1]);
  New[Words - 1] = New[Middle - 1] ^ Twist(Old[Words - 1], New[0]);
}

RCC_CLONED void temperAll(const std::uint32_t *Raw, std::size_t Count, std::uint32_t *Out) {
  for (std::size_t I = 0; I < Count; ++I)
    Out[I] = Twister::temper(Raw[I]);
}

/// Yields how many it has kept.
RCC_CLONED std::size_t keepBelow(const std::uint32_t *Raw, std::size_t Count, std::uint32_t Mask,
                                 std::uint32_t Limit, int *Out) {
  std::uint32_t Candidates[Words];
  for (std::size_t I = 0; I < Count; ++I)
    Candidates[I] = Twister::temper(Raw[I]) >> 16U & Mask;
  std::size_t Kept = 0;
#pragma unroll 4
  for (std::size_t I = 0; I < Count; ++I) {
    Out[Kept] = static_cast<int>(Candidates[I]); // A branch here could not be predicted.
    Kept += Candidates[I] < Limit;
  }
  return Kept;
}

} // namespace

bool Twister::load(std::span<const int> State) {
  if (State.size() != Words + 1 || State[0] < 1 || State[0] > int{Words} ||
      std::ranges::all_of(State.subspan(1), [](int Word) { return Word == 0; }))
    return false;
  Place = State[0];
  std::ranges::copy(State.subspan(1), Blocks.begin());
  return true;
}

void Twister::store(std::span<int> State) const {
  State[0] = static_cast<int>(position());
  std::copy_n(&Blocks[block()], Words, State.begin() + 1);
}

void Twister::advance() {
  twist(&Blocks[block()], &Blocks[Stride - block()]);
  Place = Stride - block();
}

void Twister::fill(std::span<std::uint32_t> Out) {
  while (!Out.empty()) {
    if (position() == Words)
      advance();
    const std::size_t Count = std::min(Words - position(), Out.size());
    temperAll(&Blocks[Place], Count, Out.data());
    Place += Count;
    Out = Out.subspan(Count);
  }
}

void Twister::fillBelow(std::span<int> Out, std::uint32_t Mask, std::uint32_t Limit) {
  for (std::size_t Kept = 0; Kept < Out.size();) {
    if (position() == Words)
      advance();
    // Even if all of these are kept, none is taken from the stream too early.
    const std::size_t Count = std::min(Words - position(), Out.size() - Kept);
    Kept += keepBelow(&Blocks[Place], Count, Mask, Limit, &Out[Kept]);
    Place += Count;
  }
}

} // namespace rcc
