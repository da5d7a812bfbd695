// FuzzTest.cpp: random pragmas and damaged modules end in a result or a message, never in a crash.
//
// The seeds are fixed. RCC_FUZZ_FACTOR multiplies the number of rounds; see
// docs/internals/contributing.md.
#include "backend/Compile.h"
#include "metadata/ModuleReader.h"
#include "metadata/ModuleWriter.h"
#include "reflection/Stubs.h"
#include "support/Isolate.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/Support/MemoryBuffer.h"

#include <gtest/gtest.h>

#include <random>
#include <sys/resource.h>

using namespace llvm;
using namespace rcc;

namespace {

class Fuzz : public testing::Test {
protected:
  // A runaway allocation must fail the test, and not the machine. AddressSanitizer maps terabytes.
  void SetUp() override {
    getrlimit(RLIMIT_AS, &Usual);
    const rlimit Capped{std::min<rlim_t>(Usual.rlim_cur, rlim_t{6} << 30U), Usual.rlim_max};
    if (!__has_feature(address_sanitizer))
      setrlimit(RLIMIT_AS, &Capped);
  }
  void TearDown() override { setrlimit(RLIMIT_AS, &Usual); }

  static int rounds(int Least) {
    const char *Factor = std::getenv("RCC_FUZZ_FACTOR");
    int Times = 1;
    return Factor && to_integer(Factor, Times) ? Least * Times : Least;
  }

  static std::string fixture(const std::string &Name) {
    return (*MemoryBuffer::getFile(RCC_FIXTURES "/" + Name))->getBuffer().str();
  }

  size_t below(size_t Limit) { return Random() % Limit; }
  template <typename Items> auto oneOf(const Items &All) { return All[below(std::size(All))]; }

  /// Replaces a few short runs of `Text` with words, or with nothing.
  std::string spliced(std::string Text, ArrayRef<StringLiteral> Words) {
    for (size_t Left = 1 + below(3); Left > 0; --Left)
      Text.replace(below(Text.size() + 1), below(4), below(4) ? oneOf(Words).str() : "");
    return Text;
  }

  std::string damaged(std::string Bytes) {
    for (size_t Left = 1 + below(3); Left > 0; --Left)
      Bytes[below(Bytes.size())] ^= static_cast<char>(1 + below(255));
    return below(8) ? Bytes : Bytes.substr(0, below(Bytes.size()));
  }

  /// All that `rcc dump` and `--reflect` do with a file.
  static Error inspect(StringRef File) {
    LLVMContext Context;
    Expected<ParsedModule> Parsed = readModule({File, "fuzz.bc"}, Context);
    if (!Parsed)
      return Parsed.takeError();
    printExports(Parsed->Records, nulls());
    writeStubs(Parsed->Records, {.Name = "fuzz"});
    return Error::success();
  }

  static std::string failureOf(function_ref<Error()> Work) { return toString(runIsolated(Work)); }

