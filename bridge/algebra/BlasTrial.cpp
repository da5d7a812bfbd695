// BlasTrial.cpp: multiplies made-up matrices with the BLAS, and compares the bits.
//
// A BLAS picks its code by the shape of a product, and not by the numbers in it. Two ways to add
// the same random terms round differently in a fair share of all cases, so the hundreds of rounds
// of a short product leave no doubt. For an extent that is not known, some that reach different
// code stand for all: a vector, the edge of a block, and a sum long enough to be cut into pieces.
#include "bridge/algebra/BlasTrial.h"

#include "rt_headers/rcc_region.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <random>
#include <vector>

namespace rcc {
namespace {

struct Extents {
  rcc_index Rows, Inner, Columns;
};

constexpr Extents Samples[] = {{2, 2, 2},   {1, 1, 1},   {17, 1, 1},  {1, 1, 17},
                               {17, 1, 17}, {17, 9, 1},  {1, 9, 17},  {9, 19, 17},
                               {1, 600, 1}, {5, 600, 1}, {1, 600, 5}, {3, 600, 3}};
constexpr int RoundsOfOneShape = 256, RoundsOfSample = 4;

/// The numbers of an operand lie between these.
struct Span {
  double From, To;
};

constexpr Span Usual = {-1, 1};
/// For the sign of a total of zeros, and for terms that underflow, wholly or in part.
constexpr std::pair<Span, Span> Extremes[] = {{{0, 0}, {-1, -0.5}},
                                              {{-1, -0.5}, {0, 0}},
                                              {{-0x1p-600, 0}, {0, 0x1p-600}},
                                              {{-0x1p-530, 0x1p-530}, {-0x1p-530, 0x1p-530}}};

class Trial {
public:
  // NOLINTNEXTLINE(bugprone-random-generator-seed): every process must reach the same verdict.
  explicit Trial(rcc_product Form) : Form(Form) {}

  void run(Extents Size, int Rounds) {
    if (hasOneOperand())
      Size.Columns = Size.Rows;
    for (int Round = 0; Round < Rounds; ++Round)
      compare(Size, Usual, Usual);
    if (Size.Inner <= RCC_SHORT_LENGTH) // Arithmetic that underflows is slow.
      for (auto [Left, Right] : Extremes)
        compare(Size, Left, Right);
  }

  TermOrder verdict() const {
    return IsPlain ? TermOrder::Plain : IsFused ? TermOrder::Fused : TermOrder::Other;
  }

private:
  bool hasOneOperand() const { return Form == RCC_AT_A || Form == RCC_A_AT; }

  double draw(Span Within) {
    return Within.From + (Within.To - Within.From) * 0x1p-53 * static_cast<double>(Bits() >> 11U);
  }

  void compare(Extents Size, Span Left, Span Right) {
    if (verdict() == TermOrder::Other)
      return;
    const auto [Rows, Inner, Columns] = Size;
    auto InA = [&](rcc_index I, rcc_index K) {
      return rcc_turns_first(Form) ? K + I * Size.Inner : I + K * Size.Rows;
    };
    std::vector<double> A(Rows * Inner), B(Inner * Columns);
    for (rcc_index I = 0; I < Rows; ++I)
      for (rcc_index K = 0; K < Inner; ++K) // With one operand, its odd rows stand for the other.
        A[InA(I, K)] = draw(hasOneOperand() && I % 2 == 1 ? Right : Left);
    if (hasOneOperand())
      B = A;
    else
      std::ranges::generate(B, [&] { return draw(Right); });
    std::vector<double> Product(Rows * Columns);
    rcc_blas_product(Product.data(), A.data(), B.data(), Rows, Inner, Columns, Form);
    for (rcc_index J = 0; J < Columns; ++J)
      for (rcc_index I = 0; I < Rows; ++I) {
        double Plain = 0, Fused = 0;
        for (rcc_index K = 0; K < Inner; ++K) {
          const double X = A[InA(I, K)];
          const double Y = B[rcc_turns_second(Form) ? J + K * Columns : K + J * Inner];
          Plain += X * Y;
          Fused = IsFused ? std::fma(X, Y, Fused) : 0;
        }
        const auto Given = std::bit_cast<std::uint64_t>(Product[I + J * Rows]);
        IsPlain &= Given == std::bit_cast<std::uint64_t>(Plain);
        IsFused &= Given == std::bit_cast<std::uint64_t>(Fused + 0);
      }
  }

  const rcc_product Form;
  std::mt19937_64 Bits;
  bool IsPlain = true, IsFused = true;
};

TermOrder tryBlas(const ProductShape &Product) {
  const auto &[Form, Rows, Inner, Columns] = Product;
  Trial Attempt(Form);
  if (Rows && Inner && Columns)
    Attempt.run({*Rows, *Inner, *Columns}, RoundsOfOneShape);
  else
    for (const Extents &Each : Samples)
      Attempt.run(
          {Rows.value_or(Each.Rows), Inner.value_or(Each.Inner), Columns.value_or(Each.Columns)},
          RoundsOfSample);
  return Attempt.verdict();
}

} // namespace

TermOrder termOrderOfBlas(const ProductShape &Product) {
  static auto &Verdicts = *new std::map<ProductShape, TermOrder>;
  if (!Verdicts.contains(Product))
    Verdicts.emplace(Product, tryBlas(Product));
  return Verdicts.at(Product);
}

} // namespace rcc
