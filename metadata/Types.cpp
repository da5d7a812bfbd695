// Types.cpp: reads types as Clang prints them.
//
//   type:  qualifiers NAME pointer* [ '(' pointer+ ')' ] ( '[' extent ']' )*
//
// NAME is the longest text that is built in or defined, so it may be `unsigned long`, `struct
// point` or `typeof (gain)`.
#include "metadata/Types.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CheckedArithmetic.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/SaveAndRestore.h"

#include <complex>
#include <limits>

using namespace llvm;

namespace rcc {
namespace {

struct Builtin {
  StringLiteral Name;
  Leaf Kind;
  std::int64_t Size, Alignment;
};

template <typename Host> constexpr Builtin like(StringLiteral Name, Leaf Kind) {
  return {Name, Kind, sizeof(Host), alignof(Host)};
}

template <typename Host> constexpr Builtin whole(StringLiteral Name) {
  return like<Host>(Name, std::numeric_limits<Host>::is_signed ? Leaf::Signed : Leaf::Unsigned);
}

constexpr Builtin Builtins[] = {
    {"void", Leaf::Void, 0, 1},
    like<bool>("_Bool", Leaf::Bool),
    like<bool>("bool", Leaf::Bool),
    like<bool>("rcc_bool", Leaf::Bool),
    whole<char>("char"),
    whole<signed char>("signed char"),
    whole<unsigned char>("unsigned char"),
    whole<short>("short"),
    whole<unsigned short>("unsigned short"),
    whole<int>("int"),
    whole<unsigned>("unsigned int"),
    whole<long>("long"),
    whole<unsigned long>("unsigned long"),
    whole<long long>("long long"),
    whole<unsigned long long>("unsigned long long"),
    whole<std::int64_t>("rcc_index"),
    {"_Float16", Leaf::Real, 2, 2},
    like<float>("float", Leaf::Real),
    like<double>("double", Leaf::Real),
    like<long double>("long double", Leaf::Real),
    like<std::complex<float>>("_Complex float", Leaf::Complex),
    like<std::complex<double>>("_Complex double", Leaf::Complex),
    like<std::complex<long double>>("_Complex long double", Leaf::Complex),
    like<void *>("rcc_doubles", Leaf::Doubles),
    like<void *>("struct rcc_double_vector *", Leaf::Doubles),
    like<void *>("rcc_integers", Leaf::Integers),
    like<void *>("struct rcc_integer_vector *", Leaf::Integers),
};

/// Format 1 has no definitions, so the C library's usual names are assumed.
constexpr Builtin LibraryTypes[] = {
    whole<std::size_t>("size_t"),   whole<std::ptrdiff_t>("ptrdiff_t"),
    whole<std::int8_t>("int8_t"),   whole<std::uint8_t>("uint8_t"),
    whole<std::int16_t>("int16_t"), whole<std::uint16_t>("uint16_t"),
    whole<std::int32_t>("int32_t"), whole<std::uint32_t>("uint32_t"),
    whole<std::int64_t>("int64_t"), whole<std::uint64_t>("uint64_t"),
};

constexpr StringLiteral RuntimeTypes[] = {"rcc_slot",    "rcc_task",     "rcc_undo",    "rcc_cell",
                                          "rcc_reducer", "rcc_expanded", "rcc_context", "DllInfo"};

bool continuesWord(char Next) {
  return isAlnum(Next) || Next == '_' || Next == '$' || !isASCII(Next);
}

bool startsWithWords(StringRef Text, StringRef Words) {
  return !Words.empty() && Text.consume_front(Words) &&
         (Text.empty() || !continuesWord(Text.front()) || !continuesWord(Words.back()));
}

/// Skips qualifiers, and tells whether `const` was among them.
bool skipQualifiers(StringRef &Text) {
  bool IsConst = false;
  for (;;) {
    Text = Text.ltrim();
    StringRef Word = Text.take_while(continuesWord);
    if (!is_contained(
            {"const", "volatile", "restrict", "__restrict", "static", "_Nonnull", "_Nullable"},
            Word))
      return IsConst;
    IsConst |= Word == "const";
    Text = Text.drop_front(Word.size());
  }
}

/// Where a type is used. The rules for pointers differ.
enum class Position : std::uint8_t { Parameter, Result, Variable, Field };

class Resolver {
public:
  explicit Resolver(const Exports &Records) : Records(Records) {}

