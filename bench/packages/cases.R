# Each case names a function of an installed package, and makes its arguments. The sizes aim at 50
# to 500 ms in the interpreter.

dominant <- function(n) matrix(runif(n * n, -1, 1), n) + diag(n, n)
inclusion <- function(size, n) n * prop.table(runif(size, 0.5, 1.5))

cases <- list(
  # Scalar loops over vectors and matrices
  "logcondens::isoMean" = function() list(seq_len(2e5) / 1e4 + rnorm(2e5), runif(2e5)),
  "matrixcalc::lu.decomposition" = function() list(dominant(150)),
  "sampling::UPpivotal" = function() list(inclusion(1e5, 2e4)),
  "sampling::UPMEqfromw" = function() list(runif(3000, 0.02, 0.1), 200),
  "sampling::UPbrewer" = function() list(inclusion(4000, 800)),
  "miscTools::vecli" = function() list(crossprod(dominant(400))),
  "elliptic::amn" = function() list(250),

  # Loops of small vector operations
  "evd::marma" = function() list(1e5, p = 2, q = 1, psi = c(0.6, 0.3), theta = 0.5),
  "sfsmisc::iterate.lin.recursion" = function() list(c(1, 2, 3), c(0.2, 0.3, 0.4), 0.1, 2e5),
  "gtools::ddirichlet" = function() list(prop.table(matrix(runif(2e4), 5000), 1), 1:4 / 2),
  "pracma::eigjacobi" = function() list(crossprod(matrix(rnorm(1600), 40))),
  "pracma::approx_entropy" = function() list(sin(1:250 / 5) + rnorm(250, sd = 0.2)),
  "Iso::pava.sa" = function() list(seq_len(3000) / 500 + rnorm(3000)),
  "combinat::combn" = function() list(22, 6),
  "GPArotation::GPForth" = function() list(matrix(runif(1000, -1, 1), 100), eps = 1e-6),

  # Loops of long vector operations
  "elliptic::theta3" = function() list(runif(2e5, 0, 3), q = 0.9),
  "polynom::poly.calc" = function() list(runif(6000, -0.01, 0.01)),
  "sfsmisc::primes" = function() list(1e7),
  "sfsmisc::diagDA" = function() {
    list(matrix(rnorm(8000), 400), rep(1:8, 50), matrix(rnorm(1e5), 5000), pool = FALSE)
  },
  "fracdiff::fdGPH" = function() list(cumsum(rnorm(5000)) / 20 + rnorm(5000)),
  "statmod::hommel.test" = function() list(runif(8000)^8),
  "caTools::LogitBoost" = function() {
    x <- matrix(rnorm(1e4), 500)
    list(x, x[, 1] + x[, 2] * x[, 3] > 0, 400)
  },
  "MASS::hubers" = function() list(rt(4e5, df = 2)),
  "pracma::gramSchmidt" = function() list(dominant(170)),
  "pracma::rref" = function() list(cbind(dominant(300), runif(300))),
  "pracma::inpolygon" = function() {
    angle <- seq(0, 6, length.out = 200)
    radius <- runif(200, 0.5, 1)
    list(runif(1e4, -1, 1), runif(1e4, -1, 1), radius * cos(angle), radius * sin(angle))
  },

  # Loops that call a function argument
  "pracma::romberg" = function() list(function(x) sqrt(x) * exp(-x), 0, 2, tol = 1e-12),
  "pracma::ode23" = function() {
    oscillator <- function(t, y) as.matrix(c(y[2], (1 - y[1]^2) * y[2] - y[1]))
    list(oscillator, 0, 60, c(2, 0), rtol = 1e-6)
  },
  "LearnBayes::rwmetrop" = function() {
    log_post <- function(theta, y) sum(dnorm(y, theta[1], exp(theta[2]), log = TRUE))
    list(log_post, list(var = diag(2), scale = 0.4), c(0, 0), 10000, rnorm(25, 1, 2))
  },
  "dfoptim::hjk" = function() {
    valley <- function(x) sum(100 * (x[-length(x)]^2 - x[-1])^2 + (x[-length(x)] - 1)^2)
    list(rep(0, 24), valley)
  }
)
