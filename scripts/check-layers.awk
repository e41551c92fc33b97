# Fails if a file under src/ includes one of another layer that is not below its own.
BEGIN {
  rows = split("base gc vm codegen interp jit classlib,jfr jvmti boot", row, " ")
  for (i = 1; i <= rows; i++) {
    split(row[i], names, ",")
    for (n in names) height[names[n]] = i
  }
}

function complain(message) {
  printf "%s:%d: %s\n", FILENAME, FNR, message
  failed = 1
}

FNR == 1 {
  split(FILENAME, path, "/")
  own = path[2]
  if (!(own in height)) complain("src/" own " is not a layer")
}

/^#include "/ && own in height {
  split($2, path, /["\/]/)
  used = path[2]
  if (!(used in height)) {
    complain("an include must start with its layer: " $2)
  } else if (used != own && height[used] >= height[own]) {
    complain(own " may not include " used)
  }
}

END { exit failed }
