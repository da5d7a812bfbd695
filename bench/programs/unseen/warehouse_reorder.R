# Try several reorder points for a warehouse with random lead times, using R6 classes.
library(R6)

Supplier <- R6Class("Supplier",
  public = list(
    order = function(qty, today) {
      private$pipeline[[length(private$pipeline) + 1]] <- list(qty = qty,
                                                               due = today + 2 + rpois(1, 3))
      invisible(self)
    },
    deliver = function(today) {
      arrived <- vapply(private$pipeline, function(o) o$due <= today, logical(1))
      qty <- sum(vapply(private$pipeline[arrived], function(o) o$qty, numeric(1)))
      private$pipeline <- private$pipeline[!arrived]
      qty
    }
  ),
  active = list(on_order = function() sum(unlist(lapply(private$pipeline, `[[`, "qty")))),
  private = list(pipeline = list())
)

Warehouse <- R6Class("Warehouse",
  public = list(
    stock = 0, lost = 0, cost = 0, s = NULL, S = NULL, supplier = NULL,
    initialize = function(s, S) {
      self$s <- s
      self$S <- S
      self$stock <- S
      self$supplier <- Supplier$new()
    },
    step = function(day, demand) {
      self$stock <- self$stock + self$supplier$deliver(day)
      sold <- min(demand, self$stock)
      self$lost <- self$lost + demand - sold
      self$stock <- self$stock - sold
      position <- self$stock + self$supplier$on_order
      if (position <= self$s) {
        self$supplier$order(self$S - position, day)
        self$cost <- self$cost + 40
      }
      self$cost <- self$cost + 0.05 * self$stock + 4 * (demand - sold)
      invisible(self)
    }
  )
)

f <- function(demand, reorder_points, seed) {
  rows <- lapply(reorder_points, function(s) {
    set.seed(seed)
    w <- Warehouse$new(s, s + 150)
    for (day in seq_along(demand)) w$step(day, demand[day])
    data.frame(s = s, daily_cost = w$cost / length(demand), fill = 1 - w$lost / sum(demand))
  })
  do.call(rbind, rows)
}

inputs <- function(scale) {
  set.seed(5)
  list(demand = rnbinom(3650 * scale, mu = 18, size = 4), reorder_points = seq(60, 180, 20),
       seed = 99)
}
