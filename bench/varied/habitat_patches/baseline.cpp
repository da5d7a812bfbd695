#include <Rcpp.h>
using namespace Rcpp;

// [[Rcpp::export]]
List baseline(NumericMatrix cover, double threshold) {
  const int nr = cover.nrow(), nc = cover.ncol();
  const int dr[] = {-1, 1, 0, 0}, dc[] = {0, 0, -1, 1};
  NumericMatrix patch(nr, nc);
  std::vector<int> qr(nr * nc), qc(nr * nc);
  std::vector<double> area;
  int id = 0;
  for (int i = 0; i < nr; i++)
    for (int j = 0; j < nc; j++) {
      if (cover(i, j) < threshold || patch(i, j) > 0)
        continue;
      patch(i, j) = ++id;
      qr[0] = i;
      qc[0] = j;
      int count = 1;
      for (int first = 0; first < count; first++)
        for (int d = 0; d < 4; d++) {
          const int r = qr[first] + dr[d], s = qc[first] + dc[d];
          if (r >= 0 && r < nr && s >= 0 && s < nc && cover(r, s) >= threshold &&
              patch(r, s) == 0) {
            patch(r, s) = id;
            qr[count] = r;
            qc[count++] = s;
          }
        }
      area.push_back(count);
    }
  double squares = 0;
  for (double a : area)
    squares += a * a;
  return List::create(_["patch"] = patch, _["area"] = area, _["mesh"] = squares / (nr * nc));
}
