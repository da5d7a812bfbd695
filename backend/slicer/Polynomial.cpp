#include "backend/slicer/Polynomial.h"

#include <algorithm>
#include <iterator>

namespace rcc::slicer {
namespace {

void addTerm(Polynomial &Sum, const Monomial &Product, std::uint64_t Coefficient) {
  std::int64_t &Total = Sum.Terms[Product];
  Total = static_cast<std::int64_t>(static_cast<std::uint64_t>(Total) + Coefficient);
  if (Total == 0)
    Sum.Terms.erase(Product);
}

} // namespace

Polynomial::Polynomial(Monomial Product, std::int64_t Coefficient) {
  if (Coefficient != 0)
    Terms[std::move(Product)] = Coefficient;
}

std::optional<std::int64_t> Polynomial::constant() const {
  return symbols().empty() ? std::optional(constantTerm()) : std::nullopt;
}

std::int64_t Polynomial::constantTerm() const {
  auto Found = Terms.find({});
  return Found == Terms.end() ? 0 : Found->second;
}

std::set<SymbolID> Polynomial::symbols() const {
  std::set<SymbolID> Found;
  for (const auto &[Product, Coefficient] : Terms)
    Found.insert(Product.begin(), Product.end());
  return Found;
}

Polynomial Polynomial::coefficientOf(SymbolID Symbol) const {
  Polynomial Result;
  for (const auto &[Product, Coefficient] : Terms) {
    Monomial Rest = Product;
    if (auto Factor = std::ranges::find(Rest, Symbol); Factor != Rest.end()) {
      Rest.erase(Factor);
      addTerm(Result, Rest, Coefficient);
    }
  }
  return Result;
}

Polynomial Polynomial::without(SymbolID Symbol) const {
  Polynomial Result = *this;
  std::erase_if(Result.Terms,
                [&](const auto &Term) { return std::ranges::binary_search(Term.first, Symbol); });
  return Result;
}

Polynomial Polynomial::relyingOn(const Polynomial &Other) const {
  Polynomial Result = *this;
  Result.Provisos.insert(Other.Provisos.begin(), Other.Provisos.end());
  return Result;
}

Polynomial operator+(Polynomial A, const Polynomial &B) {
  for (const auto &[Product, Coefficient] : B.Terms)
    addTerm(A, Product, Coefficient);
  return A.relyingOn(B);
}

Polynomial operator*(const Polynomial &A, const Polynomial &B) {
  Polynomial Result;
  for (const auto &[Left, LeftCoefficient] : A.Terms)
    for (const auto &[Right, RightCoefficient] : B.Terms) {
      Monomial Product;
      std::ranges::merge(Left, Right, std::back_inserter(Product));
      addTerm(Result, Product, static_cast<std::uint64_t>(LeftCoefficient) * RightCoefficient);
    }
  return Result.relyingOn(A).relyingOn(B);
}

} // namespace rcc::slicer
