// WidenTest.cpp: random kernels must give the same bits in lanes as they do unoptimised.
//
// Every access and division that could trap is guarded in the kernel, and the arrays lie between
// pages that cannot be touched, so a masked-off lane that does either crashes the test.
// RCC_WIDEN_ROUNDS sets how many files are tried.
#include "metadata/ModuleReader.h"
#include "metadata/ModuleWriter.h"
#include "passes/Pipeline.h"
#include "passes/widening/LowerMasks.h"
#include "test/unit/DialectTest.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Verifier.h"

#include <sys/mman.h>

#include <bit>
#include <cmath>
#include <random>
#include <span>

using namespace rcc;

namespace {

constexpr int KernelsPerFile = 10;
constexpr rcc_index Length = 512; ///< A page of doubles.

using Launcher = int(rcc_index Count, rcc_index M, const double *In, const rcc_index *Keys,
                     double *Out, double *Rows, double *Totals);

constexpr const char *Prelude = R"(#pragma rcc version(1)
#pragma rcc slice(off)
typedef unsigned long word;
typedef struct { double sum, best; word hash; rcc_index at; } totals;
static void merge(totals *t, const totals *o) {
  t->sum += o->sum, t->best += o->best, t->hash = t->hash * 7 + o->hash, t->at += o->at;
}
static double settle(double v, word turns) {
  for (; turns % 5 != 0; turns++)
    if ((v = v * 0.5 + 1) > 3)
      return -v;
  return v;
}
static double across(double a, double b) {
  rcc_double4 v = {a, b, 1, a + b};
  v = v * v.wzxy + 0.25;
  return v.x - v.w;
}
static double tame(double v) { return __builtin_fabs(v) < 1e6 ? v : 0.75; }
)";

class Generator {
public:
  explicit Generator(unsigned Seed) : Random(Seed) {}

  /// A kernel, and the function `run<Number>` that launches it.
  std::string kernel(int Number) {
    const std::string Name = "k" + std::to_string(Number);
    Reduces = below(3) == 0;
    Updates = below(2) == 0;
    std::string Body = "double a = in[x], b = 0.5, c = m; word u = keys[x], v = x, w = m;\n" +
                       statements(0) + statements(0);
    if (below(4) == 0) // A loop inside a kernel gets the lanes, because the kernel itself cannot.
      Body = "volatile int once = 0; once; rcc_index rest = m * 5; if (x0 > 0) return;\n"
             "for (rcc_index x = 0; x < n - rest; x++) { rcc_independent(x, 1);\n" +
             Body + ending() + "}";
    else
      Body = "rcc_index x = x0;\n" + Body + ending();
    const std::string Parameters = "rcc_index n, rcc_index m, const double *restrict in, "
                                   "const rcc_index *restrict keys, double *restrict out, "
                                   "double *restrict rows";
    std::string Uniforms = "RCC_UNIFORM " + Parameters;
    for (auto At = Uniforms.find(','); At != std::string::npos; At = Uniforms.find(',', At + 1))
      Uniforms.insert(At + 1, " RCC_UNIFORM");
    const std::string State = Reduces ? "totals *t, " : "";
    return "RCC_INLINE void " + Name + "_body(" + State + Parameters +
           ", rcc_context context, rcc_index x0) {\n" + Body + "}\nstatic void " +
           (Reduces ? Name + "_step(" : "RCC_KERNEL " + Name + "(") + State + Uniforms +
           ", rcc_context context, rcc_index x) { " + Name + "_body(" + (Reduces ? "t, " : "") +
           "n, m, in, keys, out, rows, context, x); }\n" +
           (Reduces ? "#pragma rcc reduce(" + Name + ") static accumulator(" + Name +
                          "_step) combiner(merge)\n"
                    : "") +
           "int run" + std::to_string(Number) + "(" + Parameters + ", double *t) { return " +
           (Reduces ? "rcc_reduce(" + Name + ", n, (totals *)t" : "rcc_foreach(" + Name + ", n") +
           ", n, m, in, keys, out, rows); }\n";
  }

private:
  int below(std::size_t Limit) { return static_cast<int>(Random() % Limit); }

  /// One of the patterns, with each `$` and letter replaced by what that letter stands for.
  std::string pick(std::initializer_list<std::string_view> Patterns, int Depth) {
    std::string Text;
    std::string_view Pattern = std::data(Patterns)[below(Patterns.size())];
    for (std::size_t At = 0; At < Pattern.size(); ++At)
      Text += Pattern[At] == '$' ? expand(Pattern[++At], Depth + 1) : std::string(1, Pattern[At]);
    return Text;
  }

  std::string expand(char Kind, int Depth) {
    switch (Kind) {
    case 'd':
      return real(Depth);
    case 'w':
      return whole(Depth);
    case 'i':
      return index(Depth);
    case 't':
      return test(Depth);
    case 's':
      return statements(Depth);
    case 'l':
      return loopBody(Depth);
    case 'D':
      return pick({"a", "b", "c"}, Depth);
    case 'W':
      return pick({"u", "v", "w"}, Depth);
    default:
      return Loops > 0 ? "k" : "m";
    }
  }

