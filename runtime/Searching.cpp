// Searching.cpp: order(), median(), match(), anyDuplicated() and findInterval() of plain numbers.
//
// Sorting and hashing work on 64-bit keys, which are equal exactly when R takes the numbers to be:
// 0 and -0 share a key, and so do NaNs that differ only in bits that R ignores.
#include "runtime/Searching.h"

#include "rt_headers/rcc_routines.h"
#include "rt_headers/rcc_scalar.h"

#include <algorithm>
#include <array>
#include <bit>
#include <climits>
#include <cmath>
#include <numeric>

namespace rcc {
namespace {

using Key = std::uint64_t;

/// Uninitialised room, which is on the stack if it is small.
template <typename Item> class Scratch {
public:
  explicit Scratch(std::size_t Count) {
    if (Count > Near.size())
      Far.reset(Data = new (std::nothrow) Item[Count]);
  }

  /// Null if memory ran out.
  Item *data() const { return Data; }

private:
  std::array<Item, 256> Near;
  std::unique_ptr<Item[]> Far;
  Item *Data = Near.data();
};

Key bitsOf(double Number) { return std::bit_cast<Key>(Number + 0.0); }

// ---- Sorting

struct Entry {
  Key Rank;
  int Position;
};

Key rankOf(double Number, bool Decreasing) {
  constexpr Key Sign = Key{1} << 63U;
  Key Bits = bitsOf(Number), Rising = Bits & Sign ? ~Bits : Bits | Sign;
  return std::isnan(Number) ? ~Key{0} : Decreasing ? ~Rising : Rising;
}

Key rankOf(int Number, bool Decreasing) {
  const std::int64_t Wide = Decreasing ? -std::int64_t{Number} : Number;
  return Number == RCC_NA_INT ? Key{1} << 32U : static_cast<Key>(Wide - RCC_NA_INT);
}

void insertionSort(std::span<Entry> Items) {
  for (std::size_t Next = 1; Next < Items.size(); ++Next) {
    const Entry Moving = Items[Next];
    std::size_t Hole = Next;
    for (; Hole > 0 && Items[Hole - 1].Rank > Moving.Rank; --Hole)
      Items[Hole] = Items[Hole - 1];
    Items[Hole] = Moving;
  }
}

/// A stable sort by the leading bits in which the keys differ, and then of each bucket in turn.
void radixSort(std::span<Entry> Items, Entry *Spare) {
  constexpr std::size_t Few = 24;
  constexpr unsigned MostBits = 10;
  if (Items.size() <= Few)
    return insertionSort(Items);
  if (std::ranges::is_sorted(Items, {}, &Entry::Rank))
    return;
  Key Least = ~Key{0}, Most = 0;
  for (const Entry &Each : Items)
    Least = std::min(Least, Each.Rank), Most = std::max(Most, Each.Rank);
  const unsigned Bits = std::min<unsigned>(std::bit_width(Items.size()), MostBits);
  const unsigned Shift = std::max<unsigned>(std::bit_width(Most - Least), Bits) - Bits;
  auto BucketOf = [&](Key Rank) { return (Rank - Least) >> Shift; };

  std::array<unsigned, 1U << MostBits> Room;
  const std::span Ends(Room.data(), BucketOf(Most) + 1);
  std::ranges::fill(Ends, 0);
  for (const Entry &Each : Items)
    ++Ends[BucketOf(Each.Rank)];
  for (unsigned Start = 0; unsigned &End : Ends)
    Start += std::exchange(End, Start);
  for (const Entry &Each : Items)
    Spare[Ends[BucketOf(Each.Rank)]++] = Each;
  std::copy_n(Spare, Items.size(), Items.data());
  for (unsigned Start = 0; unsigned End : Ends) {
    if (End - Start > 1)
      radixSort(Items.subspan(Start, End - Start), Spare);
    Start = End;
  }
}

bool isMissing(double Number) { return std::isnan(Number); }
bool isMissing(int Number) { return Number == RCC_NA_INT; }

/// Orders by counting. False unless the numbers are whole, and span no more than there are of them.
template <typename Number>
bool orderByCounting(int *Order, std::span<const Number> Items, bool Decreasing) {
  auto IsWhole = [](Number Each) {
    return isMissing(Each) || (std::abs(Each) <= INT_MAX && static_cast<int>(Each) == Each);
  };
  if (!std::ranges::all_of(Items, IsWhole))
    return false;
  int Least = INT_MAX, Most = -INT_MAX;
  for (Number Each : Items) {
    Least = std::min(Least, isMissing(Each) ? INT_MAX : static_cast<int>(Each));
    Most = std::max(Most, isMissing(Each) ? -INT_MAX : static_cast<int>(Each));
  }
  const std::int64_t Span = std::int64_t{Most} - Least + 1;
  if (Span <= 0 || Span > std::ssize(Items))
    return false;
  Scratch<int> Room(Span + 1);
  if (!Room.data())
    return false;
  const std::span Next(Room.data(), Span + 1);
  const std::int64_t First = Decreasing ? Most : Least, Step = Decreasing ? -1 : 1;
  auto NextOf = [&](Number Each) -> int & {
    return Next[isMissing(Each) ? Span : (static_cast<int>(Each) - First) * Step];
  };
  std::ranges::fill(Next, 0);
  for (Number Each : Items)
    ++NextOf(Each);
  std::exclusive_scan(Next.begin(), Next.end(), Next.begin(), 0);
  for (int Position = 0; Number Each : Items)
    Order[NextOf(Each)++] = ++Position;
  return true;
}

template <typename Number> bool order(int *Order, std::span<const Number> X, bool Decreasing) {
  if (std::ranges::is_sorted(X, {}, [=](Number Item) { return rankOf(Item, Decreasing); })) {
    std::iota(Order, Order + X.size(), 1);
    return true;
  }
  if (orderByCounting(Order, X, Decreasing))
    return true;
  const int Count = static_cast<int>(X.size());
  Scratch<Entry> Room(2 * X.size());
  Entry *Items = Room.data();
  if (!Items)
    return false;
  for (int I = 0; I < Count; ++I)
    Items[I] = {rankOf(X[I], Decreasing), I + 1};
  radixSort({Items, Items + Count}, Items + Count);
  for (int I = 0; I < Count; ++I)
    Order[I] = Items[I].Position;
  return true;
}

/// mean() of two numbers: in long double, with a second pass that corrects the first.
double meanOf(long double A, long double B) {
  long double Mean = (0 + A + B) / 2;
  return static_cast<double>(std::isfinite(Mean) ? Mean + ((A - Mean) + (B - Mean)) / 2 : Mean);
}

// ---- Matching

Key identityOf(double Number) {
  return bitsOf(!std::isnan(Number) ? Number : rcc_is_na_real(Number) ? RCC_NA_REAL : RCC_NAN);
}

Key identityOf(int Number) { return static_cast<unsigned>(Number); }

/// The first position of each number of a table, by open addressing.
template <typename Item> class Positions {
public:
  Positions(const Item *Table, rcc_index Size)
      : Table(Table), Bits(std::bit_width(static_cast<Key>(Size + Size / 2 + 1))),
        Slots(Key{1} << Bits) {
    if (Slots.data())
      std::fill_n(Slots.data(), Key{1} << Bits, 0);
  }

  bool hasMemory() const { return Slots.data() != nullptr; }

  /// It holds 0 if `Number` has not been entered.
  int &of(Item Number) {
    constexpr Key GoldenRatio = 0x9e3779b97f4a7c15;
    const Key Wanted = identityOf(Number), Mask = (Key{1} << Bits) - 1;
    for (Key At = (Wanted ^ Wanted >> 32U) * GoldenRatio >> (64 - Bits);; At = (At + 1) & Mask)
      if (int &Slot = Slots.data()[At]; Slot == 0 || identityOf(Table[Slot - 1]) == Wanted)
        return Slot;
  }

private:
  const Item *Table;
  unsigned Bits;
  Scratch<int> Slots;
};

/// A duplicate often comes early, so ever longer beginnings are tried, each with a table to suit.
template <typename Item> rcc_index firstDuplicate(const Item *X, rcc_index Count) {
  constexpr int Shortest = 64, Growth = 16;
  rcc_index Share = 1;
  while (Count / (Share * Growth) >= Shortest)
    Share *= Growth;
  for (; Share > 0; Share /= Growth) {
    const rcc_index Size = Count / Share;
    Positions First(X, Size);
    if (!First.hasMemory())
      return -1;
    for (int I = 0; I < Size; ++I)
      if (std::exchange(First.of(X[I]), I + 1) != 0)
        return I + 1;
  }
  return 0;
}

} // namespace

std::vector<HostSymbol> searchingSymbols() {
  return {RCC_HOST_SYMBOL(rcc_order_of),
          RCC_HOST_SYMBOL(rcc_order_of_integers),
          RCC_HOST_SYMBOL(rcc_median),
          RCC_HOST_SYMBOL(rcc_first_duplicate),
          RCC_HOST_SYMBOL(rcc_first_duplicate_integer),
          RCC_HOST_SYMBOL(rcc_match),
          RCC_HOST_SYMBOL(rcc_count_breaks)};
}

} // namespace rcc

