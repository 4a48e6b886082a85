# shellcheck shell=bash
# Sourced by bin/suvanto in a checkout. Builds $module if its sources have changed, and sets $classpath and $classes.

builds=$root/target/launcher

# Lists what the build reads, from the root, each name ended by a NUL.
sources() {
  find pom.xml .mvn persistence actors engine samples -name target -prune -o -type f \
    \( -name pom.xml -o -path '.mvn/*' -o -path "$module/src/main/*" \
    -o -path '*/src/main/*' ! -path 'samples/*' \) -print0
}

# Sets $build to a finished build of these very sources, if there is one.
find_build() {
  local ready
  for ready in "$builds/$name".*/ready; do
    [[ -e $ready ]] && build=${ready%/ready} && return
  done
  return 1
}

# The lock only saves work: each build has a folder of its own, so two at once would do no harm.
take_lock() {
  local holder waited=
  until ln -s $$ "$builds/lock" 2>/dev/null; do
    holder=$(readlink "$builds/lock") || holder=
    if [[ -n $holder ]] && ! kill -0 "$holder" 2>/dev/null; then
      rm -f "$builds/lock"
    else
      [[ -n $waited ]] || echo "suvanto: waiting for another build ($builds/lock)" >&2
      waited=yes
      sleep 0.2
    fi
  done
}

# Builds a copy of the sources, so that it disturbs neither a running command nor Maven's own
# target folders, and no class outlives its source.
make_build() {
  command -v mvn >/dev/null || fail "cannot find mvn. Install Maven and put it on PATH."
  echo "suvanto: building $module; later commands start at once" >&2
  # Builds that nobody has started for a day.
  find "$builds" -mindepth 2 -maxdepth 2 -name ready -mtime +0 -exec sh -c 'rm -rf "${1%/*}"' sh {} \; \
    2>/dev/null || true
  build=$(mktemp -d "$builds/$name.XXXXXX")
  unfinished=$build
  (cd "$root" && sources | tar -cf - --null -T -) | tar -xf - -C "$build"
  (cd "$build" && mvn --batch-mode --quiet -Dquick -Dlauncher -DskipTests -pl "$module" -am package \
    dependency:build-classpath -DincludeScope=runtime -Dmdep.outputFile=target/libraries) ||
    fail "the build of $module failed; Maven's messages are above."
  local jars=("$build/$module"/target/*.jar)
  echo "${jars[0]}:$(<"$build/$module/target/libraries")" >"$build/classpath"
  if [[ $module == engine/server ]]; then
    share_classes >"$build/sharing.log" 2>&1 || rm -f "$build/classes.jsa"
  fi
  touch "$build/ready"
  unfinished=
}

# Archives the classes that common commands load, which makes every later start quicker. The JVM
# ignores an archive that is missing or does not suit it.
share_classes() {
  local classpath words
  classpath=$(<"$build/classpath")
  rm -f "$builds"/*/classes.jsa # They are large, and older builds can do without.
  for words in 'topic create t --compact' 'produce t --key k' 'consume t --group g'; do
    # shellcheck disable=SC2086 # The words are meant to be split.
    printf 'k,v\na,1\n' | "$java" -XX:TieredStopAtLevel=1 -cp "$classpath" \
      -XX:DumpLoadedClassList="$build/loaded.${words%% *}" "$main" $words --data "$build/trial" || return
  done
  rm -rf "$build/trial"
  sed -e '/ source: /d' -e 's/ id: .*//' "$build"/loaded.* | awk '!seen[$0]++' >"$build/classes"
  "$java" -Xshare:dump -XX:SharedClassListFile="$build/classes" \
    -XX:SharedArchiveFile="$build/classes.jsa" -cp "$classpath"
}

fingerprint=$(cd "$root" && {
  sources | xargs -0 cksum | LC_ALL=C sort
  echo "$root $java"
} | cksum)
name=${module##*/}-${fingerprint// /-}

if ! find_build; then
  mkdir -p "$builds" && [[ -w $builds ]] || fail "cannot build: $builds is not writable."
  take_lock
  unfinished=
  trap 'rm -rf "$builds/lock" ${unfinished:+"$unfinished"}' EXIT
  find_build || make_build </dev/null >&2
  rm -f "$builds/lock"
  trap - EXIT
fi
touch -c "$build/ready" 2>/dev/null || true
classpath=$(<"$build/classpath")
classes=$build/classes.jsa
