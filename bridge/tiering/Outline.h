// Outline.h: a function's code as it was written, and what follows what in it.
//
// Its nodes have the numbers that the front end gives them, but nothing is resolved, so it stays
// true whatever the names mean.
#pragma once

#include "bridge/r/Reader.h"

namespace rcc {

/// Where control is, between two steps of byte code or native code.
struct Position {
  enum Kind : std::uint8_t { Before, Head, After };

  Kind Is = Before;
  const Node *At = nullptr;

  bool operator==(const Position &) const = default;
};

class Outline {
public:
  Outline(SEXP Formals, SEXP Body);

  const Node &literal() const { return *Literal; }
  const Node &body() const { return Literal->last(); }
  std::size_t size() const { return Nodes.size(); }
  const Node &node(int Id) const { return *Nodes[Id]; }
  /// With all below it, in inner functions too.
  std::size_t sizeOf(const Node &N) const { return Sizes[N.Id]; }
  const Node *parentOf(const Node &N) const { return Parents[N.Id]; }

  /// The formals, and the variables that it assigns.
  const NameSet &locals() const { return Locals; }
  bool hasLoop() const { return HasLoop; }

  /// Whether only braces, branches and loops are around it.
  bool isStatement(const Node &N) const;
  /// Whether its value is the function's.
  bool isTail(const Node &Statement) const;
  /// The loop whose iteration control is in. At a head, that is the loop itself.
  const Node *loopAround(Position Here) const;
  /// The statement that comes next in the same iteration, or outside all loops. It may be a block.
  const Node *following(const Node &Statement) const;
  /// Of the innermost statement in braces that `N` is part of; NULL if there is none.
  SEXP sourceReferenceOf(const Node &N) const;

private:
  void number(Node &N, const Node *Parent);

  std::unique_ptr<Node> Literal;
  std::vector<const Node *> Nodes, Parents;
  std::vector<std::size_t> Sizes;
  NameSet Locals;
  bool HasLoop = false;
};

} // namespace rcc