using namespace rcc;

rcc_bool rcc_order_of(int *Order, const double *X, rcc_index Count, rcc_bool Decreasing) {
  return order(Order, std::span(X, Count), Decreasing);
}

rcc_bool rcc_order_of_integers(int *Order, const int *X, rcc_index Count, rcc_bool Decreasing) {
  return order(Order, std::span(X, Count), Decreasing);
}

double rcc_median(double *X, rcc_index Count) {
  const std::span Items(X, Count);
  if (Items.empty() || std::ranges::any_of(Items, rcc_is_nan))
    return RCC_NA_REAL;
  double *Upper = X + Count / 2;
  std::nth_element(X, Upper, X + Count);
  if (Count % 2 == 0)
    return meanOf(*std::max_element(X, Upper), *Upper);
  // Which of two zeros ends up in the middle depends on how R sorts.
  auto IsMinusZero = [](double Number) { return Number == 0 && std::signbit(Number); };
  return *Upper == 0 && std::ranges::any_of(Items, IsMinusZero) ? RCC_NAN : *Upper;
}

rcc_bool rcc_match(int *Found, const double *X, rcc_index Count, const double *Table,
                   rcc_index Size) {
  Positions First(Table, Size);
  if (!First.hasMemory())
    return false;
  const bool IsOwnTable = X == Table && Count == Size;
  for (int I = 0; I < Size; ++I) {
    int &Slot = First.of(Table[I]);
    Slot = Slot != 0 ? Slot : I + 1;
    if (IsOwnTable)
      Found[I] = Slot;
  }
  for (int I = 0; I < Count && !IsOwnTable; ++I)
    Found[I] = First.of(X[I]);
  return true;
}

