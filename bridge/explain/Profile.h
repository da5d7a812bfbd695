// Profile.h: where the time of a function's latest call went, from the sampler's tags.
#pragma once

#include "bridge/tiering/Body.h"

namespace rcc {

/// The time of one statement in one tier.
struct Spent {
  enum Kind : std::uint8_t { Compiled, InRoutine, Interpreted };
  static constexpr const char *Names[] = {"compiled", "routines", "interpreter"};

  const Body *Owner;
  const Node *Statement;
  const Node *Anchor; ///< The root's code that leads to it, if that is known.
  Kind Is;
  bool IsInRegion;
  Seconds Time;
  std::string Function; ///< Its name, if it has one.
  int Line;             ///< By its source reference; 0 if it has none.
};

class Profile {
public:
  /// Not for use inside callR().
  explicit Profile(const Body &Root);

  /// The root, and the functions that have run since it began, with its code that leads to each.
  std::vector<std::pair<const Body *, const Node *>> Bodies;
  std::vector<Spent> Statements;
  Seconds Running = 0, Compiling = 0;

private:
  /// Who has a tag.
  struct Holder {
    const Body *Owner;
    const Version *Region; ///< Null for byte code.
    std::size_t Count;
  };

  void findTags();
  void findBodies();
  std::pair<const Body *, TaggedCode> codeOf(sampler::Tag Seen) const;
  const Node *anchorOf(const Body &Owner, const Node *Own) const;

  const Body &Root;
  std::map<sampler::Tag, Holder> Holders; ///< By the first of their tags.
};

} // namespace rcc
