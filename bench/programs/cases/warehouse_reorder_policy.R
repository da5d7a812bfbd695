# Compares reorder points for a warehouse of perishable stock modelled with R6 objects.
library(R6)

Warehouse <- R6Class("Warehouse",
  public = list(
    sold = 0, lost = 0,
    initialize = function(opening) {
      self$receive(opening, day = 0)
    },
    receive = function(quantity, day) {
      private$batches[[length(private$batches) + 1]] <- list(quantity = quantity, day = day)
      invisible(self)
    },
    sell = function(demand) {
      while (demand > 0 && length(private$batches) > 0) {
        taken <- min(demand, private$batches[[1]]$quantity)
        private$batches[[1]]$quantity <- private$batches[[1]]$quantity - taken
        if (private$batches[[1]]$quantity == 0) private$batches[[1]] <- NULL
        self$sold <- self$sold + taken
        demand <- demand - taken
      }
      self$lost <- self$lost + demand
      invisible(self)
    }
  ),
  active = list(on_hand = function() sum(vapply(private$batches, function(b) b$quantity, 0))),
  private = list(batches = list())
)

ColdStore <- R6Class("ColdStore", inherit = Warehouse, public = list(
  shelf_life = 9, wasted = 0,
  discard = function(today) {
    before <- self$on_hand
    private$batches <- Filter(function(b) today - b$day < self$shelf_life, private$batches)
    self$wasted <- self$wasted + before - self$on_hand
    invisible(self)
  }
))

f <- function(demand, reorder_points, order_size = 120) {
  results <- lapply(reorder_points, function(point) {
    store <- ColdStore$new(opening = order_size)
    due <- NA
    for (day in seq_along(demand)) {
      if (isTRUE(due == day)) {
        store$receive(order_size, day)
        due <- NA
      }
      store$discard(day)$sell(demand[day])
      if (is.na(due) && store$on_hand <= point) due <- day + sample(2:4, 1)
    }
    data.frame(point, fill_rate = store$sold / sum(demand), lost = store$lost, waste = store$wasted)
  })
  do.call(rbind, results)
}

inputs <- function(scale) {
  set.seed(301)
  list(demand = rnbinom(ceiling(2500 * scale), mu = 18, size = 5), reorder_points = 1:5 * 20)
}
