#include <Rcpp.h>
using namespace Rcpp;

static double annuity(double balance, double r, double months) {
  return balance * r / (1 - std::pow(1 + r, -months));
}

// [[Rcpp::export]]
NumericMatrix baseline(NumericMatrix loans, NumericVector base_rate, double margin) {
  const int n = loans.nrow();
  NumericMatrix out(n, 3);
  for (int i = 0; i < n; i++) {
    const int term = loans(i, 2), fixed = loans(i, 3);
    double balance = loans(i, 0), r = loans(i, 1) / 12;
    double payment = annuity(balance, r, term), paid_interest = 0, highest = payment;
    int month = 0;
    while (balance > 0.005 && month < term) {
      if (month >= fixed && month % 12 == 0) {
        r = std::min(base_rate[month / 12] + margin, loans(i, 1) + 0.03) / 12;
        payment = annuity(balance, r, term - month);
        if (payment > highest)
          highest = payment;
      }
      const double interest = balance * r;
      balance -= std::min(payment + loans(i, 4) - interest, balance);
      paid_interest += interest;
      month++;
    }
    out(i, 0) = month;
    out(i, 1) = paid_interest;
    out(i, 2) = highest;
  }
  return out;
}