  /// Fills in `Type`, or else `Problem`, whose reason is then only a phrase such as "a union".
  bool read(StringRef Text, Position Where, DataType &Type) {
    SaveAndRestore Place(IsInStruct, Where == Position::Field);
    return parse(Text, Type) && suits(Where, Type);
  }

  Obstacle Problem;
  /// The parameters that an extent may name, each with its position.
  SmallVector<std::pair<StringRef, unsigned>> Sizes;

private:
  bool fail(const Twine &What) {
    Problem.Reason = What.str();
    return false;
  }

  bool parse(StringRef Text, DataType &Type) {
    constexpr unsigned Deepest = 200; // Only definitions that are circular go further.
    SaveAndRestore Nesting(Depth, Depth + 1);
    if (Depth > Deepest)
      return fail("a circular definition");
    const bool IsConst = skipQualifiers(Text);
    const Builtin *Known = longest<Builtin>(Builtins, Text);
    const Definition *Defined = longest<Definition>(Records.Definitions, Text);
    if (!Known && Records.Version == 1)
      Known = longest<Builtin>(LibraryTypes, Text);
    if (Known && Defined && Defined->Name.size() < Known->Name.size())
      Defined = nullptr;
    if (!Known && !Defined)
      return fail("'" + Text + "', which " +
                  (Records.Version == 1 ? "format 1 does not describe" : "R has no match for"));

    StringRef Declarator = Text.drop_front(Defined ? Defined->Name.size() : Known->Name.size());
    StringRef Prefix = Declarator.split('[').first; // An extent has its own stars and parentheses.
    if (Prefix.contains('(') && (Prefix.count('(') > 1 || !Declarator.contains(")[")))
      return fail("a pointer to a function");
    if (IsInStruct && Prefix.contains('*')) // Before following it: it may lead back here.
      return fail("a pointer inside a struct");
    if (!Defined)
      Type = {.Kind = Known->Kind,
              .LeafSize = Known->Size,
              .Size = Known->Size,
              .Alignment = Known->Alignment,
              .IsChar = Known->Name == "char"};
    else if (!expand(*Defined, Type))
      return false;
    Type.IsConst |= IsConst && !Type.IsPointer;
    return parseDeclarator(Declarator, Type);
  }

  template <typename Row> static const Row *longest(ArrayRef<Row> Rows, StringRef Text) {
    const Row *Best = nullptr;
    for (const Row &Each : Rows)
      if (startsWithWords(Text, Each.Name) && (!Best || Each.Name.size() > Best->Name.size()))
        Best = &Each;
    return Best;
  }

  bool parseDeclarator(StringRef Text, DataType &Type) {
    if (!parsePointers(Text, Type))
      return false;
    StringRef Outer; // `double (*)[3]` is a pointer to what follows the parentheses.
    if (Text.consume_front("("))
      std::tie(Outer, Text) = Text.split(')');
    SmallVector<StringRef> Brackets;
    while (Text.consume_front("[")) {
      auto [Inside, Rest] = Text.split(']');
      Brackets.push_back(Inside);
      Text = Rest;
    }
    for (StringRef Inside : reverse(Brackets))
      if (!parseExtent(Inside, Type))
        return false;
    if (!parsePointers(Outer, Type))
      return false;
    if (Text.starts_with(":"))
      return fail("a bit-field");
    return (Text.empty() && Outer.empty()) || fail("a declarator that R has no match for");
  }

  bool parsePointers(StringRef &Text, DataType &Type) {
    for (skipQualifiers(Text); Text.consume_front("*"); skipQualifiers(Text)) {
      if (Type.IsPointer)
        return fail("a pointer to a pointer");
      Type.Extents.emplace_back();
      Type.IsPointer = true;
    }
    return true;
  }

  bool parseExtent(StringRef Text, DataType &Type) {
    if (Type.IsPointer)
      return fail("an array of pointers");
    skipQualifiers(Text);
    std::optional<Extent> Size = Extent();
    if (!Text.empty())
      Size = Extent::parse(Text, [&](StringRef Name) { return lookUp(Name); });
    if (!Size)
      return fail("the size '" + Text + "', which is not arithmetic on integer parameters");
    Type.Extents.push_back(std::move(*Size));
    return true;
  }

