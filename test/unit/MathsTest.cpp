// MathsTest.cpp: the vector maths that has the C library's bits.
//
// The templates are compiled here for no CPU in particular, so both widths run on any machine.
// bench/exact.R is the long run, against R itself.
#ifdef __x86_64__
#include "runtime/maths/Agreement.h"
#include "test/unit/DialectTest.h"

#include "llvm/ADT/ScopeExit.h"

#include <bit>
#include <cmath>
#include <numbers>
#include <random>

using namespace rcc;
using namespace rcc::maths;

// The true values, to 113 bits.
using Quad = __float128;
extern "C" {
Quad trueExp(Quad) __asm__("expf128");
Quad trueLog(Quad) __asm__("logf128");
Quad trueSin(Quad) __asm__("sinf128");
Quad trueCos(Quad) __asm__("cosf128");
Quad truePower(Quad, Quad) __asm__("powf128");
}

namespace {

constexpr double Infinity = std::numeric_limits<double>::infinity();
const std::vector<double> Edges = {
    0,   -0.0, 1,    -1,   2,   0.5,    -3,     1e-310,           1e22,     1e-300,   1e308, 709.7,
    710, -745, -747, 1e60, NAN, 0x1p32, 0x1p53, std::numbers::pi, Infinity, -Infinity};

double ulpOf(Quad X) { return std::ldexp(1, std::ilogb(static_cast<double>(X)) - 52); }
double distance(Quad A, Quad B) { return std::fabs(static_cast<double>(A - B)); }

struct Point {
  double X, Y = 0;
};

class Random {
public:
  double between(double From, double To) {
    return std::uniform_real_distribution<>(From, To)(Engine);
  }
  double sign() { return between(0, 1) < 0.5 ? -1 : 1; }
  /// Evenly spread over the powers of two from 2^From to 2^To.
  double sized(double From, double To) { return std::exp2(between(From, To)); }
  double nearOne() { return 1 + sign() * sized(-14, -1); }
  double oneOf(std::initializer_list<double> Choices) {
    return Choices.begin()[Engine() % Choices.size()];
  }

private:
  std::mt19937_64 Engine{1};
};

// Each function has its arguments, its routines, and the part of its error that glibc states to be
// over half an ulp.

struct Exp {
  static Point draw(Random &R) {
    return {R.oneOf({R.between(-707, 707), R.sign() * R.sized(-60, 3)})};
  }
  static double library(Point P) { return std::exp(P.X); }
  static Quad truth(Point P) { return trueExp(P.X); }
  static double stated(Point, Quad Truth) { return 0.011 * ulpOf(Truth); }
  template <typename V> static auto near(V X, V) { return estimate::exponential(X); }
  template <typename V> static auto lanes(V X, V) { return exact::exp(X); }
};

struct Log {
  static Point draw(Random &R) {
    return {R.oneOf({R.sized(-1022, 1023), R.sized(-3, 3), R.nearOne(), 1 + R.sized(-50, -9)})};
  }
  static double library(Point P) { return std::log(P.X); }
  static Quad truth(Point P) { return trueLog(P.X); }
  static double stated(Point, Quad Truth) {
    return distance(Truth, 0) < 0.0625 ? 0.007 * ulpOf(Truth) : 0.020 * ulpOf(0.0625);
  }
  template <typename V> static auto near(V X, V) { return estimate::logarithm(X); }
  template <typename V> static auto lanes(V X, V) { return exact::log(X); }
};

struct Wave {
  static Point draw(Random &R) {
    const double Corner = std::round(R.sized(0, 12)) * std::numbers::pi / 2;
    return {R.sign() * R.oneOf({R.between(0, 7), R.sized(-40, 32), Corner + R.sized(-30, -4)})};
  }
  static double stated(Point, Quad Truth) { return 0.05 * ulpOf(Truth); }
};

struct Sin : Wave {
  static double library(Point P) { return std::sin(P.X); }
  static Quad truth(Point P) { return trueSin(P.X); }
  template <typename V> static auto near(V X, V) { return estimate::sine(X); }
  template <typename V> static auto lanes(V X, V) { return exact::sin(X); }
};

struct Cos : Wave {
  static double library(Point P) { return std::cos(P.X); }
  static Quad truth(Point P) { return trueCos(P.X); }
  template <typename V> static auto near(V X, V) { return estimate::cosine(X); }
  template <typename V> static auto lanes(V X, V) { return exact::cos(X); }
};

struct Power {
  static Point draw(Random &R) {
    const double X = R.oneOf({R.sized(-1022, 1023), R.sized(-3, 3), R.nearOne()});
    const double Y = R.sign() * R.sized(-3, 9.4) / std::log(X);
    return R.sign() < 0 ? Point{-X, std::trunc(Y)} : Point{X, Y};
  }
  /// To R, a zero has no sign here.
  static double library(Point P) { return std::pow(P.X == 0 ? 0 : P.X, P.Y); }
  static Quad truth(Point P) { return truePower(P.X, P.Y); }
  static double stated(Point P, Quad Truth) {
    return (0.011 + std::fabs(P.Y * std::log(std::fabs(P.X))) * 1.5 * 0x1p-15) * ulpOf(Truth);
  }
  template <typename V> static auto near(V X, V Y) { return estimate::power(X, Y); }
  template <typename V> static auto lanes(V X, V Y) { return exact::power(X, Y); }
};

template <int Halves> struct Raise : Power {
  static Point draw(Random &R) {
    const double X = R.oneOf({R.sized(-3, 3), std::pow(R.sized(-1000, 1000), 1.0 / Halves)});
    return {Halves % 2 == 0 ? R.sign() * X : X, Halves / 2.0};
  }
  template <typename V> static auto near(V X, V) { return estimate::smallPower<true>(X, Halves); }
  template <typename V> static auto lanes(V X, V Y) { return exact::raise(X, Y); }
};

template <typename Function> class ExactLanes : public testing::Test {
protected:
  /// Returns the share of the points whose lanes were sure.
  template <typename V> static double expectLibrary(const std::vector<Point> &Points) {
    std::size_t Sure = 0;
    for (std::size_t First = 0; First < Points.size(); First += LaneCount<V>) {
      V X = {}, Y = {};
      for (int Lane = 0; Lane < LaneCount<V>; ++Lane) {
        X[Lane] = Points[(First + Lane) % Points.size()].X;
        Y[Lane] = Points[(First + Lane) % Points.size()].Y;
      }
      const auto [Value, IsSure] = Function::lanes(X, Y);
      for (int Lane = 0; Lane < LaneCount<V>; ++Lane) {
        if (IsSure[Lane] == 0)
          continue;
        ++Sure;
        EXPECT_EQ(bitsOf(Value)[Lane],
                  std::bit_cast<std::uint64_t>(Function::library({X[Lane], Y[Lane]})))
            << std::hexfloat << X[Lane] << ", " << Y[Lane];
      }
    }
    return static_cast<double>(Sure) / static_cast<double>(Points.size());
  }

  std::vector<Point> draw(std::size_t Count) {
    std::vector<Point> Points(Count);
    for (Point &Each : Points)
      Each = Function::draw(Source);
    return Points;
  }

  Random Source;
};

using Functions =
    testing::Types<Exp, Log, Sin, Cos, Power, Raise<1>, Raise<6>, Raise<-3>, Raise<-32>>;
TYPED_TEST_SUITE(ExactLanes, Functions);

TYPED_TEST(ExactLanes, MostAreSureAndThoseAreTheLibrarys) {
  EXPECT_GT(TestFixture::template expectLibrary<Four>(this->draw(50000)), 0.8);
  EXPECT_GT(TestFixture::template expectLibrary<Eight>(this->draw(50000)), 0.8);
}

TYPED_TEST(ExactLanes, EdgesAreDoubtfulOrTheLibrarys) {
  std::vector<Point> Points;
  const double Usual = this->draw(1)[0].Y;
  for (double X : Edges) {
    for (double Y : Edges)
      Points.push_back({X, Y});
    Points.insert(Points.end(), 2 * LaneCount<Eight>, {X, Usual});
  }
  EXPECT_GT(TestFixture::template expectLibrary<Four>(Points), 0);
  EXPECT_GT(TestFixture::template expectLibrary<Eight>(Points), 0);
}

TYPED_TEST(ExactLanes, TheMarginCoversBothErrors) {
  for (Point P : this->draw(20000)) {
    const Estimate<Four> Near = TypeParam::near(splat<Four>(P.X), splat<Four>(P.Y));
    if (Near.IsUsual[0] == 0)
      continue;
    const Quad Truth = TypeParam::truth(P), Scale = Near.Scale[0];
    const double Stated = TypeParam::stated(P, Truth);
    const double Own = distance(Quad(Near.High[0]) + Near.Low[0], Truth / Scale);
    ASSERT_LE(Own + Stated / std::fabs(Near.Scale[0]), Near.Within.Size[0] * Near.Within.Factor)
        << std::hexfloat << P.X << ", " << P.Y;
    ASSERT_LE(distance(TypeParam::library(P), Truth), ulpOf(Truth) / 2 + Stated)
        << std::hexfloat << P.X << ", " << P.Y;
  }
}

TEST(LongTurns, TakeLargeAnglesAndThoseNextToAZero) {
  Random Source;
  for (int Round = 0; Round < 20000; ++Round) {
    const double Corner = std::round(Source.sized(0, 44)) * std::numbers::pi / 2;
    const double X = Source.sign() * Source.oneOf({Source.sized(-9, 45), Corner});
    for (auto [Near, Truth] : {std::pair(estimate::longSine(splat<Four>(X)), trueSin(X)),
                               std::pair(estimate::longCosine(splat<Four>(X)), trueCos(X))}) {
      ASSERT_NE(Near.IsUsual[0], 0) << std::hexfloat << X;
      ASSERT_LE(distance(rounded(Near).Value[0], Truth), 0.6 * ulpOf(Truth)) << std::hexfloat << X;
    }
  }
}

TEST(Agreement, FindsALibraryThatIsSeldomAnUlpOff) {
  auto Sloppy = [](double X) {
    return std::bit_cast<std::uint64_t>(X) % 101 == 0 ? std::nextafter(std::exp(X), 0)
                                                      : std::exp(X);
  };
  EXPECT_TRUE(agreesWithLibrary());
  EXPECT_FALSE(agrees<exact::exp<Four>>(Sloppy, Interval{-40, 40}));
}

RCC_DIALECT_SUITE(MathsKernels);

TEST_P(MathsKernels, LanesThatAskForExactResultsGetThemWithOrWithoutTrust) {
  load(R"(
    static double RCC_KERNEL mix(double in, double exact) {
      return rcc_simd_exp(in, exact) + rcc_simd_log(in, exact) * rcc_simd_sin(in, exact);
    }
    int run(rcc_index n, double *out, const double *in, const double *exact) {
      return rcc_foreach(mix, n, out, in, exact);
    })");
  auto *Run = find<int(rcc_index, double *, const double *, const double *)>("run");
  ASSERT_EQ(HasExactLanes, __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"));
  const llvm::scope_exit Restore([Before = HasExactLanes] { HasExactLanes = Before; });

  constexpr rcc_index Length = 20003;
  std::vector<double> In(Length), IsExact(Length), Out(Length);
  Random Source;
  for (rcc_index X = 0; X < Length; ++X) {
    In[X] = Source.sized(-9, 2);
    IsExact[X] = X < Length / 2 || Source.sign() > 0;
  }
  for (bool IsTrusted : {HasExactLanes, false}) {
    HasExactLanes = IsTrusted;
    ASSERT_EQ(Run(Length, Out.data(), In.data(), IsExact.data()), 0);
    for (rcc_index X = 0; X < Length; ++X)
      ASSERT_NEAR(Out[X], std::exp(In[X]) + std::log(In[X]) * std::sin(In[X]),
                  IsExact[X] != 0 ? 0 : 1e-13);
  }
}

} // namespace
#endif
