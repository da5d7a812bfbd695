\name{kernel_smooth}
\alias{kernel_smooth}
\alias{local_level}
\title{Smooth a series}
\description{Takes means with normal weights, or filters a level that drifts.}
\usage{
kernel_smooth(x, y, bandwidth = 1)
local_level(y, noise, drift)
}
\arguments{
\item{x, y}{The places and the values.}
\item{bandwidth}{The standard deviation of the weights.}
\item{noise, drift}{The variances of an observation, and of a step of the level.}
}
\value{The smoothed values; and a list of the filtered \code{level} and a \code{draw} around it.}
\examples{
kernel_smooth(cars$speed, cars$dist, 2)
local_level(as.numeric(Nile), 15000, 1500)$level
}