  std::optional<Extent> lookUp(StringRef Name) const {
    for (auto [Parameter, Number] : Sizes)
      if (Parameter == Name)
        return Extent{Extent::Parameter, Number};
    const Definition *Named = Records.definition(Name);
    Extent Constant{Extent::Number};
    if (Named && Named->Kind == Definition::Constant &&
        !StringRef(Named->Target).getAsInteger(10, Constant.Value))
      return Constant;
    return std::nullopt;
  }

  bool expand(const Definition &Named, DataType &Type) {
    switch (Named.Kind) {
    case Definition::Typedef:
      return parse(Named.Target, Type);
    case Definition::Enum:
      if (!parse(Named.Target, Type))
        return false;
      // C gives most enums an unsigned type, but their enumerators are ints.
      if (Type.Size == 4 &&
          all_of(Named.Members, [](auto &Each) { return isInt<32>(Each.Number); }))
        Type.Kind = Leaf::Signed;
      Type.Origin = &Named;
      return true;
    case Definition::Struct:
      return expandStruct(Named, Type);
    case Definition::Vector:
    case Definition::Matrix:
      return expandLanes(Named, Type);
    default:
      return fail(Named.Target);
    }
  }

  /// Takes the layout of `Named`, which has to hold `Needed` bytes.
  bool adoptLayout(const Definition &Named, std::optional<std::int64_t> Needed, DataType &Type) {
    if (!Needed || *Needed > Named.Size || !isPowerOf2_64(Named.Alignment))
      return fail("a damaged definition");
    Type.Size = Named.Size;
    Type.Alignment = Named.Alignment;
    return true;
  }

  bool expandLanes(const Definition &Named, DataType &Type) {
    if (!parse(Named.Target, Type))
      return false;
    if (Type.Kind == Leaf::Bool || !Type.isScalar() || Type.isArray() || Named.Rows < 1 ||
        Named.Columns < 1)
      return fail("a vector of '" + Named.Target + "'");
    Type.Lanes = {Named.Rows};
    if (Named.Kind == Definition::Matrix)
      Type.Lanes.push_back(Named.Columns);
    Type.IsChar = false;
    return adoptLayout(Named, checkedMul(Type.leavesPerItem(), Type.LeafSize), Type);
  }

  bool expandStruct(const Definition &Named, DataType &Type) {
    if (Named.Members.empty())
      return fail("a struct without fields");
    Type = {.Kind = Leaf::Struct, .Origin = &Named};
    for (const Definition::Member &Member : Named.Members) {
      Field Next{Member.Name, Member.Number};
      if (!read(Member.Type, Position::Field, Next.Type)) {
        if (Problem.Struct.empty())
          std::tie(Problem.Struct, Problem.Field) = std::pair(Named.Name, Member.Name);
        return false;
      }
      if (!adoptLayout(Named, checkedMulAdd(*Next.Type.fixedCount(), Next.Type.Size, Next.Offset),
                       Type))
        return false;
      Type.Fields.push_back(std::move(Next));
    }
    return true;
  }

  bool suits(Position Where, DataType &Type) {
    const bool IsUnsized = Type.Extents.size() == 1 && Type.Extents[0].Kind == Extent::Unknown;
    if (Type.IsChar && IsUnsized && (Type.IsConst || Where == Position::Result) &&
        Where != Position::Field) {
      Type = {Leaf::String, sizeof(char *), sizeof(char *), alignof(char *)};
      return true;
    }
    if (Type.Kind == Leaf::Void && (Type.isArray() || Where != Position::Result))
      return fail("a pointer to void");
    if (Type.Extents.size() > 1 && !Type.isNumeric())
      return fail("a multi-dimensional array of structs or handles");
    if (Where == Position::Result && Type.IsPointer)
      return fail("a pointer, whose length R cannot know");
    if (Where != Position::Parameter && !Type.IsPointer && !Type.fixedCount())
      return fail("an array without a size");
    return true;
  }

