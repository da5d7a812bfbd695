// Text.cpp: the report for people.
//
//   fit(x, tol)  .Call, fit.c:12
//     returns  a list of (coef: a double vector of length ncol(x); ok: a logical vector of length
//     1) x        double
#include "analysis/report/Cells.h"
#include "analysis/report/Report.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace rcc::analysis {
namespace {

class Wording {
public:
  explicit Wording(ArrayRef<std::string> Names) : Names(Names) {}

  std::string describe(const Alternatives &All) const {
    std::vector<std::string> Phrases;
    for (const Shape &Each : confirmed(All))
      if (std::string Phrase = describe(Each); !is_contained(Phrases, Phrase))
        Phrases.push_back(std::move(Phrase));
    sort(Phrases);
    return join(Phrases, ", or ");
  }

private:
  std::string describe(const Shape &One) const {
    const std::string Argument =
        "`" + (One.Argument < Names.size() ? Names[One.Argument] : "") + "`";
    if (One.isArgument())
      return (One.From == Shape::Copy ? "a copy of " + Argument : Argument) + attributesOf(One);
    if (!isSingle(One.Types))
      return Unknown + (One.Length ? "," + lengthOf(One) : "");
    if (One.Types == type::Null)
      return "NULL";
    if (One.Types == type::List)
      return describeList(One) + attributesOf(One);
    const std::string Type = namesOf(One.Types)[0], Dim = attributeOf({One}, "dim", Names);
    const std::string Article = StringRef("ieS").contains(Type[0]) ? "an " : "a ";
    if (!isWithin(One.Types, type::Vector))
      return Article + Type + (One.Types == type::S4 ? " object" : "") + attributesOf(One);
    if (Dim.empty() || Dim == Unknown)
      return Article + Type + " vector" + lengthOf(One) + attributesOf(One);
    const SmallVector<StringRef> Extents(split(Dim, ','));
    return Article + Type + (Extents.size() == 2 ? " matrix" : " array") + " of dimensions (" +
           join(Extents, ", ") + ")" + attributesOf(One, "dim");
  }

  std::string lengthOf(const Shape &Vector) const {
    return Vector.Length ? " of length " + spell(Vector.Length, Names) : "";
  }

  std::string describeList(const Shape &List) const {
    if (!List.Elements || List.Elements->empty()) {
      const std::string Any = List.AnyElement.empty() ? Unknown : describeAny(List.AnyElement);
      return "a list" + lengthOf(List) + (Any == Unknown ? "" : " of (" + Any + ")");
    }
    const std::string Labels = attributeOf({List}, "names");
    const SmallVector<StringRef> Each(split(Labels, ','));
    std::vector<std::string> Elements;
    for (auto [Index, Element] : enumerate(*List.Elements)) {
      const bool IsNamed = Each.size() == List.Elements->size() && !Each[Index].empty();
      Elements.push_back((IsNamed ? Each[Index].str() + ": " : "") + describe(Element));
    }
    return "a list of (" + join(Elements, "; ") + ")";
  }

  /// A bound on the elements that a loop has set, which need not leave any of them NULL.
  static std::string describeAny(const Alternatives &All) {
    TypeSet Types = 0;
    for (const Shape &Each : All)
      Types |= Each.Types;
    return isFew(Types) ? "nothing but " + join(namesOf(Types), " and ") : Unknown;
  }

  std::string attributesOf(const Shape &One, StringRef Shown = "") const {
    const std::string Class = attributeOf({One}, "class"), Listed = attributeNamesOf({One});
    const bool HasClass = !Class.empty() && Class != Unknown;
    std::vector<std::string> Parts;
    if (HasClass)
      Parts.push_back("class " + Class);
    for (StringRef Name : split(Listed, ',')) {
      const bool IsList = One.Types == type::List && One.Elements && !One.isArgument();
      if (Name.empty() || Name == Shown || Name == Unknown || (Name == "class" && HasClass) ||
          (Name == "names" && IsList))
        continue;
      const std::string Value = Name == "names" ? attributeOf({One}, "names") : Unknown;
      const bool MayBeAbsent = any_of(One.Attributes.at(Name.str()),
                                      [](const Shape &Each) { return Each.Types & type::Null; });
      Parts.push_back((MayBeAbsent ? "perhaps `" : "`") + Name.str() + "`" +
                      (Value == Unknown ? "" : " " + Value));
    }
    return Parts.empty() ? "" : " with " + join(Parts, " and ");
  }