rcc_index rcc_first_duplicate(const double *X, rcc_index Count) { return firstDuplicate(X, Count); }

rcc_index rcc_first_duplicate_integer(const int *X, rcc_index Count) {
  return firstDuplicate(X, Count);
}

rcc_bool rcc_count_breaks(int *Counts, const double *X, rcc_index Count, const double *Breaks,
                          rcc_index Size, rcc_bool Strictly) {
  bool Ascend = Size > 0 && !std::isnan(Breaks[0]);
  for (rcc_index I = 1; I < Size; ++I)
    Ascend &= Breaks[I - 1] <= Breaks[I];
  if (!Ascend)
    return false;
  for (int I = 0, Latest = 0; I < Count; ++I) {
    auto Behind = [&](double Break) { return Strictly ? Break < X[I] : Break <= X[I]; };
    // Neighbours often lie close together, and then a few breaks are enough to look at.
    constexpr int Near = 4;
    const int From = std::max(Latest - 1, 0);
    Latest =
        From + Near < Size && Behind(Breaks[From]) != Behind(Breaks[From + Near])
            ? From + static_cast<int>(std::count_if(Breaks + From, Breaks + From + Near, Behind))
            : countLeading({Breaks, Breaks + Size}, Behind);
    Counts[I] = std::isnan(X[I]) ? RCC_NA_INT : Latest;
  }
  return true;
}
