// Twister.h: the Mersenne Twister MT19937 (Matsumoto and Nishimura 1998), a block at a time.
//
// R's default generator is this one, and `.Random.seed` holds its state: a code for the kind, the
// position in the block, and the block's 624 words.
#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace rcc {

class Twister {
public:
  static constexpr std::size_t Words = 624;

  /// `State` is the position and the words. False if that is not a state to draw from.
  bool load(std::span<const int> State);
  void store(std::span<int> State) const;

  std::uint32_t next() {
    if (position() == Words)
      advance();
    return temper(Blocks[Place++]);
  }

  /// Fills `Out` with the numbers `next()`.
  void fill(std::span<std::uint32_t> Out);
  /// Fills `Out` with the numbers `next() >> 16 & Mask`, leaving out those from `Limit` up.
  void fillBelow(std::span<int> Out, std::uint32_t Mask, std::uint32_t Limit);

  static std::uint32_t temper(std::uint32_t Word) {
    Word ^= Word >> 11U;
    Word ^= Word << 7U & 0x9d2c5680U;
    Word ^= Word << 15U & 0xefc60000U;
    return Word ^ Word >> 18U;
  }

private:
  static constexpr std::size_t Stride = 1024;

  std::size_t position() const { return Place % Stride; }
  std::size_t block() const { return Place - position(); }

  void advance();

  std::size_t Place;
  std::array<std::uint32_t, Stride + Words> Blocks; ///< Two, which take turns.
};

} // namespace rcc
