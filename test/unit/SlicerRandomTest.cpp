// SlicerRandomTest.cpp: random loop nests must give the same memory, sliced or not.
//
// Subscripts are near misses of those that can be sliced, and the arrays lie in one pool, apart or
// overlapping. Values are unsigned, so that no program has undefined behaviour. RCC_SLICER_ROUNDS
// sets how many files are tried.
#include "test/unit/SlicerTest.h"

#include <random>

using namespace rcc;

namespace {

constexpr int FunctionsPerFile = 24, RunsPerFunction = 12, PoolSize = 1 << 17;

using Function = void(int N, int M, int K, int S, unsigned *A, unsigned *B, unsigned *C, void *Rows,
                      unsigned *Total, unsigned *Out);

constexpr const char *Prelude = R"(#pragma rcc version(1)
typedef struct { unsigned u, v; } pair;
#define LEAST(a, b) ((a) < (b) ? (a) : (b))
static long at(long row, long column, long width) { return row * width + column; }
static void put(unsigned *to, unsigned value) { *to = *to * 3 + value; }
static void fill(unsigned *to, int count, unsigned value) {
  for (int e = 0; e < count; e++)
    to[e] += value + e;
}
static unsigned gather(const unsigned *from, int count) {
  unsigned sum = 0;
  for (int e = count - 1; e >= 0; --e)
    sum = sum * 5 + from[e];
  return sum;
}
)";

class Generator {
public:
  explicit Generator(unsigned Seed) : Random(Seed) {}

  int below(std::size_t Limit) { return static_cast<int>(Random() % Limit); }

  std::string function(const std::string &Name) {
    return "void " + Name + R"((int n, int m, int k, int s, unsigned *a, unsigned *b, unsigned *c,
    void *cells, unsigned *total, unsigned *out) {
  unsigned (*t)[m + 3] = cells, sum = 1, low = -5, temp = 2, counts[4] = {0};
  pair *p = cells;
  int i = 1, j = 2, h = 3, w = 0;
)" + loop() +
           "  out[0] = sum, out[1] = low, out[2] = counts[0] + 7 * counts[3];\n" +
           pick({"", "", "", "  out[3] = temp;\n", "  out[4] = w;\n"}) +
           pick({"", "  out[5] = i + 99 * j + 9999 * h;\n"}) + "}\n";
  }

private:
  bool chance(int Percent) { return below(100) < Percent; }
  std::string pick(const std::vector<std::string> &Choices) {
    return Choices[below(Choices.size())];
  }
  std::string counter() { return pick(Counters); }

  std::string header(const std::string &I) {
    std::string Type = pick({"", "", "int ", "int ", "long ", "short ", "unsigned ",
                             "unsigned long ", "unsigned char "});
    std::string Size =
        pick({"n", "n", "m", "m", "3", "n + 1", "2 * m", "(int)(c[0] & 7)", "n / 2"});
    std::string Start = pick({"0", "0", "0", "1", "k"});
    if (!Counters.empty() && chance(25))
      (chance(50) ? Size : Start) = "(" + counter() + " & 7) + 1";
    else if (!Counters.empty() && chance(15) && IsSmall)
      (chance(50) ? Size : Start) = counter() + pick({"", " + 1"});
    else if (!Counters.empty() && chance(10) && IsSmall)
      Size = (Start = counter() + " * m") + pick({" + m", " + 3"});
    IsSmall &= Start.find('*') == std::string::npos;
    if (chance(4) && IsSmall) {
      IsSmall = false;
      return "unsigned char " + I + " = 253; " + I + " != n; " + I + "++";
    }
    std::string Init = Type + I + " = ";
    if (chance(75))
      return Init + Start + "; " + pick({I + " < " + Size, I + " <= " + Size, Size + " > " + I}) +
             "; " +
             pick({I + "++", I + "++", "++" + I, I + " += 2", I + " += s", I + " = s + " + I});
    if (Type.starts_with("unsigned"))
      return Init + Size + "; " + I + pick({" > 0", " != 0", " >= 1"}) + "; " + I + "--";
    return Init + Size + "; " + I + pick({" >= ", " > "}) + "(int)(" + Start + "); " +
           pick({I + "--", I + " -= s", I + " += -2"});
  }

  std::string loop() {
    std::string Name(1, "ijh"[Counters.size()]), Header = header(Name);
    Counters.push_back(Name);
    std::string Text = "#pragma rcc slice(on)\nfor (" + Header + ") {\n";
    Usual = subscript();
    if (Counters.size() < 3 && chance(55))
      Text += (chance(25) ? statement() : "") + loop();
    else
      Text += statement();
    while (chance(25))
      Text += statement();
    Counters.pop_back();
    Usual = Counters.empty() ? "" : subscript();
    IsSmall |= Counters.empty();
    return Text + "}\n";
  }

  std::string subscript() {
    std::string Sum;
    for (const std::string &Counter : Counters)
      if (chance(85))
        Sum += Counter +
               pick({"", "", "", " * n", " * m", " * m", " * s", " * 2", " * 3", " * 8"}) +
               pick({" + ", " + ", " + ", " - "});
    if (Counters.size() > 1 && chance(15))
      Sum = "at(" + counter() + ", " + counter() + ", " + pick({"n", "m", "m + 1"}) + ") + ";
    return Sum + pick({"0", "0", "0", "0", "1", "k", "w"});
  }

  /// Mostly the same as its neighbours, or nearly so.
  std::string index() {
    std::string Sum = chance(75) ? Usual : subscript();
    if (chance(20))
      Sum += pick({" + 1", " - 1", " + 2", " + m", " - n", " + n * m", " + k"});
    return pick({"(int)", "(int)", "(int)", "(int)", "(short)", "(signed char)",
                 "(unsigned char)"}) +
           "(" + Sum + ")";
  }

  std::string element(bool IsWritten) {
    if (chance(12))
      return "t[" + index() + "][" + pick({"0", "1", "2", "(" + counter() + " & 1)"}) + "]";
    if (chance(12))
      return "p[" + index() + "]." + pick({"u", "v"});
    return (IsWritten ? pick({"a", "a", "a", "b"}) : pick({"a", "b", "b", "c", "c"})) + "[" +
           index() + "]";
  }

  std::string value() {
    if (chance(10))
      return pick({"temp", "temp", "sum", "*total", "low", "counts[1]"});
    if (chance(10))
      return "gather(" + pick({"a", "b", "c"}) + " + " + index() + ", " + pick({"m", "2"}) + ")";
    std::string Simple = chance(70) ? element(false) : "(unsigned)" + counter();
    return chance(30) ? Simple + " * 7 + " + value() : Simple;
  }

  std::string statement() {
    std::string Value = value(), Target = element(true);
    if (chance(12))
      return "if ((" + Value + ") & 1) " +
             (chance(25) ? "continue;\n" : "{\n" + statement() + "}\n");
    if (chance(12))
      return pick({"temp = " + Value + ";\n", "w = " + counter() + " & 3;\n",
                   "w = (signed char)" + counter() + " * 2;\n"}) +
             statement();
    if (chance(20))
      return pick({"sum += " + Value, "sum = " + Value + " + sum", "sum *= " + Value,
                   "*total ^= " + Value, "low = LEAST(low, " + Value + ")",
                   "counts[(" + Value + ") & 3]++"}) +
             ";\n";
    if (chance(20))
      return pick({"put(&" + Target + ", " + Value + ");\n",
                   "fill(a + " + index() + ", " + pick({"m", "2", "s"}) + ", " + Value + ");\n",
                   "{ unsigned *row = a + " + index() + "; row[0] = row[" + pick({"0", "1"}) +
                       "] * 3 + " + Value + "; }\n"});
    return Target + pick({" = ", " += ", " = 3 * " + Target + " + "}) + Value + ";\n";
  }

  std::mt19937 Random;
  std::vector<std::string> Counters;
  std::string Usual;
  /// No counter can be large, so that it may be a factor of another's start.
  bool IsSmall = true;
};

