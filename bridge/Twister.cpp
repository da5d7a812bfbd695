#include "bridge/Twister.h"

#include <algorithm>

namespace rcc {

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

// Each word comes from those 624, 623 and 227 places before it, so the loops run in SIMD lanes.
void Twister::advance() {
  constexpr std::size_t Middle = 397, Lag = Words - Middle;
  const std::uint32_t *__restrict Old = &Blocks[block()];
  std::uint32_t *__restrict New = &Blocks[Stride - block()];
  auto Twist = [](std::uint32_t High, std::uint32_t Low) {
    return ((High & 0x80000000U) | (Low & 0x7fffffffU)) >> 1U ^ (-(Low & 1U) & 0x9908b0dfU);
  };
  for (std::size_t I = 0; I < Lag; ++I)
    New[I] = Old[I + Middle] ^ Twist(Old[I], Old[I + 1]);
  for (std::size_t I = Lag; I < Words - 1; ++I)
    New[I] = New[I - Lag] ^ Twist(Old[I], Old[I + 1]);
  New[Words - 1] = New[Middle - 1] ^ Twist(Old[Words - 1], New[0]);
  Place = Stride - block();
}

void Twister::fillBelow(std::span<int> Out, std::uint32_t Mask, std::uint32_t Limit) {
  std::array<std::uint32_t, Words> Candidates;
  for (std::size_t Kept = 0; Kept < Out.size();) {
    if (position() == Words)
      advance();
    // Even if all of these are kept, none is taken from the stream too early.
    const std::size_t Count = std::min(Words - position(), Out.size() - Kept);
    std::transform(&Blocks[Place], &Blocks[Place] + Count, Candidates.begin(),
                   [&](std::uint32_t Word) { return temper(Word) >> 16U & Mask; });
    Place += Count;
    for (std::uint32_t Candidate : std::span(Candidates).first(Count)) {
      Out[Kept] = static_cast<int>(Candidate); // A branch here could not be predicted.
      Kept += Candidate < Limit;
    }
  }
}

} // namespace rcc
