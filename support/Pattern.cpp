// Pattern.cpp: matches alternatives that are each a row of repeated character classes.
//
//   ^\s+|\s+$        [A-Z]{2}[0-9]+        ^(\w+)=(.*)$
//
// A group is neither repeated nor has alternatives. Of the matches at one place, Perl takes the
// first that backtracking finds, and POSIX the longest. Where those differ, or the search takes
// more than linear time, the outcome is unsure.
#include "support/Pattern.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace rcc {
namespace {

constexpr std::size_t Unlimited = SIZE_MAX, MostRepeats = 255, LongestSource = 256;

/// The ends of its ranges, in pairs. Empty if there is no such class.
llvm::StringRef rangesOfClass(llvm::StringRef Name) {
  constexpr std::pair<llvm::StringLiteral, llvm::StringLiteral> Classes[] = {
      {"alpha", "AZaz"},    {"digit", "09"},     {"alnum", "09AZaz"}, {"upper", "AZ"},
      {"lower", "az"},      {"space", "\t\r  "}, {"blank", "\t\t  "}, {"punct", "!/:@[`{~"},
      {"xdigit", "09AFaf"}, {"print", " ~"},     {"graph", "!~"}};
  for (auto [Known, Ranges] : Classes)
    if (Known == Name)
      return Ranges;
  return {};
}

} // namespace

/// Each step yields false if the expression is not one for this matcher.
class Pattern::Parser {
public:
  Parser(llvm::StringRef Source, Options Given) : Rest(Source), Given(Given) {}

  std::optional<Pattern> run() {
    Made.IsPerl = Given.IsPerl;
    Made.IsBytewise = !Given.IgnoresCase;
    if (Given.IsFixed ||
        (!Given.IgnoresCase && Rest.find_first_of("\\^$.|?*+()[]{}") == Rest.npos)) {
      Made.Literal = Rest;
      return std::move(Made);
    }
    do
      if (!readBranch(Made.Branches.emplace_back()))
        return std::nullopt;
    while (Rest.consume_front("|"));
    Made.AreGroupsSure &= Made.Branches.size() == 1;
    for (Branch &Each : Made.Branches)
      study(Each);
    // Of the alternatives that can match nothing, R's POSIX engine lets only one do so.
    if (MayBeEmpty && Made.Branches.size() > 1 && !Given.IsPerl)
      return std::nullopt;
    return std::move(Made);
  }

private:
  static void addRanges(Characters &Set, llvm::StringRef Ranges) {
    for (; !Ranges.empty(); Ranges = Ranges.drop_front(2))
      for (unsigned Each = Ranges.bytes_begin()[0]; Each <= Ranges.bytes_begin()[1]; ++Each)
        Set.set(Each);
  }

  char take() {
    const char Next = Rest.front();
    Rest = Rest.drop_front();
    return Next;
  }

  bool endsBranch() const { return Rest.empty() || Rest.front() == '|'; }

  bool readBranch(Branch &Into) {
    std::optional<std::size_t> Open;
    int Varying =
        0; // POSIX makes a group as long as it can be, whatever its first part could take.
    Into.AtStart = Rest.consume_front("^");
    while (!endsBranch()) {
      if (Rest.consume_front("$")) {
        Into.AtEnd = true;
        return endsBranch() && !Open;
      }
      if (!Open && Made.Groups < MostGroups && Rest.consume_front("(")) {
        Open = 2 * Made.Groups++;
        Varying = 0;
        Into.Items.push_back({.Least = 0, .Mark = Open});
      } else if (Open && !Into.Items.back().Mark && Rest.consume_front(")")) {
        Made.AreGroupsSure &= Given.IsPerl || Varying <= 1;
        Into.Items.push_back({.Least = 0, .Mark = *std::exchange(Open, std::nullopt) + 1});
      } else if (Item &Run = Into.Items.emplace_back(); readAtom(Run.Allowed) && readCount(Run)) {
        Varying += Run.Least != Run.Most;
      } else {
        return false;
      }
    }
    return !Open && (Into.AtStart || !Into.Items.empty());
  }

