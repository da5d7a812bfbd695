#include "backend/slicer/Symbols.h"

#include "backend/slicer/Text.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

namespace rcc::slicer {

std::string printInteger(std::int64_t Value) {
  switch (Value) {
  case INT32_MAX:
    return "__INT_MAX__";
  case INT32_MIN:
    return "(-__INT_MAX__ - 1)";
  case INT64_MAX:
    return "__INT64_MAX__";
  case INT64_MIN:
    return "(-__INT64_MAX__ - 1)";
  default:
    return std::to_string(Value);
  }
}

Polynomial Symbols::add(Symbol New) {
  Table.push_back(std::move(New));
  return {{static_cast<SymbolID>(Table.size() - 1)}, 1};
}

Polynomial Symbols::invariant(const std::string &Text, const Risks &Taken) {
  auto Found = llvm::find_if(Table, [&](const Symbol &Old) { return Old.Text == Text; });
  if (Found == Table.end())
    return add({Text, Taken});
  return {{static_cast<SymbolID>(Found - Table.begin())}, 1};
}

Polynomial Symbols::counter(const Polynomial &Low, const Polynomial &High) {
  Risks Taken = risksOf(Low);
  Taken.merge(risksOf(High));
  return add({"", Taken, Low, High}).relyingOn(Low).relyingOn(High);
}

std::vector<SymbolID> Symbols::countersOf(const Polynomial &Value) const {
  std::vector<SymbolID> Counters;
  for (SymbolID Each : Value.symbols())
    if (Table[Each].Text.empty())
      Counters.push_back(Each);
  return Counters;
}

Polynomial Symbols::offsetOf(const Polynomial &Value) const {
  Polynomial Offset = Value;
  for (SymbolID Counter : countersOf(Value))
    Offset = Offset.without(Counter);
  return Offset;
}

bool Symbols::isInvariant(const Polynomial &Value) const {
  return Value.Provisos.empty() && countersOf(Value).empty();
}

std::optional<Range> Symbols::constantSpan(const Polynomial &Value) const {
  std::optional<std::int64_t> Offset = offsetOf(Value).constant();
  if (!Offset)
    return std::nullopt;
  Range Span{*Offset, *Offset};
  for (SymbolID Counter : countersOf(Value)) {
    std::optional<std::int64_t> Factor = Value.coefficientOf(Counter).constant();
    std::optional<Range> Low = constantSpan(Table[Counter].Low);
    std::optional<Range> High = constantSpan(Table[Counter].High);
    std::int64_t First = 0, Last = 0;
    if (!Factor || !Low || !High || llvm::MulOverflow(*Factor, Low->Low, First) ||
        llvm::MulOverflow(*Factor, std::max(Low->Low, High->High), Last) ||
        llvm::AddOverflow(Span.Low, std::min(First, Last), Span.Low) ||
        llvm::AddOverflow(Span.High, std::max(First, Last), Span.High))
      return std::nullopt;
  }
  return Span;
}

bool Symbols::isKnownWithin(const Polynomial &Value, Range Limits) const {
  if (Limits.contains(constantSpan(Value).value_or(Range{INT64_MIN, INT64_MAX})))
    return true;
  return llvm::any_of(llvm::make_range(Known.equal_range(Value.Terms)),
                      [&](const auto &Fact) { return Limits.contains(Fact.second); });
}

Polynomial Symbols::assumeWithin(const Polynomial &Value, Range Limits) {
  Polynomial Result = Value;
  if (!isKnownWithin(Value, Limits)) {
    Result.Provisos.insert(Provisos.size());
    Provisos.emplace_back(Value, Limits);
  }
  return Result;
}

Risks Symbols::risksOf(const Polynomial &Value) const {
  Risks Taken;
  for (SymbolID Each : Value.symbols())
    Taken.insert(Table[Each].Taken.begin(), Table[Each].Taken.end());
  return Taken;
}

bool Symbols::areAccepted(const Risks &Taken) const {
  return std::ranges::includes(Accepted, Taken);
}

bool Symbols::canTestProvisos(const Polynomial &Value) const {
  return llvm::all_of(Value.Provisos,
                      [&](ProvisoID Proviso) { return canEvaluate(Provisos[Proviso].first); });
}

// Arithmetic is unsigned, since it may overflow in a test although the nest would never do it.
std::string Symbols::print(const Polynomial &Value) const {
  if (std::optional<std::int64_t> Constant = Value.constant())
    return printInteger(*Constant);
  const auto &[Product, Coefficient] = *Value.Terms.begin();
  if (Value.Terms.size() == 1 && Product.size() == 1 && Coefficient == 1)
    return Table[Product[0]].Text;
  std::string Sum;
  for (const auto &[Product, Coefficient] : llvm::reverse(Value.Terms)) {
    Sum += Sum.empty() ? (Coefficient < 0 ? "-" : "") : (Coefficient < 0 ? " - " : " + ");
    Sum += llvm::utostr(llvm::AbsoluteValue(Coefficient)) + "ull";
    for (SymbolID Factor : Product)
      Sum += " * " + Table[Factor].Text;
  }
  return "(rcc_index)(" + Sum + ")";
}

std::string Symbols::printCounter(const Symbol &Counter) const {
  if (Counter.Low.isZero() && countersOf(Counter.High).empty())
    return "rcc_below(" + print(Counter.High + 1) + ")";
  return call("rcc_between", {printSpan(Counter.Low), printSpan(Counter.High)});
}

std::string Symbols::printSpan(const Polynomial &Value) const {
  Polynomial Offset = offsetOf(Value);
  std::vector<SymbolID> Counters = countersOf(Value);
  std::string Span = Offset.isZero() && !Counters.empty() ? "" : "rcc_at(" + print(Offset) + ")";
  for (SymbolID Counter : Counters) {
    std::string Term = printCounter(Table[Counter]);
    if (Polynomial Factor = Value.coefficientOf(Counter); Factor != 1)
      Term = call("rcc_scaled", {print(Factor), Term});
    Span = Span.empty() ? Term : call("rcc_shifted", {Span, Term});
  }
  return Span;
}

std::string Symbols::printTest(ProvisoID Proviso) const {
  const auto &[Value, Limits] = Provisos[Proviso];
  return call("rcc_is_inside",
              {printSpan(Value), printInteger(Limits.Low), printInteger(Limits.High)});
}

} // namespace rcc::slicer
