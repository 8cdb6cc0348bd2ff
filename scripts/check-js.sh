#!/usr/bin/env bash
# Runs Prettier, ESLint and the type check on every JavaScript file that unchecked-js.txt does not list. Needs Node.
set -euo pipefail
cd "$(dirname "$0")/.."

[ node_modules/.package-lock.json -nt package-lock.json ] || npm ci --no-audit --no-fund --loglevel=error
PATH=$PWD/node_modules/.bin:$PATH

mapfile -t files < <(git ls-files --cached --others --exclude-standard '*.js' '*.mjs' '*.cjs' |
    grep -vxFf scripts/unchecked-js.txt)

# tsc reads the older files for their types, and reports only on those that ask for it.
for file in "${files[@]}"; do
    if [ "$(head -n 1 "$file")" != "// @ts-check" ]; then
        echo "$file must start with // @ts-check" >&2
        exit 1
    fi
done
prettier --check "${files[@]}"
eslint --max-warnings 0 "${files[@]}"
tsc --allowJs --noEmit --strict --skipLibCheck --target es2023 --module nodenext "${files[@]}"
