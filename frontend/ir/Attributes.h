// Attributes.h: the `key` and `key=value` parts of the IR's text, for its printer and its parser.
//
//   site 2 node=5 lanes        guard 7 then=retry exit=1 assumes=hoisted:5
//
// Each function hands the fields of one record to `Visit`, so the two cannot disagree. A field that
// has its default value is left out of the text.
#pragma once

#include "frontend/ir/RegionIR.h"

#include "llvm/ADT/StringExtras.h"

#include <bit>

namespace rcc::text {

constexpr std::pair<Guard::Action, std::string_view> Actions[] = {{Guard::Proceed, "proceed"},
                                                                  {Guard::Deoptimise, "deoptimise"},
                                                                  {Guard::Retry, "retry"},
                                                                  {Guard::Force, "force"},
                                                                  {Guard::Abandon, "abandon"}};

constexpr std::pair<Assumption, std::string_view> Assumptions[] = {
#define ASSUMPTION(Id, Name) {Assumption::Id, Name},
#include "frontend/interface/Assumptions.def"
};

constexpr std::pair<std::uint8_t, std::string_view> Marks[] = {{ir::mark::Rare, "rare"},
                                                               {ir::mark::Deferred, "deferred"},
                                                               {ir::mark::Immovable, "immovable"},
                                                               {ir::mark::Extent, "extent"},
                                                               {ir::mark::Recurring, "recurring"}};

/// A field that is true, unless its key is there.
struct Unless {
  bool &Field;
};

/// A field that has `Bit` if its key is there.
struct Marked {
  std::uint8_t &Field;
  std::uint8_t Bit;
};

struct Header {
  int Point = 0, Buffers = 0;
  bool IsExposed = false, ForDevice = false, IsPortable = false, MakesKernels = true;
  bool NotesProgress = false;
  int FailurePeriod = 0;
};

void attributes(Header &Top, auto &&Visit) {
  Visit("point", Top.Point);
  Visit("buffers", Top.Buffers);
  Visit("exposed", Top.IsExposed);
  Visit("device", Top.ForDevice);
  Visit("portable", Top.IsPortable);
  Visit("no_kernels", Unless{Top.MakesKernels});
  Visit("progress", Top.NotesProgress);
  Visit("fail_every", Top.FailurePeriod);
}

void attributes(ReportedLoop &Reported, auto &&Visit) {
  Visit("node", Reported.Code);
  Visit("lanes", Reported.UsesLanes);
  Visit("serial", Reported.WhySerial);
  Visit("scalar", Reported.WhyScalar);
}

void attributes(Guard &Way, auto &&Visit) {
  Visit("then", Way.Then);
  Visit("exit", Way.Exit);
  Visit("node", Way.At);
  Visit("assumes", Way.Assumed);
  Visit("reason", Way.Why);
}

void attributes(ir::Op &Each, auto &&Visit) {
  for (auto [Bit, Key] : Marks)
    Visit(Key, Marked{Each.Marks, Bit});
  Visit("magnitude", Each.Magnitude);
  Visit("length", Each.Length);
  Visit("position", Each.Position);
  if (ir::LoopFacts *Facts = Each.Facts) {
    Visit("site", Facts->Site);
    Visit("entry", Facts->EntryGuard);
    Visit("once", Unless{Facts->Repeats});
    Visit("elementwise", Facts->IsElementwise);
    Visit("in_place", Unless{Facts->CanRerun});
    Visit("serial", Facts->WhySerial);
  }
}

/// The doubles that have no digits, by their bits.
constexpr std::pair<std::int64_t, std::string_view> SpecialReals[] = {
    {std::bit_cast<std::int64_t>(RCC_NA_REAL), "NA_real_"},
    {std::bit_cast<std::int64_t>(RCC_NAN), "NaN"},
    {std::bit_cast<std::int64_t>(RCC_INF), "Inf"},
    {std::bit_cast<std::int64_t>(-RCC_INF), "-Inf"}};

inline bool isWordLetter(char Letter) { return llvm::isAlnum(Letter) || Letter == '_'; }

} // namespace rcc::text