using RandomSlicing = SlicerTest;
INSTANTIATE_TEST_SUITE_P(Level, RandomSlicing, testing::Values(0U, 3U),
                         testing::PrintToStringParamName());

TEST_P(RandomSlicing, GivesTheSerialResult) {
  const char *Asked = std::getenv("RCC_SLICER_ROUNDS");
  const long Rounds = Asked ? std::strtol(Asked, nullptr, 10) : GetParam() == 0 ? 8 : 1;
  std::vector<unsigned> Start(PoolSize);
  for (auto [At, Cell] : llvm::enumerate(Start))
    Cell = At * At * 2654435761U >> 7;
  LaunchCount = 0;
  for (long Round = 0; Round < Rounds; ++Round) {
    Generator Make(4 * Round + GetParam());
    std::vector<std::string> Texts;
    std::string Source = Prelude;
    for (int Number = 0; Number < FunctionsPerFile; ++Number)
      Source += Texts.emplace_back(Make.function("f" + std::to_string(Number)));
    std::unique_ptr<LoadedModule> Modules[] = {load(Source, Serial),
                                               load(Source, Backwards, Round % 2 ? "xzy" : "zyx")};
    for (int Run = 0; Run < FunctionsPerFile * RunsPerFunction; ++Run) {
      std::array Sizes = {Make.below(7), Make.below(7), Make.below(4), Make.below(3) + 1};
      std::array<int, 5> At{};
      for (auto [Which, Offset] : llvm::enumerate(At))
        Offset = PoolSize / 2 + (Make.below(6) ? 1500 * static_cast<int>(Which) : Make.below(24));
      std::vector<unsigned> Pools[] = {Start, Start};
      for (Version Each : {Serial, Backwards}) {
        unsigned *Pool = Pools[Each].data();
        find<Function>(*Modules[Each], "f" + std::to_string(Run % FunctionsPerFile))(
            Sizes[0], Sizes[1], Sizes[2], Sizes[3], Pool + At[0], Pool + At[1], Pool + At[2],
            Pool + At[3], Pool + At[4], Pool);
      }
      ASSERT_TRUE(Pools[Serial] == Pools[Backwards])
          << Texts[Run % FunctionsPerFile] << "n, m, k, s = " << testing::PrintToString(Sizes)
          << "\na, b, c, cells, total at " << testing::PrintToString(At);
    }
  }
  EXPECT_GT(LaunchCount, Rounds * FunctionsPerFile);
}

} // namespace
