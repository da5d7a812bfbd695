# There is nothing to compile here: see install.libs.R.
all:
clean:
