// FrontendIRTest.cpp: what the IR's text cannot show: links that a pass has broken, and the tables.
#include "backend/Compile.h"
#include "frontend/passes/Pipeline.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"

#include <gtest/gtest.h>

using namespace rcc;

namespace {

constexpr llvm::StringLiteral Example = R"(body {
  %a: index = add 1, 2
  loop %k < %a {
    %b: index = negate %k
  }
})";

/// The fault that is reported when `Break` runs as a pass.
std::string faultOf(void (*Break)(RegionIR &)) {
  const auto Parsed = llvm::cantFail(parseIR({Example, "example"}));
  const Pass Passes[] = {pipeline().front(), {"careless", Break}, pipeline().back()};
  try {
    runPasses(Parsed->IR, Passes, {.Verifies = true});
  } catch (const std::logic_error &Fault) {
    return Fault.what();
  }
  return "";
}

ir::Op &loopOf(RegionIR &IR) { return *IR.Code.Body->Ops[1]; }

TEST(FrontendIR, AFaultNamesItsPass) {
  EXPECT_EQ(faultOf([](RegionIR &) {}), "");
  EXPECT_EQ(faultOf([](RegionIR &) { throw std::out_of_range("too far"); }),
            "in careless: too far");
}

TEST(FrontendIR, TheVerifierFindsBrokenLinks) {
  EXPECT_EQ(faultOf([](RegionIR &IR) { loopOf(IR).Bodies[0]->Ops[1]->Parent = IR.Code.Body; }),
            "in careless: `%b: index = negate %k`: its parent is not the block that holds it");
  EXPECT_EQ(faultOf([](RegionIR &IR) { loopOf(IR).Bodies[0]->Parent = IR.Code.Prologue; }),
            "in careless: `loop %k < %a`: its body has the wrong parent");
  EXPECT_EQ(faultOf([](RegionIR &IR) { IR.Code.Body->Ops.push_back(IR.Code.Body->Ops[0]); }),
            "in careless: `%a: index = add 1, 2`: it stands in two places");
  EXPECT_EQ(faultOf([](RegionIR &IR) { IR.Code.Body->Ops.erase(IR.Code.Body->Ops.begin()); }),
            "in careless: `loop %k < %a`: operand 1 is not defined on every path to here");
}

TEST(FrontendIR, EveryPassHasATest) {
  for (const Pass &Each : pipeline())
    EXPECT_TRUE(
        llvm::sys::fs::exists(RCC_FIXTURES "/../frontend/passes/" + llvm::Twine(Each.Name) + ".ir"))
        << Each.Name;
}

TEST(FrontendIR, ARoutineAndItsFormWithoutNADifferInNothingElse) {
  for (const ir::SymbolInfo &Row : ir::Symbols)
    if (Row.WithoutNA != rt::None) {
      EXPECT_EQ(ir::infoOf(Row.WithoutNA).Result, Row.Result) << Row.Name;
      EXPECT_EQ(ir::infoOf(Row.WithoutNA).Parameters, Row.Parameters) << Row.Name;
    }
}

/// A function that calls the routine with the row's types, and asserts the type of its result.
std::string callerOf(const ir::SymbolInfo &Routine) {
  std::vector<std::string> Parameters, Arguments;
  for (ir::Type Ty : Routine.parameters()) {
    Arguments.push_back("p" + std::to_string(Arguments.size()));
    const std::string_view InC = Ty == ir::Type::AnyPointer ? "int *" : infoOf(Ty).InC;
    Parameters.push_back(llvm::formatv("{0} {1}", InC, Arguments.back()));
  }
  return llvm::formatv(R"(__attribute__((unused)) static void calls_{0}({1}) {{
    _Static_assert(__builtin_types_compatible_p(__typeof__({0}({2})), {3}), "{0}");
    (void){0}({2});
  }
)",
                       Routine.Name, llvm::join(Parameters, ", "), llvm::join(Arguments, ", "),
                       infoOf(Routine.Result).InC);
}

TEST(FrontendIR, TheRoutinesAreDeclaredAsTheirRowsSay) {
  std::string Source = R"(#pragma rcc version(1)
#pragma clang diagnostic error "-Wfloat-conversion"
#pragma clang diagnostic error "-Wimplicit-int-float-conversion"
#pragma clang diagnostic error "-Wshorten-64-to-32"
)";
  for (const ir::SymbolInfo &Row : ir::Symbols)
    if (Row.IsRoutine)
      Source += callerOf(Row);
  const Compilation Result = compileDialect("routines.c", Source, {.OptimizationLevel = 0});
  EXPECT_EQ(Result.Diagnostics, "");
  EXPECT_TRUE(Result.Output);
}

TEST(FrontendIR, DamagedTextIsRefusedWithoutACrash) {
  const auto File = llvm::MemoryBuffer::getFile(RCC_FIXTURES "/../frontend/ir/round-trip.ir");
  ASSERT_TRUE(File);
  const llvm::StringRef Text = (*File)->getBuffer();
  std::size_t Refused = 0;
  for (std::size_t Gap = 0; Gap < Text.size(); Gap += 3)
    for (const std::string &Damaged :
         {Text.take_front(Gap).str(), (Text.take_front(Gap) + Text.drop_front(Gap + 1)).str()}) {
      auto Parsed = parseIR({Damaged, "damaged"});
      Refused += llvm::errorToBool(Parsed ? verifyIR((*Parsed)->IR) : Parsed.takeError());
    }
  EXPECT_GT(Refused, Text.size() / 3);
}

} // namespace