  const Exports &Records;
  unsigned Depth = 0;
  bool IsInStruct = false;
};

Obstacle blame(Obstacle Problem, const Twine &Subject) {
  Problem.Reason = (Subject + " involves " + Problem.Reason).str();
  return Problem;
}

/// It takes and returns nothing but R objects, as the routines of .Call do.
bool isRoutine(const Exports &Records, const ExportedFunction &Function) {
  const Definition *Object = Records.definition("SEXP");
  return Function.Result == "SEXP" && Object && Object->Target == "struct SEXPREC *" &&
         all_of(Function.Parameters, [](const ExportedParameter &Each) {
           return Each.Type == "SEXP" && Each.Use == Role::Value;
         });
}

Resolved resolveObject(const Exports &Records, StringRef Type) {
  Resolver Reader(Records);
  Resolved Outcome;
  if (!Reader.read(Type, Position::Variable, Outcome.Type))
    Outcome.Problem = blame(Reader.Problem, "its type");
  return Outcome;
}

} // namespace

bool DataType::isDirect() const {
  return Lanes.empty() && Kind != Leaf::Struct && Kind != Leaf::Complex && Size <= 8;
}

std::int64_t DataType::leavesPerItem() const {
  std::int64_t Count = 1;
  for (std::int64_t Length : Lanes)
    Count *= Length;
  return Count;
}

std::optional<std::int64_t> DataType::fixedCount() const {
  std::optional<std::int64_t> Count = 1;
  for (const Extent &Length : Extents) {
    std::optional<std::int64_t> Known = Length.evaluate();
    Count = Count && Known ? checkedMul(*Count, *Known) : std::nullopt;
  }
  return Count;
}

bool DataType::hasLayoutOf(const DataType &Other) const {
  auto Parts = [](const DataType &Of) {
    return std::tie(Of.Kind, Of.LeafSize, Of.Size, Of.Alignment, Of.Lanes, Of.Extents);
  };
  return Parts(*this) == Parts(Other) &&
         llvm::equal(Fields, Other.Fields, [](const Field &A, const Field &B) {
           return A.Name == B.Name && A.Offset == B.Offset && A.Type.hasLayoutOf(B.Type);
         });
}

Resolved resolve(const Exports &Records, const ExportedFunction &Function) {
  if (!Function.Obstacle.empty())
    return {.Problem = Obstacle{Function.Obstacle}};
  if (isRoutine(Records, Function)) {
    const DataType Object{Leaf::Object, 8, 8, 8};
    return {Object, std::vector(Function.Parameters.size(), Object)};
  }
  Resolver Reader(Records);
  Resolved Outcome;
  if (!Reader.read(Function.Result, Position::Result, Outcome.Type))
    return {.Problem = blame(Reader.Problem, "its result")};
  for (auto [Number, Parameter] : enumerate(Function.Parameters)) {
    DataType &Type = Outcome.Parameters.emplace_back();
    if (Parameter.Use == Role::Context || Parameter.Use == Role::Coordinate)
      continue;
    if (!Reader.read(Parameter.Type, Position::Parameter, Type)) {
      Reader.Problem.Parameter = Number;
      return {.Problem = blame(Reader.Problem, "parameter '" + Parameter.Name + "'")};
    }
    if (Parameter.Use != Role::Input && Type.isWhole() && Type.isScalar() && !Type.isArray())
      Reader.Sizes.emplace_back(Parameter.Name, Number);
  }
  return Outcome;
}

Resolved resolve(const Exports &Records, const ExportedVariable &Variable) {
  if (!Variable.Obstacle.empty())
    return {.Problem = Obstacle{Variable.Obstacle}};
  return resolveObject(Records, Variable.Type);
}

Resolved resolve(const Exports &Records, const Definition &Type) {
  return resolveObject(Records, Type.Name);
}

bool isBuiltinType(StringRef Name) {
  return any_of(Builtins, [&](const Builtin &Each) { return Each.Name == Name; });
}

bool isForRuntime(const ExportedFunction &Function) {
  auto IsRuntimeType = [](StringRef Text) {
    skipQualifiers(Text);
    Text.consume_front("struct ");
    return is_contained(RuntimeTypes, Text.take_while(continuesWord));
  };
  return IsRuntimeType(Function.Result) ||
         any_of(Function.Parameters, [&](const ExportedParameter &Parameter) {
           return Parameter.Use != Role::Context && IsRuntimeType(Parameter.Type);
         });
}

} // namespace rcc
