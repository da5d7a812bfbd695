// Tree.h: a map from numbers to pointers that is never changed in place (a Patricia tree).
//
// Every path has its own state. Copying one of these is free, and comparing two takes time in
// proportion to their difference, which keeps a function with thousands of branches linear.
#pragma once

#include "llvm/Support/Allocator.h"

#include <bit>

namespace rcc::analysis {

template <typename Item> class Tree {
public:
  /// Null if there is none.
  const Item *operator[](unsigned Key) const { return find(Root, Key); }

  void set(llvm::BumpPtrAllocator &Arena, unsigned Key, const Item *Value) {
    Root = insert(Arena, Root, new (Arena) Node{Key, 0, {.Value = Value}});
  }

  /// Removes the keys that have `Bit`, above which no key has any.
  void removeAllWith(unsigned Bit) {
    if (Root && Root->Bit == Bit)
      Root = Root->Children[0];
    else if (Root && (Root->Key & Bit) != 0)
      Root = nullptr;
  }

  /// Calls `Visit(Key, Ours, Theirs)` for each of our items that `Other` lacks or replaces.
  template <typename Visitor> void forEachNotIn(const Tree &Other, const Visitor &Visit) const {
    compare(Root, Other.Root, Visit);
  }

private:
  /// The keys below a node agree with `Key` above `Bit`, and differ in `Bit`. A leaf's is 0.
  struct Node {
    unsigned Key, Bit;
    union {
      const Item *Value;
      const Node *Children[2];
    };

    bool covers(unsigned Other) const { return Bit != 0 && std::bit_floor(Key ^ Other) <= Bit; }
    const Node *towards(unsigned Other) const { return Children[(Other & Bit) != 0]; }
  };

  static const Item *find(const Node *At, unsigned Key) {
    while (At && At->Bit != 0)
      At = At->towards(Key);
    return At && At->Key == Key ? At->Value : nullptr;
  }

  static const Node *insert(llvm::BumpPtrAllocator &Arena, const Node *At, const Node *Leaf) {
    if (!At || (At->Bit == 0 && At->Key == Leaf->Key))
      return Leaf;
    const bool IsInside = At->covers(Leaf->Key);
    Node *Branch = new (Arena)
        Node(IsInside ? *At
                      : Node{At->Key, std::bit_floor(At->Key ^ Leaf->Key), {.Children = {At, At}}});
    const Node *&Child = Branch->Children[(Leaf->Key & Branch->Bit) != 0];
    Child = IsInside ? insert(Arena, Child, Leaf) : Leaf;
    return Branch;
  }

  template <typename Visitor>
  static void compare(const Node *Ours, const Node *Theirs, const Visitor &Visit) {
    while (Ours && Theirs && Theirs->Bit > Ours->Bit)
      Theirs = Theirs->towards(Ours->Key);
    if (!Ours || Ours == Theirs)
      return;
    if (Ours->Bit != 0) {
      compare(Ours->Children[0], Theirs, Visit);
      compare(Ours->Children[1], Theirs, Visit);
    } else if (const Item *Other = find(Theirs, Ours->Key); Ours->Value && Ours->Value != Other) {
      Visit(Ours->Key, Ours->Value, Other);
    }
  }

  const Node *Root = nullptr;
};

} // namespace rcc::analysis