  bool readAtom(Characters &Set) {
    const char Next = take();
    const bool IsNegated = Next == '.' || (Next == '[' && Rest.consume_front("^"));
    if (Next == '.')
      Set.set('\n', Given.IsPerl);
    else if (Next == '[' || Next == '\\') {
      if (!(Next == '[' ? readBracket(Set) : readEscape(Set)))
        return false;
    } else if (llvm::StringRef("^?*+(){}]").contains(Next))
      return false;
    else
      Set.set(Next);
    for (char Small = 'a'; Given.IgnoresCase && Small <= 'z'; ++Small)
      if (Set[Small] || Set[llvm::toUpper(Small)])
        Set.set(Small).set(llvm::toUpper(Small));
    if (IsNegated)
      Set.flip();
    Made.IsBytewise &= !IsNegated;
    return true;
  }

  bool readEscape(Characters &Set) {
    if (Rest.empty())
      return false;
    const char Next = take(), Small = llvm::toLower(Next);
    if (Small == 'd' || Small == 's' || Small == 'w') {
      Characters Class;
      addRanges(Class, Small == 'd' ? "09" : Small == 's' ? rangesOfClass("space") : "09AZ__az");
      Set |= Next == Small ? Class : ~Class;
      Made.IsBytewise = false;
      return true;
    }
    if (Next == 't' || Next == 'n' || Next == 'r')
      Set.set(Next == 't' ? '\t' : Next == 'n' ? '\n' : '\r');
    else if (Next == ' ' || (llvm::isPunct(Next) && Next != '<' && Next != '>'))
      Set.set(Next);
    else
      return false;
    return true;
  }

  bool readClass(Characters &Set) {
    const auto [Name, After] = Rest.split(":]");
    const llvm::StringRef Ranges = rangesOfClass(Name);
    addRanges(Set, Ranges);
    Rest = After;
    Made.IsBytewise = false;
    return !Ranges.empty() && !(Given.IgnoresCase && (Name == "upper" || Name == "lower"));
  }

  bool readBracket(Characters &Set) {
    auto IsSpecial = [](llvm::StringRef Text) {
      return !Text.empty() && llvm::StringRef(":.=").contains(Text.front());
    };
    const llvm::StringRef Inside = Rest.take_until([](char Each) { return Each == ']'; });
    if (IsSpecial(Inside) && Inside.size() > 1 && Inside.back() == Inside.front())
      return false; // Perl takes it for a class that is out of place.
    for (bool IsFirst = true; IsFirst || !Rest.consume_front("]"); IsFirst = false) {
      if (Rest.size() < 2)
        return false;
      if (Rest.consume_front("[:")) {
        if (!readClass(Set))
          return false;
        continue;
      }
      const char Low = take();
      const bool IsRange = Rest.size() > 1 && Rest[0] == '-' && Rest[1] != ']';
      if (Low == '\\') {
        if (!Given.IsPerl || !readEscape(Set))
          return false;
      } else if (IsRange) {
        const char High = Rest[1];
        if (!llvm::isAlnum(Low) || High < Low || llvm::isDigit(Low) != llvm::isDigit(High) ||
            llvm::isUpper(Low) != llvm::isUpper(High) || !llvm::isAlnum(High))
          return false;
        addRanges(Set, std::string{Low, High});
        Rest = Rest.drop_front(2);
      } else if ((Low == '[' && IsSpecial(Rest)) || (Low == '-' && !IsFirst && Rest[0] != ']')) {
        return false;
      } else {
        Set.set(Low);
      }
    }
    return true;
  }

  bool readCount(Item &Run) {
    if (Rest.consume_front("{")) {
      if (Rest.consumeInteger(10, Run.Least))
        return false;
      Run.Most = Run.Least;
      if (Rest.consume_front(",") && Rest.consumeInteger(10, Run.Most))
        Run.Most = Unlimited;
      return Rest.consume_front("}") && Run.Least <= std::min(Run.Most, MostRepeats) &&
             Run.Most > 0 && (Run.Most <= MostRepeats || Run.Most == Unlimited);
    }
    if (!Rest.empty() && llvm::StringRef("?*+").contains(Rest.front())) {
      const char Count = take();
      Run.Least = Count == '+';
      Run.Most = Count == '?' ? 1 : Unlimited;
    }
    return true;
  }

  void study(Branch &Row) {
    Characters Next; // Those that the rest of the branch can begin with.
    for (Item &Each : llvm::reverse(Row.Items)) {
      Each.MayYield = (Each.Allowed & Next).any();
      Next = Each.Least > 0 ? Each.Allowed : Each.Allowed | Next;
    }
    MayBeEmpty |= llvm::all_of(Row.Items, [](const Item &Each) { return Each.Least == 0; });
    Made.First |= MayBeEmpty ? ~Characters() : Next;
    for (const Item &Each : llvm::reverse(Row.Items)) {
      const bool IsCounted = Each.Least > 1 || (Each.Most > 1 && Each.Most != Unlimited);
      Made.HasRivalEnds |= (Each.Allowed & Last).any() || (IsCounted && Each.Most > Each.Least);
      Last |= Each.Allowed;
      if (Each.Least > 0)
        break;
    }
  }