  std::string index(int Depth) {
    return pick({"x", "x + $k", "x - $k", "n - 1 - x + m", "2 * x + $k", "$k * 100", "x + 500",
                 "(int)x - m", "(rcc_index)($W % 600)", "(signed char)x", "(x | 1) - 3"},
                Depth);
  }

  std::string real(int Depth) {
    if (Depth > 4)
      return pick({"$D", "$D", "1.25", "in[x]", "in[m]", "(double)(int)($W % 9)"}, Depth);
    return pick({"$D", "($d + $d)", "($d * $d)", "tame($d / $d)", "($t ? $d : $d)",
                 "__builtin_sqrt(__builtin_fabs($d))", "settle($d, $W)", "across($D, $d)",
                 "({ rcc_index i = $i; rcc_within(i, 512) ? in[i] : $D; })",
                 "({ rcc_index i = $i; rcc_within(i, 512) ? in[i] : $D; })", "rcc_sin(tame($d))",
                 "rcc_simd_exp($d, 0)"},
                Depth);
  }

  std::string whole(int Depth) {
    if (Depth > 4)
      return pick({"$W", "$W", "3", "(word)$k", "(word)x"}, Depth);
    return pick({"$W", "($w + $w)", "($w * 3 ^ $w)", "($w >> 1)", "($t ? $w : $w)", "(word)($i)",
                 "({ word d = $w % 4; d != 0 ? $w / d : 1; })",
                 "({ rcc_index i = $i; rcc_within(i, 512) ? keys[i] : $W; })"},
                Depth);
  }

  std::string test(int Depth) {
    if (Depth > 4)
      return pick({"m > 2", "$W % 3 == 0", "$D < 0.5", "$k % 2"}, Depth);
    return pick({"m > 2", "$k % 2", "$w % 3 == 0", "$d < $d", "($t && $t)", "($t || $t)",
                 "RCC_UNLIKELY($W % 23 == 0)", "$i < $i"},
                Depth);
  }

  std::string loopBody(int Depth) {
    ++Loops;
    std::string Text = statements(Depth) +
                       pick({"", "", "if ($t) break;", "if ($t) continue;", "if ($t) goto last;",
                             "if (!rcc_may_continue()) goto last;"},
                            Depth) +
                       pick({"", "$D = tame($d);", "$W += $w;"}, Depth);
    --Loops;
    return Text;
  }

  std::string statement(int Depth) {
    if (Updates && below(6) == 0)
      return pick({"out[x] += tame($d);", "rows[511 - x] = rows[511 - x] * 0.5 + $D;",
                   "if (x < 128) rows[4 * x + $W % 4 + 512] += 1;"},
                  Depth);
    if (Depth > 2 || below(3) == 0)
      return pick({"$D = tame($d);", "$D = tame($d);", "$W = $w;", "$W = $w;",
                   "rcc_require(context, $W % 4099 != 77);"},
                  Depth);
    return pick({"if ($t) { $s }", "if ($t) { $s } else { $s }", "if ($t) { $s } else { $s }",
                 "for (rcc_index k = 0; k < m; k++) { $l }",
                 "for (rcc_index k = 0, e = $w % 6; k < e; k++) { $l }",
                 "for (int k = x; k < (int)x + m; k++) { $l }",
                 "{ rcc_index k = 0; do { $l } while (++k < 5 && $t); }",
                 "switch ($w % 5) { case 0: $s case 1: case 4: $s break; default: $s }",
                 "if ($t) goto last;"},
                Depth);
  }

  std::string statements(int Depth) {
    std::string Text = statement(Depth) + "\n";
    return below(2) == 0 ? Text : Text + statement(Depth) + "\n";
  }

  std::string ending() {
    std::string Text = "goto last; last: out[x] = " + std::string(Updates ? "out[x] + " : "") +
                       "a + b * 3 + c * 5 + (u + v * 3 + w * 5) % 1000;\n";
    return !Reduces ? Text
                    : Text + pick({"t->sum += a;", "if (b > t->best) t->best = b, t->at = x;",
                                   "if ($t) { t->hash = t->hash * 3 + u; } else t->sum -= $D;",
                                   "for (word k = u % 3; k > 0; k--) t->at += k;"},
                                  2);
  }

  std::mt19937 Random;
  int Loops = 0;
  bool Reduces = false, Updates = false;
};