  rlimit Usual{};
  std::mt19937 Random{2026}; // NOLINT(bugprone-random-generator-seed): a failure must repeat.
};

TEST_F(Fuzz, Pragmas) {
  constexpr StringLiteral Lines[] = {
      "rcc version(1)",
      "rcc precision(relaxed)",
      "rcc profile(restricted)",
      "rcc license(\"a\" \"b\")",
      "rcc slice(off)",
      "rcc export_type(pair)",
      "rcc r_source(\"f <- 1\")",
      "rcc reduce(total) accumulator(add)",
      "rcc reduce(whole) static initializer(start) accumulator(add) combiner(merge)",
      "rcc reduce(last) accumulator(add) outconverter(merge) halter(done)",
      "vendor(some, words)"};
  constexpr StringLiteral Words[] = {"(",
                                     ")",
                                     " ",
                                     ",",
                                     "\"",
                                     "'",
                                     "\\\n",
                                     "\n",
                                     "#",
                                     "/*",
                                     "//",
                                     "\xff",
                                     "0x",
                                     "1e999",
                                     "static",
                                     "add",
                                     "pair",
                                     "done",
                                     "merge",
                                     "total",
                                     "L\"w\"",
                                     "u8\"\"",
                                     "\"\\x\"",
                                     "\\u00e9",
                                     "MACRO",
                                     "int",
                                     "halter",
                                     "reduce",
                                     "_Pragma(\"rcc version(1)\")",
                                     "99999999999999999999"};
  const std::string Code =
      "\n#define MACRO (add)\n"
      "typedef struct { int a, b; } pair;\n"
      "static void start(double *sum) { *sum = 0; }\n"
      "static void add(double *sum, double in) { *sum += in; }\n"
      "static void merge(double *sum, const double *other) { *sum += *other; }\n"
      "static _Bool done(const double *sum) { return *sum > 9; }\n";
  int Accepted = 0;
  for (int Round = 0; Round < rounds(300); ++Round) {
    std::string Source = below(8) ? "#pragma rcc version(1)\n" : "";
    for (size_t Left = 1 + below(2); Left > 0; --Left)
      Source += "#pragma " + spliced(oneOf(Lines).str(), Words) + "\n";
    Source.insert(below(2) ? Source.size() : 0, Code);
    Compilation Result;
    ASSERT_EQ(failureOf([&] {
                Result = compileDialect("fuzz.c", Source, {.OptimizationLevel = 0});
                return Result.Output ? inspect(*Result.Output) : Error::success();
              }),
              "")
        << Source;
    ASSERT_NE(Result.Output.has_value(), StringRef(Result.Diagnostics).contains("error: "))
        << Source;
    Accepted += Result.Output.has_value();
  }
  EXPECT_GT(Accepted, 0);
}

TEST_F(Fuzz, DamagedBytesAreRefused) {
  const std::string Whole = fixture("format-2.bc");
  for (int Round = 0; Round < rounds(2000); ++Round)
    if (const std::string File = damaged(Whole); File != Whole)
      ASSERT_NE(toString(inspect(File)), "") << "round " << Round;
}

// It has no checksum, so some damage goes unnoticed, and some would crash LLVM's reader.
TEST_F(Fuzz, DamagedFormat1LeavesTheProcessRunning) {
  const std::string Whole = fixture("format-1.bc");
  int Refused = 0;
  for (int Round = 0; Round < rounds(300); ++Round)
    Refused += errorToBool(inspect(damaged(Whole)));
  EXPECT_GT(Refused, rounds(300) / 2);
}

// The checksum is right, as it would be after a fault in another release's writer.
TEST_F(Fuzz, Records) {
  constexpr StringLiteral Words[] = {
      "[",      "]",     "*",       "(",    ")",      "-",    "0",          "n",
      "/0",     "[n]",   "[]",      "[-1]", "const ", "void", "double",     "struct ",
      "vector", "input", "typedef", "enum", "\n",     "\xff", "4294967296", "9223372036854775807"};
  const std::string Whole = fixture("format-2.bc");
  int Accepted = 0;
  for (int Round = 0; Round < rounds(500); ++Round) {
    LLVMContext Context;
    const std::unique_ptr<Module> Code = cantFail(readModule({Whole, "whole.bc"}, Context)).Module;
    std::vector<std::pair<MDNode *, unsigned>> Fields;
    for (NamedMDNode &Table : Code->named_metadata())
      for (MDNode *Record : Table.operands())
        for (unsigned I = 0; Table.getName().starts_with("rcc.") && I < Record->getNumOperands();
             ++I)
          Fields.emplace_back(Record, I);
    auto TextOf = [](auto Field) {
      return cast<MDString>(Field.first->getOperand(Field.second))->getString().str();
    };
    std::string Changes;
    for (size_t Left = 1 + below(3); Left > 0; --Left) {
      const auto Field = oneOf(Fields);
      const std::string Text = below(2) ? TextOf(oneOf(Fields)) : spliced(TextOf(Field), Words);
      Changes += "'" + TextOf(Field) + "' became '" + Text + "'\n";
      Field.first->replaceOperandWith(Field.second, MDString::get(Context, Text));
    }
    const std::string File = writeModule(*Code, 3);
    ASSERT_EQ(failureOf([&] {
                Accepted += !errorToBool(inspect(File));
                return Error::success();
              }),
              "")
        << Changes;
  }
  EXPECT_GT(Accepted, 0);
}

} // namespace
