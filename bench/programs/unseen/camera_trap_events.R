# Collapse camera trap photos into independent detection events at each site.
f = function(photos, min.gap) {
  all.events = list()
  for (s in levels(photos$site)) {
    site.dat = subset(photos, site == s)
    events = data.frame()
    for (sp in unique(as.character(site.dat$species))) {
      d = site.dat[site.dat$species == sp, ]
      d = d[order(d$time), ]
      first = 1
      for (j in seq_len(nrow(d))) {
        last.one = j == nrow(d)
        if (last.one || difftime(d$time[j + 1], d$time[j], units = "mins") > min.gap) {
          hr = as.POSIXlt(d$time[first])$hour
          events = rbind(events, data.frame(site = s, species = sp, start = d$time[first],
                                            n.photos = j - first + 1,
                                            group.size = max(d[first:j, "count"]),
                                            period = ifelse(hr < 6 | hr >= 20, "night", "day")))
          first = j + 1
        }
      }
    }
    all.events[[s]] = events
  }
  ev = do.call(rbind, all.events)
  rownames(ev) = NULL
  list(events = ev, activity = table(ev$species, ev$period))
}

inputs = function(scale) {
  set.seed(88)
  n.sites = round(25 * scale)
  n = n.sites * 40
  burst = rpois(n, 3) + 1
  t0 = as.POSIXct("2023-05-01 00:00:00", tz = "UTC") + round(runif(n, 0, 60 * 86400))
  spp = sample(c("roe deer", "badger", "red fox", "wild boar", "pine marten"), n, TRUE)
  photos = data.frame(site = factor(rep(paste0("CT", rep(1:n.sites, each = 40)), burst)),
                      species = factor(rep(spp, burst)),
                      time = rep(t0, burst) + round(rexp(sum(burst), 1 / 200)),
                      count = rpois(sum(burst), 0.6) + 1)
  list(photos = photos, min.gap = 30)
}
