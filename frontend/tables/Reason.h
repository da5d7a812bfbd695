// Reason.h: why code is left to R, or is no faster than it is.
//
//   REASON(ForcesLate, "evaluates the argument `%0` late", Force)
//   L.giveUp({why::ForcesLate, Name});
//
// A reason names a row of Reasons.def, and is only put into words for the user. An argument is
// never searched for placeholders, so it may be any text. Giving too few or too many does not
// compile.
#pragma once

#include "llvm/ADT/ArrayRef.h"

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace rcc {

struct Node;

enum class ReasonId : std::uint16_t {
  None,
#define REASON(Id, ...) Id,
#include "frontend/tables/Reasons.def"
};

enum class Remedy : std::uint8_t {
  None,
  OfCause,
#define REMEDY(Id, ...) Id,
#include "frontend/tables/Remedies.def"
};

struct ReasonInfo {
  enum Occasion : std::uint8_t { Always, IfRepeated, IfInvariant };
  static constexpr std::string_view OccasionNames[] = {"always", "if repeated", "if invariant"};

  std::string_view Name, Message;
  Remedy Cure = Remedy::None;
  Occasion When = Always;

  /// With its placeholders. Empty unless the row has a remedy of its own.
  std::string_view advice() const;
};

/// In the order of the ids.
extern const llvm::ArrayRef<ReasonInfo> Reasons;

inline const ReasonInfo &infoOf(ReasonId Id) { return Reasons[static_cast<std::size_t>(Id)]; }

/// The number of arguments that a message takes.
constexpr std::size_t arityOf(std::string_view Message) {
  std::size_t Count = 0;
  for (std::size_t At = 0; At + 1 < Message.size(); ++At)
    if (Message[At] == '%')
      Count = std::max<std::size_t>(Count, Message[At + 1] - '0' + 1);
  return Count;
}

template <std::size_t Arity> struct ReasonRow {
  ReasonId Id = ReasonId::None;
};

namespace why {
#define REASON(Id, Message, ...) inline constexpr ReasonRow<arityOf(Message)> Id{ReasonId::Id};
#include "frontend/tables/Reasons.def"
} // namespace why

struct Reason {
  struct Argument;

  Reason();
  Reason(ReasonRow<0> Row);
  template <typename... Given> Reason(ReasonRow<sizeof...(Given)> Row, const Given &...Each);
  // Out of line, since hundreds of places make a reason.
  Reason(const Reason &);
  Reason(Reason &&) noexcept;
  Reason &operator=(const Reason &);
  Reason &operator=(Reason &&) noexcept;
  ~Reason();

  explicit operator bool() const { return Id != ReasonId::None; }
  const ReasonInfo &info() const { return infoOf(Id); }
  Reason blaming(const Node *At) const;

  std::string message() const;
  /// The row whose remedy applies: its own, or that of its cause.
  const ReasonInfo &adviser() const;
  /// Empty if there is none.
  std::string remedy() const;

  ReasonId Id = ReasonId::None;
  std::vector<Argument> Arguments;
  const Node *Blamed = nullptr; ///< For a reason about a whole loop, the code inside it.
};

/// Text, unless it has a `Cause`.
struct Reason::Argument {
  explicit Argument(std::string_view Text) : Text(Text) {}
  explicit Argument(Reason Cause) : Cause(std::move(Cause)) {}

  std::string Text;
  Reason Cause;
};

template <typename... Given>
Reason::Reason(ReasonRow<sizeof...(Given)> Row, const Given &...Each)
    : Id(Row.Id), Arguments{Argument(Each)...} {}

} // namespace rcc