/// Memory with an inaccessible page on each side.
template <typename Element> class Fenced {
public:
  explicit Fenced(rcc_index Count) : Bytes(Count * sizeof(Element)) {
    Start = static_cast<char *>(
        mmap(nullptr, Bytes + 2 * Page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    mprotect(data(), Bytes, PROT_READ | PROT_WRITE);
  }
  ~Fenced() { munmap(Start, Bytes + 2 * Page); }
  Fenced(const Fenced &) = delete;
  Fenced &operator=(const Fenced &) = delete;

  Element *data() const { return reinterpret_cast<Element *>(Start + Page); }
  std::span<Element> all() const { return {data(), Bytes / sizeof(Element)}; }

private:
  static constexpr std::size_t Page = 1 << 16;
  std::size_t Bytes;
  char *Start;
};

/// The bits of all that a run writes; nothing, if it abandons its launch.
std::vector<std::uint64_t> outcomeOf(Launcher *Function, unsigned Seed) {
  std::mt19937 Random(Seed);
  Fenced<double> In(Length), Out(Length), Rows(2 * Length);
  Fenced<rcc_index> Keys(Length);
  for (auto [Number, Key] : llvm::zip(In.all(), Keys.all())) {
    Number = static_cast<double>(Random() % 4000) / 1000 - 2;
    Key = static_cast<rcc_index>(Random() % 1000);
  }
  const rcc_index Count = Seed % 2 == 0 ? Length : static_cast<rcc_index>(Random() % 100);
  std::array<double, 4> Totals{};
  if (Function(Count, static_cast<rcc_index>(Random() % 6), In.data(), Keys.data(), Out.data(),
               Rows.data(), Totals.data()) != 0)
    return {};
  std::vector<std::uint64_t> Bits;
  for (std::span<double> Written : {Out.all(), Rows.all(), std::span<double>(Totals)})
    for (double Number : Written)
      Bits.push_back(std::bit_cast<std::uint64_t>(Number));
  return Bits;
}

/// The module in lanes, and the number of its functions that got them.
std::pair<std::string, int> widened(const std::string &Bitcode, unsigned Lanes) {
  llvm::LLVMContext Context;
  ParsedModule Parsed = require(readModule({Bitcode, "module"}, Context));
  require(HostTarget::create(2, {.Lanes = Lanes})).optimize(*Parsed.Module);
  EXPECT_FALSE(llvm::verifyModule(*Parsed.Module, &llvm::errs()));
  auto IsWidened = [](const llvm::Function &F) { return F.hasFnAttribute(WidenedAttribute); };
  return {writeModule(*Parsed.Module, 0), llvm::count_if(*Parsed.Module, IsWidened)};
}

std::string bitcodeOf(const std::string &Source, unsigned Level) {
  Compilation Result =
      compileDialect("test.c", Source, {.OptimizationLevel = Level, .Flags = {"-w"}});
  if (!Result.Output)
    throw std::runtime_error(Result.Diagnostics);
  return *Result.Output;
}

TEST(Widening, RandomKernelsGiveTheSameBitsInLanes) {
  const char *Asked = std::getenv("RCC_WIDEN_ROUNDS");
  const int Rounds = Asked ? std::stoi(Asked) : 6;
  std::unique_ptr<Loader> JIT = require(Loader::create({}));
  setThreadCount(2);
  int Widened = 0, Compared = 0;
  for (int Round = 0; Round < Rounds; ++Round) {
    Generator Make(Round);
    std::vector<std::string> Kernels(KernelsPerFile);
    for (int Number = 0; Number < KernelsPerFile; ++Number)
      Kernels[Number] = Make.kernel(Number);
    const std::string Source = Prelude + llvm::join(Kernels, "");
    auto [Bitcode, Count] = widened(bitcodeOf(Source, 3), 4U << (Round % 3U));
    Widened += Count;
    auto Plain = require(loadInto(*JIT, bitcodeOf(Source, 0))),
         InLanes = require(loadInto(*JIT, Bitcode));
    for (auto [Number, Text] : llvm::enumerate(Kernels))
      for (unsigned Seed = 0; Seed < 8; ++Seed) {
        const std::string Name = "run" + std::to_string(Number);
        const std::vector<std::uint64_t> Expected = outcomeOf(Plain->address<Launcher>(Name), Seed);
        const std::vector<std::uint64_t> Found = outcomeOf(InLanes->address<Launcher>(Name), Seed);
        ASSERT_TRUE(Found == Expected) << "round " << Round << ", seed " << Seed << ", element "
                                       << std::ranges::mismatch(Found, Expected).in1 - Found.begin()
                                       << " of " << Found.size() << ":\n"
                                       << Text;
        Compared += !Expected.empty();
      }
  }
  RecordProperty("widened", Widened);
  EXPECT_GT(Widened, Rounds * KernelsPerFile * 2 / 3);
  EXPECT_GT(Compared, Rounds * KernelsPerFile * 6);
}

RCC_DIALECT_SUITE(WideningLaunch);

TEST_P(WideningLaunch, KeepsToIndexOrderInASerialGrid) {
  load(R"(
    static void RCC_KERNEL chain(RCC_UNIFORM double *values, RCC_UNIFORM int turns, rcc_index x) {
      double value = values[x];
      for (int turn = 0; turn < turns; turn++)
        value = value * 0.5 + value * 0.5 + 1;
      values[x + 1] = value;
    }
    int run(rcc_index n, double *values, int turns) {
      return rcc_foreach(chain, rcc_ordered(rcc_grid1(n), RCC_SERIAL), values, turns);
    })");
  std::vector<double> Values(1001);
  EXPECT_EQ(find<int(rcc_index, double *, int)>("run")(1000, Values.data(), 3), 0);
  EXPECT_EQ(Values.back(), 3000);
}

} // namespace