  llvm::StringRef Rest;
  Options Given;
  Pattern Made;
  bool MayBeEmpty = false;
  Characters Last; ///< Those that a match can end with.
};

class Pattern::Search {
public:
  Search(const Pattern &Wanted, llvm::StringRef Text, bool WantsExtent, Match &Found)
      : Wanted(Wanted), Text(Text), TakesFirst(Wanted.IsPerl || !WantsExtent), Found(Found) {}

  Outcome from(std::size_t From) {
    constexpr std::int64_t FirstSteps = 2000, StepsPerCharacter = 32;
    Steps = FirstSteps;
    for (Found.Begin = From; Found.Begin <= Text.size(); ++Found.Begin) {
      Steps += StepsPerCharacter;
      if (Found.Begin == Text.size() || Wanted.First[Text.bytes_begin()[Found.Begin]])
        tryAt(Found.Begin);
      if (Result != Outcome::Absent)
        break;
    }
    // R's POSIX engine may give up a match for a later one that overlaps it, and ends in two ways.
    if (Wanted.HasRivalEnds && !TakesFirst)
      for (std::size_t At = Found.Begin + 1;
           Result == Outcome::Found && At < Found.End && Found.End < Text.size(); ++At)
        tryAt(At);
    return Result;
  }

private:
  void tryAt(std::size_t At) {
    for (const Branch &Each : Wanted.Branches)
      if ((!Each.AtStart || At == 0) && settles(Each, Each.Items, At))
        return;
  }

  // These two yield true once there is no need to look further.

  bool settles(const Branch &Row, llvm::ArrayRef<Item> Items, std::size_t At) {
    for (; !Items.empty(); Items = Items.drop_front()) {
      const Item &Run = Items.front();
      if (Run.Mark) {
        Marks[*Run.Mark] = At;
        continue;
      }
      const std::size_t Begin = At, Limit = At + std::min(Run.Most, Text.size() - At);
      while (At < Limit && Run.Allowed[Text.bytes_begin()[At]])
        ++At;
      if ((Steps -= 1 + static_cast<std::int64_t>(At - Begin)) < 0) {
        Result = Outcome::Unsure;
        return true;
      }
      if (At - Begin < Run.Least)
        return false;
      for (; Run.MayYield && At - Begin > Run.Least; --At)
        if (settles(Row, Items.drop_front(), At))
          return true;
    }
    const bool IsAtEnd = At == Text.size() || (Wanted.IsPerl && Text.substr(At) == "\n");
    return (!Row.AtEnd || IsAtEnd) && accept(At);
  }

  bool accept(std::size_t End) {
    if (Result == Outcome::Found) {
      Result = End > Found.End ? Outcome::Unsure : Result;
      return Result == Outcome::Unsure;
    }
    Result = Outcome::Found;
    Found.End = End;
    std::copy_n(Marks.begin(), 2 * Wanted.Groups, Found.Marks.begin());
    return TakesFirst || End == Text.size();
  }

  const Pattern &Wanted;
  llvm::StringRef Text;
  bool TakesFirst;
  Match &Found;
  decltype(Match::Marks) Marks{};
  Outcome Result = Outcome::Absent;
  std::int64_t Steps = 0;
};

std::optional<Pattern> Pattern::parse(llvm::StringRef Source, Options Given) {
  if (Source.empty() || Source.size() > LongestSource || !llvm::isASCII(Source) ||
      (Given.IsFixed && (Given.IsPerl || Given.IgnoresCase)))
    return std::nullopt;
  return Parser(Source, Given).run();
}

Pattern::Outcome Pattern::find(llvm::StringRef Text, std::size_t From, bool WantsExtent,
                               Match &Found) const {
  if (Literal.empty())
    return Search(*this, Text, WantsExtent, Found).from(From);
  Found.Begin = Text.find(Literal, From);
  Found.End = Found.Begin + Literal.size();
  return Found.Begin == Text.npos ? Outcome::Absent : Outcome::Found;
}

} // namespace rcc
