# Runs make in the folder $1, so that it makes the file $2 there.
cd "./$1" || exit
[ -f Makefile ] || { echo "there is no Makefile; hand it in beside the code"; exit 1; }

# A Makefile may name its compiler outright, so compiler.sh comes first on the PATH, under each installed one's name.
own=$TMPDIR/.judge
mkdir "$own/bin"
for folder in $(echo "$PATH" | tr : ' '); do
  for path in "$folder"/cc "$folder"/[gc]++ "$folder"/gcc "$folder"/clang "$folder"/clang++ \
    "$folder"/gcc-[0-9]* "$folder"/g++-[0-9]* "$folder"/clang-[0-9]* "$folder"/clang++-[0-9]*; do
    [ ! -x "$path" ] || [ -e "$own/bin/${path##*/}" ] || ln -s ../compiler.sh "$own/bin/${path##*/}"
  done
done
export JUDGE_PATH="$PATH" PATH="$own/bin:$PATH"

# Everything is made anew, since a program that was handed in may be older than its source.
rm -f "./$2"
make -B >"$own/log" 2>&1
status=$?
# The first goal may leave the program out, or fail on something else, such as the student's own tests.
if [ ! -f "$2" ]; then
  if [ $status = 0 ]; then make "$2" >>"$own/log" 2>&1; else make "$2" >/dev/null 2>&1; fi
fi
[ -f "$2" ] || { cat "$own/log"; [ $status != 0 ] || echo "the Makefile made no file called $2"; exit 1; }
[ ! -L "$2" ] || { cp "./$2" "$own/copy" && mv "$own/copy" "./$2"; }
