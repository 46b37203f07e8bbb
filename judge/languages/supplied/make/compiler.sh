#!/bin/sh
# Stands in for the compiler whose name it is called by, and adds the problem's flags.
own=$TMPDIR/.judge PATH=$JUDGE_PATH step=linking previous=
for word; do
  shift
  case $word in -c | -E | -S | -M | -MM | -shared | -r | -v | --version) step=compiling ;; esac
  [ "$previous" != -o ] || mkdir -p "$(dirname "$word")" # an empty folder, such as obj/, is lost when work is handed in
  previous=$word
  [ "$word" = -static ] && [ -e "$own/memory_check.c" ] || set -- "$@" "$word"
done
. "$own/$step"
exec "${0##*/}" "$@"
