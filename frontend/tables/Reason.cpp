#include "frontend/tables/Reason.h"

namespace rcc {
namespace {

using enum Remedy;
using enum ReasonInfo::Occasion;

constexpr ReasonInfo Rows[] = {
    {},
#define REASON(Id, ...) {#Id, __VA_ARGS__},
#include "frontend/tables/Reasons.def"
};

constexpr std::string_view Advice[] = {
    "",
    "",
#define REMEDY(Id, Text) std::string_view(Text),
#include "frontend/tables/Remedies.def"
};

std::string fill(std::string_view Pattern, llvm::ArrayRef<Reason::Argument> Arguments) {
  std::string Text;
  for (std::size_t At = 0; At < Pattern.size(); ++At) {
    if (Pattern[At] != '%') {
      Text += Pattern[At];
      continue;
    }
    const Reason::Argument &Given = Arguments[Pattern[++At] - '0'];
    Text += Given.Cause ? Given.Cause.message() : Given.Text;
  }
  return Text;
}

} // namespace

constinit const llvm::ArrayRef<ReasonInfo> Reasons = Rows;

std::string_view ReasonInfo::advice() const { return Advice[static_cast<std::size_t>(Cure)]; }

Reason::Reason() = default;
Reason::Reason(ReasonRow<0> Row) : Id(Row.Id) {}
Reason::Reason(const Reason &) = default;
Reason::Reason(Reason &&) noexcept = default;
Reason &Reason::operator=(const Reason &) = default;
Reason &Reason::operator=(Reason &&) noexcept = default;
Reason::~Reason() = default;

Reason Reason::blaming(const Node *At) const {
  Reason Copy = *this;
  Copy.Blamed = At;
  return Copy;
}

std::string Reason::message() const { return fill(info().Message, Arguments); }

const ReasonInfo &Reason::adviser() const {
  return info().Cure == OfCause ? Arguments.back().Cause.info() : info();
}

std::string Reason::remedy() const { return fill(adviser().advice(), Arguments); }

} // namespace rcc