  ArrayRef<std::string> Names;
};

void printRoutine(const Routine &Of, raw_ostream &Out) {
  auto Field = [&](StringRef Label, const Twine &Text) {
    Out << "  " << left_justify(Label, 11) << ' ' << Text << '\n';
  };
  auto List = [&](StringRef Label, ArrayRef<std::string> Items) {
    if (!Items.empty())
      Field(Label, join(Items, ", "));
  };
  Out << Of.Name << '(' << join(Of.ParameterNames, ", ") << ")  " << nameOf(Of.Through) << ", "
      << Of.File << (Of.Line == 0 ? "" : ":" + utostr(Of.Line)) << '\n';
  Field("returns", describeResult(Of));
  for (auto [Position, Name] : enumerate(Of.ParameterNames))
    if (const std::string Phrase = describeParameter(Of, Position); !Phrase.empty())
      Field("`" + Name + "`", Phrase);
  Field("raises", raisesOf(Of.Found));
  for (const std::string &Message : Of.Found.Messages) {
    Out.indent(14) << '"';
    Out.write_escaped(Message) << "\"\n";
  }
  if (Of.Found.HasOtherMessages)
    Out.indent(14) << "and messages that are not known\n";
  std::vector<std::string> Calls = Of.Calls;
  if (Of.CallsIndirectly)
    Calls.emplace_back("a function through a pointer");
  List(Of.IsRecursive ? "recursively" : "calls", Calls);
  List("called by", Of.Callers);
  List("registered", Of.RegisteredAs);
  Out << '\n';
}

} // namespace

std::string describeResult(const Routine &Of) {
  if (!Of.Found.Returns)
    return "nothing: it never returns";
  return Of.Found.Result.empty() ? "nothing" : Wording(Of.ParameterNames).describe(Of.Found.Result);
}

std::string describeParameter(const Routine &Of, std::size_t Position) {
  const Use &Argument = Of.Found.Arguments[Position];
  std::vector<std::string> Parts;
  if (expectedTypes(Argument) != type::Any)
    Parts.push_back(join(namesOf(expectedTypes(Argument)), " or "));
  if (Argument.Length)
    Parts.push_back("of length " + spell(Argument.Length));
  if (Argument.Coerced)
    Parts.push_back("coerced to " + join(namesOf(Argument.Coerced), " or "));
  if (!Argument.Classes.empty())
    Parts.push_back("tested for class " + join(Argument.Classes, " or "));
  if (Argument.Bound)
    Parts.push_back("indexed below " + spell(Argument.Bound, Of.ParameterNames));
  if (const std::string Answer = isWritten(Argument, Of.Found); Answer != "no")
    Parts.emplace_back(Answer == Unknown ? "perhaps written" : "written");
  return join(Parts, ", ");
}

void printText(const Report &All, raw_ostream &Out) {
  for (const Routine &Each : All.Routines)
    printRoutine(Each, Out);
  for (const Registration &Each : All.Registrations)
    Out << Each.File << ": registers " << nameOf(Each.Through) << " \"" << Each.Name << "\" as "
        << Each.Function << ", with " << (Each.Arity < 0 ? "any number of" : itostr(Each.Arity))
        << (Each.Arity == 1 ? " argument\n" : " arguments\n");
  for (const CallSite &Each : All.CallSites)
    Out << Each.File << ':' << Each.Line << ": " << nameOf(Each.Through) << '(' << Each.Name
        << ") calls "
        << (Each.Function.empty() ? "a routine that these files do not define" : Each.Function)
        << '\n';
  Out << All.Routines.size() << (All.Routines.size() == 1 ? " routine" : " routines") << " among "
      << All.Functions.size() << (All.Functions.size() == 1 ? " function\n" : " functions\n");
}

} // namespace rcc::analysis
