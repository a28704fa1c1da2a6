#!/usr/bin/env bash
# Each guide holds, word for word, a program that the tests compile and run.
set -euo pipefail
cd "$2"
while read -r guide file; do
  [[ $(<"docs/$guide") == *"$(<"$file")"* ]] || { echo "docs/$guide does not hold $file as it is" && exit 1; }
done <<'END'
cpp.md examples/cpp/game.cpp
cpp.md examples/cpp/CMakeLists.txt
c.md examples/c/game.c
csharp.md client/unity/Samples~/Console/Program.cs
typescript.md client/typescript/example/game.ts
END
